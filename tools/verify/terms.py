"""A table's terms and its members, which the create and the joins carry."""

import re
from dataclasses import dataclass

import signatures
from groups import GROUPS, Group
from wire import SECOND, Invalid, Reader, cover, require

FORBIDDEN_IN_NAMES = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb]")

TOGETHER, IN_TURN = 1, 2


@dataclass(frozen=True)
class Terms:
    """What the host fixed, in the order of its bytes."""

    group_print: bytes
    group_name: bytes
    argument: bytes
    game: bytes
    mode: int
    dealing: int
    is_open: int
    seats: int
    deck: int
    game_version: int
    time_limit: int
    rules: bytes

    @property
    def group(self) -> Group:
        """The group of terms that have been checked."""
        return GROUPS[self.group_name]

    def check(self) -> None:
        """Raise Refused unless this verifier can follow the terms."""
        cover(self.group_name in GROUPS, "the groups ristretto255 and modp2048")
        cover(self.group_print == self.group.group_print(), "groups with the right group print")
        cover(self.argument == b"bayer-groth", "the shuffle argument bayer-groth")
        cover(self.mode == 0, "proved mode")
        cover(self.dealing in (TOGETHER, IN_TURN), "dealing together and in turn")
        cover(not self.is_open, "tables that are not open")
        cover(2 <= self.seats <= 256, "tables of 2 to 256 seats")
        cover(2 <= self.deck <= 8192, "decks of 2 to 8192 cards")
        cover(SECOND // 10 <= self.time_limit <= 30 * 24 * 3600 * SECOND, "time limits of 100 ms to 30 days")


def read_terms(body: Reader) -> Terms:
    """Take the terms from the body of a create, or raise Invalid if they are not well formed."""
    require(body.take(11) == b"mentalpoker", "these are not a table's terms")
    # The version comes before the signature's check, since the key cannot be found behind unknown terms.
    cover(body.number(2) == 2, "tables of version 2")
    body.take(32)  # The table's id may be anything.
    terms = Terms(
        group_print=body.take(32),
        group_name=body.sized(1),
        argument=body.sized(1),
        game=body.sized(1),
        mode=body.number(1),
        dealing=body.number(1),
        is_open=body.number(1),
        seats=body.number(2),
        deck=body.number(2),
        game_version=body.number(4),
        time_limit=body.number(8),
        rules=body.sized(2),
    )
    require(terms.is_open in (0, 1), "the table is neither open nor closed")
    return terms


def read_member(body: Reader) -> bytes:
    """Take a signing key and a name, which ends the body, and return the key."""
    key = body.take(32)
    signatures.check_key(key)
    try:
        name = body.take(body.left()).decode()
    except UnicodeDecodeError as error:
        raise Invalid("the name is not UTF-8") from error
    require(len(name) <= 64, "the name is too long")
    require(not FORBIDDEN_IN_NAMES.search(name), "the name has a forbidden character")
    return key
