//go:build amd64 && !purego

package ifma

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// Rows holds a row for each of some bases: its multiples 1 to 8, across the lanes.
type Rows []addends

// Rows returns the rows of the bases.
func (c *Curve) Rows(bases []Point) Rows {
	w := c.workspace()
	defer c.pool.Put(w)
	rows := make(Rows, 0, len(bases))
	w.eachRow(bases, func(_ int, row *addends) { rows = append(rows, *row) })
	return rows
}

// eachRow visits the row of each base. The visitor may overwrite w.p and w.e.
func (w *workspace) eachRow(bases []Point, visit func(i int, row *addends)) {
	for from, to := range chunks(len(bases), pointBatches) {
		w.tabulate(bases[from:to])
		for i := range to - from {
			if i%lanes == 0 {
				tableTranspose(&w.rows, &w.table[0][i/lanes])
			}
			visit(from+i, &w.rows[i%lanes])
		}
	}
}

// A layout spreads the windows of an exponent over the lanes of several batches:
// window lane·steps + step goes to that lane of batch number step.
type layout struct{ width, steps, lanesUsed int }

func newLayout(bits, width int) layout {
	windows := signed.Windows(bits, width)
	steps := batches(windows)
	return layout{width, steps, (windows + steps - 1) / steps}
}

// MultiExp returns Σ k[i]·P[i], where P is the bases of fixed followed by the
// others, and no exponent is longer than bits.
//
// This is Straus's method with a running sum for every window. One addition
// serves eight windows of one term, and looks all eight up in the term's row.
func (c *Curve) MultiExp(fixed Rows, others []Point, k []group.Integer, bits int) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	l := newLayout(bits, window)
	partials := w.partials[:l.steps]
	setIdentity(partials)

	var recoded signed.Digits
	var digits [lanes]uint64
	addTerm := func(row *addends, k group.Integer) {
		recoded = signed.Recode(k, window)
		for lane := range digits {
			digits[lane] = spreadNibbles(group.Integer(recoded[:]).Window(lane*l.steps*window, 32))
		}
		w.addRow(partials, row, &digits)
	}
	for i := range fixed {
		addTerm(&fixed[i], k[i])
	}
	w.eachRow(others, func(i int, row *addends) { addTerm(row, k[len(fixed)+i]) })
	sum := w.fold(partials, l)

	// A partial sum of few terms gives away its digits to a search.
	clear(recoded[:])
	clear(digits[:])
	clear(partials)
	clear(w.e[:])
	clear(w.p[:1])
	clear(w.q[:1])
	return sum
}

// spreadNibbles moves each of the eight nibbles of x into a byte.
func spreadNibbles(x uint64) uint64 {
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	return (x | x<<4) & 0x0f0f0f0f0f0f0f0f
}

// fold adds up the sums of all windows, each times its power of two. It is
// Horner's rule down the batches, and then down the lanes.
func (w *workspace) fold(partials []points, l layout) Point {
	total := partials[l.steps-1:]
	for step := l.steps - 2; step >= 0; step-- {
		w.double(total, l.width)
		w.prepare(w.q[:], partials[step:step+1])
		w.add(total, w.q[:])
	}
	var parts [lanes]Point
	w.store(parts[:], total)
	w.prepare(w.q[:], total)
	for lane := l.lanesUsed - 2; lane >= 0; lane-- {
		// The sum so far goes into every lane, and only one result is of use.
		parts[lane+1].double(l.steps * l.width)
		p := w.load(parts[lane+1 : lane+2])
		w.add(p, w.q[:])
		w.store(parts[:], p)
	}
	sum := parts[0]
	clear(parts[:])
	return sum
}
