package curve

// portableKernels returns the kernels in plain Go. They are the twin of those
// that _asm generates, whose formulas.go gives the formulas.
func portableKernels() *kernels[single] {
	k := &kernels[single]{
		path: "portable", form: wholeWords{},
		mul: eachElement(multiplyInPlace), add: eachElement(add), sub: eachElement(subtract), square: portableSquare,
		double: portableDouble, extend: portableExtend, prepare: portablePrepare, addPoints: portableAddPoints,
		addListed: portableAddListed, countUp: portableCountUp,
		isOdd: oddLanes[single](wholeWords{}), isZero: zeroLanes[single](wholeWords{}), choose: chooseLanes[single],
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

func multiplyInPlace(z, x, y *element) {
	var product element
	multiply(&product, x, y)
	setWords(z, wordsOf(&product))
}

func portableSquare(first *element, n, times int) {
	var spare [fieldBatches]element
	from, to := array(first, n), spare[:n]
	for range times {
		for i := range from {
			square(&to[i], &from[i])
		}
		from, to = to, from
	}
	for i := range from {
		setWords(&array(first, n)[i], wordsOf(&from[i]))
	}
}

func portableDouble(first *points[single], _ *extended[single], n, times int) {
	var X, Y, Z, XplusY, XX, YY, ZZ, sumSquared element
	for i := range n {
		p := &array(first, n)[i]
		for range times {
			multiply(&X, &p.xn, &p.yd)
			multiply(&Y, &p.yn, &p.xd)
			multiply(&Z, &p.xd, &p.yd)
			add(&XplusY, &X, &Y)

			square(&XX, &X)
			square(&YY, &Y)
			square(&ZZ, &Z)
			square(&sumSquared, &XplusY)
			add(&p.yn, &YY, &XX)
			subtract(&p.xd, &YY, &XX)
			add(&ZZ, &ZZ, &ZZ)
			subtract(&p.xn, &sumSquared, &p.yn)
			subtract(&p.yd, &ZZ, &p.xd)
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
	}
}

// twoD is twice the curve's constant d.
var twoD = func() (z element) {
	setWords(&z, constantWords[feD])
	add(&z, &z, &z)
	return z
}()

func portablePrepare(dst *addends[single], src *extended[single], n int) {
	for i := range n {
		q, e := &array(dst, n)[i], &array(src, n)[i]
		setWords(&q.plus, wordsOf(&e.plus))
		setWords(&q.minus, wordsOf(&e.minus))
		add(&q.z2, &e.z, &e.z)
		multiply(&q.t2d, &e.t, &twoD)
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

func portableAddListed(p *points[single], e *extended[single], tables *tableList[single], first *addition, n int) {
	items := array(first, (n-1)*listCount+1)
	for i := range n {
		a := items[i*listCount]
		portableExtend(e, p, 1)
		portableAddPoints(p, e, &array(tables[a.term], int(a.index)+1)[a.index], 1)
	}
}

func portableCountUp(q *addends[single], e *extended[single], step *addends[single], n int) {
	var p points[single]
	for i := range n {
		portableAddPoints(&p, e, step, 1)
		portableExtend(e, &p, 1)
		portablePrepare(&array(q, n)[i], e, 1)
	}
}

func portablePick(q *addends[single], n int, row *addends[single], digits *single) {
	for i := range n {
		lookUp(&array(q, n)[i], array(row, tableSize), 1, digits[0]>>(8*i)&0xff)
	}
}

func portableScan(q *addends[single], n int, t *table[single], digit uint64) {
	for i := range n {
		lookUp(&array(q, n)[i], batchOfTable(&t[0][i]), uint64(pointBatches), digit)
	}
}

// batchOfTable returns the part of a table in which every third addend is an entry of one batch.
func batchOfTable(first *addends[single]) []addends[single] {
	return array(first, (tableSize-1)*pointBatches+1)
}

// lookUp sets q to the addend that a digit names, among eight that lie the given
// distance apart. It reads all of them, and masks out the others.
func lookUp(q *addends[single], entries []addends[single], distance, biased uint64) {
	digit := biased - tableSize
	negative := -(digit >> 63)
	size := digit ^ negative - negative

	*q = addends[single]{}
	for j := range uint64(tableSize) {
		e, mask := &entries[j*distance], -isZero(size^(j+1))
		orMasked(&q.plus, &e.plus, mask)
		orMasked(&q.minus, &e.minus, mask)
		orMasked(&q.z2, &e.z2, mask)
		orMasked(&q.t2d, &e.t2d, mask)
	}

	zero := isZero(size) // the identity is (1, 1, 2, 0)
	q.plus[0][0] |= zero
	q.minus[0][0] |= zero
	q.z2[0][0] |= 2 * zero

	// Negating a point swaps its first two coordinates, and negates its last.
	var negated element
	subtract(&negated, &negated, &q.t2d)
	for i := range 4 {
		swap := (q.plus[i][0] ^ q.minus[i][0]) & negative
		q.plus[i][0] ^= swap
		q.minus[i][0] ^= swap
		q.t2d[i][0] ^= (q.t2d[i][0] ^ negated[i][0]) & negative
	}
}

// orMasked sets z |= x&mask.
func orMasked(z, x *element, mask uint64) {
	z[0][0] |= x[0][0] & mask
	z[1][0] |= x[1][0] & mask
	z[2][0] |= x[2][0] & mask
	z[3][0] |= x[3][0] & mask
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
