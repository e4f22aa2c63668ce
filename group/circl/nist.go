package circl

import (
	"crypto/elliptic"

	lib "github.com/cloudflare/circl/group"

	"example.com/mentalpoker/group"
)

type nist struct{ curve }

func newNIST(name string, securityBits int, g lib.Group, params elliptic.Curve) group.Group {
	return group.Adapt[lib.Element](nist{curve{lib: g, name: name, securityBits: securityBits, order: params.Params().N}})
}

// VarTimeMultiExp multiplies separate powers. CIRCL pays a field inversion for
// every product on these curves, which makes Straus's method the slower one.
func (c nist) VarTimeMultiExp(bases []lib.Element, k group.Scalars) lib.Element {
	product := c.Exp(bases[0], k.At(0))
	for i := 1; i < len(bases); i++ {
		product.Add(product, c.Exp(bases[i], k.At(i)))
	}
	return product
}
