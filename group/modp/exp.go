package modp

import "example.com/mentalpoker/group"

// expWidth is the window of an exponentiation. A wider one saves products, but a
// batch's table would leave the L1 cache, and every lookup reads it all.
const expWidth = 4

func (g *residues) Exp(a element, k group.Scalar) element {
	var power [1]element
	g.ExpAll(power[:], []element{a}, k)
	return power[0]
}

func (g *residues) ExpAll(dst, src []element, k group.Scalar) {
	exponent := k.Integer()
	defer clear(exponent)
	batch := g.field.newBatcher()
	for len(src) > 0 {
		var kern kernel = g.field
		if batch.shape().worthFilling(len(src)) {
			kern = batch
		}
		n := min(len(src), kern.shape().lanes)
		g.expBlock(kern, dst[:n], src[:n], exponent)
		dst, src = dst[n:], src[n:]
	}
}

// expBlock raises at most one block of elements to a secret exponent, by fixed windows.
func (g *residues) expBlock(kern kernel, dst, src []element, exponent group.Integer) {
	s := kern.shape()
	memory, release := g.scratch.borrow(s, 1<<expWidth+2)
	defer release()
	table, rest := memory.cut(1 << expWidth)
	power, factor := rest.at(0), rest.at(1)

	s.fill(table.at(0), g.one)
	for lane, e := range src {
		s.put(table.at(1), lane, e)
	}
	for i := 2; i < 1<<expWidth; i += 2 {
		kern.square(table.at(i), table.at(i/2))
		kern.mul(table.at(i+1), table.at(i), table.at(1))
	}

	at := g.p.BitLen() - expWidth
	kern.scan(power, table, exponent.Window(at, expWidth))
	for at -= expWidth; at >= 0; at -= expWidth {
		kern.scan(factor, table, exponent.Window(at, expWidth))
		for range expWidth {
			kern.square(power, power)
		}
		kern.mul(power, power, factor)
	}

	for lane := range dst {
		dst[lane] = g.newElement()
		s.get(dst[lane], power, lane)
	}
}
