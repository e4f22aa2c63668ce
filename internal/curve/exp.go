package curve

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

const (
	window     = 4
	tableSize  = 1 << (window - 1)
	maxWindows = 256 / window
)

// An exponent is a scalar's value, in little-endian words.
type exponent [4]uint64

// tabulate sets w.table[j] to (j+1)·bases, for up to pointBatches batches. It
// returns as many batches of w.p, for reuse.
func (w *workspace[L]) tabulate(bases []Point) []points[L] {
	p := w.load(bases)
	w.toAddends(w.table[0][:], p)
	for j := 1; j < tableSize; j++ {
		w.addPoints(&p[0], &w.e[0], &w.table[0][0], len(p)) // toAddends left p in w.e
		w.toAddends(w.table[j][:], p)
	}
	return p
}

func (c *path[L]) Exp(dst, src []Point, k group.Scalar) {
	if len(src) == 1 && laneCount[L]() > 1 { // the windows of one exponent fill the lanes better
		dst[0] = c.straus(nil, src, maxWindows, func(d *signed.Digits, _ int) { d.Set(k, window) })
		return
	}
	var digits signed.Digits
	digits.Set(k, window)
	defer clear(digits[:])
	w := c.workspace()
	defer c.pool.Put(w)
	for from, to := range chunks[L](len(src), pointBatches) {
		p := w.tabulate(src[from:to])
		w.setIdentity(p)
		for at := maxWindows - 1; at >= 0; at-- {
			w.window(&p[0], &w.e[0], &w.q[0], len(p), &w.table, digits.Biased(at, window))
		}
		w.store(dst[from:to], p)
	}
	clear(w.e[:pointBatches]) // these give away the last digit
	clear(w.q[:pointBatches])
}
