package curve

import (
	"sync"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// terms are the bases and exponents of a multi-exponentiation: the first few of some
// fixed bases, and then others.
type terms[L lanes] struct {
	fixed             *fixed[L] // nil if there are none
	known             int       // how many of them are used
	others            []Point
	onKnown, onOthers group.Scalars
}

func (t *terms[L]) count() int { return t.known + len(t.others) }

// bases returns the bases of all the terms.
func (t *terms[L]) bases() []Point {
	if t.known == 0 {
		return t.others
	}
	return append(t.fixed.bases[:t.known:t.known], t.others...)
}

// bits returns a bound on the length of the exponents.
func (t *terms[L]) bits() int { return max(t.onKnown.Bits(), t.onOthers.Bits()) }

func (t *terms[L]) exponent(i int) group.Scalar {
	if i < t.known {
		return t.onKnown.At(i)
	}
	return t.onOthers.At(i - t.known)
}

func (c *path[L]) MultiExp(bases []Point, k group.Scalars) Point {
	return c.multiExp(terms[L]{others: bases, onOthers: k})
}

func (c *path[L]) VarTimeMultiExp(bases []Point, k group.Scalars) Point {
	return c.varTimeMultiExp(terms[L]{others: bases, onOthers: k})
}

func (f *fixed[L]) MultiExp(k group.Scalars) Point {
	return f.curve.multiExp(terms[L]{fixed: f, known: k.Len(), onKnown: k})
}

func (f *fixed[L]) VarTimeMultiExp(k group.Scalars, others []Point, l group.Scalars) Point {
	return f.curve.varTimeMultiExp(terms[L]{f, k.Len(), others, k, l})
}

func (c *path[L]) multiExp(t terms[L]) Point {
	if bundlesPay[L](t.count(), t.bits()) {
		return c.inBundles(t)
	}
	var rows []addends[L]
	others := t.others
	switch {
	case t.known == 0:
	case bundlesPay[L](len(t.fixed.bases), signed.MaxBits): // their rows would seldom serve again
		others = t.bases()
	default:
		rows = t.fixed.rows()[:t.known*rowBatches[L]()]
	}
	return c.straus(rows, others, signed.Windows(t.bits(), window), func(d *signed.Digits, term int) {
		d.Set(t.exponent(term), window)
	})
}

func (c *path[L]) varTimeMultiExp(t terms[L]) Point {
	switch {
	case bucketsPay[L](t.count(), t.bits()):
		return c.varTimePippenger(t.bases(), t.bits(), t.exponent)
	case slidingPays[L]():
		var odd []addends[L]
		if t.known > 0 {
			odd = t.fixed.odd()[:t.known*oddCount(fixedWidth)]
		}
		return c.varTimeSliding(odd, t.others, t.bits(), func(term int) (k exponent) {
			t.exponent(term).PutInteger(k[:])
			return k
		})
	default:
		return c.multiExp(t)
	}
}

// fixed keeps the tables that any multi-exponentiation must build, so it costs
// little even if it is used once.
type fixed[L lanes] struct {
	curve *path[L]
	bases []Point
	rows  func() []addends[L]
	odd   func() []addends[L]
	sums  func() []sums[L]
}

func (c *path[L]) Precompute(bases []Point) group.Table[Point] { return c.newFixed(bases) }

func (c *path[L]) newFixed(bases []Point) *fixed[L] {
	return &fixed[L]{
		curve: c, bases: bases,
		rows: sync.OnceValue(func() []addends[L] { return c.rowsOf(bases) }),
		odd:  sync.OnceValue(func() []addends[L] { return c.oddMultiplesOf(bases) }),
		sums: sync.OnceValue(func() []sums[L] { return c.sumsOf(bases) }),
	}
}

// rowBatches returns the length of a base's row: its multiples 1 to 8, across the lanes.
func rowBatches[L lanes]() int { return tableSize / laneCount[L]() }

// rowsOf returns the rows of the bases, end to end.
func (c *path[L]) rowsOf(bases []Point) []addends[L] {
	w := c.workspace()
	defer c.pool.Put(w)
	rows := make([]addends[L], 0, len(bases)*rowBatches[L]())
	w.eachRow(bases, func(_ int, row []addends[L]) { rows = append(rows, row...) })
	return rows
}

// eachRow visits the row of each base. The visitor may overwrite w.p, w.e and w.q.
func (w *workspace[L]) eachRow(bases []Point, visit func(i int, row []addends[L])) {
	for from, to := range chunks[L](len(bases), pointBatches) {
		w.tabulate(bases[from:to])
		for i := range to - from {
			batch, lane := i/laneCount[L](), i%laneCount[L]()
			if lane == 0 {
				w.transpose(&w.rows[0], &w.table[0][batch])
			}
			visit(from+i, w.rows[lane*rowBatches[L]():][:rowBatches[L]()])
		}
	}
}

// A layout spreads the windows of an exponent over the lanes of several batches:
// window lane·steps + step goes to that lane of batch number step.
type layout struct{ width, steps, lanesUsed int }

func newLayout[L lanes](windows, width int) layout {
	steps := batches[L](windows)
	return layout{width, steps, (windows + steps - 1) / steps}
}

// straus adds up multiples of the bases of rows and then of the others, given a
// function that writes the digits of each term's exponent.
//
// This is Straus's method with a running sum for every window. One addition
// serves a window in each lane, and looks them all up in the term's row.
func (c *path[L]) straus(rows []addends[L], others []Point, windows int, recode func(d *signed.Digits, term int)) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	l := newLayout[L](windows, window)
	partials := w.partials[:l.steps]
	w.setIdentity(partials)

	addTerm := func(term int, row []addends[L]) {
		recode(&w.recoded, term)
		for step := 0; step < l.steps; step += digitBatches {
			for lane := range laneCount[L]() {
				w.digits[lane] = spreadNibbles(group.Integer(w.recoded[:]).Window((lane*l.steps+step)*window, 32))
			}
			w.addFromRow(partials[step:min(step+digitBatches, l.steps)], row)
		}
	}
	known := len(rows) / rowBatches[L]()
	for term := range known {
		addTerm(term, rows[term*rowBatches[L]():])
	}
	w.eachRow(others, func(i int, row []addends[L]) { addTerm(known+i, row) })
	sum := w.fold(partials, l)
	w.wipe(l.steps)
	return sum
}

