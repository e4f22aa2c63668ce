"""Which posts count (docs/formats.md). The game `deal` never reads one, but they move the head."""

from dataclasses import dataclass

from wire import SECOND, Reader, require


@dataclass
class Poster:
    """What is known of one seat that decides whether its next post counts."""

    answers: int = 0
    counter: int = 0
    unread: int = 0
    # The manual calls this time D.
    due: int = 0

    def count(self, body: Reader, time: int) -> None:
        """Count a post that the log took at this time, or raise Invalid."""
        counter, answers = body.number(8), body.number(4)
        require(counter > self.counter, "the post is an old one")
        require(answers <= self.answers, "the post has been moved to before an answer")
        require(1 <= body.left() <= 128, "the post is empty or too long")
        require(self.unread < 8, "too many posts are unread")
        require(self.due <= time + 19 * SECOND, "the posts come too fast")
        self.counter = counter
        self.unread += 1
        self.due = max(self.due, time) + SECOND
