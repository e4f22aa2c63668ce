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

// split cuts a column of a product into its own limb and what it passes on.
func (s sum) split() (kept, passed uint64) { return s.low & limbMask, s.high<<13 | s.low>>51 }

// multiply sets z = x·y, loose, for limbs below 2^52. A column has at most
// 1 + 4·19 products, so z's limbs are below 2^60.
func multiply(z, x, y *element) {
	// Each column reads its operands afresh, because a register that holds one
	// would only be spilled. It is cut at once for the same reason.
	y1, y2, y3, y4 := 19*y[1][0], 19*y[2][0], 19*y[3][0], 19*y[4][0]
	z0, passed0 := product(x[0][0], y[0][0]).plus(x[1][0], y4).plus(x[2][0], y3).plus(x[3][0], y2).plus(x[4][0], y1).split()
	z1, passed1 := product(x[0][0], y[1][0]).plus(x[1][0], y[0][0]).plus(x[2][0], y4).plus(x[3][0], y3).plus(x[4][0], y2).split()
	z2, passed2 := product(x[0][0], y[2][0]).plus(x[1][0], y[1][0]).plus(x[2][0], y[0][0]).plus(x[3][0], y4).plus(x[4][0], y3).split()
	z3, passed3 := product(x[0][0], y[3][0]).plus(x[1][0], y[2][0]).plus(x[2][0], y[1][0]).plus(x[3][0], y[0][0]).plus(x[4][0], y4).split()
	z4, passed4 := product(x[0][0], y[4][0]).plus(x[1][0], y[3][0]).plus(x[2][0], y[2][0]).plus(x[3][0], y[1][0]).plus(x[4][0], y[0][0]).split()
	z[0][0], z[1][0], z[2][0], z[3][0], z[4][0] = z0+19*passed4, z1+passed0, z2+passed1, z3+passed2, z4+passed3
}

// square sets z = x², with the bounds of multiply.
func square(z, x *element) {
	x0, x1, x2, x3, x4 := x[0][0], x[1][0], x[2][0], x[3][0], x[4][0]
	z0, passed0 := product(x0, x0).plus(2*x1, 19*x4).plus(2*x2, 19*x3).split()
	z1, passed1 := product(2*x0, x1).plus(2*x2, 19*x4).plus(x3, 19*x3).split()
	z2, passed2 := product(2*x0, x2).plus(x1, x1).plus(2*x3, 19*x4).split()
	z3, passed3 := product(2*x0, x3).plus(2*x1, x2).plus(x4, 19*x4).split()
	z4, passed4 := product(2*x0, x4).plus(2*x1, x3).plus(x2, x2).split()
	z[0][0], z[1][0], z[2][0], z[3][0], z[4][0] = z0+19*passed4, z1+passed0, z2+passed1, z3+passed2, z4+passed3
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
