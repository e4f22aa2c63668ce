// Package u256 has the steps of constant-time arithmetic on numbers of 256 bits. Each
// is short enough to be inlined, so a formula made of them stays in registers.
package u256

import "math/bits"

// Words is a number below 2^256, lowest word first. It is a struct because the
// compiler keeps no array in registers.
type Words struct{ W0, W1, W2, W3 uint64 }

// Of returns the number with these words.
func Of(w0, w1, w2, w3 uint64) Words { return Words{w0, w1, w2, w3} }

// Plus returns x + y + 2^256·top, as its low words and a fifth.
func (x Words) Plus(y Words, top uint64) (Words, uint64) {
	var carry uint64
	x.W0, carry = bits.Add64(x.W0, y.W0, 0)
	x.W1, carry = bits.Add64(x.W1, y.W1, carry)
	x.W2, carry = bits.Add64(x.W2, y.W2, carry)
	x.W3, carry = bits.Add64(x.W3, y.W3, carry)
	top, _ = bits.Add64(top, 0, carry)
	return x, top
}

// Minus returns x − y modulo 2^256, and 1 if that is not the true difference.
func (x Words) Minus(y Words) (z Words, borrow uint64) {
	z.W0, borrow = bits.Sub64(x.W0, y.W0, 0)
	z.W1, borrow = bits.Sub64(x.W1, y.W1, borrow)
	z.W2, borrow = bits.Sub64(x.W2, y.W2, borrow)
	z.W3, borrow = bits.Sub64(x.W3, y.W3, borrow)
	return z, borrow
}

// Times returns x·y as low + 2^64·high.
func (x Words) Times(y uint64) (low, high Words) {
	high.W0, low.W0 = bits.Mul64(x.W0, y)
	high.W1, low.W1 = bits.Mul64(x.W1, y)
	high.W2, low.W2 = bits.Mul64(x.W2, y)
	high.W3, low.W3 = bits.Mul64(x.W3, y)
	return low, high
}

// Join returns low + 2^64·high, which must fit in five words.
func Join(low, high Words) (Words, uint64) {
	var carry uint64
	low.W1, carry = bits.Add64(low.W1, high.W0, 0)
	low.W2, carry = bits.Add64(low.W2, high.W1, carry)
	low.W3, carry = bits.Add64(low.W3, high.W2, carry)
	high.W3, _ = bits.Add64(high.W3, 0, carry)
	return low, high.W3
}

// Shift cuts five words into the lowest and the other four.
func Shift(x Words, top uint64) (uint64, Words) { return x.W0, Words{x.W1, x.W2, x.W3, top} }
