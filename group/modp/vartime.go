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
	return g.straus(kern, p, bases, k.Integers(), length)
}

// gatherVarTime sets each lane of z to the number at its public index, in a table of one lane.
func (s shape) gatherVarTime(z block, table blocks, indices *[maxLanes]uint64) {
	if s.lanes == 1 {
		copy(z, table.at(int(indices[0])))
		return
	}
	entry := func(lane int) block { return table.at(int(indices[lane]))[:s.limbs] }
	for lane := 0; lane < s.lanes; lane += 4 { // four at a time, to share the checks of bounds
		a, b, c, d := entry(lane), entry(lane+1), entry(lane+2), entry(lane+3)
		for i := range a {
			four := (*[4]uint64)(z[i*s.lanes+lane:])
			four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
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
