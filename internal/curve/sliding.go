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

// An addition is one digit of one term. Those at one bit position form a list.
type addition struct {
	next        int32 // an index plus one, or 0 at the end
	term, digit int16
}

type slidingScratch[L lanes] struct {
	odd       []addends[L]
	tables    [][]addends[L] // for each term
	additions []addition
	first     [signed.MaxBits + 1]int32 // the head of each position's list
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

// varTimeSliding is Straus's method with sliding windows. It returns Σ k[i]·P[i],
// where the others are the last of P, and fixedOdd begins with the tables of the rest.
func (c *path[L]) varTimeSliding(fixedOdd []addends[L], others []Point, k []group.Integer, length int) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	s, known := &w.sliding, len(k)-len(others)
	width := min(max(bits.Len(uint(length))-2, 2), 5) // short exponents do not repay a large table
	room := min(len(others), slidingTerms) * oddCount(width)
	s.odd = slices.Grow(s.odd[:0], room)[:room]

	total := w.partials[:1]
	w.setIdentity(total)
	for from := 0; from < len(k); from += slidingTerms {
		s.tables, s.additions = s.tables[:0], s.additions[:0]
		clear(s.first[:])
		free := s.odd
		for i := from; i < min(from+slidingTerms, len(k)); i++ {
			if i < known {
				s.addTerm(fixedOdd[i*oddCount(fixedWidth):], fixedWidth, k[i], length)
				continue
			}
			w.oddMultiples(free[:oddCount(width)], others[i-known:][:1])
			s.addTerm(free, width, k[i], length)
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
func (s *slidingScratch[L]) addTerm(odd []addends[L], width int, k group.Integer, length int) {
	term := int16(len(s.tables))
	s.tables = append(s.tables, odd)
	for at, carry := 0, uint64(0); at <= length; {
		ahead := k.Window(at, 32) + carry
		if ahead&1 == 0 {
			at += bits.TrailingZeros32(uint32(ahead))
			continue
		}
		low := ahead & (1<<width - 1)
		carry = low >> (width - 1)
		s.additions = append(s.additions, addition{s.first[at], term, int16(low - carry<<width)})
		s.first[at] = int32(len(s.additions))
		at += width
	}
}

// varTimeRun makes the listed additions, from the top bit down, and returns their sum.
func (w *workspace[L]) varTimeRun(length int) []points[L] {
	s, sum, negated := &w.sliding, w.p[:1], w.q[:1]
	w.setIdentity(sum)
	for at := length; at >= 0; at-- {
		w.doubleAll(sum, 1)
		for next := s.first[at]; next != 0; next = s.additions[next-1].next {
			a := s.additions[next-1]
			if a.digit > 0 {
				w.addTo(sum, s.tables[a.term][a.digit/2:])
				continue
			}
			negated[0] = s.tables[a.term][-a.digit/2]
			negated[0].negateIf(^uint64(0))
			w.addTo(sum, negated)
		}
	}
	return sum
}
