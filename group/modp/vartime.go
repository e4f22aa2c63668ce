package modp

import (
	"slices"

	"example.com/mentalpoker/group"
)

// VarTimeMultiExp uses whichever method is less work. The widths are capped so that
// working memory is a few thousand elements for any input.
func (g *residues) VarTimeMultiExp(bases []element, k group.Scalars) element {
	kern := g.field.newBatcher()
	n, length, lanes := len(bases), k.Bits(), kern.shape().lanes
	products := func(width int) int { return ceilDiv(length, width) * (n + 1<<width) }
	width := cheapest(1, 12, products)
	p, cost := cheapestPlan(n, length, lanes, true)
	if products(width)*singleCost(lanes) < cost {
		return g.bucketsVarTime(bases, k, width)
	}
	bases, exponents := slices.Clone(bases), k.Integers()
	shortLastVarTime(bases, exponents)
	return g.straus(kern, p, bases, exponents, length)
}

// shortLastVarTime moves to the end the terms whose exponents have a top word of zero. They
// then share tables, which have nothing to add to the higher slots.
func shortLastVarTime(bases []element, k []group.Integer) {
	long := 0
	for i, exponent := range k {
		if exponent[len(exponent)-1] != 0 {
			bases[long], bases[i], k[long], k[i] = bases[i], bases[long], k[i], k[long]
			long++
		}
	}
}

// bucketsVarTime is Pippenger's method. For each window, bucket d gathers the
// bases whose digit is d.
func (g *residues) bucketsVarTime(bases []element, k group.Scalars, width int) element {
	f, exponents := g.field, k.Integers()
	memory, release := g.scratch.borrow(f.shape(), 1<<width)
	defer release()
	buckets, product := newProducts(f, memory), slices.Clone(g.one)

	for at := (k.Bits() - 1) / width * width; at >= 0; at -= width {
		for range width {
			f.square(product, product)
		}
		clear(buckets.started)
		for i, base := range bases {
			if digit := exponents[i].Window(at, width); digit != 0 {
				buckets.mulVarTime(int(digit), base)
			}
		}
		// Each bucket is passed down to the next, so bucket d is counted d times.
		for d := 1<<width - 1; d > 0; d-- {
			if buckets.started[d] {
				f.mul(product, product, buckets.at(d))
				buckets.mulVarTime(d-1, buckets.at(d))
			}
		}
	}
	return product
}

// products is an array of running products, whose first factors cost only a copy.
type products struct {
	blocks
	field   field
	started []bool
}

func newProducts(f field, memory blocks) *products {
	return &products{memory, f, make([]bool, memory.len())}
}

func (p *products) mulVarTime(i int, e element) {
	if p.started[i] {
		p.field.mul(p.at(i), e, p.at(i))
		return
	}
	copy(p.at(i), e)
	p.started[i] = true
}
