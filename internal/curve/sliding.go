package curve

import (
	"math/bits"
	"slices"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// Sliding windows skip the zeros of an exponent, and so need a third fewer additions
// than fixed ones. But they fall in other places for every term, which lanes cannot follow.
func slidingPays[L lanes]() bool { return laneCount[L]() == 1 }

const (
	// The width of the windows of a fixed base, whose table serves many times.
	fixedWidth = 7
	// The tables of this many terms stay in cache, and are enough to make the
	// doublings that each further lot repeats negligible.
	slidingTerms = 256
)

// oddCount returns how many odd multiples windows of the given width need.
func oddCount(width int) int { return 1 << (width - 2) }

// An addition is one digit of one term. Those of one sign at one bit position form a list.
type addition struct {
	next        int32 // an index plus one, or 0 at the end
	term, entry int16
}

type slidingScratch[L lanes] struct {
	odd       []addends[L]
	tables    [][]addends[L] // for each term
	additions []addition
	first     [signed.MaxBits + 1][2]int32 // the heads of the lists, the positive digits' first
}

// oddMultiplesOf returns the tables of fixed bases, end to end.
func (c *path[L]) oddMultiplesOf(bases []Point) []addends[L] {
	w := c.workspace()
	defer c.pool.Put(w)
	size := oddCount(fixedWidth)
	all := make([]addends[L], len(bases)*size)
	for i := range bases {
		w.oddMultiples(all[i*size:][:size], bases[i:i+1])
	}
	return all
}

// oddMultiples sets odd[j] to 2j+1 times the only point of base.
func (w *workspace[L]) oddMultiples(odd []addends[L], base []Point) {
	p, twice := w.load(base), w.q
	w.doubleAll(p, 1)
	w.toAddends(twice, p)
	w.toAddends(odd, w.load(base))
	for j := 1; j < len(odd); j++ {
		w.addPoints(&p[0], &w.e[0], &twice[0], 1) // toAddends left p in w.e
		w.toAddends(odd[j:], p)
	}
}

// varTimeSliding is Straus's method with sliding windows. It adds up multiples of the
// bases of fixedOdd and then of the others, given each term's exponent.
func (c *path[L]) varTimeSliding(fixedOdd []addends[L], others []Point, length int, k func(term int) exponent) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	s, known := &w.sliding, len(fixedOdd)/oddCount(fixedWidth)
	count := known + len(others)
	width := min(max(bits.Len(uint(length))-2, 2), 5) // short exponents do not repay a large table
	room := min(len(others), slidingTerms) * oddCount(width)
	s.odd = slices.Grow(s.odd[:0], room)[:room]

	total := w.partials[:1]
	w.setIdentity(total)
	for from := 0; from < count; from += slidingTerms {
		s.tables, s.additions = s.tables[:0], s.additions[:0]
		clear(s.first[:])
		free := s.odd
		for i := from; i < min(from+slidingTerms, count); i++ {
			if i < known {
				s.addTerm(fixedOdd[i*oddCount(fixedWidth):], fixedWidth, k(i), length)
				continue
			}
			w.oddMultiples(free[:oddCount(width)], others[i-known:][:1])
			s.addTerm(free, width, k(i), length)
			free = free[oddCount(width):]
		}
		w.toAddends(w.q, w.varTimeRun(length))
		w.addTo(total, w.q)
	}
	w.store(w.parts[:1], total)
	return w.parts[0]
}

// addTerm lists the digits of k in non-adjacent form: each is odd, and below
// 2^(width−1) in size.
func (s *slidingScratch[L]) addTerm(odd []addends[L], width int, k exponent, length int) {
	term := int16(len(s.tables))
	s.tables = append(s.tables, odd)
	for at, carry := 0, uint64(0); at <= length; {
		ahead := group.Integer(k[:]).Window(at, 32) + carry
		if ahead&1 == 0 {
			at += bits.TrailingZeros32(uint32(ahead))
			continue
		}
		carry = ahead >> (width - 1) & 1 // which is 1 for a negative digit
		entry := ((ahead ^ -carry) & (1<<width - 1)) / 2
		head := &s.first[at][carry]
		s.additions = append(s.additions, addition{*head, term, int16(entry)})
		*head = int32(len(s.additions))
		at += width
	}
}

// varTimeRun makes the listed additions, from the top bit down, and returns their sum.
func (w *workspace[L]) varTimeRun(length int) []points[L] {
	s, sum, e, zero := &w.sliding, &w.p[0], &w.e[0], &w.constants[feZero][0]
	w.setIdentity(w.p[:1])
	for at := length; at >= 0; at-- {
		w.double(sum, e, 1, 1)
		for sign, next := range s.first[at] {
			// To subtract some points, it is cheaper to negate the sum before and after adding them.
			negate := sign == 1 && next != 0
			if negate {
				w.sub(&sum.xn, zero, &sum.xn, 1)
			}
			for next != 0 {
				a := s.additions[next-1]
				w.extend(e, sum, 1)
				w.addPoints(sum, e, &s.tables[a.term][a.entry], 1)
				next = a.next
			}
			if negate {
				w.sub(&sum.xn, zero, &sum.xn, 1)
			}
		}
	}
	return w.p[:1]
}
