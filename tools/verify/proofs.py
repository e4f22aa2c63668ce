"""The relock proof and the shuffle proof, with the letters of docs/protocol.md.

Each equation is checked by itself, where the Go verifier batches them.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

from groups import Group, Term
from wire import Reader, fields, label, require, stream, u32


@dataclass(frozen=True)
class Statement:
    """A seat's claim that, on this head, it changed its lock on some cards."""

    group: Group
    head: bytes
    seat: int
    old_lock: bytes
    new_lock: bytes
    inputs: tuple[bytes, ...]
    outputs: tuple[bytes, ...]


class Transcript:
    """The growing string from which a proof's challenges are drawn."""

    def __init__(self, statement: Statement, proof: bytes) -> None:
        self.group = statement.group
        # No message of the game `deal` has a second statement.
        index = 0
        self.text = fields(
            label("transcript"),
            statement.group.name,
            statement.head,
            u32(statement.seat),
            u32(index),
            proof,
        )
        self.add(b"B", statement.old_lock)
        self.add(b"Y", statement.new_lock)
        self.add(b"in", *statement.inputs)
        self.add(b"out", *statement.outputs)

    def add(self, name: bytes, *elements: bytes) -> None:
        """Append a message of the prover."""
        self.text += fields(name, b"".join(elements))

    def challenge(self, name: bytes) -> int:
        """Draw a scalar."""
        return self._draw(name, self.group.scalar_size + 16).pop() % self.group.order

    def weights(self, name: bytes, count: int) -> list[int]:
        """Draw this many weights of 128 bits."""
        return self._draw(name, 16, count)

    def _draw(self, name: bytes, size: int, count: int = 1) -> list[int]:
        self.text += fields(label("challenge"), name)
        state = hashlib.sha256(self.text).digest()
        reader = Reader(stream("challenge", state, size=size * count))
        return [reader.number(size) for _ in range(count)]


def powers(bases: Sequence[bytes], exponents: Sequence[int]) -> list[Term]:
    """Pair each base with its exponent."""
    return list(zip(bases, exponents, strict=True))


def commitment(group: Group, values: Sequence[int], blinding: int) -> list[Term]:
    """Return the terms of com(values; blinding)."""
    key = [group.hash(label("commitment key"), u32(i)) for i in range(len(values) + 1)]
    return powers(key, [blinding, *values])


def equation(group: Group, name: str, left: list[Term], right: list[Term]) -> None:
    """Require that two products are equal."""
    quotient = group.product(*left, *((base, -exponent) for base, exponent in right))
    require(quotient == group.product((group.generator, 0)), f"{name} does not hold")


def check_relock(statement: Statement, proof: Reader) -> None:
    """Take a proof that each output is its input under the new lock."""
    group, B, Y = statement.group, statement.old_lock, statement.new_lock
    R1, R2 = group.elements(proof, 2)
    (s,) = group.scalars(proof, 1)

    transcript = Transcript(statement, b"relock")
    u = transcript.weights(b"u", len(statement.inputs))
    transcript.add(b"R", R1, R2)
    e = transcript.challenge(b"e")

    C = group.product(*powers(statement.inputs, u))
    D = group.product(*powers(statement.outputs, u))
    equation(group, "relock equation 1", [(B, s)], [(R1, 1), (Y, e)])
    equation(group, "relock equation 2", [(C, s)], [(R2, 1), (D, e)])


def check_shuffle(statement: Statement, proof: Reader) -> None:
    """Take a proof that the outputs are the inputs, in any order, under the new lock."""
    group, B, Y = statement.group, statement.old_lock, statement.new_lock
    n = len(statement.inputs)
    cA, cB, cD, cL, cH, K, E = group.elements(proof, 7)
    V = group.scalars(proof, n)
    inner = group.scalars(proof, n - 2)
    r, s, t = group.scalars(proof, 3)

    transcript = Transcript(statement, b"shuffle/bayer-groth")
    transcript.add(b"cA", cA)
    c = transcript.challenge(b"c")
    transcript.add(b"cB", cB)
    y = transcript.challenge(b"y")
    z = transcript.challenge(b"z")
    transcript.add(b"cD cL cH K E", cD, cL, cH, K, E)
    e = transcript.challenge(b"e")

    w = [y * (j + 1) + pow(c, j + 1, group.order) - z for j in range(n)]
    P = [V[0], *inner, e * math.prod(w)]
    opened = commitment(group, [v + e * z for v in V], r)
    steps = commitment(group, [e * P[i + 1] - P[i] * V[i + 1] for i in range(n - 1)], s)
    outputs = powers(statement.outputs, V)
    inputs = powers(statement.inputs, [t * weight for weight in w])

    equation(group, "shuffle equation 1", [(cA, e * y), (cB, e), (cD, 1)], opened)
    equation(group, "shuffle equation 2", [(cH, e), (cL, 1)], steps)
    equation(group, "shuffle equation 3", [(Y, e), (K, 1)], [(B, t)])
    equation(group, "shuffle equation 4", outputs, [(E, 1), *inputs])
