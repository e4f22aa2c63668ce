"""Plays a whole table, to make logs that the command's own faults cannot.

An edit breaks a signature, and so never reaches the checks behind it. The
forger has every seat's keys. It writes each entry when the Python verifier asks
for the next one, so if that verifier misjudges an entry, the rest of the log is
on heads that the Go verifier never comes to.
"""

import contextlib
import io
import random
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import edwards
from cards import Action
from chain import Chain
from game import Game
from groups import GROUPS
from logfile import MAGIC, VERSION, Entry, Kind, Mark, read_entries
from testing import prover
from wire import SECOND, Refused, Truncated, hash_of, u32


def read_log(file: bytes) -> list[Entry]:
    """Return the entries of a log file."""
    return list(read_entries(io.BytesIO(file)))


def write_log(entries: Iterable[Entry]) -> bytes:
    """Return a log file of the entries, with the right checksums."""
    file, checksum = MAGIC + VERSION, 0
    for entry in entries:
        header = struct.pack(">Iq", entry.mark << 28 | len(entry.data), entry.time)
        for part in (header, entry.data):
            checksum = zlib.crc32(part, checksum)
            file += part + u32(checksum)
    return file


@dataclass(frozen=True)
class Setup:
    """The terms that the host writes, which need not be valid."""

    magic: bytes = b"mentalpoker"
    version: int = 2
    group_print: bytes | None = None
    group: bytes = b"ristretto255"
    argument: bytes = b"bayer-groth"
    game: bytes = b"deal"
    mode: int = 0
    dealing: int = 1
    is_open: int = 0
    seats: int = 2
    deck: int = 3
    game_version: int = 1
    time_limit: int = 60 * SECOND
    cards: int = 1
    board: int = 1
    hands: int = 1
    more_rules: bytes = b""

    def encode(self) -> bytes:
        """Return the terms' bytes."""
        rules = struct.pack(">HHI", self.cards, self.board, self.hands)
        rules += self.more_rules
        names = (self.group, self.argument, self.game)
        return (
            self.magic
            + struct.pack(">H32s", self.version, b"a forged table")
            + (self.group_print or GROUPS[self.group].group_print())
            + b"".join(bytes([len(name)]) + name for name in names)
            + bytes([self.mode, self.dealing, self.is_open])
            + struct.pack(">HHI", self.seats, self.deck, self.game_version)
            + struct.pack(">QH", self.time_limit, len(rules))
            + rules
        )


# A trick writes entries just before some step. It is given that step's seat,
# which afterwards answers honestly if it still can.
Trick = Callable[["Forger", int], Iterable[Entry]]


