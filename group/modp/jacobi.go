package modp

import (
	"math/big"
	"math/bits"
)

// jacobiVarTime returns the Jacobi symbol (x | m), for 0 ≤ x < m and odd m.
//
// It is Euclid's algorithm, sped up by Lehmer's method: runs of quotients are found
// from the leading words alone. The symbol follows from each remainder's low bits.
func jacobiVarTime(x, m *big.Int) int {
	n := len(m.Bits())
	words := make([]big.Word, 2*n)
	e := euclid{a: words[:n:n], b: words[n:]}
	copy(e.a, m.Bits())
	copy(e.b, x.Bits())
	e.sign = flip(uint(e.b[0]), uint(e.a[0]), uint(e.b[0])) // the step from (x, m) to (m, x)

	for len(e.a) > 1 {
		if !e.lehmerVarTime() && !e.divideVarTime() {
			return 0 // the common divisor is longer than a word
		}
		for top := len(e.a) - 1; top > 0 && e.a[top]|e.b[top] == 0; top-- {
			e.a, e.b = e.a[:top], e.b[:top]
		}
	}
	a, b := uint(e.a[0]), uint(e.b[0])
	for b != 0 {
		r := a % b
		a, b, e.sign = b, r, e.sign^flip(a, b, r)
	}
	if a != 1 {
		return 0
	}
	return 1 - int(e.sign&2)
}

// euclid is a pair of integers of one length, at least one of them odd. It stands
// for (a | b) if b is odd and for (b | a) otherwise, negated if bit 1 of sign is set.
type euclid struct {
	a, b []big.Word
	sign uint
}

// flip returns, in bit 1, whether a step from (a, b) to (b, r) changes the sign,
// for any r ≥ 0 congruent to a modulo b. It reads the low three bits of each.
//
// If b is odd then (a | b) = (r | b), which reciprocity turns over if r is odd too.
// If 4 divides b then (b | a) = (b | r). If b is twice an odd c, those two differ by
// (2 | a)·(2 | r), and by the reciprocity of c with each of a and r.
func flip(a, b, r uint) uint {
	d := a ^ r
	odd, even := r&(r<<1), d>>1^d&^(b>>1)
	return b & (odd&(b<<1) | even&^(b<<1))
}

// lehmerVarTime takes the steps that the leading words allow, and reports whether
// there were any.
//
// A remainder of the leading words that is at least half a word long has cofactors
// shorter than that. They bound the error from the words left out, so the true
// remainder is positive. The quotients need not be the largest possible.
func (e *euclid) lehmerVarTime() bool {
	const half = 1 << (bits.UintSize / 2)
	top := len(e.a) - 1
	shift := uint(bits.LeadingZeros(uint(e.a[top] | e.b[top])))
	x := uint(e.a[top]<<shift | e.a[top-1]>>(bits.UintSize-shift))
	y := uint(e.b[top]<<shift | e.b[top-1]>>(bits.UintSize-shift))
	lowA, lowB, sign := uint(e.a[0]), uint(e.b[0]), e.sign

	// After an even number of steps the pair is (u0·a − v0·b, v1·b − u1·a), and
	// after an odd number its negation.
	var u0, v0, u1, v1 uint = 1, 0, 0, 1
	steps := 0
	for ; y >= half; steps++ {
		q, r := x/y, x%y
		if r < half {
			break
		}
		lowR := lowA - q*lowB
		sign ^= flip(lowA, lowB, lowR)
		x, y, lowA, lowB = y, r, lowB, lowR
		u0, v0, u1, v1 = u1, v1, u0+q*u1, v0+q*v1
	}
	if steps == 0 {
		return false
	}
	if steps%2 == 0 {
		combine(e.a, e.b, u0, v0, u1, v1)
	} else {
		combine(e.a, e.b, u1, v1, u0, v0)
		e.a, e.b = e.b, e.a
	}
	e.sign = sign
	return true
}

// combine sets (a, b) to (s·a − t·b, v·b − u·a). Both must be non-negative and
// fit, and the factors must be at most half a word long.
func combine(a, b []big.Word, s, t, u, v uint) {
	var carryA, carryB uint
	b = b[:len(a)]
	for i := range a {
		x, y := uint(a[i]), uint(b[i])
		a[i], carryA = mulSub(s, x, t, y, carryA)
		b[i], carryB = mulSub(v, y, u, x, carryB)
	}
}

// mulSub returns s·x − t·y + carry in two words. Both carries are signed.
func mulSub(s, x, t, y, carry uint) (big.Word, uint) {
	hi, lo := bits.Mul(s, x)
	minusHi, minusLo := bits.Mul(t, y)
	lo, borrow := bits.Sub(lo, minusLo, 0)
	hi, _ = bits.Sub(hi, minusHi, borrow)
	lo, c := bits.Add(lo, carry, 0)
	hi, _ = bits.Add(hi, uint(int(carry)>>(bits.UintSize-1)), c)
	return big.Word(lo), hi
}

// divideVarTime takes one step by long division, which a large quotient or a small
// remainder needs. It reports false if b is zero.
func (e *euclid) divideVarTime() bool {
	a, b := new(big.Int).SetBits(e.a), new(big.Int).SetBits(e.b)
	if b.Sign() == 0 {
		return false
	}
	lowA, r := uint(e.a[0]), new(big.Int).Rem(a, b)
	clear(e.a[copy(e.a, r.Bits()):])
	e.sign ^= flip(lowA, uint(e.b[0]), uint(e.a[0]))
	e.a, e.b = e.b, e.a
	return true
}
