package curve

import (
	"filippo.io/edwards25519"
	"filippo.io/edwards25519/field"
)

func (c *path[L]) FromEdwards(p *edwards25519.Point) Point {
	convert := func(x *field.Element) limbs { return c.kernels.form.limbs(parseWords(x.Bytes())) }
	X, Y, Z, _ := p.ExtendedCoordinates()
	z := convert(Z)
	return Point{xn: convert(X), xd: z, yn: convert(Y), yd: z}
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
