package modp

import (
	"slices"
	"testing"

	"example.com/mentalpoker/group"
)

type countingBatcher struct {
	batcher
	products int
}

func (c *countingBatcher) mul(z, x, y block) {
	c.products++
	c.batcher.mul(z, x, y)
}

func TestOnlyPublicExponentsSkipTheirZeros(t *testing.T) {
	const terms = 12
	g := newResidues(prime2048, 112, fastest)
	products := func(public bool, word uint64) int {
		kern := &countingBatcher{batcher: g.field.newBatcher()}
		g.straus(kern, plan{1, leastFactors, public}, slices.Repeat([]element{g.Generator()}, terms), slices.Repeat([]group.Integer{{word}}, terms), 64)
		return kern.products
	}
	if zeros, ones := products(false, 0), products(false, ^uint64(0)); zeros != ones {
		t.Errorf("secret zeros take %d products, and ones %d", zeros, ones)
	}
	if zeros, ones := products(true, 0), products(true, ^uint64(0)); zeros >= ones {
		t.Errorf("public zeros take %d products, and ones %d", zeros, ones)
	}
}
