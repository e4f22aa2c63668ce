"""Lock changes: how a seat shuffles, seals and strips cards (docs/protocol.md)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from chain import Chain
from proofs import Statement, check_relock, check_shuffle
from wire import Reader, require


class Action(Enum):
    """What a lock change does to its cards."""

    SHUFFLE = auto()
    SEAL = auto()
    STRIP = auto()


@dataclass(frozen=True)
class LockChange:
    """What a seat is awaited for. Cards are named by their positions in the deck.

    The seat proves its action on the cards, if there are any. A strip may also
    publish the key of the seat's seal, and so open the cards that bear it.
    """

    action: Action
    cards: Sequence[int]
    unsealed: Sequence[int] = ()


@dataclass
class Deck:
    """One deck, from its tokens to its deal.

    In the game `deal` a seat has one lock on all of a deck, and at most one
    seal, so the locks need not be kept card by card.
    """

    chain: Chain
    cards: list[bytes]
    locks: dict[int, bytes] = field(default_factory=dict)
    seals: dict[int, bytes] = field(default_factory=dict)
    awaited: dict[int, LockChange] = field(default_factory=dict)

    def play(self, changes: dict[int, LockChange]) -> bool:
        """Run a round, and report whether every answer was accepted.

        Several seats answer at once only in a held round. If an answer fails, the
        deck is left half changed, and must not be used again.
        """
        self.awaited = changes
        if len(changes) == 1:
            return self.chain.ask(list(changes), self._judge)
        longest = max(map(self._strip_size, changes.values()))
        return self.chain.hold(list(changes), self._judge, longest)

    def statement(self, seat: int, new_lock: bytes, out: Sequence[bytes]) -> Statement:
        """Return what an awaited seat has to prove about this lock and these cards."""
        group = self.chain.terms.group
        old_lock = self.locks.get(seat, group.generator)
        inputs = tuple(self.cards[i] for i in self.awaited[seat].cards)
        head = self.chain.head
        return Statement(group, head, seat, old_lock, new_lock, inputs, tuple(out))

    def _strip_size(self, change: LockChange) -> int:
        """Return the length of the body of an honest strip."""
        group = self.chain.terms.group
        size = group.scalar_size if change.unsealed else 0
        if change.cards:
            size += (len(change.cards) + 2) * len(group.generator) + group.scalar_size
        return size

    def _judge(self, seat: int, body: Reader) -> None:
        """Check a seat's lock change, and apply it.

        The answers of a held round can be applied one by one, because a card
        that is stripped with a proof is one that no other seat touches.
        """
        change = self.awaited[seat]
        if change.unsealed:
            self._unseal(seat, change, body)
        if change.cards:
            self._apply_proved(seat, change, body)

    def _unseal(self, seat: int, change: LockChange, body: Reader) -> None:
        group = self.chain.terms.group
        (key,) = group.scalars(body, 1)
        require(key > 1, "the key is too small")
        is_right = group.product((group.generator, key)) == self.seals[seat]
        require(is_right, "the key is not the seal's")
        inverse = pow(key, -1, group.order)
        for i in change.unsealed:
            self.cards[i] = group.product((self.cards[i], inverse))

    def _apply_proved(self, seat: int, change: LockChange, body: Reader) -> None:
        group = self.chain.terms.group
        new_lock = group.generator
        if change.action != Action.STRIP:
            (new_lock,) = group.elements(body, 1)
        outputs = group.elements(body, len(change.cards))
        statement = self.statement(seat, new_lock, outputs)

        if change.action == Action.SHUFFLE:
            check_shuffle(statement, body)
            self.locks[seat] = new_lock
        else:
            check_relock(statement, body)
        if change.action == Action.SEAL:
            self.seals[seat] = new_lock
        for i, output in zip(change.cards, outputs, strict=True):
            self.cards[i] = output
