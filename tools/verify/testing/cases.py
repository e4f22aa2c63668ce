"""Forged tables, with one or more for each check that the verifier makes."""

from dataclasses import dataclass, replace

import edwards
from groups import Modp2048
from logfile import Kind, Mark
from testing.forger import Forger, Setup, Trick
from testing.tricks import (
    adds,
    begins,
    claims,
    in_order,
    join_with_weak_key,
    joins,
    leave_with_large_response,
    little,
    moves,
    posts,
    says,
    sends,
    waits,
    writes,
)
from wire import SECOND, u32

TWO = Setup()
THREE = Setup(seats=3, deck=4)
IN_TURN = Setup(dealing=2)
LARGEST = Setup(seats=256, deck=8192, hands=2**31 - 1)
MODP = Setup(group=b"modp2048", deck=2, cards=0)


@dataclass(frozen=True)
class Case:
    """A forged table, and the seats that it must put out, each as "seat: why"."""

    name: str
    tricks: dict[int, Trick]
    out: tuple[str, ...] = ()
    setup: Setup = TWO


# These are the steps of seat 0 at a table of two. Seat 1's is the next.
JOIN, CONFIRM, SHUFFLE, SEAL, UNSEAL, CLOSE = range(0, 12, 2)
STRIP = SEAL
# These are the steps of seat 0 at a table of three.
CONFIRM_3, SHUFFLE_3, SEAL_3, UNSEAL_3 = range(3, 15, 3)

FIFTH = 12 * SECOND
LIMIT = [FIFTH] * 5
LATE = "0: no answer"
NO_ELEMENT = "0: not an element of the group"
LEAVE = says(Kind.LEAVE)

OPENING = [
    Case("junk before the create", {0: writes(lambda *_: b"junk")}),
    Case(
        "a false create",
        {0: writes(lambda t, s: t.message(Kind.CREATE, s, replace(TWO, seats=1).encode() + t.keys[3]))},
    ),
    Case("a second create", {1: writes(lambda t, s: t.message(Kind.CREATE, s, TWO.encode() + t.keys[s]))}),
    Case("a long name", {1: joins(("é" * 64).encode())}),
    Case("too long a name", {1: joins(b"e" * 65)}),
    Case("a name that is not UTF-8", {1: joins(b"\xff")}),
    Case("a direction mark in a name", {1: joins("a\u202eb".encode())}),
    Case("spaces around a name", {1: joins(b" a ")}),
    Case("a key of small order", {1: join_with_weak_key(little(1))}),
    Case("a key off the curve", {1: join_with_weak_key(little(2))}),
    Case("a seated key", {1: writes(lambda t, s: t.message(Kind.JOIN, s, t.keys[0], signer=0))}),
    Case("another's key", {1: writes(lambda t, s: t.message(Kind.JOIN, s, t.keys[3]))}),
    Case("a join for a later seat", {1: writes(lambda t, _: t.message(Kind.JOIN, 2, t.keys[2]))}),
    Case("a join on another head", {1: writes(lambda t, s: t.message(Kind.JOIN, s, t.keys[s], b"x" * 32))}),
    Case("a move for a join", {1: writes(lambda t, s: t.message(Kind.MOVE, s, t.keys[s]))}),
    Case("a marked join", {1: writes(lambda t, s: t.message(Kind.JOIN, s, t.keys[s] + b"a"), Mark.RECEIPT)}),
    Case("the host leaves early", {1: writes(lambda t, _: t.message(Kind.LEAVE, 0))}),
    Case("a claim for an empty seat", {1: claims(0, LIMIT)}),
    Case("a short nonce", {CONFIRM: says(Kind.MOVE, bytes(31))}, ("0: too few bytes",)),
    Case("a long nonce", {CONFIRM: says(Kind.MOVE, bytes(33))}, ("0: too many bytes",)),
]

