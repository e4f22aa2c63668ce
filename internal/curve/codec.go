package curve

import "bytes"

// The formulas in this file follow RFC 9496, section 4.3, in its notation.

func (c *path[L]) Decode(dst []Point, b []byte) bool {
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks[L](len(dst), fieldBatches) {
		w.begin(to - from)
		if !w.decode(dst[from:to], b[32*from:32*to]) {
			return false
		}
	}
	return true
}

func (w *workspace[L]) decode(dst []Point, b []byte) bool {
	s, one := w.parse(b), w.constant(feOne)
	var canonical [32 * maxLanes * fieldBatches]byte
	s.put(canonical[:len(b)])

	ss := s.square()
	u1, u2 := one.sub(ss), one.add(ss)
	u2Sqr := u2.square()
	v := w.constant(feD).mul(u1.square()).add(u2Sqr).neg()
	wasSquare, invSqrt := sqrtRatioM1(one, v.mul(u2Sqr))
	denX := invSqrt.mul(u2)
	denY := invSqrt.mul(denX).mul(v)
	x, y := s.add(s).mul(denX).abs(), u1.mul(denY)
	setPoints(dst, x, one, y, one)

	invalid := s.isNegative() | ^wasSquare | x.mul(y).isNegative() | y.isZero()
	return bytes.Equal(canonical[:len(b)], b) && invalid&firstLanes(len(dst)) == 0
}

func (c *path[L]) Encode(dst []byte, src []Point) {
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks[L](len(src), fieldBatches) {
		w.begin(to - from)
		w.encode(dst[32*from:32*to], src[from:to])
	}
}

func (w *workspace[L]) encode(dst []byte, src []Point) {
	xn, xd, yn, yd := w.coordinates(src)
	x0, y0, z0, t0 := xn.mul(yd), yn.mul(xd), xd.mul(yd), xn.mul(yn)

	u1, u2 := z0.add(y0).mul(z0.sub(y0)), x0.mul(y0)
	_, invSqrt := sqrtRatioM1(w.constant(feOne), u1.mul(u2.square()))
	den1, den2 := invSqrt.mul(u1), invSqrt.mul(u2)
	zInv := den1.mul(den2).mul(t0)

	i, rotate := w.constant(sqrtM1), t0.mul(zInv).isNegative()
	x, y := choose(rotate, y0.mul(i), x0), choose(rotate, x0.mul(i), y0)
	denInv := choose(rotate, den1.mul(w.constant(invSqrtAMinusD)), den2)
	y = choose(x.mul(zInv).isNegative(), y.neg(), y)
	denInv.mul(z0.sub(y)).abs().put(dst)
}

func (c *path[L]) Derive(dst []Point, uniform []byte) {
	w := c.workspace()
	defer c.pool.Put(w)
	var halves [maxLanes * fieldBatches]Point
	right := make([]Point, min(len(dst), len(halves)/2))
	for from, to := range chunks[L](len(dst), fieldBatches/2) {
		n := to - from
		w.begin(2 * n)
		w.elligator(halves[:2*n], uniform[64*from:64*to])
		for i := range n {
			dst[from+i], right[i] = halves[2*i], halves[2*i+1]
		}
		w.addAll(dst[from:to], dst[from:to], right[:n])
	}
}

// elligator is the RFC's MAP, on every 32 bytes of b.
func (w *workspace[L]) elligator(dst []Point, b []byte) {
	t, one, d := w.parse(b), w.constant(feOne), w.constant(feD)
	minusOne := one.neg()

	r := w.constant(sqrtM1).mul(t.square())
	u := r.add(one).mul(w.constant(oneMinusDSq))
	v := minusOne.sub(r.mul(d)).mul(r.add(d))
	wasSquare, s := sqrtRatioM1(u, v)
	s = choose(wasSquare, s, s.mul(t).abs().neg())
	c := choose(wasSquare, minusOne, r)
	N := c.mul(r.sub(one)).mul(w.constant(dMinusOneSq)).sub(v)

	ss := s.square()
	setPoints(dst, s.add(s).mul(v), N.mul(w.constant(sqrtADMinusOne)), one.sub(ss), one.add(ss))
}

func (c *path[L]) Equal(p, q Point) bool {
	w := c.workspace()
	defer c.pool.Put(w)
	w.begin(1)
	xn1, xd1, yn1, yd1 := w.coordinates([]Point{p})
	xn2, xd2, yn2, yd2 := w.coordinates([]Point{q})
	x1, y1, x2, y2 := xn1.mul(yd1), yn1.mul(xd1), xn2.mul(yd2), yn2.mul(xd2)
	return (x1.mul(y2).sub(y1.mul(x2)).isZero()|y1.mul(y2).sub(x1.mul(x2)).isZero())&firstLanes(1) != 0
}

func (w *workspace[L]) coordinates(src []Point) (xn, xd, yn, yd column[L]) {
	xn, xd, yn, yd = w.column(), w.column(), w.column(), w.column()
	for i := range src {
		p := &src[i]
		xn.set(i, &p.xn)
		xd.set(i, &p.xd)
		yn.set(i, &p.yn)
		yd.set(i, &p.yd)
	}
	return xn, xd, yn, yd
}

func setPoints[L lanes](dst []Point, xn, xd, yn, yd column[L]) {
	for i := range dst {
		p := &dst[i]
		xn.get(i, &p.xn)
		xd.get(i, &p.xd)
		yn.get(i, &p.yn)
		yd.get(i, &p.yd)
	}
}
