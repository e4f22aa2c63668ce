package curve

import (
	"slices"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

const (
	// With this width the buckets of full exponents take 645 KiB, which L2 holds.
	bucketWindow = 8
	bucketCount  = 1 << (bucketWindow - 1)
)

// bucketsPay reports whether Pippenger's method beats the others. With few terms or
// short exponents, adding up the buckets costs more than they save. The counts are
// where the two took the same time, on a path with that many lanes.
func bucketsPay[L lanes](terms, bits int) bool {
	if bundlesPay[L](terms, bits) {
		return terms >= [...]int{4: 800, 8: 20_000}[laneCount[L]()]
	}
	return terms >= [...]int{1: 1400, 4: 420, 8: 800}[laneCount[L]()] && bits >= 128
}

// buckets has one for each window and size: the sum of the bases whose digit there is
// ±size, with their signs. Size 0 takes the terms that add nothing.
type buckets[L lanes] []Point

// of returns the buckets of one size, for the windows in the lanes of one step.
func (b buckets[L]) of(step, size int) []Point {
	return b[(step*(bucketCount+1)+size)*laneCount[L]():][:laneCount[L]()]
}

// varTimePippenger gives every lane its own window, so that no two lanes ever
// want the same bucket.
func (c *path[L]) varTimePippenger(bases []Point, bits int, k func(term int) group.Scalar) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	l := newLayout[L](signed.Windows(bits, bucketWindow), bucketWindow)
	all := buckets[L](slices.Repeat([]Point{Identity()}, l.steps*(bucketCount+1)*laneCount[L]()))
	for from := 0; from < len(bases); from += tableSize {
		eight := bases[from:min(from+tableSize, len(bases))]
		w.toAddends(w.rows[:], w.load(eight))
		for i := range eight {
			w.recoded.Set(k(from+i), bucketWindow)
			for step := 0; step < l.steps; step += digitBatches {
				w.varTimeDrop(all, l, step, i)
			}
		}
	}

	clear(w.chosen[:]) // or the pool would keep the buckets alive

	// Σ size·bucket[size] is the sum of all the running sums from the top.
	running, totals := w.partials[:l.steps], w.partials[l.steps:2*l.steps]
	w.setIdentity(running)
	w.setIdentity(totals)
	for size := bucketCount; size > 0; size-- {
		for step := range l.steps {
			w.toAddends(w.q[step:], w.load(all.of(step, size)))
		}
		w.addTo(running, w.q)
		w.toAddends(w.q, running)
		w.addTo(totals, w.q)
	}
	return w.fold(totals, l)
}

// varTimeDrop adds one base of the row in w.rows into the bucket that w.recoded names
// in every window, for up to eight steps from the first.
func (w *workspace[L]) varTimeDrop(all buckets[L], l layout, first, base int) {
	p := w.p[:min(digitBatches, l.steps-first)]
	w.digits = *new(L)
	for i := range p {
		for lane := range laneCount[L]() {
			at := uint(lane*l.steps + first + i)
			digit := int(uint8(w.recoded[at/8]>>(at%8*8))) - bucketCount // Digits.At, for whole bytes
			sign := digit>>31 | 1
			w.chosen[i][lane] = &all.of(first+i, sign*digit)[lane]
			w.digits[lane] |= uint64(tableSize+sign*(base+1)) << (8 * i)
		}
		w.gather(&p[i], &w.chosen[i])
	}
	w.addFromRow(p, w.rows[:])
	for i := range p {
		w.scatter(&p[i], &w.chosen[i])
	}
}
