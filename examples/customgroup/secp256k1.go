package main

import (
	"crypto/sha3"
	"fmt"
	"math/big"

	"example.com/mentalpoker/group"
)

// The curve y² = x³ + 7 modulo p has q points. As q is prime, every point on it is
// a member, and there is no subgroup to check for.
var (
	p  = hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f")
	q  = hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141")
	gx = hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798")
)

// A point is in affine coordinates. The zero point is the identity.
type point struct{ x, y *big.Int }

// secp256k1 is the textbook arithmetic on math/big, so its timing leaks keys.
type secp256k1 struct{}

func newGroup() group.Group { return group.Adapt[point](secp256k1{}) }

func (secp256k1) Info() group.Info {
	return group.Info{Name: "example-secp256k1", SecurityBits: 128, ElementSize: 33, ConstantTime: false, Path: "math/big"}
}

func (secp256k1) Order() *big.Int { return q }
func (secp256k1) Identity() point { return point{} }

func (secp256k1) Generator() point {
	g, _ := lift(gx, 0)
	return g
}

// Hash tries x after x. Raising g to a hash would be simpler, but then everyone
// would know each token's logarithm, and could read the deck.
func (secp256k1) Hash(domain string, message []byte) point {
	for try := 0; ; try++ {
		sum := sha3.SumSHAKE256(fmt.Appendf(nil, "%q %q %d", domain, message, try), 33)
		if a, ok := lift(new(big.Int).SetBytes(sum[1:]), uint(sum[0]&1)); ok {
			return a
		}
	}
}

// Encode writes 2 plus the parity of y, and then x. The identity stays all zero.
func (secp256k1) Encode(dst []byte, a point) {
	if a.x != nil {
		dst[0] = 2 + byte(a.y.Bit(0))
		a.x.FillBytes(dst[1:])
	}
}

func (secp256k1) Decode(b []byte) (point, bool) {
	if b[0] != 2 && b[0] != 3 {
		return point{}, false
	}
	return lift(new(big.Int).SetBytes(b[1:]), uint(b[0]&1))
}

// lift returns the point with this x and parity of y, if x is reduced and there is one.
func lift(x *big.Int, parity uint) (point, bool) {
	y := new(big.Int).ModSqrt(add(mul(x, mul(x, x)), big.NewInt(7)), p)
	if y == nil || x.Cmp(p) >= 0 {
		return point{}, false
	}
	if y.Bit(0) != parity {
		y.Sub(p, y)
	}
	return point{x, y}, true
}

func (secp256k1) Equal(a, b point) bool {
	if a.x == nil || b.x == nil {
		return a.x == nil && b.x == nil
	}
	return a.x.Cmp(b.x) == 0 && a.y.Cmp(b.y) == 0
}

// Mul is the chord-and-tangent law, since the engine writes groups multiplicatively.
func (c secp256k1) Mul(a, b point) point {
	var slope *big.Int
	switch {
	case a.x == nil:
		return b
	case b.x == nil:
		return a
	case c.Equal(a, b):
		slope = div(mul(big.NewInt(3), mul(a.x, a.x)), add(a.y, a.y))
	case a.x.Cmp(b.x) == 0:
		return point{}
	default:
		slope = div(sub(b.y, a.y), sub(b.x, a.x))
	}
	x := sub(mul(slope, slope), add(a.x, b.x))
	return point{x, sub(mul(slope, sub(a.x, x)), a.y)}
}

func (c secp256k1) Exp(a point, k group.Scalar) (power point) {
	exponent := new(big.Int).SetBytes(k.Bytes())
	for i := exponent.BitLen() - 1; i >= 0; i-- {
		if power = c.Mul(power, power); exponent.Bit(i) == 1 {
			power = c.Mul(power, a)
		}
	}
	return power
}

func add(a, b *big.Int) *big.Int { return reduce(new(big.Int).Add(a, b)) }
func sub(a, b *big.Int) *big.Int { return reduce(new(big.Int).Sub(a, b)) }
func mul(a, b *big.Int) *big.Int { return reduce(new(big.Int).Mul(a, b)) }
func div(a, b *big.Int) *big.Int { return mul(a, new(big.Int).ModInverse(b, p)) }
func reduce(a *big.Int) *big.Int { return a.Mod(a, p) }

func hex(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 16)
	return n
}
