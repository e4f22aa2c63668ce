package curve

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// words is a number below 2^256, lowest word first. It is a struct because the
// compiler keeps no array in registers, and its methods are short enough to be inlined.
type words struct{ w0, w1, w2, w3 uint64 }

const topBit = 1 << 63

func decimalWords(decimal string) words {
	x, _ := new(big.Int).SetString(decimal, 10)
	b := x.FillBytes(make([]byte, 32))
	slices.Reverse(b)
	return parseWords(b)
}

// parseWords reads 32 little-endian bytes, and ignores the top bit.
func parseWords(b []byte) words {
	word := binary.LittleEndian.Uint64
	return words{word(b), word(b[8:]), word(b[16:]), word(b[24:]) &^ topBit}
}

// put writes 32 little-endian bytes.
func (x words) put(b []byte) {
	binary.LittleEndian.PutUint64(b, x.w0)
	binary.LittleEndian.PutUint64(b[8:], x.w1)
	binary.LittleEndian.PutUint64(b[16:], x.w2)
	binary.LittleEndian.PutUint64(b[24:], x.w3)
}

// plus returns x + y + 2^256·top, as its low words and a fifth.
func (x words) plus(y words, top uint64) (words, uint64) {
	var carry uint64
	x.w0, carry = bits.Add64(x.w0, y.w0, 0)
	x.w1, carry = bits.Add64(x.w1, y.w1, carry)
	x.w2, carry = bits.Add64(x.w2, y.w2, carry)
	x.w3, carry = bits.Add64(x.w3, y.w3, carry)
	top, _ = bits.Add64(top, 0, carry)
	return x, top
}

// minus returns x − y modulo 2^256, and 1 if that is not the true difference.
func (x words) minus(y words) (z words, borrow uint64) {
	z.w0, borrow = bits.Sub64(x.w0, y.w0, 0)
	z.w1, borrow = bits.Sub64(x.w1, y.w1, borrow)
	z.w2, borrow = bits.Sub64(x.w2, y.w2, borrow)
	z.w3, borrow = bits.Sub64(x.w3, y.w3, borrow)
	return z, borrow
}

// times returns x·y as low + 2^64·high.
func (x words) times(y uint64) (low, high words) {
	high.w0, low.w0 = bits.Mul64(x.w0, y)
	high.w1, low.w1 = bits.Mul64(x.w1, y)
	high.w2, low.w2 = bits.Mul64(x.w2, y)
	high.w3, low.w3 = bits.Mul64(x.w3, y)
	return low, high
}

// join returns low + 2^64·high, which must fit in five words.
func join(low, high words) (words, uint64) {
	var carry uint64
	low.w1, carry = bits.Add64(low.w1, high.w0, 0)
	low.w2, carry = bits.Add64(low.w2, high.w1, carry)
	low.w3, carry = bits.Add64(low.w3, high.w2, carry)
	high.w3, _ = bits.Add64(high.w3, 0, carry)
	return low, high.w3
}

// shift cuts five words into the lowest and the other four.
func shift(x words, top uint64) (uint64, words) { return x.w0, words{x.w1, x.w2, x.w3, top} }

// wrap returns x + 2^256·top modulo p, for a top below 2^32. As 2^255 = 19, it moves
// all that is above that bit to the bottom, which leaves less than 2^255 + 2^38.
func wrap(x words, top uint64) words {
	var carry uint64
	x.w0, carry = bits.Add64(x.w0, 19*(2*top+x.w3>>63), 0)
	x.w1, carry = bits.Add64(x.w1, 0, carry)
	x.w2, carry = bits.Add64(x.w2, 0, carry)
	x.w3, _ = bits.Add64(x.w3&^topBit, 0, carry)
	return x
}

// least returns the least residue of x modulo p. Once wrapped, x is below 2p, so it
// is enough to subtract p if x + 19 reaches 2^255.
func (x words) least() words {
	x = wrap(x, 0)
	trial, _ := x.plus(words{w0: 19}, 0)
	x, _ = x.plus(words{w0: 19 * (trial.w3 >> 63)}, 0)
	x.w3 &^= topBit
	return x
}
