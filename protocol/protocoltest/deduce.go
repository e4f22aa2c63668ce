package protocoltest

import (
	"math"
	"slices"

	"example.com/mentalpoker/protocol/internal/seats"
)

// forever is the end of a span that has not been shuffled away.
const forever = math.MaxInt

// A deduction is the faces that each span could have, for one coalition. Its rules only
// ever strike faces out, and are applied until none of them finds more.
type deduction struct {
	could   [][]bool // by span, and then by face
	changed bool
}

func (k *Knowledge) deduce(coalition seats.Set) *deduction {
	d := &deduction{changed: true}
	decks := map[int][]*span{}
	for _, s := range k.spans {
		decks[s.deck] = append(decks[s.deck], s)
		d.could = append(d.could, slices.Repeat([]bool{true}, s.size))
		if slices.ContainsFunc(s.readers, func(readers seats.Set) bool { return readers.Within(coalition) }) {
			d.keepOnly(s, func(face int) bool { return face == s.face })
		}
	}
	for d.changed {
		d.changed = false
		for _, sh := range k.shuffles {
			d.throughShuffle(sh, sh.by.Within(coalition))
		}
		for _, c := range k.counts {
			d.fromCount(c)
		}
		for _, spans := range decks {
			d.byElimination(spans)
		}
	}
	return d
}

func (d *deduction) facesOf(s *span) (faces []int) {
	for face, could := range d.could[s.index] {
		if could {
			faces = append(faces, face)
		}
	}
	return faces
}

func (d *deduction) keepOnly(s *span, keep func(face int) bool) {
	for face, could := range d.could[s.index] {
		if could && !keep(face) {
			d.could[s.index][face], d.changed = false, true
		}
	}
}

// throughShuffle uses that a shuffle has the same faces on both sides. Those who know its
// order can say so of each card by itself.
func (d *deduction) throughShuffle(sh shuffle, orderKnown bool) {
	if !orderKnown {
		d.sameFaces(sh.from, sh.to)
		return
	}
	for _, old := range sh.from {
		if i := slices.IndexFunc(sh.to, func(s *span) bool { return s.face == old.face }); i >= 0 {
			d.sameFaces([]*span{old}, sh.to[i:i+1])
		}
	}
}

func (d *deduction) sameFaces(a, b []*span) {
	inBoth := make([]bool, a[0].size)
	for face := range inBoth {
		inBoth[face] = len(d.couldHave(a, face)) > 0 && len(d.couldHave(b, face)) > 0
	}
	for _, s := range slices.Concat(a, b) {
		d.keepOnly(s, func(face int) bool { return inBoth[face] })
	}
}

func (d *deduction) couldHave(spans []*span, face int) (those []*span) {
	for _, s := range spans {
		if d.could[s.index][face] {
			those = append(those, s)
		}
	}
	return those
}

// fromCount settles the doubtful cards of a count, if it needs all of them or none.
func (d *deduction) fromCount(c count) {
	counted := func(face int) bool { return slices.Contains(c.faces, face) }
	missing := c.n
	var doubtful []*span
	for _, s := range c.spans {
		faces := d.facesOf(s)
		switch uncounted := slices.DeleteFunc(slices.Clone(faces), counted); len(uncounted) {
		case 0:
			missing--
		case len(faces):
		default:
			doubtful = append(doubtful, s)
		}
	}
	for _, s := range doubtful {
		if missing == 0 || missing == len(doubtful) {
			d.keepOnly(s, func(face int) bool { return counted(face) == (missing > 0) })
		}
	}
}

// byElimination uses that at every moment a deck has each face exactly once.
func (d *deduction) byElimination(deck []*span) {
	for i, newest := range deck {
		if i+1 < len(deck) && deck[i+1].from == newest.from {
			continue // the same shuffle made more
		}
		moment := slices.DeleteFunc(slices.Clone(deck[:i+1]), func(s *span) bool { return s.until <= newest.from })
		for face := range newest.size {
			if only := d.couldHave(moment, face); len(only) == 1 {
				d.keepOnly(only[0], func(other int) bool { return other == face })
			}
		}
		d.strikeTaken(moment)
	}
}

// strikeTaken finds n cards that have only n faces among them, and strikes those faces
// from the other cards. It tries the faces of each card as such a set.
func (d *deduction) strikeTaken(moment []*span) {
	for _, s := range moment {
		taken, n := slices.Clone(d.could[s.index]), len(d.facesOf(s))
		others := slices.DeleteFunc(slices.Clone(moment), func(other *span) bool {
			for face, could := range d.could[other.index] {
				if could && !taken[face] {
					return false
				}
			}
			return true
		})
		if len(moment)-len(others) != n {
			continue
		}
		for _, other := range others {
			d.keepOnly(other, func(face int) bool { return !taken[face] })
		}
	}
}
