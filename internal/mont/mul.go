package mont

import "math/bits"

// Mul sets z = x·y. One operand may be any integer below R.
//
// It scans the product column by column, which keeps the running sum in three
// registers. With y reversed, a column is a dot product.
func (m *Modulus) Mul(z, x, y []uint64) {
	n := len(m.m)
	if n == 4 {
		mul4((*[4]uint64)(z), (*[4]uint64)(x), (*[4]uint64)(y), (*[4]uint64)(m.m), m.neg)
		return
	}
	var scratch [3 * MaxWords]uint64
	product, reversed := scratch[:2*n], reverse(scratch[2*n:], y[:n])
	var t column
	for k := range n {
		t = t.dot(x[:k+1], reversed[n-1-k:])
		product[k], t = t.lo, t.next()
	}
	for k := range n {
		t = t.dot(x[k+1:n], reversed)
		product[n+k], t = t.lo, t.next()
	}
	m.divide(z, product)
}

// Square sets z = x², with a quarter fewer products than Mul.
func (m *Modulus) Square(z, x []uint64) {
	n := len(m.m)
	var scratch [3 * MaxWords]uint64
	product, reversed := scratch[:2*n], reverse(scratch[2*n:], x[:n])
	var t column
	for k := range n {
		t = t.dot(x[:(k+1)>>1], reversed[n-1-k:])
		product[k], t = t.lo, t.next()
	}
	for k := range n - 1 {
		t = t.dot(x[k+1:(n+k+1)>>1], reversed)
		product[n+k], t = t.lo, t.next()
	}
	// Those were the products of different words. Double them, and add the squares.
	t = column{}
	for i, w := range x[:n] {
		half := column{product[2*i], product[2*i+1], 0}
		t = t.add(w, w).plus(half).plus(half)
		product[2*i], product[2*i+1], t = t.lo, t.mid, column{lo: t.hi}
	}
	m.divide(z, product)
}

// divide sets z to product/R mod m, for a product below m·R, which it overwrites
// with the multiplier of m that clears its low half.
func (m *Modulus) divide(z, product []uint64) {
	n := len(m.m)
	u, high := product[:n], product[n:]
	var t column
	for k := range u {
		t = t.plus(column{lo: u[k]}).dot(u[:k], m.reversed[n-1-k:])
		u[k] = t.lo * m.neg
		t = t.add(u[k], m.m[0]).next()
	}
	for k, w := range high {
		t = t.plus(column{lo: w}).dot(u[k+1:], m.reversed)
		z[k], t = t.lo, t.next()
	}
	m.reduce(z, t.lo)
}

// reverse fills the start of z with x, from its top word down, and returns that.
func reverse(z, x []uint64) []uint64 {
	z = z[:len(x)]
	for i, w := range x {
		z[len(x)-1-i] = w
	}
	return z
}

// mul4 is Mul unrolled for 256 bits, the size of the fast curves' scalars.
func mul4(z, x, y, m *[4]uint64, neg uint64) {
	t := column{}.add(x[0], y[0])
	u0 := t.lo * neg
	t = t.add(u0, m[0]).next().add(x[0], y[1]).add(x[1], y[0]).add(u0, m[1])
	u1 := t.lo * neg
	t = t.add(u1, m[0]).next().add(x[0], y[2]).add(x[1], y[1]).add(x[2], y[0]).add(u0, m[2]).add(u1, m[1])
	u2 := t.lo * neg
	t = t.add(u2, m[0]).next().add(x[0], y[3]).add(x[1], y[2]).add(x[2], y[1]).add(x[3], y[0])
	t = t.add(u0, m[3]).add(u1, m[2]).add(u2, m[1])
	u3 := t.lo * neg
	t = t.add(u3, m[0]).next().add(x[1], y[3]).add(x[2], y[2]).add(x[3], y[1]).add(u1, m[3]).add(u2, m[2]).add(u3, m[1])
	z0 := t.lo
	t = t.next().add(x[2], y[3]).add(x[3], y[2]).add(u2, m[3]).add(u3, m[2])
	z1 := t.lo
	t = t.next().add(x[3], y[3]).add(u3, m[3])

	d0, borrow := bits.Sub64(z0, m[0], 0)
	d1, borrow := bits.Sub64(z1, m[1], borrow)
	d2, borrow := bits.Sub64(t.lo, m[2], borrow)
	d3, borrow := bits.Sub64(t.mid, m[3], borrow)
	_, borrow = bits.Sub64(t.hi, 0, borrow)
	keep := -borrow
	z[0], z[1], z[2], z[3] = d0^(d0^z0)&keep, d1^(d1^z1)&keep, d2^(d2^t.lo)&keep, d3^(d3^t.mid)&keep
}

// divide4 is divide for a value of 256 bits. As x < m, the result needs no subtraction:
// it is (x + u·m)/R for some u < R, which is below m.
func divide4(z, x, m *[4]uint64, neg uint64) {
	x0, x1, x2, x3 := x[0], x[1], x[2], x[3]
	for range 4 {
		u := x0 * neg
		t := column{lo: x0}.add(u, m[0]).next().plus(column{lo: x1}).add(u, m[1])
		x0, t = t.lo, t.next().plus(column{lo: x2}).add(u, m[2])
		x1, t = t.lo, t.next().plus(column{lo: x3}).add(u, m[3])
		x2, x3 = t.lo, t.mid
	}
	z[0], z[1], z[2], z[3] = x0, x1, x2, x3
}
