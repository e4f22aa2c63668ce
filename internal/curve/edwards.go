package curve

import "filippo.io/edwards25519"

// FromEdwards returns the same point, whatever its order.
func FromEdwards(p *edwards25519.Point) Point {
	X, Y, Z, _ := p.ExtendedCoordinates()
	z := parseLimbs(Z.Bytes())
	return Point{xn: parseLimbs(X.Bytes()), xd: z, yn: parseLimbs(Y.Bytes()), yd: z}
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
	}
}
