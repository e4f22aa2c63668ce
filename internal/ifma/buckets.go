//go:build amd64 && !purego

package ifma

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

const (
	// With this width the buckets of full exponents take 645 KiB, which L2 holds.
	bucketWindow = 8
	bucketCount  = 1 << (bucketWindow - 1)
)

// BucketsPay reports whether VarTimeMultiExp beats MultiExp. With few terms or
// short exponents, adding up the buckets costs more than they save.
func BucketsPay(terms, bits int) bool { return terms >= 800 && bits >= 128 }

// VarTimeMultiExp is MultiExp for public inputs.
func (c *Curve) VarTimeMultiExp(bases []Point, k []group.Integer, bits int) Point {
	if !BucketsPay(len(bases), bits) {
		return c.MultiExp(nil, bases, k, bits)
	}
	w := c.workspace()
	defer c.pool.Put(w)
	return w.varTimePippenger(bases, k, newLayout(bits, bucketWindow))
}

// buckets[size][lane] is the sum of the bases whose digit in that lane's window
// is ±size, with their signs. Size 0 takes the terms that add nothing.
type buckets [bucketCount + 1][lanes]Point

// varTimePippenger gives every lane its own window, so that no two lanes ever
// want the same bucket.
func (w *workspace) varTimePippenger(bases []Point, k []group.Integer, l layout) Point {
	all := make([]buckets, l.steps)
	for step := range all {
		for size := range all[step] {
			for lane := range lanes {
				all[step][size][lane] = Identity()
			}
		}
	}
	for from, to := range chunks(len(bases), pointBatches) {
		w.prepare(w.q[:], w.load(bases[from:to]))
		for i := range to - from {
			w.varTimeDrop(all, &w.q[i/lanes], i%lanes, k[from+i])
		}
	}

	// Σ size·bucket[size] is the sum of all the running sums from the top.
	running, totals, q := w.partials[:l.steps], w.partials[l.steps:2*l.steps], w.rows[:]
	setIdentity(running)
	setIdentity(totals)
	for size := bucketCount; size > 0; size-- {
		for step := range all {
			w.prepare(q[step:], w.load(all[step][size][:]))
		}
		w.add(running, q)
		w.prepare(q, running)
		w.add(totals, q)
	}
	return w.fold(totals, l)
}

// varTimeDrop adds one lane of bases into a bucket of every window.
func (w *workspace) varTimeDrop(all []buckets, bases *addends, base int, k group.Integer) {
	var chosen [lanes / 2][lanes]*Point
	var picks [lanes]uint64
	digits, p := signed.Recode(k, bucketWindow), w.p[:len(all)]
	for step := range p {
		for lane := range lanes {
			at := uint(lane*len(p) + step)
			digit := int(uint8(digits[at/8]>>(at%8*8))) - bucketCount // digits.At, for whole bytes
			sign := digit>>63 | 1
			chosen[step][lane] = &all[step][sign*digit][lane]
			picks[lane] |= uint64(tableSize+sign*(base+1)) << (8 * step)
		}
		pointGather(&p[step], &chosen[step])
	}
	w.addRow(p, bases, &picks)
	for step := range p {
		pointScatter(&p[step], &chosen[step])
	}
}
