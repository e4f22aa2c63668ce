package curve

import (
	"math/bits"
	"slices"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// slidingPays reports whether sliding windows beat fixed ones. They skip the zeros of an
// exponent, and so need a third fewer additions. But they fall in other places for every
// term, and gathering their addends into lanes costs as much as that saves. So in the
// rest of this file, a batch is one point.
func slidingPays[L lanes]() bool { return laneCount[L]() == 1 }

const (
	// The width of the windows of a fixed base, whose table serves many times.
	fixedWidth = 7
	// The tables of this many terms stay in cache, and are enough to make the
	// doublings that each further lot repeats negligible. A term's number fits a byte.
	slidingTerms = 256
)

// oddCount returns how many odd multiples windows of the given width need.
func oddCount(width int) int { return 1 << (width - 2) }

// An addition is one digit of one term: it names an entry of that term's table.
type addition struct{ term, index uint8 }

// The additions of one sign at one bit position form a list, whose number is twice the
// position, plus 1 for negative digits. The kernels know this count.
const listCount = 2 * (signed.MaxBits + 1)

// A tableList has the first entry of each term's table.
type tableList[L lanes] [slidingTerms]*addends[L]

type slidingScratch[L lanes] struct {
	odd    []addends[L]
	tables tableList[L]
	// Item i of a list is items[i][list]. Most lists are short, so this way round few
	// cache lines are used.
	items   [][listCount]addition
	lengths [listCount]uint16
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

// oddMultiples sets odd[j] to 2j+1 times the only base.
func (w *workspace[L]) oddMultiples(odd []addends[L], base []Point) {
	p, twice := w.load(base), w.q
	w.doubleAll(p, 1)
	w.toAddends(twice, p)
	w.toAddends(odd, w.load(base))
	if len(odd) > 1 {
		w.countUp(&odd[1], &w.e[0], &twice[0], len(odd)-1) // toAddends left the base in w.e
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
		terms, spare := min(slidingTerms, count-from), s.odd
		s.items = slices.Grow(s.items[:0], terms)[:terms]
		clear(s.lengths[:])
		for i := from; i < from+terms; i++ {
			if i < known {
				s.addTerm(uint8(i-from), &fixedOdd[i*oddCount(fixedWidth)], fixedWidth, k(i), length)
				continue
			}
			w.oddMultiples(spare[:oddCount(width)], others[i-known:][:1])
			s.addTerm(uint8(i-from), &spare[0], width, k(i), length)
			spare = spare[oddCount(width):]
		}
		w.toAddends(w.q, w.varTimeRun(length))
		w.addTo(total, w.q)
	}
	w.store(w.parts[:1], total)
	return w.parts[0]
}

// addTerm lists the digits of k in non-adjacent form: each is odd, and below 2^(width−1)
// in size. It has no branch on the next bit, since the CPU could not predict that.
func (s *slidingScratch[L]) addTerm(term uint8, table *addends[L], width int, k exponent, length int) {
	s.tables[term] = table
	size, carry := uint(width)%64, uint64(0)
	for at := uint(0); at <= uint(length); {
		// This has the bits from at up to end, and enough more for a digit that starts there.
		ahead, end := group.Integer(k[:]).Window(int(at), 63)+carry, at+56
		for {
			zeros := uint(bits.TrailingZeros64(ahead))
			if at+zeros >= end {
				at = max(at, end)
				break
			}
			at, ahead = at+zeros, ahead>>(zeros%64)
			carry = ahead >> (size - 1) & 1 // which is 1 for a negative digit
			list := 2*at + uint(carry)
			s.items[s.lengths[list]][list] = addition{term, uint8((ahead ^ -carry) & (1<<size - 1) / 2)}
			s.lengths[list]++
			at, ahead = at+size, ahead>>size+carry
		}
	}
}

// varTimeRun makes the listed additions, from the top bit down, and returns their sum.
func (w *workspace[L]) varTimeRun(length int) []points[L] {
	s, sum, e, zero := &w.sliding, &w.p[0], &w.e[0], &w.constants[feZero][0]
	w.setIdentity(w.p[:1])
	for at := length; at >= 0; at-- {
		w.double(sum, e, 1, 1)
		if n := int(s.lengths[2*at]); n > 0 {
			w.addListed(sum, e, &s.tables, &s.items[0][2*at], n)
		}
		// To subtract some points, it is cheaper to negate the sum before and after adding them.
		if n := int(s.lengths[2*at+1]); n > 0 {
			w.sub(&sum.xn, zero, &sum.xn, 1)
			w.addListed(sum, e, &s.tables, &s.items[0][2*at+1], n)
			w.sub(&sum.xn, zero, &sum.xn, 1)
		}
	}
	return w.p[:1]
}
