package curve

// A Point is a point of edwards25519, which may represent an element of
// ristretto255. It is one lane of a batch of points, whose order of fields the
// kernels rely on. Only the [Curve] that made it can read it, and the zero value is
// not valid.
type Point struct{ xn, xd, yn, yd limbs }

// Identity returns the identity, on any path.
func Identity() Point { return Point{xd: limbs{1}, yn: limbs{1}, yd: limbs{1}} }

func (c *path[L]) Generator() Point {
	x := decimalWords("15112221349535400772501151409588531511454012693041857206046113283949847762202")
	return Point{xn: c.kernels.form.limbs(x), xd: limbs{1}, yn: limbs{4}, yd: limbs{5}}
}

func (c *path[L]) Add(p, q Point) Point {
	w := c.workspace()
	defer c.pool.Put(w)
	pair := w.parts[:2]
	defer clear(pair)
	pair[0], pair[1] = p, q
	w.addAll(pair[:1], pair[:1], pair[1:])
	return pair[0]
}

func (w *workspace[L]) setIdentity(p []points[L]) {
	one := &w.constants[feOne][0]
	for i := range p {
		p[i].xn, p[i].xd, p[i].yn, p[i].yd = fe[L]{}, *one, *one, *one
	}
}

// addAll sets dst[i] = a[i] + b[i], for up to eight batches.
func (w *workspace[L]) addAll(dst, a, b []Point) {
	w.toAddends(w.q, w.load(b))
	p := w.load(a)
	w.addTo(p, w.q)
	w.store(dst, p)
}

// load returns src in batches, which live in w.p. The last point fills spare lanes.
func (w *workspace[L]) load(src []Point) []points[L] {
	return w.loadEach(len(src), src, func(i int) int { return i })
}

// loadEach is load for n points, given the index in src of each.
func (w *workspace[L]) loadEach(n int, src []Point, index func(i int) int) []points[L] {
	p := w.p[:batches[L](n)]
	for i := range p {
		for lane := range laneCount[L]() {
			w.singles[lane] = &src[min(index(i*laneCount[L]()+lane), len(src)-1)]
		}
		w.gather(&p[i], &w.singles)
	}
	return p
}

func (w *workspace[L]) store(dst []Point, p []points[L]) {
	for i := range p {
		for lane := range laneCount[L]() {
			w.singles[lane] = &w.spare
			if at := i*laneCount[L]() + lane; at < len(dst) {
				w.singles[lane] = &dst[at]
			}
		}
		w.scatter(&p[i], &w.singles)
	}
}

// The methods below check the lengths that the kernels trust, and overwrite w.e.

func (w *workspace[L]) toExtended(p []points[L]) *extended[L] {
	e := &w.e[:len(p)][0]
	w.extend(e, &p[0], len(p))
	return e
}

// toAddends sets q[i] = p[i].
func (w *workspace[L]) toAddends(q []addends[L], p []points[L]) {
	w.prepare(&q[:len(p)][0], w.toExtended(p), len(p))
}

// addTo sets p[i] += q[i].
func (w *workspace[L]) addTo(p []points[L], q []addends[L]) {
	w.addPoints(&p[0], w.toExtended(p), &q[:len(p)][0], len(p))
}

// addFromRow adds to each lane of p[i] the addend of row that byte i of its
// w.digits names. It overwrites those and w.q.
func (w *workspace[L]) addFromRow(p []points[L], row []addends[L]) {
	w.addRow(&p[0], w.toExtended(p), &w.q[:len(p)][0], len(p), &row[:rowBatches[L]()][0], &w.digits)
}

// doubleAll sets p[i] = 2^times·p[i].
func (w *workspace[L]) doubleAll(p []points[L], times int) {
	w.double(&p[0], &w.e[:len(p)][0], len(p), times)
}
