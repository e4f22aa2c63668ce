package curve

// DecodeEdwards follows RFC 8032, section 5.1.3, less the two refusals that Go also leaves
// out: of a y from p up, and of a sign bit on x = 0.
func (c *path[L]) DecodeEdwards(b [32]byte) (Point, bool) {
	w := c.workspace()
	defer c.pool.Put(w)
	w.begin(1)
	y, one := w.parse(b[:]), w.constant(feOne)
	yy := y.square()
	wasSquare, x := sqrtRatioM1(yy.sub(one), w.constant(feD).mul(yy).add(one))
	if b[31]>>7 == 1 {
		x = x.neg()
	}
	var p [1]Point
	setPoints(p[:], x, one, y, one)
	return p[0], wasSquare&firstLanes(1) != 0
}

// The curve's order is eight times a prime, so 8p is either the identity or of that prime
// order. Of those, only the identity has x = 0.
func (c *path[L]) HasSmallOrder(p Point) bool {
	w := c.workspace()
	defer c.pool.Put(w)
	eightfold := []Point{p}
	w.doubleOne(eightfold, 3)
	w.begin(1)
	x, _, _, _ := w.coordinates(eightfold)
	return x.isZero()&firstLanes(1) != 0
}

func (c *path[L]) EncodeEdwards(dst []byte, src []Point) {
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks[L](len(src), fieldBatches) {
		w.begin(to - from)
		xn, xd, yn, yd := w.coordinates(src[from:to])
		inverse := xd.mul(yd).invert()
		yn.mul(xd).mul(inverse).put(dst[32*from : 32*to])
		negative := xn.mul(yd).mul(inverse).isNegative()
		for i := range to - from {
			dst[32*(from+i)+31] |= byte(negative>>i&1) << 7
		}
		w.wipeColumns() // a signer's point tells something of its nonce
	}
}
