//go:build amd64 && !purego

package ifma

import "bytes"

// The formulas in this file follow RFC 9496, section 4.3, in its notation.

// Decode parses 32 bytes for each point, and reports whether all were valid.
// Its running time may depend on b.
func (c *Curve) Decode(dst []Point, b []byte) bool {
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks(len(dst), fieldBatches) {
		a := w.arena(to - from)
		if !a.decode(dst[from:to], b[32*from:32*to]) {
			return false
		}
	}
	return true
}

func (a *arena) decode(dst []Point, b []byte) bool {
	s, one := a.parse(b), a.constant(&feOne)
	var canonical [32 * lanes * fieldBatches]byte
	s.put(canonical[:len(b)])

	ss := s.square()
	u1, u2 := one.sub(ss), one.add(ss)
	u2Sqr := u2.square()
	v := a.constant(&feD).mul(u1.square()).add(u2Sqr).neg()
	wasSquare, invSqrt := sqrtRatioM1(one, v.mul(u2Sqr))
	denX := invSqrt.mul(u2)
	denY := invSqrt.mul(denX).mul(v)
	x, y := s.add(s).mul(denX).abs(), u1.mul(denY)
	setPoints(dst, x, one, y, one)

	invalid := s.isNegative() | ^wasSquare | x.mul(y).isNegative() | y.isZero()
	return bytes.Equal(canonical[:len(b)], b) && invalid&firstLanes(len(dst)) == 0
}

// Encode writes 32 bytes for each point.
func (c *Curve) Encode(dst []byte, src []Point) {
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks(len(src), fieldBatches) {
		a := w.arena(to - from)
		a.encode(dst[32*from:32*to], src[from:to])
	}
}

func (a *arena) encode(dst []byte, src []Point) {
	xn, xd, yn, yd := a.coordinates(src)
	x0, y0, z0, t0 := xn.mul(yd), yn.mul(xd), xd.mul(yd), xn.mul(yn)

	u1, u2 := z0.add(y0).mul(z0.sub(y0)), x0.mul(y0)
	_, invSqrt := sqrtRatioM1(a.constant(&feOne), u1.mul(u2.square()))
	den1, den2 := invSqrt.mul(u1), invSqrt.mul(u2)
	zInv := den1.mul(den2).mul(t0)

	i, rotate := a.constant(&sqrtM1), t0.mul(zInv).isNegative()
	x, y := choose(rotate, y0.mul(i), x0), choose(rotate, x0.mul(i), y0)
	denInv := choose(rotate, den1.mul(a.constant(&invSqrtAMinusD)), den2)
	y = choose(x.mul(zInv).isNegative(), y.neg(), y)
	denInv.mul(z0.sub(y)).abs().put(dst)
}

// Derive is the one-way map, from 64 uniform bytes for each point.
func (c *Curve) Derive(dst []Point, uniform []byte) {
	w := c.workspace()
	defer c.pool.Put(w)
	var halves, left, right [lanes * fieldBatches]Point
	for from, to := range chunks(len(dst), fieldBatches/2) {
		n := to - from
		a := w.arena(2 * n)
		a.elligator(halves[:2*n], uniform[64*from:64*to])
		for i := range n {
			left[i], right[i] = halves[2*i], halves[2*i+1]
		}
		w.sums(dst[from:to], left[:n], right[:n])
	}
}

// elligator is the RFC's MAP, on every 32 bytes of b.
func (a *arena) elligator(dst []Point, b []byte) {
	t, one, d := a.parse(b), a.constant(&feOne), a.constant(&feD)
	minusOne := one.neg()

	r := a.constant(&sqrtM1).mul(t.square())
	u := r.add(one).mul(a.constant(&oneMinusDSq))
	v := minusOne.sub(r.mul(d)).mul(r.add(d))
	wasSquare, s := sqrtRatioM1(u, v)
	s = choose(wasSquare, s, s.mul(t).abs().neg())
	c := choose(wasSquare, minusOne, r)
	N := c.mul(r.sub(one)).mul(a.constant(&dMinusOneSq)).sub(v)

	ss := s.square()
	setPoints(dst, s.add(s).mul(v), N.mul(a.constant(&sqrtADMinusOne)), one.sub(ss), one.add(ss))
}

// Equal reports whether p and q are the same element of ristretto255.
func (c *Curve) Equal(p, q *Point) bool {
	w := c.workspace()
	defer c.pool.Put(w)
	a := w.arena(1)
	xn1, xd1, yn1, yd1 := a.coordinates([]Point{*p})
	xn2, xd2, yn2, yd2 := a.coordinates([]Point{*q})
	x1, y1, x2, y2 := xn1.mul(yd1), yn1.mul(xd1), xn2.mul(yd2), yn2.mul(xd2)
	return (x1.mul(y2).sub(y1.mul(x2)).isZero()|y1.mul(y2).sub(x1.mul(x2)).isZero())&firstLanes(1) != 0
}

func (a *arena) coordinates(src []Point) (xn, xd, yn, yd column) {
	xn, xd, yn, yd = a.column(), a.column(), a.column(), a.column()
	for i := range src {
		p := &src[i]
		xn.set(i, &p.xn)
		xd.set(i, &p.xd)
		yn.set(i, &p.yn)
		yd.set(i, &p.yd)
	}
	return xn, xd, yn, yd
}

func setPoints(dst []Point, xn, xd, yn, yd column) {
	for i := range dst {
		dst[i] = Point{xn.at(i), xd.at(i), yn.at(i), yd.at(i)}
	}
}