ROUNDS = [
    Case("a leave", {SHUFFLE + 1: LEAVE}, ("1: it left",)),
    Case("a leave with a body", {SHUFFLE: says(Kind.LEAVE, b"x")}, ("0: too many bytes",)),
    Case("everyone leaves", {SHUFFLE: LEAVE, SHUFFLE + 1: LEAVE}, ("0: it left", "1: it left"), replace(TWO, hands=2)),
    Case("everyone leaves at once", {CONFIRM: LEAVE, CONFIRM + 1: LEAVE}, ("0: it left", "1: it left")),
    Case("a second answer", {CONFIRM: in_order(says(Kind.MOVE, bytes(32)), LEAVE)}),
    Case("out of turn", {SHUFFLE: writes(lambda t, _: t.message(Kind.LEAVE, 1))}),
    Case("a stranger", {SHUFFLE: writes(lambda t, _: t.message(Kind.LEAVE, 2))}),
    Case("a false signature", {SHUFFLE: writes(lambda t, s: t.message(Kind.LEAVE, s, signer=1))}),
    Case("a large response", {SHUFFLE: writes(leave_with_large_response)}),
    Case("another head", {SHUFFLE: writes(lambda t, s: t.message(Kind.LEAVE, s, head=b"x" * 32))}),
    Case("a marked answer", {SHUFFLE: writes(lambda t, s: t.message(Kind.LEAVE, s), Mark.RELEASE)}),
    Case("chat", {SHUFFLE: writes(lambda t, s: t.message(Kind.CHAT, s, bytes(7) + b"\1hi", t.chain.identity))}),
    Case(
        "a request for a seat",
        {SHUFFLE: writes(lambda t, _: t.message(Kind.ASK, 0, b"\0" + t.keys[3], t.chain.identity, 3))},
    ),
    *(Case(f"kind {kind} is skipped", {CONFIRM: says(kind)}) for kind in range(6, 13)),
    *(
        Case(f"kind {kind} convicts", {CONFIRM: says(kind, bytes(32))}, ("0: the answer is no move",))
        for kind in (0, 1, 2, 4, 13)
    ),
    Case("a complaint", {SHUFFLE: says(Kind.COMPLAINT)}, ("0: the answer is no move",)),
    Case("a tick with a body", {SHUFFLE: says(Kind.TICK, b"x")}),
    Case("a leave for a close", {CLOSE: LEAVE}),
    Case("a move for a close", {CLOSE: says(Kind.MOVE)}),
    Case("a close with a body", {CLOSE: says(Kind.CLOSE, b"x")}),
]

POSTS = [
    Case("a post", {SHUFFLE: posts(1)}),
    Case("posts of two seats", {SHUFFLE: in_order(posts(1, by=1), posts(1))}),
    Case("a post before the table is full", {1: posts(1, by=0)}),
    Case("a post in a held round", {UNSEAL + 1: posts(1)}),
    Case("a post in the closing round", {CLOSE + 1: posts(1)}),
    Case("a post by a seat that is out", {SHUFFLE: LEAVE, SHUFFLE + 1: posts(1, by=0)}, ("0: it left",)),
    Case("a post by a seat that has just left", {CONFIRM: in_order(LEAVE, posts(1))}, ("0: it left",)),
    Case(
        "chat with a post's body",
        {SHUFFLE: writes(lambda t, s: t.message(Kind.CHAT, s, bytes(7) + b"\1" + bytes(7), t.chain.identity))},
    ),
    Case("old counters", {SHUFFLE: posts(0, 5, 5, 4, 2**64 - 1)}),
    Case("a post after its answers", {SHUFFLE: posts(1, answers=1)}),
    Case("a post before its answers", {SHUFFLE: posts(1, answers=2)}),
    Case("an answer in the post's own round", {CONFIRM + 1: posts(1, by=0, answers=1)}),
    *(Case(f"a post of {size} bytes", {SHUFFLE: posts(1, size=size)}) for size in (0, 1, 128, 129)),
    Case("nine posts", {SHUFFLE: posts(*range(1, 9)), CLOSE: posts(9)}),
    # The limit on unread posts comes first, so only a clock that runs back can reach the limit on their rate.
    *(
        Case(f"a post {back} ns earlier", {SHUFFLE: in_order(waits(FIFTH * 9), posts(1), waits(-back), posts(2))})
        for back in (18 * SECOND, 18 * SECOND + 1)
    ),
    Case("a burst of posts", {SHUFFLE: in_order(waits(FIFTH * 9), posts(1, 2), waits(-17 * SECOND - 1), posts(3))}),
    Case("a post before 1970", {SHUFFLE: in_order(waits(-20 * SECOND), posts(1))}),
    Case("a post at the last time", {SHUFFLE: in_order(waits(2**63 - 1), posts(1, 2))}),
]

