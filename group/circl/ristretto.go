package circl

import (
	"crypto/subtle"
	"math/big"

	lib "github.com/cloudflare/circl/group"

	"example.com/mentalpoker/group"
)

type ristretto struct{ curve }

func newRistretto() ristretto {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	return ristretto{curve{
		lib: lib.Ristretto255, name: "circl-ristretto255", securityBits: 128,
		constantTime: true, order: q, littleEndian: true,
	}}
}

// MultiExp is Straus's method with fixed windows and a full scan of each table.
// Every window position has its own partial product, so one table is live at a time.
func (c ristretto) MultiExp(bases []lib.Element, k group.Scalars) lib.Element {
	const width = 3
	partials, table := c.identities((k.Bits()+width-1)/width), c.identities(1<<width)
	entry := c.Identity()
	for i, x := range k.Integers() {
		for j := 1; j < len(table); j++ {
			table[j].Add(table[j-1], bases[i])
		}
		for at, partial := range partials {
			digit := int32(x.Window(at*width, width))
			for j, power := range table {
				entry.CMov(subtle.ConstantTimeEq(digit, int32(j)), power)
			}
			partial.Add(partial, entry)
		}
		clear(x)
	}
	product := c.Identity()
	for at := len(partials) - 1; at >= 0; at-- {
		for range width {
			product.Dbl(product)
		}
		product.Add(product, partials[at])
	}
	return product
}

func (c ristretto) identities(n int) []lib.Element {
	elements := make([]lib.Element, n)
	for i := range elements {
		elements[i] = c.Identity()
	}
	return elements
}
