"""Ed25519 (RFC 8032), with the choices that Go's crypto/ed25519 makes."""

import hashlib

from edwards import IDENTITY, ORDER, D, P, Point, combine, is_negative, sqrt_ratio
from wire import require


def encode(point: Point) -> bytes:
    """Encode a point as its y and the sign of its x."""
    x, y, z, _ = point
    inverse = pow(z, -1, P)
    sign = int(is_negative(x * inverse))
    return (y * inverse % P | sign << 255).to_bytes(32, "little")


def decode(data: bytes) -> Point:
    """Decode a point from its canonical encoding."""
    sign, y = divmod(int.from_bytes(data, "little"), 2**255)
    on_curve, x = sqrt_ratio(y * y - 1, D * y * y + 1)
    require(on_curve, "the signing key is not on the curve")
    if sign:
        x = -x % P
    point = (x, y, 1, x * y % P)
    require(encode(point) == data, "the signing key is not canonical")
    return point


BASE = decode((4 * pow(5, -1, P) % P).to_bytes(32, "little"))


def check_key(key: bytes) -> None:
    """Refuse a bad key, or one of small order, for which anyone could sign."""
    cleared = combine((decode(key), 8))
    require(encode(cleared) != encode(IDENTITY), "the signing key has small order")


def challenge(nonce: bytes, key: bytes, message: bytes) -> int:
    """Return the number that RFC 8032 calls k."""
    digest = hashlib.sha512(nonce + key + message).digest()
    return int.from_bytes(digest, "little") % ORDER


def verify(key: bytes, message: bytes, signature: bytes) -> bool:
    """Check a signature under a key that has passed check_key.

    The equation has no cofactor, and the nonce is compared as bytes.
    """
    nonce, response = signature[:32], int.from_bytes(signature[32:], "little")
    if response >= ORDER:
        return False
    x, y, z, t = decode(key)
    negated = (-x, y, z, -t)
    expected = combine((BASE, response), (negated, challenge(nonce, key, message)))
    return encode(expected) == nonce