CLOCK = [
    Case("a claim on time", {SHUFFLE: claims(1, LIMIT)}, (LATE,)),
    Case("a claim too soon", {SHUFFLE: claims(1, [*LIMIT[1:], FIFTH - 1])}),
    Case("an outage", {SHUFFLE: claims(1, [100 * FIFTH] * 4)}),
    Case(
        "a fifth is rounded down", {SHUFFLE: claims(1, [2 * FIFTH] * 5)}, (), replace(TWO, time_limit=60 * SECOND + 4)
    ),
    Case("time runs back", {SHUFFLE: claims(1, [FIFTH, -FIFTH] * 5)}, (LATE,)),
    Case("time runs back at the end", {SHUFFLE: claims(1, [*LIMIT, -FIFTH])}, (LATE,)),
    Case("the widest gaps", {SHUFFLE: claims(1, [-(2**63), *[2**64 - 1, 1 - 2**64] * 5])}, (LATE,)),
    Case("the clock starts again", {SHUFFLE: claims(1, LIMIT[1:]), SHUFFLE + 1: claims(0, LIMIT[1:])}),
    Case("a claim with a body", {SHUFFLE: claims(1, LIMIT, b"x")}),
    Case("a claim by a seat that owes", {CONFIRM: claims(1, LIMIT)}),
    Case("a claim by a seat that is out", {SHUFFLE: LEAVE, SHUFFLE + 1: claims(0, LIMIT)}, ("0: it left",)),
    Case("two seats time out", {CONFIRM_3 + 1: claims(0, LIMIT)}, ("1: no answer", "2: no answer"), THREE),
    Case("the shortest limit", {}, (), replace(TWO, time_limit=SECOND // 10)),
    Case("the longest limit", {}, (), replace(TWO, time_limit=30 * 24 * 3600 * SECOND)),
    Case("a missing close", {CLOSE + 1: claims(0, LIMIT)}, ("1: no answer",)),
]

HELD = [
    Case("a missing deposit", {UNSEAL + 1: claims(0, LIMIT)}, ("1: no answer",)),
    Case("a claim with no receipt", {UNSEAL + 1: claims(1, LIMIT)}),
    Case("a claim after every receipt", {UNSEAL + 1: in_order(sends(Forger.answer), claims(0, LIMIT))}),
    Case("junk in a deposit", {UNSEAL: sends(lambda *_: b"junk")}, (LATE,)),
    Case("an empty deposit", {UNSEAL: sends(lambda *_: b"")}, (LATE,)),
    Case("a tick in a deposit", {UNSEAL: says(Kind.TICK)}, (LATE,)),
    Case("a complaint in a deposit", {UNSEAL: says(Kind.COMPLAINT)}, (LATE,)),
    Case("another's answer in a deposit", {UNSEAL: sends(lambda t, _: t.answer(1))}, (LATE,)),
    Case("a leave with a body in a deposit", {UNSEAL: says(Kind.LEAVE, b"x")}, ("0: too many bytes",)),
    Case("a leave in a deposit", {UNSEAL: LEAVE}, ("0: it left",)),
    Case("too long a deposit", {UNSEAL: moves(lambda t, s: t.move(s) + bytes(999))}, ("0: too many bytes",)),
    Case(
        "leaves outside the deposits",
        dict.fromkeys((UNSEAL, UNSEAL + 1), writes(lambda t, s: t.message(Kind.LEAVE, s))),
    ),
    Case("a complaint outside a deposit", {UNSEAL: writes(lambda t, s: t.message(Kind.COMPLAINT, s))}),
    Case("a release with no receipts", {UNSEAL: writes(lambda t, _: t.release(), Mark.RELEASE)}),
    Case("a release with no mark", {UNSEAL: writes(lambda t, _: t.release())}),
    Case("a short release", {UNSEAL: writes(lambda t, _: t.release()[:-1], Mark.RELEASE)}),
    Case("a long release", {UNSEAL: writes(lambda t, _: t.release() + u32(0), Mark.RELEASE)}),
    Case("another ticket's release", {UNSEAL: writes(lambda *_: bytes(40), Mark.RELEASE)}),
    Case(
        "a long receipt",
        {
            UNSEAL + 1: in_order(
                writes(lambda t, s: t.release()[:32] + t.keys[s] + b"x", Mark.RECEIPT), claims(0, LIMIT)
            )
        },
        ("1: no answer",),
    ),
    Case(
        "another ticket's receipt",
        {UNSEAL + 1: in_order(writes(lambda t, s: bytes(32) + t.keys[s], Mark.RECEIPT), claims(0, LIMIT))},
        ("1: no answer",),
    ),
]

CARDS = [
    Case("no board", {}, (), replace(TWO, board=0)),
    Case("no private cards", {}, (), replace(TWO, cards=0)),
    Case("one seat and no board", {SHUFFLE: LEAVE}, ("0: it left",), replace(TWO, board=0)),
    Case("two recoveries", {SEAL_3 + 1: LEAVE, SEAL_3 + 5: LEAVE}, ("1: it left", "2: it left"), THREE),
    Case("shuffle response r", {SHUFFLE: adds(1, -96)}, ("0: shuffle equation 1 does not hold",)),
    Case("shuffle response s", {SHUFFLE: adds(1, -64)}, ("0: shuffle equation 2 does not hold",)),
    Case(
        "a shuffle by another key",
        {SHUFFLE: moves(lambda t, s: t.move(s, error=1))},
        ("0: shuffle equation 3 does not hold",),
    ),
    Case(
        "a strip by another key",
        {STRIP: moves(lambda t, s: t.move(s, error=1))},
        ("0: relock equation 1 does not hold",),
        IN_TURN,
    ),
    Case("a held strip's response", {UNSEAL: adds(1, -32)}, ("0: relock equation 1 does not hold",)),
    Case("a wrong seal key", {UNSEAL: adds(1, 0)}, ("0: the key is not the seal's",)),
    Case("a large seal key", {UNSEAL: adds(edwards.ORDER, 0)}, ("0: a scalar is too large",)),
    Case("a large response in a proof", {SHUFFLE: adds(edwards.ORDER, -32)}, ("0: a scalar is too large",)),
    Case("a lock with key 1", {SHUFFLE: moves(lambda t, s: t.move(s, 1))}),
    Case("a seal with key 1", {SEAL: moves(lambda t, s: t.move(s, 1))}, ("0: the key is too small",)),
    Case("one key for every lock", dict.fromkeys(range(SHUFFLE, UNSEAL), moves(lambda t, s: t.move(s, 7)))),
    Case("a short move", {SHUFFLE: moves(lambda t, s: t.move(s)[:-1])}, ("0: too few bytes",)),
    Case("a long move", {SHUFFLE: moves(lambda t, s: t.move(s) + b"x")}, ("0: too many bytes",)),
    # These are the identity, a second encoding, an odd number, and then the three
    # ways in which an even number can fail to be a point.
    *(
        Case(f"ristretto255 element {s}", {SHUFFLE: begins(little(s))}, (NO_ELEMENT,))
        for s in (0, edwards.P + 4, edwards.P - 4, 2, 14, edwards.P - 1)
    ),
    # These are the identity, a number that is no square, and a second encoding.
    *(
        Case(
            f"modp2048 element {i}",
            {SHUFFLE: begins(n.to_bytes(256, "big")), SHUFFLE + 1: LEAVE},
            (NO_ELEMENT, "1: it left"),
            MODP,
        )
        for i, n in enumerate((1, Modp2048.prime - 1, Modp2048.prime + 4))
    ),
]

# Both verifiers must skip a create with these terms, and so find no table.
MALFORMED_TERMS = [replace(TWO, magic=b"mentalpokex"), replace(TWO, is_open=2)]

# Both verifiers must refuse a log with these terms.
IMPOSSIBLE_TERMS = [
    replace(TWO, version=3),
    replace(TWO, group_print=b"x" * 32),
    replace(TWO, argument=b"other"),
    replace(TWO, game=b"other"),
    replace(TWO, game_version=2),
    replace(TWO, mode=2),
    replace(TWO, dealing=3),
    replace(TWO, seats=1),
    replace(LARGEST, seats=257),
    replace(TWO, deck=1, cards=0),
    replace(LARGEST, deck=8193),
    replace(TWO, time_limit=SECOND // 10 - 1),
    replace(TWO, time_limit=30 * 24 * 3600 * SECOND + 1),
    replace(TWO, more_rules=b"x"),
    replace(TWO, board=2),
    replace(TWO, cards=0, board=0),
    replace(TWO, hands=0),
    replace(LARGEST, hands=2**31),
]
