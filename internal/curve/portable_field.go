package curve

import "math/bits"

// single is a batch of one value.
type single = [1]uint64

// An element is one integer modulo p. Its limbs are carried, as in any fe, unless
// it is called loose: then they only fit in 64 bits. Products are left loose, so
// that formulas can add them up and carry once.
type element = fe[single]

// A sum is 128 bits.
type sum struct{ low, high uint64 }

func product(x, y uint64) sum {
	high, low := bits.Mul64(x, y)
	return sum{low, high}
}

// plus returns s + x·y.
func (s sum) plus(x, y uint64) sum {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, s.low, 0)
	high, _ = bits.Add64(high, s.high, carry)
	return sum{low, high}
}

// split cuts a column of a product into its own limb, to which it adds what the
// column before passed on, and what it passes on itself.
func (s sum) split(received uint64) (limb, passed uint64) {
	return s.low&limbMask + received, s.high<<13 | s.low>>51
}

// multiply sets z = x·y, loose, for limbs below 2^52. A column has at most
// 1 + 4·19 products, so z's limbs are below 2^60. z must be neither x nor y.
//
// Each column is stored before the next reads its operands. Otherwise the compiler
// puts all 25 multiplications first, and has to spill their results.
func multiply(z, x, y *element) {
	y1, y2, y3, y4 := 19*y[1][0], 19*y[2][0], 19*y[3][0], 19*y[4][0] // as 2^255 = 19
	var passed uint64
	z[0][0], passed = product(x[0][0], y[0][0]).plus(x[1][0], y4).plus(x[2][0], y3).plus(x[3][0], y2).plus(x[4][0], y1).split(0)
	z[1][0], passed = product(x[0][0], y[1][0]).plus(x[1][0], y[0][0]).plus(x[2][0], y4).plus(x[3][0], y3).plus(x[4][0], y2).split(passed)
	z[2][0], passed = product(x[0][0], y[2][0]).plus(x[1][0], y[1][0]).plus(x[2][0], y[0][0]).plus(x[3][0], y4).plus(x[4][0], y3).split(passed)
	z[3][0], passed = product(x[0][0], y[3][0]).plus(x[1][0], y[2][0]).plus(x[2][0], y[1][0]).plus(x[3][0], y[0][0]).plus(x[4][0], y4).split(passed)
	z[4][0], passed = product(x[0][0], y[4][0]).plus(x[1][0], y[3][0]).plus(x[2][0], y[2][0]).plus(x[3][0], y[1][0]).plus(x[4][0], y[0][0]).split(passed)
	z[0][0] += 19 * passed
}

// square sets z = x², on the terms of multiply.
func square(z, x *element) {
	x3, x4 := 19*x[3][0], 19*x[4][0]
	var passed uint64
	z[0][0], passed = product(x[0][0], x[0][0]).plus(2*x[1][0], x4).plus(2*x[2][0], x3).split(0)
	z[1][0], passed = product(2*x[0][0], x[1][0]).plus(2*x[2][0], x4).plus(x[3][0], x3).split(passed)
	z[2][0], passed = product(2*x[0][0], x[2][0]).plus(x[1][0], x[1][0]).plus(2*x[3][0], x4).split(passed)
	z[3][0], passed = product(2*x[0][0], x[3][0]).plus(2*x[1][0], x[2][0]).plus(x[4][0], x4).split(passed)
	z[4][0], passed = product(2*x[0][0], x[4][0]).plus(2*x[1][0], x[3][0]).plus(x[2][0], x[2][0]).split(passed)
	z[0][0] += 19 * passed
}

// setCarried sets z to loose limbs, carried. Each passes on less than 2^13, and 19·2^13 < 2^18.
func setCarried(z *element, x0, x1, x2, x3, x4 uint64) {
	z[0][0] = x0&limbMask + 19*(x4>>51)
	z[1][0] = x1&limbMask + x0>>51
	z[2][0] = x2&limbMask + x1>>51
	z[3][0] = x3&limbMask + x2>>51
	z[4][0] = x4&limbMask + x3>>51
}

// carry sets z = x, for a loose x.
func carry(z, x *element) { setCarried(z, x[0][0], x[1][0], x[2][0], x[3][0], x[4][0]) }

// add sets z = x + y, for loose x and y.
func add(z, x, y *element) {
	setCarried(z, x[0][0]+y[0][0], x[1][0]+y[1][0], x[2][0]+y[2][0], x[3][0]+y[3][0], x[4][0]+y[4][0])
}

// The first limb of p, and each of the others.
const firstOfP, restOfP = limbMask - 18, limbMask

// subtract sets z = x − y, for loose x and y. It adds 2^10·p, whose limbs exceed any product's.
func subtract(z, x, y *element) {
	const first, rest = firstOfP << 10, restOfP << 10
	setCarried(z, x[0][0]+first-y[0][0], x[1][0]+rest-y[1][0], x[2][0]+rest-y[2][0], x[3][0]+rest-y[3][0], x[4][0]+rest-y[4][0])
}
