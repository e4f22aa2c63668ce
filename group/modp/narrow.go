package modp

import "math/big"

const (
	halfBits = 28
	halfMask = 1<<halfBits - 1
	maxQuads = 37 // in an element of modp4096
)

// A quad is four consecutive halves of limbs, or the four columns that gather
// their products.
type quad [4]uint64

// narrow is the field for a multiplier that gives only 64 bits, as WebAssembly's
// does. It splits limbs of 56 bits into halves, and adds up their products in
// columns that are carried once.
//
// A column gathers at most 148 products of the operands' halves, each below 2^56,
// and a digit times each half of p+1. Those halves add up to less than 100·2^28,
// so with its carry a column is below 250·2^56.
type narrow struct {
	radix
	scanner
	p1 []quad // p+1, whose first two halves are zero
}

func newNarrow(p *big.Int) field {
	r, p1 := narrowModulus(p)
	return &narrow{radix: r, p1: p1}
}

// narrowModulus returns the radix of whole quads for p, and the halves of p+1.
func narrowModulus(p *big.Int) (r radix, p1 []quad) {
	r = unsaturated(p, 2*halfBits, 2)
	if r.n > 2*maxQuads {
		panic("modp: no kernel for a prime of this size")
	}
	p1 = make([]quad, r.n/2)
	split(p1, r.successor(p))
	return r, p1
}

func (*narrow) path() string          { return "portable-32" }
func (f *narrow) newBatcher() batcher { return f }

func (f *narrow) mul(z, x, y block) {
	var scratch [4 * maxQuads]quad
	n := len(f.p1)
	t, a, b := scratch[:2*n], scratch[2*n:3*n], scratch[3*n:4*n]
	split(a, x)
	split(b, y)
	for i := range b {
		addProduct(t[i:], a, b[i][0], b[i][1], b[i][2], b[i][3])
	}
	f.reduce(z, t)
}

func (f *narrow) square(z, x block) {
	var scratch [3 * maxQuads]quad
	n := len(f.p1)
	t, a := scratch[:2*n], scratch[2*n:3*n]
	split(a, x)
	for i := range a {
		a0, a1, a2, a3 := a[i][0], a[i][1], a[i][2], a[i][3]
		low, high := &t[2*i], &t[2*i+1]
		low[0] += a0 * a0
		low[1] += 2 * a0 * a1
		low[2] += 2*a0*a2 + a1*a1
		low[3] += 2 * (a0*a3 + a1*a2)
		high[0] += 2*a1*a3 + a2*a2
		high[1] += 2 * a2 * a3
		high[2] += a3 * a3
		addProduct(t[2*i+1:], a[i+1:], 2*a0, 2*a1, 2*a2, 2*a3)
	}
	f.reduce(z, t)
}

// reduce sets z to t/R mod p, below t/R + p, and overwrites t.
func (f *narrow) reduce(z block, t []quad) {
	n, p2, p3 := len(f.p1), f.p1[0][2], f.p1[0][3]
	var carry uint64
	for i := range n {
		low, high := &t[i], &t[i+1]
		c0 := low[0] + carry
		c1 := low[1] + c0>>halfBits
		m0, m1 := c0&halfMask, c1&halfMask
		c2 := low[2] + c1>>halfBits + m0*p2
		c3 := low[3] + c2>>halfBits + m0*p3 + m1*p2
		m2, m3 := c2&halfMask, c3&halfMask
		carry = c3 >> halfBits
		high[0] += m1*p3 + m2*p2
		high[1] += m2*p3 + m3*p2
		high[2] += m3 * p3
		addProduct(t[i+1:], f.p1[1:], m0, m1, m2, m3)
	}
	for i := range n {
		c := &t[n+i]
		z[2*i], carry = join(c[0]+carry, c[1])
		z[2*i+1], carry = join(c[2]+carry, c[3])
	}
}

// addProduct adds x times the quad y to the first len(x)+1 quads of t. Go's loops
// are costly in WebAssembly, so each turn takes sixteen products.
func addProduct(t, x []quad, y0, y1, y2, y3 uint64) {
	var s0, s1, s2 uint64 // what the next three columns are owed
	top, t := &t[len(x)], t[:len(x)]
	for i := range x {
		c, a := &t[i], &x[i]
		h := a[0]
		c[0], s0, s1, s2 = c[0]+s0+h*y0, s1+h*y1, s2+h*y2, h*y3
		h = a[1]
		c[1], s0, s1, s2 = c[1]+s0+h*y0, s1+h*y1, s2+h*y2, h*y3
		h = a[2]
		c[2], s0, s1, s2 = c[2]+s0+h*y0, s1+h*y1, s2+h*y2, h*y3
		h = a[3]
		c[3], s0, s1, s2 = c[3]+s0+h*y0, s1+h*y1, s2+h*y2, h*y3
	}
	top[0] += s0
	top[1] += s1
	top[2] += s2
}

// split fills halves from the limbs of x.
func split(halves []quad, x element) {
	for i := range halves {
		low, high, h := x[2*i], x[2*i+1], &halves[i]
		h[0], h[1], h[2], h[3] = low&halfMask, low>>halfBits, high&halfMask, high>>halfBits
	}
}

// join carries two columns into a limb.
func join(low, high uint64) (limb, carry uint64) {
	high += low >> halfBits
	return low&halfMask | high&halfMask<<halfBits, high >> halfBits
}
