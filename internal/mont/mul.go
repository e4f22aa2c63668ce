package mont

import "math/bits"

// Mul sets z = x·y. One operand may be any integer below R.
func (m *Modulus) Mul(z, x, y []uint64) {
	if len(m.m) == 4 {
		mul4((*[4]uint64)(z), (*[4]uint64)(x), (*[4]uint64)(y), (*[4]uint64)(m.m), m.neg)
		return
	}
	m.mulColumns(z, x, y)
}

// mulColumns scans the product column by column (Koç, Acar and Kaliski's FIPS
// method), which keeps the running sum in three registers.
func (m *Modulus) mulColumns(z, x, y []uint64) {
	n := len(m.m)
	var scratch [MaxWords]uint64
	u := scratch[:n] // the multiple of m that clears the low half, then the result
	var t column
	for k := range n {
		t = t.addProducts(x[:k], y[1:k+1], u[:k], m.m[1:k+1]).add(x[k], y[0])
		u[k] = t.lo * m.neg
		t = t.add(u[k], m.m[0]).next()
	}
	for k := 1; k <= n; k++ {
		t = t.addProducts(x[k:n], y[k:n], u[k:], m.m[k:])
		u[k-1] = t.lo
		t = t.next()
	}
	m.reduce(u, t.lo)
	copy(z, u)
}

// A column is a 192-bit sum of products.
type column struct{ lo, mid, hi uint64 }

func (t column) next() column { return column{t.mid, t.hi, 0} }

func (t column) add(x, y uint64) column {
	hi, lo := bits.Mul64(x, y)
	lo, carry := bits.Add64(t.lo, lo, 0)
	mid, carry := bits.Add64(t.mid, hi, carry)
	hi, _ = bits.Add64(t.hi, 0, carry)
	return column{lo, mid, hi}
}

// addProducts adds a[i]·b[last−i] and c[i]·d[last−i] for every i.
func (t column) addProducts(a, b, c, d []uint64) column {
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for i, j := 0, len(a)-1; i < len(a) && j >= 0; i, j = i+1, j-1 {
		t = t.add(a[i], b[j]).add(c[i], d[j])
	}
	return t
}

// mul4 is mulColumns unrolled for 256 bits, the size of the fast curves' scalars.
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
