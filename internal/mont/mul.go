package mont

import "math/bits"

// Mul sets z = x·y. One operand may be any integer below R.
//
// In plain Go it scans the product column by column, which keeps the running sum in three
// registers. With y reversed, a column is a dot product.
func (m *Modulus) Mul(z, x, y []uint64) {
	n := len(m.m)
	switch {
	case n == 4 && m.adx:
		adxMul4((*four)(z), (*four)(x), (*four)(y), (*four)(m.m), m.neg)
		return
	case n == 4 && !WideMultiplier:
		mul4Halves((*four)(z), (*four)(x), (*four)(y), (*four)(m.m), m.neg)
		return
	case n == 4:
		mul4((*four)(z), (*four)(x), (*four)(y), (*four)(m.m), m.neg)
		return
	}
	var scratch [3 * MaxWords]uint64
	product := scratch[:2*n]
	if m.adx {
		for i, w := range x[:n] {
			product[n+i] = adxAddMul(&product[i], &y[:n][0], w, n)
		}
		m.divide(z, product)
		return
	}
	reversed := reverse(scratch[2*n:], y[:n])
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

// divide sets z to product/R mod m, for a product below m·R, which it overwrites. It
// adds the multiple of m that clears the low half.
func (m *Modulus) divide(z, product []uint64) {
	n := len(m.m)
	if m.adx && n != 4 {
		var carry uint64
		for i := range n {
			top := adxAddMul(&product[i], &m.m[0], product[i]*m.neg, n)
			product[n+i], carry = bits.Add64(product[n+i], top, carry)
		}
		copy(z, product[n:])
		m.reduce(z, carry)
		return
	}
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
