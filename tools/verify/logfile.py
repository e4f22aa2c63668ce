"""The records of a log file, and the messages in them."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import BinaryIO

import signatures
from wire import Refused, Truncated, cover, hash_of, u32

MAGIC = b"\x89mentalpoker log\r\n\x1a\n"
VERSION = b"\x00\x02"
LONGEST_ENTRY = 32 << 20

# A message is this long without its body: a kind, a seat, a head and a signature.
ENVELOPE = 1 + 1 + 32 + 64


class Mark(IntEnum):
    """Says whether an entry is a writer's, or one of the log's own."""

    NONE = 0
    RECEIPT = 1
    RELEASE = 2


class Kind(IntEnum):
    """The first byte of a message."""

    CREATE = 1
    JOIN = 2
    MOVE = 3
    COMPLAINT = 4
    LEAVE = 5
    CLAIM = 6
    TICK = 7
    CLOSE = 8
    PREPARE = 9
    POST = 10
    CHAT = 11
    ASK = 12


@dataclass(frozen=True)
class Entry:
    """One record of a log. Its time is in nanoseconds."""

    mark: int
    time: int
    data: bytes


@dataclass(frozen=True)
class Message:
    """A message whose signature has yet to be checked."""

    kind: int
    seat: int
    head: bytes
    body: bytes
    digest: bytes
    signature: bytes

    def is_signed_by(self, key: bytes) -> bool:
        """Report whether the signature is valid under the key."""
        return signatures.verify(key, self.digest, self.signature)


def parse_message(data: bytes) -> Message | None:
    """Split a message into its parts, or return None if it is too short to be one."""
    if len(data) < ENVELOPE:
        return None
    digest = hash_of("message", data[:-64])
    return Message(data[0], data[1], data[2:34], data[34:-64], digest, data[-64:])


def read_entries(file: BinaryIO) -> Iterator[Entry]:
    """Yield a file's entries, and raise Truncated at the first damaged one."""
    if file.read(len(MAGIC)) != MAGIC:
        raise Refused("this file is not a mentalpoker log")
    cover(file.read(len(VERSION)) == VERSION, "log files of version 2")
    checksum = 0

    def checked(data: bytes) -> bytes:
        """Return the bytes just read, if the checksum that follows them is right."""
        nonlocal checksum
        checksum = zlib.crc32(data, checksum)
        if file.read(4) != u32(checksum):
            raise Truncated("a record is cut off or damaged")
        return data

    while header := file.read(12):
        word, time = struct.unpack(">Iq", checked(header))
        mark, length = divmod(word, 2**28)
        if mark > Mark.RELEASE or length > LONGEST_ENTRY:
            raise Truncated("a record has an unknown mark, or is too long")
        yield Entry(mark, time, checked(file.read(length)))
