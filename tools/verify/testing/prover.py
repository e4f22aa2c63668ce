"""The seats' side of the signatures and proofs. It keeps nothing secret."""

import itertools
import random

import edwards
import signatures
from proofs import Statement, Transcript, commitment, powers


def public_key(secret: int) -> bytes:
    """Return the Ed25519 key of a secret scalar."""
    return signatures.encode(edwards.combine((signatures.BASE, secret)))


def sign(secret: int, key: bytes, message: bytes) -> bytes:
    """Return an Ed25519 signature under the secret and its public key."""
    nonce = signatures.challenge(b"", secret.to_bytes(32, "little"), message)
    point = public_key(nonce)
    response = nonce + signatures.challenge(point, key, message) * secret
    return point + (response % edwards.ORDER).to_bytes(32, "little")


def encode(statement: Statement, elements: list[bytes], scalars: list[int]) -> bytes:
    """Return the bytes of a proof."""
    group = statement.group
    encoded = [(s % group.order).to_bytes(group.scalar_size, "big") for s in scalars]
    return b"".join(elements + encoded)


def prove_relock(statement: Statement, x: int, rng: random.Random) -> bytes:
    """Prove that the outputs are the inputs to the power x."""
    group = statement.group
    transcript = Transcript(statement, b"relock")
    u = transcript.weights(b"u", len(statement.inputs))
    C = group.product(*powers(statement.inputs, u))
    rho = rng.randrange(group.order)
    R = [group.product((statement.old_lock, rho)), group.product((C, rho))]
    transcript.add(b"R", *R)
    return encode(statement, R, [rho + transcript.challenge(b"e") * x])


def prove_shuffle(statement: Statement, x: int, pi: list[int], rng: random.Random) -> bytes:
    """Prove that output i is input pi[i] to the power x."""
    group, n, q = statement.group, len(pi), statement.group.order
    rA, rB, rD, rL, rH, rho = (rng.randrange(q) for _ in range(6))
    d = [rng.randrange(q) for _ in range(n)]
    m = [d[0], *(rng.randrange(q) for _ in range(n - 2)), 0]

    def com(values: list[int], blinding: int) -> bytes:
        return group.product(*commitment(group, values, blinding))

    transcript = Transcript(statement, b"shuffle/bayer-groth")
    cA = com([j + 1 for j in pi], rA)
    transcript.add(b"cA", cA)
    c = transcript.challenge(b"c")
    cB = com([pow(c, j + 1, q) for j in pi], rB)
    transcript.add(b"cB", cB)
    y, z = transcript.challenge(b"y"), transcript.challenge(b"z")

    v = [y * (j + 1) + pow(c, j + 1, q) - z for j in pi]
    p = list(itertools.accumulate(v, lambda a, b: a * b % q))
    cD = com(d, rD)
    cL = com([-m[i] * d[i + 1] for i in range(n - 1)], rL)
    cH = com([m[i + 1] - v[i + 1] * m[i] - p[i] * d[i + 1] for i in range(n - 1)], rH)
    K = group.product((statement.old_lock, rho))
    masks = [d[i] - v[i] * rho * pow(x, -1, q) for i in range(n)]
    E = group.product(*powers(statement.outputs, masks))
    transcript.add(b"cD cL cH K E", cD, cL, cH, K, E)
    e = transcript.challenge(b"e")

    V = [e * v[i] + d[i] for i in range(n)]
    P = [e * p[i] + m[i] for i in range(1, n - 1)]
    r, s, t = e * (y * rA + rB) + rD, e * rH + rL, e * x + rho
    return encode(statement, [cA, cB, cD, cL, cH, K, E], [*V, *P, r, s, t])