// wipe clears what a multi-exponentiation with so many batches of partial sums leaves. A
// partial sum of few terms gives away its digits to a search.
func (w *workspace[L]) wipe(partials int) {
	clear(w.recoded[:])
	clear(w.partials[:partials])
	clear(w.e[:min(partials, digitBatches)])
	clear(w.q[:min(partials, digitBatches)])
	clear(w.p[:1])
	clear(w.parts[:])
	w.digits, w.quad, w.addend = *new(L), quad{}, quad{}
}

// spreadNibbles moves each of the eight nibbles of x into a byte.
func spreadNibbles(x uint64) uint64 {
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	return (x | x<<4) & 0x0f0f0f0f0f0f0f0f
}

// fold adds up the sums of all windows, each times its power of two. It is
// Horner's rule down the batches, and then down the lanes.
func (w *workspace[L]) fold(partials []points[L], l layout) Point {
	total := partials[l.steps-1:]
	for step := l.steps - 2; step >= 0; step-- {
		w.doubleAll(total, l.width)
		w.toAddends(w.q, partials[step:step+1])
		w.addTo(total, w.q)
	}
	w.store(w.parts[:], total)
	sum := &w.parts[l.lanesUsed-1]
	if l.lanesUsed > 1 {
		w.toAddends(w.q, total)
		w.quad.set(sum)
		for lane := l.lanesUsed - 2; lane >= 0; lane-- {
			w.doubleAndAdd(l.steps*l.width, &w.q[0], lane)
		}
		w.quad.get(sum)
	}
	return *sum
}
