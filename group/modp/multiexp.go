package modp

import (
	"math"
	"slices"

	"example.com/mentalpoker/group"
)

// A plan shapes a multi-exponentiation by tables of subset products (Straus, 1964).
//
// Exponents are cut into windows of width bits, and slot j gathers
// Π bases[i]^(window j of k[i]). The result is Π slot[j]^(2^(j·width)). Within a
// window each bit has its own factor: the base, its square, and so on. A table holds
// the product of every subset of some factors, so one look-up and one product
// serve all of those. With many bases the width is 1, and with one it fills the table.
//
// The tables are taken one at a time, so memory does not grow with the number of
// bases. The lanes of a batch are consecutive slots, so they are full for any number
// of terms, and the squarings are done once, on a single element.
type plan struct {
	width, factors int // the factors are those of one table
	// public exponents may choose addresses. Secret ones read the whole table.
	public bool
}

// A product of batches costs about as much as this many reads of a table's block.
const batchCost = 128

// singleCost returns the cost of a product of elements, which is a little more than a lane's share.
func singleCost(lanes int) int { return min(batchCost, batchCost*5/4/lanes) }

// cost estimates the work for n exponents of the given length.
func (p plan) cost(n, length, lanes int) int {
	windows, tableBlocks := ceilDiv(length, p.width), 1<<p.factors/lanes
	slotBlocks, reads := ceilDiv(windows, lanes), tableBlocks
	if p.public {
		reads = 0
	}
	eachTable := lanes*singleCost(lanes) + tableBlocks*batchCost + slotBlocks*(batchCost+reads)
	return ceilDiv(n*p.width, p.factors)*eachTable - slotBlocks*batchCost + windows*singleCost(lanes)
}

// A kernel picks from at least 2^4 numbers, and more than 2^9 would leave the cache.
const leastFactors, mostFactors = 4, 9

func cheapestPlan(n, length, lanes int, public bool) (best plan, cost int) {
	cost = math.MaxInt
	for factors := leastFactors; factors <= mostFactors; factors++ {
		for width := 1; width <= factors; width++ {
			p := plan{width, factors, public}
			if c := p.cost(n, length, lanes); c < cost {
				best, cost = p, c
			}
		}
	}
	return best, cost
}

func (g *residues) MultiExp(bases []element, k group.Scalars) element {
	return g.secretMultiExp(bases, k.Integers(), k.Bits())
}

// secretMultiExp wipes the exponents when it is done with them.
func (g *residues) secretMultiExp(bases []element, k []group.Integer, length int) element {
	kern := g.field.newBatcher()
	p, _ := cheapestPlan(len(bases), length, kern.shape().lanes, false)
	product := g.straus(kern, p, bases, k, length)
	for _, exponent := range k {
		clear(exponent)
	}
	return product
}

// The generator's comb has a tooth for every two words of an exponent.
const toothWords, toothBits = 2, 128

// newComb returns the generator raised to 1, 2^128, 2^256 and so on.
func (g *residues) newComb() []element {
	teeth := []element{g.Generator()}
	for len(teeth)*toothBits < g.p.BitLen() {
		tooth := slices.Clone(teeth[len(teeth)-1])
		for range toothBits {
			g.field.square(tooth, tooth)
		}
		teeth = append(teeth, tooth)
	}
	return teeth
}

// ExpGenerator gives each tooth of the comb its piece of k, which saves most squarings.
func (g *residues) ExpGenerator(k group.Scalar) element {
	return g.secretMultiExp(g.comb(), slices.Collect(slices.Chunk(k.Integer(), toothWords)), toothBits)
}