class Forger:
    """Writes one table's log, with tricks at some of its steps."""

    def __init__(self, setup: Setup, tricks: dict[int, Trick]) -> None:
        self.setup = setup
        self.tricks = dict(tricks)
        self.group = GROUPS[setup.group]
        self.rng = random.Random(1)
        # There are keys for three seats and a stranger.
        self.secrets = [self.rng.randrange(edwards.ORDER) for _ in range(4)]
        self.keys = [prover.public_key(secret) for secret in self.secrets]
        self.lock_keys = {self.group.generator: 1}
        self.deposits: dict[int, bytes] = {}
        self.time = 0
        self.written: list[Entry] = []
        self.chain = Chain(self._record())
        self.game = Game(self.chain)

    def forge(self) -> bytes:
        """Play the table as far as it goes, and return its log file."""
        with contextlib.suppress(Refused, Truncated):
            self.game.play()
        assert not self.tricks, "the table ended before a trick's step"
        return write_log(self.written)

    def entry(self, data: bytes, mark: int = Mark.NONE) -> Entry:
        """Return an entry with the present time."""
        return Entry(mark, self.time, data)

    def message(
        self,
        kind: int,
        seat: int,
        body: bytes = b"",
        head: bytes | None = None,
        signer: int | None = None,
    ) -> bytes:
        """Return a message, by default on the present head and signed by its seat."""
        signer = seat if signer is None else signer
        text = bytes([kind, seat]) + (head or self.chain.head) + body
        digest = hash_of("message", text)
        return text + prover.sign(self.secrets[signer], self.keys[signer], digest)

    def move(self, seat: int, fresh_key: int | None = None, error: int = 0) -> bytes:
        """Return the body of an awaited seat's move.

        The error is added to the exponent that the cards get and that is proved.
        """
        if self.chain.steps < 2 * self.setup.seats:
            return self.rng.randbytes(32)
        group, deck = self.group, self.game.deck
        move, body = deck.awaited[seat], b""
        if move.unsealed:
            body += self.lock_keys[deck.seals[seat]].to_bytes(group.scalar_size, "big")
        if not move.cards:
            return body

        lock = group.generator
        if move.action != Action.STRIP:
            key = fresh_key or self.rng.randrange(2, group.order)
            lock = group.product((group.generator, key))
            self.lock_keys[lock] = key
            body += lock
        old_key = self.lock_keys[deck.locks.get(seat, group.generator)]
        x = self.lock_keys[lock] * pow(old_key, -1, group.order) + error

        order = list(move.cards)
        if move.action == Action.SHUFFLE:
            self.rng.shuffle(order)
        outputs = [group.product((deck.cards[i], x)) for i in order]
        statement = deck.statement(seat, lock, outputs)
        body += b"".join(outputs)
        if move.action == Action.SHUFFLE:
            return body + prover.prove_shuffle(statement, x, order, self.rng)
        return body + prover.prove_relock(statement, x, self.rng)

    def answer(self, seat: int) -> bytes:
        """Return an awaited seat's honest answer."""
        if self.chain.round.closing:
            return self.message(Kind.CLOSE, seat)
        return self.message(Kind.MOVE, seat, self.move(seat))

    def send(self, seat: int, message: bytes) -> Iterator[Entry]:
        """Write a message as the seat's answer, which in a held round is a deposit."""
        ticket = self.chain.round.ticket
        if ticket is None:
            yield self.entry(message)
        else:
            self.deposits[seat] = message
            yield self.entry(ticket + self.keys[seat], Mark.RECEIPT)

    def release(self) -> bytes:
        """Return the held round's release, with honest answers for missing deposits."""
        release = self.chain.round.ticket or b""
        for seat in self.chain.round.seats:
            deposit = self.deposits[seat] if seat in self.deposits else self.answer(seat)
            release += u32(len(deposit)) + deposit
        return release

    def _record(self) -> Iterator[Entry]:
        while True:
            assert len(self.written) < 200, "the table never ends"
            step = self.chain.steps
            for entry in self._round() if self._is_full() else self._seating():
                self.written.append(entry)
                yield entry
                if self.chain.steps != step:
                    break

    def _is_full(self) -> bool:
        return len(self.chain.keys) >= max(1, self.setup.seats)

    def _trick(self, step: int, seat: int) -> Iterable[Entry]:
        return self.tricks.pop(step)(self, seat) if step in self.tricks else ()

    def _seating(self) -> Iterator[Entry]:
        seat = self.chain.steps
        yield from self._trick(seat, seat)
        if seat == 0:
            body = self.setup.encode() + self.keys[0]
            yield self.entry(self.message(Kind.CREATE, 0, body))
            raise Truncated("the create was skipped")
        if seat == len(self.keys):
            raise Truncated("the forger has no more keys")
        yield self.entry(self.message(Kind.JOIN, seat, self.keys[seat]))

    def _round(self) -> Iterator[Entry]:
        self.deposits = {}
        for step, seat in enumerate(self.chain.round.seats, self.chain.steps):
            yield from self._trick(step, seat)
            if seat in self.chain.round.owing():
                yield from self.send(seat, self.answer(seat))
        yield self.entry(self.release(), Mark.RELEASE)
