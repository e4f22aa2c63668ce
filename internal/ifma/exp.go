//go:build amd64 && !purego

package ifma

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

const (
	window    = 4
	tableSize = 1 << (window - 1)
)

// tabulate sets w.table[j] to (j+1)·bases, for up to pointBatches batches. It
// returns as many batches of w.p, for reuse.
func (w *workspace) tabulate(bases []Point) []points {
	p := w.load(bases)
	w.prepare(w.table[0][:], p)
	for j := 1; j < tableSize; j++ {
		pointAdd(&p[0], &w.e[0], &w.table[0][0], len(p)) // prepare left p in w.e
		w.prepare(w.table[j][:], p)
	}
	return p
}

// Exp sets dst[i] = k·src[i].
func (c *Curve) Exp(dst, src []Point, k group.Integer) {
	if len(src) == 1 { // the windows of one exponent fill the lanes better
		dst[0] = c.MultiExp(nil, src, []group.Integer{k}, signed.MaxBits)
		return
	}
	w := c.workspace()
	defer c.pool.Put(w)
	digits := signed.Recode(k, window)
	defer clear(digits[:])
	for from, to := range chunks(len(src), pointBatches) {
		p := w.tabulate(src[from:to])
		setIdentity(p)
		for at := signed.Windows(signed.MaxBits, window) - 1; at >= 0; at-- {
			pointWindow(&p[0], &w.e[0], &w.q[0], len(p), &w.table, digits.Biased(at, window))
		}
		w.store(dst[from:to], p)
	}
	clear(w.e[:pointBatches]) // these give away the last digit
	clear(w.q[:])
}
