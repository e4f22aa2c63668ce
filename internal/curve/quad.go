package curve

// A quad is one point with its coordinates in four lanes, for work that cannot be
// shared among points: yd, yn, xd and xn, or for an addend z2, plus, t2d and minus.
type quad [5][4]uint64

func (q *quad) set(p *Point) {
	for i := range q {
		q[i] = [4]uint64{p.yd[i], p.yn[i], p.xd[i], p.xn[i]}
	}
}

func (q *quad) get(p *Point) {
	for i := range q {
		p.yd[i], p.yn[i], p.xd[i], p.xn[i] = q[i][0], q[i][1], q[i][2], q[i][3]
	}
}

// doubleOne is doubleAll for the only point of a slice. It overwrites w.p.
func (w *workspace[L]) doubleOne(one []Point, times int) {
	if w.doubleQuad == nil {
		batch := w.load(one)
		w.doubleAll(batch, times)
		w.store(one, batch)
		return
	}
	w.quad.set(&one[0])
	w.doubleQuad(&w.quad, times)
	w.quad.get(&one[0])
}

// doubleAndAdd doubles w.quad some times, and adds one lane of q. The lane is copied
// first, since a vector load would have to wait for the stores of its words.
func (w *workspace[L]) doubleAndAdd(times int, q *addends[L], lane int) {
	for i := range w.addend {
		limb := &w.addend[i]
		limb[0], limb[1], limb[2], limb[3] = q.z2[i][lane], q.plus[i][lane], q.t2d[i][lane], q.minus[i][lane]
	}
	w.doubleQuad(&w.quad, times)
	w.addQuad(&w.quad, &w.addend)
}
