"""The curve edwards25519, on which both Ed25519 and ristretto255 are built."""

from collections.abc import Callable, Iterable
from typing import TypeVar

P = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)

# A point is (X, Y, Z, T), where x = X/Z, y = Y/Z and x·y = T/Z.
Point = tuple[int, int, int, int]
IDENTITY: Point = (0, 1, 1, 0)

T = TypeVar("T")


def add(left: Point, right: Point) -> Point:
    """Add two points, which may be equal (RFC 8032, section 5.1.4)."""
    x1, y1, z1, t1 = left
    x2, y2, z2, t2 = right
    a = (y1 - x1) * (y2 - x2) % P
    b = (y1 + x1) * (y2 + x2) % P
    c = 2 * D * t1 * t2 % P
    d = 2 * z1 * z2 % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return (e * f % P, g * h % P, f * g % P, e * h % P)


def is_negative(x: int) -> bool:
    """Report whether a field element is odd, which both RFCs call negative."""
    return x % P % 2 == 1


def absolute(x: int) -> int:
    """Return whichever of x and -x is not negative."""
    return -x % P if is_negative(x) else x % P


def sqrt_ratio(u: int, v: int) -> tuple[bool, int]:
    """Return whether u/v is a square, and a root: SQRT_RATIO_M1 of RFC 9496."""
    root = u * v**3 * pow(u * v**7, (P - 5) // 8, P) % P
    check = v * root * root % P
    if check in (-u % P, -u * SQRT_MINUS_ONE % P):
        root *= SQRT_MINUS_ONE
    return check in (u % P, -u % P), absolute(root)


def multiply_powers(terms: Iterable[tuple[T, int]], times: Callable[[T, T], T], one: T) -> T:
    """Return the product of each base to its exponent, in any group.

    This is Straus's method with 4-bit digits. The terms share their squarings,
    which makes plain Python just fast enough for tests.
    """
    tables = []
    for base, exponent in terms:
        powers = [one, base]
        while len(powers) < min(16, exponent + 1):
            powers.append(times(powers[-1], base))
        tables.append((powers, exponent))

    result = one
    bits = max(exponent.bit_length() for _, exponent in tables)
    for shift in reversed(range(0, bits, 4)):
        for _ in range(4):
            result = times(result, result)
        for powers, exponent in tables:
            digit = (exponent >> shift) & 15
            if digit:
                result = times(result, powers[digit])
    return result


def combine(*terms: tuple[Point, int]) -> Point:
    """Return the sum of each point times its number."""
    return multiply_powers(terms, add, IDENTITY)
