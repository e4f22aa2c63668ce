package curve

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"example.com/mentalpoker/internal/u256"
)

type words = u256.Words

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
	return u256.Of(word(b), word(b[8:]), word(b[16:]), word(b[24:])&^topBit)
}

// putWords writes 32 little-endian bytes.
func putWords(b []byte, x words) {
	binary.LittleEndian.PutUint64(b, x.W0)
	binary.LittleEndian.PutUint64(b[8:], x.W1)
	binary.LittleEndian.PutUint64(b[16:], x.W2)
	binary.LittleEndian.PutUint64(b[24:], x.W3)
}

// wrap returns x + 2^256·top modulo p, plus 2^64 times the first three words of more. Those and
// top must be below 2^32. As 2^255 = 19, it moves all that is above that bit to the bottom,
// which leaves less than 2^255 + 2^225. The fourth word of more belongs in top.
func wrap(x words, top uint64, more words) words {
	var carry uint64
	x.W0, carry = bits.Add64(x.W0, 19*(2*top+x.W3>>63), 0)
	x.W1, carry = bits.Add64(x.W1, more.W0, carry)
	x.W2, carry = bits.Add64(x.W2, more.W1, carry)
	x.W3, _ = bits.Add64(x.W3&^topBit, more.W2, carry)
	return x
}

// least returns the least residue of x modulo p. Once wrapped, x is below 2p, so it
// is enough to subtract p if x + 19 reaches 2^255.
func least(x words) words {
	x = wrap(x, 0, words{})
	trial, _ := x.Plus(words{W0: 19}, 0)
	x, _ = x.Plus(words{W0: 19 * (trial.W3 >> 63)}, 0)
	x.W3 &^= topBit
	return x
}
