"""The log's chain of heads: the opening, rounds, and who is out (docs/log.md)."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from logfile import ENVELOPE, Entry, Kind, Mark, Message, parse_message
from posts import Poster
from terms import Terms, read_member, read_terms
from wire import Invalid, Reader, Truncated, hash_of, require, u32

# A judge takes a seat and the body of its move, and raises Invalid for a cheat.
Judge = Callable[[int, Reader], None]

# In a round before the closing one, any other kind is an answer.
NEVER_ANSWERS = (Kind.CLAIM, Kind.TICK, Kind.CLOSE, Kind.PREPARE, Kind.POST, Kind.CHAT, Kind.ASK)


class Result(IntEnum):
    """An awaited seat's outcome, as the head records it."""

    ANSWER = 1
    RECEIPT_ONLY = 2
    TIMEOUT = 3
    NO_ANSWER_IN_DEPOSIT = 4


@dataclass(frozen=True)
class Fault:
    """Why a seat is out. The fields are those of `out` in `audit --json`."""

    seat: int
    cause: str
    step: int
    reason: str


@dataclass
class Round:
    """A round in progress. Only a held round has a ticket, of which this is the id."""

    seats: Sequence[int]
    ticket: bytes | None = None
    closing: bool = False
    waited: int = 0
    answers: dict[int, Message] = field(default_factory=dict)
    receipts: set[int] = field(default_factory=set)
    posts: list[bytes] = field(default_factory=list)
    released: bool = False

    def owing(self) -> set[int]:
        """Return the seats that a claim would time out."""
        return set(self.seats) - self.answers.keys() - self.receipts

    def result(self, seat: int) -> Result:
        """Return a seat's outcome, once the round has ended."""
        if seat in self.answers:
            return Result.ANSWER
        if self.released:
            return Result.NO_ANSWER_IN_DEPOSIT
        return Result.RECEIPT_ONLY if seat in self.receipts else Result.TIMEOUT


