package curve

import (
	"math/bits"
	"slices"
)

// A bundle is a few bases that share one table, which has their sums with every choice
// of signs. An exponent is written with a digit of +1 or −1 for each bit, so one addition
// from that table serves one bit of all of the bundle's exponents. With six bases that
// makes 43 additions a term, where windows of four bits take 64.

// sums is the table of a bundle. The first base is positive in all of them. In sum number
// i, counting along the lanes and then down the batches, bit j−1 of i negates base j.
type sums[L lanes] [4]addends[L]

// bundleSize returns how many bases fill a table: six on eight lanes, and five on four.
func bundleSize[L lanes]() int { return bits.Len(uint(len(sums[L]{}) * laneCount[L]())) }

func bundleCount[L lanes](bases int) int { return (bases + bundleSize[L]() - 1) / bundleSize[L]() }

// bundlesPay reports whether bundles beat windows. On one lane they do not, because a
// look-up there reads each entry in turn. They make every exponent 256 bits long.
func bundlesPay[L lanes](terms, bits int) bool {
	return laneCount[L]() > 1 && terms >= 15 && bits > 200
}

// The tables of this many bundles stay in cache, and are enough to make the doublings
// that each further lot repeats negligible.
const bundlesInLot = 32

type bundleScratch[L lanes] struct {
	sums   []sums[L]
	tables [bundlesInLot]*sums[L]
	// choices[b][bit] is what bundle b adds for that bit of each byte.
	choices [bundlesInLot][8]choices
}

// sumsOf returns the tables of fixed bases.
func (c *path[L]) sumsOf(bases []Point) []sums[L] {
	w := c.workspace()
	defer c.pool.Put(w)
	all := make([]sums[L], bundleCount[L](len(bases)))
	w.makeSums(all, bases)
	return all
}

// makeSums fills in the tables of the first bundles of the bases. If the last bundle is
// short, its last base is repeated.
//
// It cuts a bundle into a front and a back of three bases each, or two and three. Each half
// has four sums in which its first base is positive, and those eight make one row.
// Every sum of the table is then one of the front's, plus or minus one of the back's.
func (w *workspace[L]) makeSums(all []sums[L], bases []Point) {
	size, row := bundleSize[L](), w.rows[:rowBatches[L]()]
	back := backStart[L]()
	seconds, thirds, backs := memberDigits[L](1), memberDigits[L](2), backDigits[L]()
	for b := range all {
		bundle := bases[b*size : min((b+1)*size, len(bases))]
		w.toAddends(row, w.loadEach(tableSize, bundle, func(i int) int { return i }))
		halves := w.loadEach(tableSize, bundle, func(i int) int { return i / 4 * back })
		w.digits = seconds
		w.addFromRow(halves, row)
		w.digits = thirds
		w.addFromRow(halves, row)
		w.toAddends(row, halves)

		w.store(w.parts[:4], halves[:1])
		fronts := w.toExtended(w.loadEach(laneCount[L](), w.parts[:], func(i int) int { return i % 4 }))
		p := w.p[:len(all[b])]
		for i := range p {
			for lane := range laneCount[L]() {
				w.digits[lane] = backs[lane] >> (8 * i)
			}
			w.addRow(&p[i], fronts, &w.q[0], 1, &row[0], &w.digits)
		}
		w.toAddends(all[b][:], p)
	}
}

// backStart returns the number of the first base of a bundle's back.
func backStart[L lanes]() int { return bundleSize[L]() - 3 }

// memberDigits chooses the base at place 1 or 2 of each half, from a row of the bases. With bases
// a to f, the halves' sums come out in this order:
//
//	a+b+c  a−b+c  a+b−c  a−b−c  d+e+f  d−e+f  d+e−f  d−e−f
func memberDigits[L lanes](place int) L {
	return digitsOf[L](tableSize, func(i int) int {
		if i < 4 && place == backStart[L]() {
			return 0 // a front of two has no third base
		}
		return (1 + i/4*backStart[L]() + place) * signOf(i>>(place-1))
	})
}

// backDigits chooses the back of each sum of a table, from the row of the halves' sums.
func backDigits[L lanes]() L {
	// These are ±d ± e ± f, where bits 0, 1 and 2 of the index negate d, e and f.
	digits := [8]int{5, -8, 6, -7, 7, -6, 8, -5}
	return digitsOf[L](len(sums[L]{})*laneCount[L](), func(i int) int { return digits[i>>(backStart[L]()-1)] })
}

// signOf returns −1 if the lowest bit of x is set, and otherwise 1.
func signOf(x int) int { return 1 - x&1*2 }

// digitsOf packs n digits as addRow reads them.
func digitsOf[L lanes](n int, digit func(i int) int) (packed L) {
	for i := range n {
		packed[i%laneCount[L]()] |= uint64(tableSize+digit(i)) << (i / laneCount[L]() * 8)
	}
	return packed
}

// inBundles is a multi-exponentiation with a running sum for every byte of the exponents. It
// goes through the bits of all bytes at once, from the top.
func (c *path[L]) inBundles(t terms[L]) Point {
	var fixedSums []sums[L]
	if t.known > 0 {
		fixedSums = t.fixed.sums()
	}
	w := c.workspace()
	defer c.pool.Put(w)
	s, size, l := &w.bundles, bundleSize[L](), newLayout[L](32, 8)
	fixedCount := bundleCount[L](t.known)
	count := fixedCount + bundleCount[L](len(t.others))
	totals, running := w.partials[:l.steps], w.partials[l.steps:2*l.steps]

	for from := 0; from < count; from += bundlesInLot {
		to := min(from+bundlesInLot, count)
		firstOther := min(max(from, fixedCount), to)
		s.sums = slices.Grow(s.sums[:0], to-firstOther)[:to-firstOther]
		if len(s.sums) > 0 {
			w.makeSums(s.sums, t.others[(firstOther-fixedCount)*size:])
		}
		for b := from; b < to; b++ {
			if b < fixedCount {
				s.tables[b-from] = &fixedSums[b]
				t.recodeBundle(&s.choices[b-from], b*size, t.known)
			} else {
				s.tables[b-from] = &s.sums[b-firstOther]
				t.recodeBundle(&s.choices[b-from], t.known+(b-fixedCount)*size, t.count())
			}
		}

		w.setIdentity(running)
		for bit := 7; bit >= 0; bit-- {
			for b, table := range s.tables[:to-from] {
				w.addSum(&running[0], &w.e[0], &w.q[0], l.steps, table, &s.choices[b][bit])
			}
			if bit > 0 {
				w.doubleAll(running, 1)
			}
		}
		if from == 0 {
			copy(totals, running)
		} else {
			w.toAddends(w.q, running)
			w.addTo(totals, w.q)
		}
	}
	sum := w.fold(totals, l)

	clear(s.tables[:]) // or the pool would keep the fixed ones alive
	clear(s.choices[:min(count, bundlesInLot)])
	w.wipe(2 * l.steps)
	return sum
}
