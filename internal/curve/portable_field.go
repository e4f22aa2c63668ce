package curve

import "math/bits"

// single is a batch of one value.
type single = [1]uint64

// An element is one integer modulo p. On the portable path its form is [wholeWords].
type element = fe[single]

func wordsOf(x *element) words { return words{x[0][0], x[1][0], x[2][0], x[3][0]} }

func setWords(z *element, x words) { z[0][0], z[1][0], z[2][0], z[3][0] = x.w0, x.w1, x.w2, x.w3 }

// multiply sets z = x·y. z must be neither x nor y.
//
// Each row is stored before the next reads its operands. Otherwise the compiler
// puts all the multiplications first, and has to spill their results.
func multiply(z, x, y *element) {
	var high words
	z[0][0], high = shift(join(wordsOf(y).times(x[0][0])))
	z[1][0], high = shift(high.plus(join(wordsOf(y).times(x[1][0]))))
	z[2][0], high = shift(high.plus(join(wordsOf(y).times(x[2][0]))))
	z[3][0], high = shift(high.plus(join(wordsOf(y).times(x[3][0]))))
	setWords(z, wrap(wordsOf(z).plus(join(high.times(38))))) // as 2^256 = 38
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
	t2, t3to6 := shift(words{h01, h02, h03, h13}.plus(words{l02, l03, l13, l23}, h23))
	t3to6, _ = t3to6.plus(words{w0: l12, w1: h12}, 0)

	// each of which counts twice,
	var carry uint64
	var high words
	z[1][0], carry = bits.Add64(t1, t1, 0)
	z[2][0], carry = bits.Add64(t2, t2, carry)
	z[3][0], carry = bits.Add64(t3to6.w0, t3to6.w0, carry)
	high.w0, carry = bits.Add64(t3to6.w1, t3to6.w1, carry)
	high.w1, carry = bits.Add64(t3to6.w2, t3to6.w2, carry)
	high.w2, high.w3 = bits.Add64(t3to6.w3, t3to6.w3, carry)

	// and then each word's own square.
	h00, l00 := bits.Mul64(x[0][0], x[0][0])
	h11, l11 := bits.Mul64(x[1][0], x[1][0])
	h22, l22 := bits.Mul64(x[2][0], x[2][0])
	h33, l33 := bits.Mul64(x[3][0], x[3][0])
	low := words{w0: l00}
	low.w1, carry = bits.Add64(z[1][0], h00, 0)
	low.w2, carry = bits.Add64(z[2][0], l11, carry)
	low.w3, carry = bits.Add64(z[3][0], h11, carry)
	high.w0, carry = bits.Add64(high.w0, l22, carry)
	high.w1, carry = bits.Add64(high.w1, h22, carry)
	high.w2, carry = bits.Add64(high.w2, l33, carry)
	high.w3, _ = bits.Add64(high.w3, h33, carry)
	setWords(z, wrap(low.plus(join(high.times(38)))))
}

// add sets z = x + y.
func add(z, x, y *element) { setWords(z, wrap(wordsOf(x).plus(wordsOf(y), 0))) }

// subtract sets z = x − y. It sets bit 255 of the difference, so that nothing can
// go below zero when it takes 19 off for each 2^255 that was borrowed or added.
func subtract(z, x, y *element) {
	difference, borrow := wordsOf(x).minus(wordsOf(y))
	excess := 2*borrow + ^difference.w3>>63
	difference.w3 |= topBit
	difference, _ = difference.minus(words{w0: 19 * excess})
	setWords(z, difference)
}