// straus carries out a plan, for exponents of the given length.
func (g *residues) straus(kern batcher, p plan, bases []element, k []group.Integer, length int) element {
	s, windows := kern.shape(), ceilDiv(length, p.width)
	tableBlocks, slotBlocks := 1<<p.factors/s.lanes, ceilDiv(windows, s.lanes)
	memory, release := g.scratch.borrow(s, 2*tableBlocks+slotBlocks+1)
	defer release()
	table, rest := memory.cut(tableBlocks)
	apart, rest := rest.cut(tableBlocks)
	slots, rest := rest.cut(slotBlocks)
	t := subsets{g: g, kern: kern, table: table, apart: blocks{apart.words, s.limbs}, block: rest.at(0), e: g.newElement()}

	factor, wanted, chosen := g.newElement(), make(indices, ceilDiv(windows+maxLanes, 4)), new([maxLanes]uint64)
	for from, total := 0, len(bases)*p.width; from < total; from += p.factors {
		t.reset()
		for f := from; f < min(from+p.factors, total); f++ {
			term, bit := f/p.width, f%p.width
			if bit == 0 {
				copy(factor, bases[term])
			} else {
				g.field.square(factor, factor)
			}
			t.add(factor)
			wanted.collect(f-from, k[term], bit, p.width)
		}
		lookUp := t.reader(p.public)
		for j := range slotBlocks {
			wanted.get(chosen, j*s.lanes)
			if from == 0 {
				lookUp(slots.at(j), chosen)
				continue
			}
			if p.public && *chosen == [maxLanes]uint64{} {
				continue
			}
			lookUp(t.block, chosen)
			kern.mul(slots.at(j), slots.at(j), t.block)
		}
		clear(wanted)
	}
	clear(chosen[:])

	product := slices.Clone(g.one)
	for j := windows - 1; j >= 0; j-- {
		s.get(factor, slots.at(j/s.lanes), j%s.lanes)
		for range p.width {
			g.field.square(product, product)
		}
		g.field.mul(product, product, factor)
	}
	clear(factor)
	return product
}

// indices has the index into a table of each window, 16 bits to each and four in a word.
type indices []uint64

// collect copies one bit of each window of k to the given place in that window's index.
func (all indices) collect(place int, k group.Integer, bit, width int) {
	if width == 1 { // the usual case, in which one product spreads four bits
		for j := range all[:min(len(all), 16*len(k))] {
			four := k[j/16] >> (j % 16 * 4) & 15
			all[j] |= four * 0x0000_2000_4000_8001 & 0x0001_0001_0001_0001 << (place & 15)
		}
		return
	}
	for j := range 4 * len(all) {
		all[j/4] |= k.Window(j*width+bit, 1) << (j%4*16 + place)
	}
}

// get copies the indices from the given window on.
func (all indices) get(dst *[maxLanes]uint64, from int) {
	for lane := range dst {
		j := uint(from + lane)
		dst[lane] = all[j/4] >> (j % 4 * 16) & 0xffff
	}
}

// subsets is a table whose entry i is the product of the factors that the bits of i name.
type subsets struct {
	g       *residues
	kern    batcher
	entries int
	// The entries lie across the lanes of table, and for public look-ups one by one in apart.
	table, apart blocks
	block, e     block // scratch
}

func (t *subsets) reset() {
	t.entries = 1
	t.kern.shape().put(t.table.at(0), 0, t.g.one)
}

// add doubles the table, with each entry times a further factor.
func (t *subsets) add(factor element) {
	s, old := t.kern.shape(), t.entries
	t.entries *= 2
	if old < s.lanes {
		for lane := range old {
			s.get(t.e, t.table.at(0), lane)
			t.g.field.mul(t.e, t.e, factor)
			s.put(t.table.at(0), old+lane, t.e)
		}
		return
	}
	s.fill(t.block, factor)
	for i := range old / s.lanes {
		t.kern.mul(t.table.at(old/s.lanes+i), t.table.at(i), t.block)
	}
}

// reader returns a function that sets each lane of z to the entry at its index.
func (t *subsets) reader(public bool) func(z block, indices *[maxLanes]uint64) {
	s := t.kern.shape()
	if !public {
		used, _ := t.table.cut(max(t.entries, 1<<leastFactors) / s.lanes)
		return func(z block, indices *[maxLanes]uint64) { t.kern.pick(z, used, indices) }
	}
	for i := range t.entries {
		s.get(t.apart.at(i), t.table.at(i/s.lanes), i%s.lanes)
	}
	return func(z block, indices *[maxLanes]uint64) { t.kern.gatherVarTime(z, t.apart, indices) }
}
