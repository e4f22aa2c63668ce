"""Ways for a forged table to go wrong."""

import struct
from collections.abc import Callable, Iterator

import edwards
import signatures
from logfile import Entry, Kind, Mark
from testing.forger import Forger, Trick


def writes(make: Callable[[Forger, int], bytes], mark: int = Mark.NONE) -> Trick:
    """Write one entry straight to the log."""
    return lambda table, seat: [table.entry(make(table, seat), mark)]


def sends(make: Callable[[Forger, int], bytes]) -> Trick:
    """Send some bytes in place of the seat's answer."""
    return lambda table, seat: table.send(seat, make(table, seat))


def says(kind: int, body: bytes = b"") -> Trick:
    """Send a signed message of any kind in place of the seat's answer."""
    return sends(lambda table, seat: table.message(kind, seat, body))


def moves(make: Callable[[Forger, int], bytes]) -> Trick:
    """Send a signed move with some other body."""
    return sends(lambda table, seat: table.message(Kind.MOVE, seat, make(table, seat)))


def adds(amount: int, start: int, size: int = 32) -> Trick:
    """Add to the big-endian number at some place in an honest move, and sign that."""

    def make(table: Forger, seat: int) -> bytes:
        body = table.move(seat)
        at = start % len(body)
        number = int.from_bytes(body[at : at + size], "big") + amount
        return body[:at] + number.to_bytes(size, "big") + body[at + size :]

    return moves(make)


def begins(data: bytes) -> Trick:
    """Overwrite the beginning of an honest move, and sign that."""
    return moves(lambda table, seat: data + table.move(seat)[len(data) :])


def claims(by: int, gaps: list[int], body: bytes = b"") -> Trick:
    """Let time pass in some gaps between entries, and then have a seat claim."""

    def trick(table: Forger, _: int) -> Iterator[Entry]:
        for gap in gaps:
            table.time += gap
            yield table.entry(b"too short to be a message")
        yield table.entry(table.message(Kind.CLAIM, by, body))

    return trick


def waits(gap: int) -> Trick:
    """Let time pass, or run back, with no entry."""

    def trick(table: Forger, _: int) -> list[Entry]:
        table.time += gap
        return []

    return trick


def posts(*counters: int, by: int | None = None, answers: int = 0, size: int = 3) -> Trick:
    """Write a post with each counter, by default from the step's seat."""

    def trick(table: Forger, seat: int) -> Iterator[Entry]:
        for counter in counters:
            body = struct.pack(">QI", counter, answers) + bytes(size)
            yield table.entry(table.message(Kind.POST, seat if by is None else by, body, table.chain.identity))

    return trick


def in_order(*tricks: Trick) -> Trick:
    """Play one trick after another."""
    return lambda table, seat: (entry for trick in tricks for entry in trick(table, seat))


def joins(name: bytes) -> Trick:
    """Ask for the seat under some name."""
    return writes(lambda t, seat: t.message(Kind.JOIN, seat, t.keys[seat] + name))


def join_with_weak_key(key: bytes) -> Trick:
    """Join with an encoding of the identity, under which one signature always holds."""
    signature = signatures.encode(signatures.BASE) + (1).to_bytes(32, "little")
    return writes(lambda t, s: bytes([Kind.JOIN, s]) + t.chain.head + key + signature)


def leave_with_large_response(table: Forger, seat: int) -> bytes:
    """Return a leave whose signature's response has the group's order added."""
    message = table.message(Kind.LEAVE, seat)
    response = int.from_bytes(message[-32:], "little") + edwards.ORDER
    return message[:-32] + response.to_bytes(32, "little")


def little(number: int) -> bytes:
    """Encode a number as the curve's field does."""
    return number.to_bytes(32, "little")
