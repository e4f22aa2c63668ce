package curve

// portableKernels returns the kernels in plain Go. They are the twin of those
// that _asm generates, whose formulas.go gives the formulas.
func portableKernels() *kernels[single] {
	k := &kernels[single]{
		path: "portable",
		mul:  eachElement(multiplyAndCarry), add: eachElement(add), sub: eachElement(subtract), square: portableSquare,
		double: portableDouble, extend: portableExtend, prepare: portablePrepare, addPoints: portableAddPoints,
		reduce: reduceLanes[single], isOdd: oddLanes[single], isZero: zeroLanes[single], choose: chooseLanes[single],
		transpose: portableTranspose, gather: portableGather, scatter: portableScatter,
	}
	k.withLookUps(portablePick, portableScan)
	return k
}

func eachElement(operation func(z, x, y *element)) func(z, x, y *element, n int) {
	return func(z, x, y *element, n int) {
		for i := range n {
			operation(&array(z, n)[i], &array(x, n)[i], &array(y, n)[i])
		}
	}
}

func multiplyAndCarry(z, x, y *element) {
	multiply(z, x, y)
	carry(z, z)
}

func portableSquare(first *element, n, times int) {
	all := array(first, n)
	for range times {
		for i := range all {
			square(&all[i], &all[i])
			carry(&all[i], &all[i])
		}
	}
}

func portableDouble(first *points[single], _ *extended[single], n, times int) {
	var X, Y, Z, XplusY element
	for i := range n {
		p := &array(first, n)[i]
		for range times {
			multiply(&X, &p.xn, &p.yd)
			multiply(&Y, &p.yn, &p.xd)
			multiply(&Z, &p.xd, &p.yd)
			add(&XplusY, &X, &Y)
			carry(&X, &X)
			carry(&Y, &Y)
			carry(&Z, &Z)

			square(&X, &X)
			square(&Y, &Y)
			square(&XplusY, &XplusY)
			square(&Z, &Z)
			add(&p.yn, &Y, &X)
			subtract(&p.xd, &Y, &X)
			subtract(&p.xn, &XplusY, &p.yn)
			add(&Z, &Z, &Z)
			subtract(&p.yd, &Z, &p.xd)
		}
	}
}

func portableExtend(dst *extended[single], src *points[single], n int) {
	var X, Y element
	for i := range n {
		e, p := &array(dst, n)[i], &array(src, n)[i]
		multiply(&X, &p.xn, &p.yd)
		multiply(&Y, &p.yn, &p.xd)
		multiply(&e.z, &p.xd, &p.yd)
		multiply(&e.t, &p.xn, &p.yn)
		add(&e.plus, &Y, &X)
		subtract(&e.minus, &Y, &X)
		carry(&e.z, &e.z)
		carry(&e.t, &e.t)
	}
}

// twoD is twice the curve's constant d.
var twoD = func() (z element) {
	z.setLane(0, &constantLimbs[feD])
	add(&z, &z, &z)
	return z
}()

func portablePrepare(dst *addends[single], src *extended[single], n int) {
	for i := range n {
		q, e := &array(dst, n)[i], &array(src, n)[i]
		q.plus, q.minus = e.plus, e.minus
		add(&q.z2, &e.z, &e.z)
		multiplyAndCarry(&q.t2d, &e.t, &twoD)
	}
}

func portableAddPoints(dst *points[single], left *extended[single], right *addends[single], n int) {
	var A, B, C, D element
	for i := range n {
		p, e, q := &array(dst, n)[i], &array(left, n)[i], &array(right, n)[i]
		multiply(&A, &e.minus, &q.minus)
		multiply(&B, &e.plus, &q.plus)
		multiply(&C, &e.t, &q.t2d)
		multiply(&D, &e.z, &q.z2)
		subtract(&p.xn, &B, &A)
		add(&p.yn, &B, &A)
		add(&p.xd, &D, &C)
		subtract(&p.yd, &D, &C)
	}
}

func portablePick(q *addends[single], n int, row *addends[single], digits *single) {
	for i := range n {
		lookUp(&array(q, n)[i], array(row, tableSize), 1, digits[0]>>(8*i)&0xff)
	}
}

func portableScan(q *addends[single], n int, t *table[single], digit uint64) {
	for i := range n {
		lookUp(&array(q, n)[i], batchOfTable(&t[0][i]), pointBatches, digit)
	}
}

// batchOfTable returns the part of a table in which every third addend is an entry of one batch.
func batchOfTable(first *addends[single]) []addends[single] {
	return array(first, (tableSize-1)*pointBatches+1)
}

// lookUp sets q to the addend that a digit names, among eight that lie the given
// distance apart. It reads all of them, and masks out the others.
func lookUp(q *addends[single], entries []addends[single], distance int, biased uint64) {
	digit := biased - tableSize
	negative := -(digit >> 63)
	size := digit ^ negative - negative

	zero := isZero(size) // the identity is (1, 1, 2, 0)
	*q = addends[single]{plus: element{{zero}}, minus: element{{zero}}, z2: element{{2 * zero}}}
	for j := 0; j < tableSize; j += 2 {
		a, b := &entries[j*distance], &entries[(j+1)*distance]
		wantA, wantB := -isZero(size^uint64(j+1)), -isZero(size^uint64(j+2))
		for i := range 5 {
			q.plus[i][0] |= a.plus[i][0]&wantA | b.plus[i][0]&wantB
			q.minus[i][0] |= a.minus[i][0]&wantA | b.minus[i][0]&wantB
			q.z2[i][0] |= a.z2[i][0]&wantA | b.z2[i][0]&wantB
			q.t2d[i][0] |= a.t2d[i][0]&wantA | b.t2d[i][0]&wantB
		}
	}
	q.negateIf(negative)
}

// negateIf negates the point in the first lane if the mask is all ones, and keeps it
// if the mask is 0. The limbs of 2p − t2d are not carried, but they are below 2^52.
func (q *addends[L]) negateIf(mask uint64) {
	twoP := uint64(2 * firstOfP)
	for i := range 5 {
		swap := (q.plus[i][0] ^ q.minus[i][0]) & mask
		q.plus[i][0] ^= swap
		q.minus[i][0] ^= swap
		t := q.t2d[i][0]
		q.t2d[i][0] = t ^ (t^(twoP-t))&mask
		twoP = 2 * restOfP
	}
}

func portableTranspose(rows, table *addends[single]) {
	for j := range tableSize {
		array(rows, tableSize)[j] = batchOfTable(table)[j*pointBatches]
	}
}

func portableGather(p *points[single], singles *[maxLanes]*Point) {
	from := singles[0]
	p.xn.setLane(0, &from.xn)
	p.xd.setLane(0, &from.xd)
	p.yn.setLane(0, &from.yn)
	p.yd.setLane(0, &from.yd)
}

func portableScatter(p *points[single], singles *[maxLanes]*Point) {
	to := singles[0]
	p.xn.getLane(0, &to.xn)
	p.xd.getLane(0, &to.xd)
	p.yn.getLane(0, &to.yn)
	p.yd.getLane(0, &to.yd)
}
