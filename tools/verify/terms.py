"""A table's terms and its members, which the create and the joins carry."""

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass

import signatures
from groups import GROUPS, Group
from wire import Invalid, Reader, Refused, require

# These are the bounds of the time limit, in nanoseconds.
SHORTEST, LONGEST = 10**8, 30 * 24 * 3600 * 10**9

FORBIDDEN_IN_NAMES = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb]")


@dataclass(frozen=True)
class Terms:
    """What the host fixed. The last three fields are the rules of the game `deal`."""

    group: Group
    together: bool
    seats: int
    deck: int
    time_limit: int
    cards: int
    board: int
    hands: int


def cover(covered: bool, scope: str) -> None:
    """Refuse a table that is outside this verifier's scope."""
    if not covered:
        raise Refused(f"this verifier covers only {scope}")


def read_terms(reader: Reader) -> Callable[[], Terms]:
    """Take the terms from the body of a create, or raise Invalid if malformed.

    The function that is returned raises Refused for terms that cannot be
    followed. It is for after the signature's check, since a false create is skipped.
    """
    require(reader.take(11) == b"mentalpoker", "these are not a table's terms")
    cover(reader.number(2) == 2, "tables of version 2")
    reader.take(32)  # The table's id may be anything.
    fingerprint = reader.take(32)
    name, argument, game = reader.sized(1), reader.sized(1), reader.sized(1)
    mode, dealing, is_open = reader.take(3)
    require(is_open in (0, 1), "the table is neither open nor closed")
    seats, deck = reader.number(2), reader.number(2)
    game_version, time_limit = reader.number(4), reader.number(8)
    rules = reader.sized(2)

    def accept() -> Terms:
        cover(name in GROUPS, "the groups ristretto255 and modp2048")
        group = GROUPS[name]
        cover(fingerprint == group.fingerprint(), "groups with the right group print")
        cover(argument == b"bayer-groth", "the shuffle argument bayer-groth")
        cover(mode == 0, "proved mode")
        cover(dealing in (1, 2), "dealing together and in turn")
        cover(not is_open, "tables that are not open")
        cover(2 <= seats <= 256, "tables of 2 to 256 seats")
        cover(2 <= deck <= 8192, "decks of 2 to 8192 cards")
        cover(SHORTEST <= time_limit <= LONGEST, "time limits of 100 ms to 30 days")

        cover(game == b"deal" and game_version == 1, "version 1 of the game deal")
        cover(len(rules) == 8, "rules of 8 bytes")
        cards, board, hands = struct.unpack(">HHI", rules)
        cover(0 < seats * cards + board <= deck, "deals of one card to the whole deck")
        cover(0 < hands < 2**31, "games of 1 to 2147483647 hands")
        return Terms(group, dealing == 1, seats, deck, time_limit, cards, board, hands)

    return accept


def read_member(reader: Reader) -> bytes:
    """Take a signing key and a name, which ends the body, and return the key."""
    key = reader.take(32)
    signatures.check_key(key)
    try:
        name = reader.take(reader.left()).decode()
    except UnicodeDecodeError as error:
        raise Invalid("the name is not UTF-8") from error
    require(len(name) <= 64, "the name is too long")
    require(not FORBIDDEN_IN_NAMES.search(name), "the name has a forbidden character")
    return key
