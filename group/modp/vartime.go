package modp

import (
	"math/bits"
	"slices"

	"example.com/mentalpoker/group"
)

// VarTimeMultiExp uses whichever method needs fewer products. The widths are
// capped so that working memory is a few thousand elements for any input.
func (g *residues) VarTimeMultiExp(bases []element, k group.Scalars) element {
	n, length := len(bases), k.Bits()
	sliding := func(width int) int { return n * (1<<(width-1) + length/(width+1)) }
	buckets := func(width int) int { return ceilDiv(length, width) * (n + 1<<width) }
	s, b := cheapest(1, 8, sliding), cheapest(1, 12, buckets)
	if buckets(b) < sliding(s) {
		return g.bucketsVarTime(bases, k, b)
	}
	return g.slidingVarTime(bases, k, s)
}

// slidingVarTime is Straus's method with sliding windows, taken one base at a
// time. Slot j gathers the odd powers whose windows start at bit j.
func (g *residues) slidingVarTime(bases []element, k group.Scalars, width int) element {
	f, length, entries := g.field, k.Bits(), 1<<(width-1)
	memory, release := g.scratch.borrow(f.shape(), entries+length)
	defer release()
	odd, rest := memory.cut(entries) // odd[j] = base^(2j+1)
	slots, square := newProducts(f, rest), g.newElement()

	for i, base := range bases {
		copy(odd.at(0), base)
		f.square(square, base)
		for j := 1; j < entries; j++ {
			f.mul(odd.at(j), odd.at(j-1), square)
		}
		exponent := k.At(i).Integer()
		for at := nextBitVarTime(exponent, 0); at < length; at = nextBitVarTime(exponent, at+width) {
			slots.mulVarTime(at, odd.at(int(exponent.Window(at, width)/2)))
		}
	}

	product := slices.Clone(g.one)
	for at := length - 1; at >= 0; at-- {
		f.square(product, product)
		if slots.started[at] {
			f.mul(product, product, slots.at(at))
		}
	}
	return product
}

// nextBitVarTime returns the first position from at upwards where x has a one,
// or a position past its end.
func nextBitVarTime(x group.Integer, at int) int {
	for ; at < 64*len(x); at += 32 {
		if window := x.Window(at, 32); window != 0 {
			return at + bits.TrailingZeros64(window)
		}
	}
	return at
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
