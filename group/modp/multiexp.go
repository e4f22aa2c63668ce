package modp

import (
	"slices"

	"example.com/mentalpoker/group"
)

// MultiExp is Straus's method with fixed windows, taken one base at a time, so
// that memory does not grow with the number of bases. Slot j gathers
// Π bases[i]^(window j of k[i]), and the result is Π slot[j]^(2^(j·width)).
//
// The lanes of a batch are consecutive slots, not bases. So they are full for any
// number of terms, one pass over a table serves all of them, and the squarings are
// done once, on a single element.
func (g *residues) MultiExp(bases []element, k group.Scalars) element {
	kern := g.field.newBatcher()
	s := kern.shape()
	width := multiExpWidth(k.Bits(), s.lanes)
	windows := ceilDiv(k.Bits(), width)
	tableBlocks, slotBlocks := 1<<width/s.lanes, ceilDiv(windows, s.lanes)

	memory, release := g.scratch.borrow(s, tableBlocks+slotBlocks+1)
	defer release()
	table, rest := memory.cut(tableBlocks)
	slots, rest := rest.cut(slotBlocks)
	factor, e := rest.at(0), g.newElement()
	var digits [maxLanes]uint64

	for i, base := range bases {
		g.fillPowers(kern, table, base, e, factor)
		exponent := k.At(i).Integer()
		for j := range slotBlocks {
			for lane := range s.lanes {
				digits[lane] = exponent.Window((j*s.lanes+lane)*width, width)
			}
			if i == 0 {
				kern.pick(slots.at(j), table, &digits)
				continue
			}
			kern.pick(factor, table, &digits)
			kern.mul(slots.at(j), slots.at(j), factor)
		}
		clear(exponent)
	}
	clear(digits[:])

	product := slices.Clone(g.one)
	for j := windows - 1; j >= 0; j-- {
		s.get(e, slots.at(j/s.lanes), j%s.lanes)
		for range width {
			g.field.square(product, product)
		}
		g.field.mul(product, product, e)
	}
	clear(e)
	return product
}

// multiExpWidth minimises the cost of a term, in reads of a table's block.
func multiExpWidth(bits, lanes int) int {
	const product = 128 // about as many reads take the time of one product
	return cheapest(4, 7, func(width int) int {
		table := 1 << width / lanes
		return table*product + ceilDiv(bits, width*lanes)*(product+table)
	})
}

// fillPowers sets the table's numbers to base^0, base^1 and so on. It overwrites
// power and stride.
func (g *residues) fillPowers(kern kernel, table blocks, base, power element, stride block) {
	s := kern.shape()
	s.put(table.at(0), 0, g.one)
	copy(power, base)
	for lane := 1; lane < s.lanes; lane++ {
		s.put(table.at(0), lane, power)
		g.field.mul(power, power, base)
	}
	s.fill(stride, power)
	for i := 1; i < table.len(); i++ {
		kern.mul(table.at(i), table.at(i-1), stride)
	}
}