class Chain:
    """Follows a log round by round. Its methods raise Truncated if the log ends."""

    terms: Terms
    identity: bytes
    round: Round

    def __init__(self, entries: Iterator[Entry]) -> None:
        self.entries = entries
        self.head = bytes(32)
        self.keys: list[bytes] = []
        self.posters: list[Poster] = []
        self.out: dict[int, Fault] = {}
        self.steps = 0
        self.time = 0

    def playing(self) -> list[int]:
        """Return the seats that are not out."""
        return [seat for seat in range(len(self.keys)) if seat not in self.out]

    def create(self) -> None:
        """Read up to the create, which fixes the terms."""
        self._take_seat(Kind.CREATE)

    def fill(self) -> None:
        """Read the joins and the confirmations."""
        for _ in range(1, self.terms.seats):
            self._take_seat(Kind.JOIN)

        def confirm(_: int, body: Reader) -> None:
            body.take(32)

        self.ask(self.playing(), confirm)

    def ask(self, seats: Sequence[int], judge: Judge) -> bool:
        """Run an ordinary round, and report whether every answer was accepted."""
        return self._run(Round(seats), judge)

    def hold(self, seats: Sequence[int], judge: Judge, longest_body: int) -> bool:
        """Run a held round, and report whether every answer was accepted."""
        size = ((ENVELOPE + longest_body) // 64 + 1) * 64
        keys = b"".join(self.keys[seat] for seat in seats)
        ticket = hash_of("tag", self.head) + u32(size) + keys
        return self._run(Round(seats, hash_of("ticket", ticket)), judge)

    def close(self) -> None:
        """Run the closing round, whose answers leave nothing to judge."""
        if self.playing():
            self._run(Round(self.playing(), closing=True), lambda _seat, _body: None)

    def _next(self) -> Entry:
        """Return the next entry, and note its time."""
        entry = next(self.entries, None)
        if entry is None:
            raise Truncated("the log ends before the table does")
        self.time = entry.time
        return entry

    def _take_seat(self, kind: Kind) -> None:
        """Skip entries until one of this kind takes the next seat."""
        while True:
            entry = self._next()
            message = parse_message(entry.data)
            if message and entry.mark == Mark.NONE:
                with contextlib.suppress(Invalid):
                    return self._admit(message, kind)

    def _admit(self, message: Message, kind: Kind) -> None:
        """Seat the writer of the create or of a join, or raise Invalid."""
        require(message.kind == kind, "the message is of the wrong kind")
        require(message.seat == len(self.keys), "the seat is not the next free one")
        require(message.head == self.head, "the message is on another head")
        body = Reader(message.body)
        terms = read_terms(body) if kind == Kind.CREATE else None
        key = read_member(body)
        require(key not in self.keys, "the key is already seated")
        require(message.is_signed_by(key), "the signature is false")

        self.keys.append(key)
        self.posters.append(Poster())
        self.head = hash_of("head", message.digest, message.signature)
        self.steps += 1
        if terms:
            terms.check()
            self.terms, self.identity = terms, self.head

    def _run(self, new_round: Round, judge: Judge) -> bool:
        """Read entries until the round ends, judge it, and move the head on."""
        self.round = new_round
        while not self._read_entry():
            pass

        outcomes = []
        for seat in self.round.seats:
            result = self.round.result(seat)
            outcome = bytes([seat, result])
            if result == Result.ANSWER:
                outcome += self.round.answers[seat].digest
                self._judge(self.round.answers[seat], judge)
                self.posters[seat].answers += 1
            elif result != Result.RECEIPT_ONLY:
                self.out[seat] = Fault(seat, "timed-out", self.steps, "no answer")
            outcomes.append(outcome)
            self.steps += 1
        self.head = hash_of("round", self.head, *outcomes, *self.round.posts)
        return self.out.keys().isdisjoint(self.round.seats)

    def _judge(self, answer: Message, judge: Judge) -> None:
        """Put the answer's seat out, unless the answer is a valid move."""
        seat, body = answer.seat, Reader(answer.body)
        try:
            if answer.kind == Kind.LEAVE:
                body.end()
                self.out[seat] = Fault(seat, "left", self.steps, "it left")
                return
            require(answer.kind in (Kind.MOVE, Kind.CLOSE), "the answer is no move")
            judge(seat, body)
            body.end()
        except Invalid as problem:
            self.out[seat] = Fault(seat, "cheated", self.steps, str(problem))

    def _read_entry(self) -> bool:
        """Read one entry, and report whether it ends the round."""
        before = self.time
        entry = self._next()
        self.round.waited += min(max(0, self.time - before), self.terms.time_limit // 5)
        if entry.mark == Mark.NONE:
            return self._read_message(entry.data)
        if entry.data[:32] != self.round.ticket:
            return False
        if entry.mark == Mark.RELEASE:
            return self._read_release(Reader(entry.data[32:]))
        key = entry.data[32:]
        self.round.receipts.update(s for s in self.round.seats if self.keys[s] == key)
        return False

    def _authentic(self, data: bytes, head: bytes) -> Message | None:
        """Return the message, if it is on this head and its seat signed it."""
        message = parse_message(data)
        if message is None or message.head != head or message.seat >= len(self.keys):
            return None
        return message if message.is_signed_by(self.keys[message.seat]) else None

    def _read_message(self, data: bytes) -> bool:
        """Take in a writer's entry, and report whether it ends the round."""
        post = self._authentic(data, self.identity)
        if post and post.kind == Kind.POST and post.seat not in self.out:
            with contextlib.suppress(Invalid):
                self.posters[post.seat].count(Reader(post.body), self.time)
                self.round.posts.append(post.digest)

        message = self._authentic(data, self.head)
        if message is None:
            return False
        owing = self.round.owing()
        if message.kind == Kind.CLAIM:
            may_claim = message.seat not in self.out and message.seat not in owing
            is_due = self.round.waited >= self.terms.time_limit
            return may_claim and is_due and bool(owing) and not message.body

        if self.round.closing:
            is_answer = message.kind == Kind.CLOSE and not message.body
        else:
            is_answer = message.kind not in NEVER_ANSWERS and self.round.ticket is None
        if is_answer and message.seat in owing:
            self.round.answers[message.seat] = message
        return len(self.round.answers) == len(self.round.seats)

    def _read_release(self, release: Reader) -> bool:
        """Take in the round's release, and report whether it is well formed."""
        try:
            deposits = {seat: release.sized(4) for seat in self.round.seats}
            release.end()
        except Invalid:
            return False
        for seat, deposit in deposits.items():
            message = self._authentic(deposit, self.head)
            if message and message.seat == seat and message.kind in (Kind.MOVE, Kind.LEAVE):
                self.round.answers[seat] = message
        self.round.released = True
        return True
