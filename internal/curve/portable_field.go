package curve

import (
	"math/bits"

	"example.com/mentalpoker/internal/u256"
)

// single is a batch of one value.
type single = [1]uint64

// An element is one integer modulo p. On the portable path its form is [wholeWords].
type element = fe[single]

func wordsOf(x *element) words { return u256.Of(x[0][0], x[1][0], x[2][0], x[3][0]) }

func setWords(z *element, x words) { z[0][0], z[1][0], z[2][0], z[3][0] = x.W0, x.W1, x.W2, x.W3 }

// multiply sets z = x·y. z must be neither x nor y.
//
// Each row is stored before the next reads its operands. Otherwise the compiler
// puts all the multiplications first, and has to spill their results.
func multiply(z, x, y *element) {
	var high words
	z[0][0], high = u256.Shift(u256.Join(wordsOf(y).Times(x[0][0])))
	z[1][0], high = u256.Shift(high.Plus(u256.Join(wordsOf(y).Times(x[1][0]))))
	z[2][0], high = u256.Shift(high.Plus(u256.Join(wordsOf(y).Times(x[2][0]))))
	z[3][0], high = u256.Shift(high.Plus(u256.Join(wordsOf(y).Times(x[3][0]))))
	lows, highs := high.Times(38) // as 2^256 = 38
	sum, top := wordsOf(z).Plus(lows, highs.W3)
	setWords(z, wrap(sum, top, highs))
}

// square sets z = x², on the terms of multiply. The t's are the words of the full product.
func square(z, x *element) {
	// First come the six products of two different words,
	h01, t1 := bits.Mul64(x[0][0], x[1][0])
	h02, l02 := bits.Mul64(x[0][0], x[2][0])
	h03, l03 := bits.Mul64(x[0][0], x[3][0])
	h13, l13 := bits.Mul64(x[1][0], x[3][0])
	h23, l23 := bits.Mul64(x[2][0], x[3][0])
	h12, l12 := bits.Mul64(x[1][0], x[2][0])
	t2, t3to6 := u256.Shift(u256.Of(h01, h02, h03, h13).Plus(u256.Of(l02, l03, l13, l23), h23))
	t3to6, _ = t3to6.Plus(words{W0: l12, W1: h12}, 0)

	// each of which counts twice,
	var carry uint64
	var high words
	z[1][0], carry = bits.Add64(t1, t1, 0)
	z[2][0], carry = bits.Add64(t2, t2, carry)
	z[3][0], carry = bits.Add64(t3to6.W0, t3to6.W0, carry)
	high.W0, carry = bits.Add64(t3to6.W1, t3to6.W1, carry)
	high.W1, carry = bits.Add64(t3to6.W2, t3to6.W2, carry)
	high.W2, high.W3 = bits.Add64(t3to6.W3, t3to6.W3, carry)

	// and then each word's own square.
	h00, l00 := bits.Mul64(x[0][0], x[0][0])
	h11, l11 := bits.Mul64(x[1][0], x[1][0])
	h22, l22 := bits.Mul64(x[2][0], x[2][0])
	h33, l33 := bits.Mul64(x[3][0], x[3][0])
	low := words{W0: l00}
	low.W1, carry = bits.Add64(z[1][0], h00, 0)
	low.W2, carry = bits.Add64(z[2][0], l11, carry)
	low.W3, carry = bits.Add64(z[3][0], h11, carry)
	high.W0, carry = bits.Add64(high.W0, l22, carry)
	high.W1, carry = bits.Add64(high.W1, h22, carry)
	high.W2, carry = bits.Add64(high.W2, l33, carry)
	high.W3, _ = bits.Add64(high.W3, h33, carry)
	lows, highs := high.Times(38)
	sum, top := low.Plus(lows, highs.W3)
	setWords(z, wrap(sum, top, highs))
}

// add sets z = x + y.
func add(z, x, y *element) {
	sum, top := wordsOf(x).Plus(wordsOf(y), 0)
	setWords(z, wrap(sum, top, words{}))
}

// subtract sets z = x − y. It sets bit 255 of the difference, so that nothing can
// go below zero when it takes 19 off for each 2^255 that was borrowed or added.
func subtract(z, x, y *element) {
	difference, borrow := wordsOf(x).Minus(wordsOf(y))
	excess := 2*borrow + ^difference.W3>>63
	difference.W3 |= topBit
	difference, _ = difference.Minus(words{W0: 19 * excess})
	setWords(z, difference)
}
