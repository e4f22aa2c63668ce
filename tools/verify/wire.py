"""Hashing and the reading of bytes, as in docs/formats.md, and the ways to fail."""

import hashlib

VERSION_2_LABELS = ("round", "tag", "ticket")

# Times are in nanoseconds.
SECOND = 10**9


class Invalid(Exception):
    """Some bytes break a rule. Whoever signed them as an answer has cheated."""


class Truncated(Exception):
    """The log is cut off or damaged, which blames nobody."""


class Refused(Exception):
    """The file is no log, or is of a kind that this verifier does not cover."""


def require(holds: bool, problem: str) -> None:
    """Raise Invalid with the problem, unless the condition holds."""
    if not holds:
        raise Invalid(problem)


def cover(covered: bool, scope: str) -> None:
    """Raise Refused for a table that is outside this verifier's scope."""
    if not covered:
        raise Refused(f"this verifier covers only {scope}")


def u32(number: int) -> bytes:
    """Encode a number as four big-endian bytes."""
    return number.to_bytes(4, "big")


def label(name: str) -> bytes:
    """Return the whole label that the manual writes as a name in capitals."""
    version = 2 if name in VERSION_2_LABELS else 1
    return f"mentalpoker/v{version}/{name}".encode()


def fields(*parts: bytes) -> bytes:
    """Put each part behind its length. The manual calls this F."""
    return b"".join(u32(len(part)) + part for part in parts)


def hash_of(name: str, *parts: bytes) -> bytes:
    """Hash the parts under a label. The manual calls this Sum."""
    return hashlib.sha256(fields(label(name), *parts)).digest()


def stream(name: str, *parts: bytes, size: int) -> bytes:
    """Return the first bytes of what the manual calls Stream."""
    return hashlib.shake_256(fields(label(name), *parts)).digest(size)


class Reader:
    """Takes bytes from the front of a message, and raises Invalid if they run out."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def left(self) -> int:
        """Return the number of bytes that have not been taken."""
        return len(self.data) - self.offset

    def take(self, size: int) -> bytes:
        """Take exactly this many bytes."""
        require(size <= self.left(), "too few bytes")
        self.offset += size
        return self.data[self.offset - size : self.offset]

    def number(self, size: int) -> int:
        """Take an unsigned big-endian number of this many bytes."""
        return int.from_bytes(self.take(size), "big")

    def sized(self, size: int) -> bytes:
        """Take a length of this many bytes, and return the bytes behind it."""
        return self.take(self.number(size))

    def end(self) -> None:
        """Require that every byte has been taken."""
        require(self.left() == 0, "too many bytes")
