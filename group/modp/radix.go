package modp

import "math/big"

// A radix is how a field lays out an element: n little-endian limbs, one in each
// word, padded with zeros to a whole number of cache lines. It fixes R = 2^(bits·n).
type radix struct{ bits, n int }

// unsaturated returns the shortest radix with 4p < R whose n is a multiple of step.
//
// Values in such a radix are below 2p. So is their Montgomery product, which is
// below (2p)²/R + p, and nothing is ever subtracted.
func unsaturated(p *big.Int, bits, step int) radix {
	return radix{bits, ceilDiv(p.BitLen()+2, bits*step) * step}
}

const lineWords = 8

func (r radix) layout() radix { return r }
func (r radix) shape() shape  { return shape{lanes: 1, limbs: ceilDiv(r.n, lineWords) * lineWords} }

// power returns R^k.
func (r radix) power(k int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(k*r.bits*r.n)) }

// successor returns the limbs of p+1. As p ≡ −1 mod 2^64, a Montgomery digit m is
// the low limb itself, and adding m·p is dropping that limb and adding m·(p+1).
func (r radix) successor(p *big.Int) element {
	return r.load(new(big.Int).Add(p, big.NewInt(1)).Bytes())
}

// load returns the limbs of the big-endian integer b, which must be below R.
func (r radix) load(b []byte) element {
	z, bits := make(element, r.shape().words()), uint(r.bits)
	var pending uint64
	var held uint // bits in pending
	for i := range r.n {
		for ; held < bits; held += 8 {
			if last := len(b) - 1; last >= 0 {
				pending, b = pending|uint64(b[last])<<held, b[:last]
			}
		}
		z[i], pending, held = pending&(1<<bits-1), pending>>bits, held-bits
	}
	return z
}

// store fills b with the low bytes of x, big-endian.
func (r radix) store(b []byte, x element) {
	var pending uint64
	held := 0 // bits in pending
	for i := len(b) - 1; i >= 0; i-- {
		if held < 8 {
			pending, held, x = pending|x[0]<<uint(held), held+r.bits, x[1:]
		}
		b[i], pending, held = byte(pending), pending>>8, held-8
	}
}
