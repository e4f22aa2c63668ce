"""The groups ristretto255 and modp2048. An element is always its one encoding."""

import hashlib
from abc import ABC, abstractmethod
from functools import lru_cache

import edwards
import signatures
from edwards import SQRT_MINUS_ONE, D, P, Point, absolute, is_negative, sqrt_ratio
from wire import Reader, hash_of, label, require, u32

# A term is an element and its exponent.
Term = tuple[bytes, int]


def expand_message(domain: bytes, message: bytes, size: int) -> bytes:
    """Return expand_message_xmd of RFC 9380, with SHA-512."""
    tag = domain + bytes([len(domain)])
    start = bytes(128) + message + size.to_bytes(2, "big") + b"\0" + tag
    first = hashlib.sha512(start).digest()
    output, block = b"", bytes(64)
    while len(output) < size:
        mixed = bytes(a ^ b for a, b in zip(first, block, strict=True))
        block = hashlib.sha512(mixed + bytes([len(output) // 64 + 1]) + tag).digest()
        output += block
    return output[:size]


class Group(ABC):
    """A group of prime order, written multiplicatively."""

    name: bytes
    order: int
    generator: bytes

    @abstractmethod
    def is_element(self, data: bytes) -> bool:
        """Report whether the bytes encode an element other than the identity."""

    @abstractmethod
    def hash(self, domain: bytes, message: bytes) -> bytes:
        """Hash a message to the group."""

    @abstractmethod
    def product(self, *terms: Term) -> bytes:
        """Multiply the terms, whose exponents count modulo the order."""

    @property
    def scalar_size(self) -> int:
        """The number of bytes in a scalar."""
        return (self.order.bit_length() + 7) // 8

    def elements(self, reader: Reader, count: int) -> list[bytes]:
        """Take this many elements."""
        elements = [reader.take(len(self.generator)) for _ in range(count)]
        require(all(map(self.is_element, elements)), "not an element of the group")
        return elements

    def scalars(self, reader: Reader, count: int) -> list[int]:
        """Take this many scalars."""
        scalars = [reader.number(self.scalar_size) for _ in range(count)]
        require(all(s < self.order for s in scalars), "a scalar is too large")
        return scalars

    def token(self, face: int) -> bytes:
        """Return the element that stands for a card."""
        return self.hash(label("token"), u32(face))

    def group_print(self) -> bytes:
        """Return the hash of the group, which a table's terms must have."""
        order = self.order.to_bytes(self.scalar_size, "big")
        return hash_of("group", order, self.generator, self.token(0))


# RFC 9496 takes the odd root for the first of these constants.
SQRT_AD_MINUS_ONE = P - sqrt_ratio(-D - 1, 1)[1]
INVSQRT_A_MINUS_D = sqrt_ratio(1, -1 - D)[1]


@lru_cache(maxsize=4096)
def decode_ristretto(data: bytes) -> Point | None:
    """Decode an element, or return None (RFC 9496, section 4.3.1)."""
    s = int.from_bytes(data, "little")
    if s >= P or is_negative(s):
        return None
    u1, u2 = (1 - s * s) % P, (1 + s * s) % P
    v = (-D * u1 * u1 - u2 * u2) % P
    is_square, inverse_root = sqrt_ratio(1, v * u2 * u2 % P)
    x = absolute(2 * s * inverse_root * u2)
    y = u1 * inverse_root * inverse_root * u2 * v % P
    if not is_square or is_negative(x * y) or y == 0:
        return None
    return (x, y, 1, x * y % P)


def encode_ristretto(point: Point) -> bytes:
    """Encode an element (RFC 9496, section 4.3.2)."""
    x, y, z, t = point
    u1, u2 = (z + y) * (z - y) % P, x * y % P
    _, inverse_root = sqrt_ratio(1, u1 * u2 * u2 % P)
    first, second = inverse_root * u1 % P, inverse_root * u2 % P
    z_inverse = first * second * t % P
    denominator = second
    if is_negative(t * z_inverse):
        x, y = y * SQRT_MINUS_ONE, x * SQRT_MINUS_ONE
        denominator = first * INVSQRT_A_MINUS_D
    if is_negative(x * z_inverse):
        y = -y
    return absolute(denominator * (z - y)).to_bytes(32, "little")


def map_to_ristretto(data: bytes) -> Point:
    """Map 32 bytes to a point (MAP in RFC 9496, section 4.3.4)."""
    t = int.from_bytes(data, "little") % 2**255
    r = SQRT_MINUS_ONE * t * t % P
    u = (r + 1) * (1 - D * D) % P
    v = (-1 - r * D) * (r + D) % P
    is_square, s = sqrt_ratio(u, v)
    c = -1
    if not is_square:
        s, c = -absolute(s * t), r
    n = c * (r - 1) * (D - 1) ** 2 - v
    w0, w1, w2, w3 = 2 * s * v, n * SQRT_AD_MINUS_ONE, 1 - s * s, 1 + s * s
    return (w0 * w3 % P, w2 * w1 % P, w1 * w3 % P, w0 * w2 % P)


class Ristretto255(Group):
    """The group of RFC 9496."""

    name = b"ristretto255"
    order = edwards.ORDER
    generator = encode_ristretto(signatures.BASE)

    def is_element(self, data: bytes) -> bool:
        return any(data) and decode_ristretto(data) is not None

    def hash(self, domain: bytes, message: bytes) -> bytes:
        uniform = expand_message(domain, message, 64)
        halves = map_to_ristretto(uniform[:32]), map_to_ristretto(uniform[32:])
        return encode_ristretto(edwards.add(*halves))

    def product(self, *terms: Term) -> bytes:
        points = []
        for element, exponent in terms:
            point = decode_ristretto(element)
            assert point is not None, "elements are checked when they are read"
            points.append((point, exponent % self.order))
        return encode_ristretto(edwards.combine(*points))


class Modp2048(Group):
    """The quadratic residues modulo the prime of group 14 in RFC 3526."""

    prime = int(
        "FFFFFFFFFFFFFFFFC90FDAA22168C234C4C6628B80DC1CD129024E088A67CC74"
        "020BBEA63B139B22514A08798E3404DDEF9519B3CD3A431B302B0A6DF25F1437"
        "4FE1356D6D51C245E485B576625E7EC6F44C42E9A637ED6B0BFF5CB6F406B7ED"
        "EE386BFB5A899FA5AE9F24117C4B1FE649286651ECE45B3DC2007CB8A163BF05"
        "98DA48361C55D39A69163FA8FD24CF5F83655D23DCA3AD961C62F356208552BB"
        "9ED529077096966D670C354E4ABC9804F1746C08CA18217C32905E462E36CE3B"
        "E39E772C180E86039B2783A2EC07A28FB5C55DF06F4C52C9DE2BCBF695581718"
        "3995497CEA956AE515D2261898FA051015728E5A8AACAA68FFFFFFFFFFFFFFFF",
        16,
    )
    name = b"modp2048"
    order = (prime - 1) // 2
    generator = (2).to_bytes(256, "big")

    def is_element(self, data: bytes) -> bool:
        number = int.from_bytes(data, "big")
        return 1 < number < self.prime and jacobi(number, self.prime) == 1

    def hash(self, domain: bytes, message: bytes) -> bytes:
        root = int.from_bytes(expand_message(domain, message, 256 + 16), "big")
        return pow(root, 2, self.prime).to_bytes(256, "big")

    def product(self, *terms: Term) -> bytes:
        numbers = [(int.from_bytes(base, "big"), k % self.order) for base, k in terms]
        result = edwards.multiply_powers(numbers, lambda a, b: a * b % self.prime, 1)
        return result.to_bytes(256, "big")


def jacobi(a: int, n: int) -> int:
    """Return the Jacobi symbol. Modulo a prime, it is 1 for the squares alone."""
    sign = 1
    while a:
        while a % 2 == 0:
            a //= 2
            if n % 8 in (3, 5):
                sign = -sign
        if a % 4 == 3 and n % 4 == 3:
            sign = -sign
        a, n = n % a, a
    return sign if n == 1 else 0


GROUPS = {group.name: group for group in (Ristretto255(), Modp2048())}
