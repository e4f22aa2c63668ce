//go:build amd64 && !purego

package ifma

// A Point is a point of edwards25519, which may represent an element of
// ristretto255. It is one lane of a batch of points, whose order of fields the
// kernels rely on. The zero value is not valid.
type Point struct{ xn, xd, yn, yd limbs }

// Identity returns the identity.
func Identity() Point { return Point{xd: limbs{1}, yn: limbs{1}, yd: limbs{1}} }

// Generator returns the base point of edwards25519, whose y is 4/5.
func Generator() Point {
	x := decimalLimbs("15112221349535400772501151409588531511454012693041857206046113283949847762202")
	return Point{xn: x, xd: limbs{1}, yn: limbs{4}, yd: limbs{5}}
}

func setIdentity(p []points) {
	for i := range p {
		p[i] = points{xd: feOne[0], yn: feOne[0], yd: feOne[0]}
	}
}

// Add returns p + q.
func (c *Curve) Add(p, q *Point) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	var sum [1]Point
	w.sums(sum[:], []Point{*p}, []Point{*q})
	return sum[0]
}

// sums sets dst[i] = a[i] + b[i], for up to pointBatches batches.
func (w *workspace) sums(dst, a, b []Point) {
	w.prepare(w.q[:], w.load(b))
	p := w.load(a)
	w.add(p, w.q[:])
	w.store(dst, p)
}

// load returns src in batches, which live in w.p. The last point fills spare lanes.
func (w *workspace) load(src []Point) []points {
	p := w.p[:batches(len(src))]
	for i := range p {
		var from [lanes]*Point
		for lane := range from {
			from[lane] = &src[min(i*lanes+lane, len(src)-1)]
		}
		pointGather(&p[i], &from)
	}
	return p
}

func (w *workspace) store(dst []Point, p []points) {
	for i := range p {
		var to [lanes]*Point
		for lane := range to {
			if to[lane] = &w.spare; i*lanes+lane < len(dst) {
				to[lane] = &dst[i*lanes+lane]
			}
		}
		pointScatter(&p[i], &to)
	}
}

// The workspace methods below check the lengths that the kernels trust, and
// overwrite w.e.

func (w *workspace) extend(p []points) *extended {
	e := &w.e[:len(p)][0]
	pointExtend(e, &p[0], len(p))
	return e
}

// prepare sets q[i] = p[i].
func (w *workspace) prepare(q []addends, p []points) {
	pointPrepare(&q[:len(p)][0], w.extend(p), len(p))
}

// add sets p[i] += q[i].
func (w *workspace) add(p []points, q []addends) {
	pointAdd(&p[0], w.extend(p), &q[:len(p)][0], len(p))
}

// addRow adds to each lane of p[i] the lane of row that its digit i names.
func (w *workspace) addRow(p []points, row *addends, digits *[lanes]uint64) {
	pointAddRow(&p[0], w.extend(p), len(p), row, digits)
}

// double sets p[i] = 2^times·p[i].
func (w *workspace) double(p []points, times int) {
	pointDouble(&p[0], &w.e[:len(p)][0], len(p), times)
}

// double sets p = 2^times·p.
func (p *Point) double(times int) {
	var q quad
	for i := range q {
		q[i] = [4]uint64{p.yd[i], p.yn[i], p.xd[i], p.xn[i]}
	}
	quadDouble(&q, times)
	for i := range q {
		p.yd[i], p.yn[i], p.xd[i], p.xn[i] = q[i][0], q[i][1], q[i][2], q[i][3]
	}
}
