package curve

import (
	"math/bits"
	"slices"
	"unsafe"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// slidingPays reports whether sliding windows beat fixed ones. They skip the zeros of
// an exponent, and so need a third fewer additions. But they fall in other places for
// every term, so lanes must gather their addends, and stay idle unless there are many terms.
func slidingPays[L lanes](terms int) bool {
	return laneCount[L]() == 1 || laneCount[L]() == 4 && terms >= 64
}

// An entry is one lane of a batch of addends. It has the shape of a point, so that
// the same kernels can gather and scatter it.
type entry = Point

func asPoints[L lanes](q *addends[L]) *points[L] { return (*points[L])(unsafe.Pointer(q)) }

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
// position, plus 1 for negative digits.
const listCount = 2 * (signed.MaxBits + 1)

type slidingScratch struct {
	odd    []entry
	tables [][]entry // for each term
	// Item i of a list is items[i][list]. Most lists are short, so this way round few
	// cache lines are used.
	items   [][listCount]addition
	lengths [listCount]uint16
}

// oddMultiplesOf returns the tables of fixed bases, end to end.
func (c *path[L]) oddMultiplesOf(bases []Point) []entry {
	w := c.workspace()
	defer c.pool.Put(w)
	all := make([]entry, len(bases)*oddCount(fixedWidth))
	w.oddMultiples(all, oddCount(fixedWidth), bases)
	return all
}

// oddMultiples fills odd with a table of the given size for each base. Entry j is 2j+1 times the base.
func (w *workspace[L]) oddMultiples(odd []entry, size int, bases []Point) {
	for from, to := range chunks[L](len(bases), pointBatches) {
		p, twice, multiples := w.load(bases[from:to]), w.q, w.rows[:]
		w.doubleAll(p, 1)
		w.toAddends(twice, p)
		w.load(bases[from:to])
		for j := range size {
			if j > 0 {
				w.addPoints(&p[0], &w.e[0], &twice[0], len(p)) // toAddends left p in w.e
			}
			w.toAddends(multiples, p)
			for batch := range p {
				for lane := range laneCount[L]() {
					base := min(from+batch*laneCount[L]()+lane, to-1) // as in load
					w.singles[lane] = &odd[base*size+j]
				}
				w.scatter(asPoints(&multiples[batch]), &w.singles)
			}
		}
	}
}

// varTimeSliding is Straus's method with sliding windows. It adds up multiples of the
// bases of fixedOdd and then of the others, given each term's exponent.
func (c *path[L]) varTimeSliding(fixedOdd []entry, others []Point, length int, k func(term int) exponent) Point {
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
		to := min(from+slidingTerms, count)
		firstOther := min(max(from, known), to)
		s.tables, s.items = s.tables[:0], slices.Grow(s.items[:0], to-from)[:to-from]
		clear(s.lengths[:])
		for i := from; i < firstOther; i++ {
			s.addTerm(fixedOdd[i*oddCount(fixedWidth):], fixedWidth, k(i), length)
		}
		if firstOther < to {
			w.oddMultiples(s.odd, oddCount(width), others[firstOther-known:to-known])
		}
		for i := firstOther; i < to; i++ {
			s.addTerm(s.odd[(i-firstOther)*oddCount(width):], width, k(i), length)
		}
		w.toAddends(w.q, w.varTimeRun(length))
		w.addTo(total, w.q)
	}
	sum := w.parts[:1]
	w.store(w.parts[:], total)
	for lane := 1; lane < laneCount[L](); lane++ {
		w.sums(sum, sum, w.parts[lane:lane+1])
	}
	return sum[0]
}

// addTerm lists the digits of k in non-adjacent form: each is odd, and below 2^(width−1)
// in size. It has no branch on the next bit, since the CPU could not predict that.
func (s *slidingScratch) addTerm(odd []entry, width int, k exponent, length int) {
	term, size := uint8(len(s.tables)), uint(width)%64
	s.tables = append(s.tables, odd)
	carry := uint64(0)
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

// varTimeRun makes the listed additions, from the top bit down, and returns
// their sum. Each lane takes some of them, so the lanes are still to be added up.
func (w *workspace[L]) varTimeRun(length int) []points[L] {
	s, sum, e, q, zero := &w.sliding, &w.p[0], &w.e[0], &w.q[0], &w.constants[feZero][0]
	w.setIdentity(w.p[:1])
	for at := length; at >= 0; at-- {
		w.double(sum, e, 1, 1)
		for sign := range 2 {
			list := 2*at + sign
			items := s.items[:s.lengths[list]]
			// To subtract some points, it is cheaper to negate the sum before and after adding them.
			negate := sign == 1 && len(items) > 0
			if negate {
				w.sub(&sum.xn, zero, &sum.xn, 1)
			}
			for i := 0; i < len(items); i += laneCount[L]() {
				if a := items[i][list]; laneCount[L]() == 1 { // an entry is a whole batch
					q = (*addends[L])(unsafe.Pointer(&s.tables[a.term][a.index]))
				} else {
					w.varTimeTake(q, items[i:], list)
				}
				w.extend(e, sum, 1)
				w.addPoints(sum, e, q, 1)
			}
			if negate {
				w.sub(&sum.xn, zero, &sum.xn, 1)
			}
		}
	}
	return w.p[:1]
}

// varTimeTake sets q to the addends of a list's first items. The identity fills spare lanes.
func (w *workspace[L]) varTimeTake(q *addends[L], items [][listCount]addition, list int) {
	for lane := range laneCount[L]() {
		addend := &identityEntry
		if lane < len(items) {
			a := items[lane][list]
			addend = &w.sliding.tables[a.term][a.index]
		}
		w.singles[lane] = addend
	}
	w.gather(asPoints(q), &w.singles)
}

var identityEntry = entry{limbs{1}, limbs{1}, limbs{2}, limbs{}}
