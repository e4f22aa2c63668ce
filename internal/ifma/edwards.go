//go:build amd64 && !purego

package ifma

import (
	"filippo.io/edwards25519"
	"filippo.io/edwards25519/field"
)

// FromEdwards returns the same point, whatever its order.
func FromEdwards(p *edwards25519.Point) Point {
	X, Y, Z, _ := p.ExtendedCoordinates()
	z := parseLimbs(Z.Bytes())
	return Point{xn: parseLimbs(X.Bytes()), xd: z, yn: parseLimbs(Y.Bytes()), yd: z}
}

// Edwards is the inverse of [FromEdwards]. It checks that p is on the curve.
func (c *Curve) Edwards(p *Point) (*edwards25519.Point, error) {
	w := c.workspace()
	defer c.pool.Put(w)
	a := w.arena(4)
	fractions := a.column()
	for i, l := range [...]*limbs{&p.xn, &p.xd, &p.yn, &p.yd} {
		fractions.set(i, l)
	}
	var b [4 * 32]byte
	fractions.put(b[:])
	var xn, xd, yn, yd, X, Y, Z, T field.Element
	for i, e := range [...]*field.Element{&xn, &xd, &yn, &yd} {
		_, _ = e.SetBytes(b[32*i : 32*i+32]) // which refuses only another length
	}
	return new(edwards25519.Point).SetExtendedCoordinates(X.Multiply(&xn, &yd), Y.Multiply(&yn, &xd), Z.Multiply(&xd, &yd), T.Multiply(&xn, &yn))
}
