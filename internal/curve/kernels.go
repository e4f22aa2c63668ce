package curve

// lanes is a 64-bit word for each value of a batch.
type lanes interface {
	[1]uint64 | [4]uint64 | [8]uint64
}

// maxLanes is the most values that any batch has.
const maxLanes = 8

func laneCount[L lanes]() int {
	var word L
	return len(word)
}

// batches returns how many batches n values take.
func batches[L lanes](n int) int { return (n + laneCount[L]() - 1) / laneCount[L]() }

// An fe is a batch of integers modulo p = 2^255 − 19, each as five limbs in the
// [form] of its path.
type fe[L lanes] [5]L

// points is a batch of points of edwards25519, with x = xn/xd and y = yn/yd.
// Addition and doubling both end in this form, and it leaves each free to
// compute only the products that it needs next.
type points[L lanes] struct{ xn, xd, yn, yd fe[L] }

// extended is a batch of points as (Y+X, Y−X, Z, T), with x = X/Z, y = Y/Z and xy = T/Z.
type extended[L lanes] struct{ plus, minus, z, t fe[L] }

// addends is a batch of points as (Y+X, Y−X, 2Z, 2d·T). In radix 2^51, the limbs
// of t2d alone may go up to 2^52, as they do when a point is negated.
type addends[L lanes] struct{ plus, minus, z2, t2d fe[L] }

// A table holds the multiples 1 to 8 of three batches. The kernels know its shape.
type table[L lanes] [8][3]addends[L]

// kernels is the arithmetic of one kind of CPU.
//
// A kernel takes arrays of n ≥ 1 batches by their first item, and any times ≥ 1.
// A digit is a number from −8 to 8, plus 8. A row is eight addends, across as
// many batches as they need: digit ±j chooses ± addend j−1, and 0 the identity.
type kernels[L lanes] struct {
	path string
	form form

	// These set z = x·y, x + y and x − y. Here and below, z may be x or y.
	mul, add, sub func(z, x, y *fe[L], n int)
	// square sets z = z^(2^times), for n ≤ fieldBatches.
	square func(z *fe[L], n, times int)

	// double sets p = 2^times·p.
	double func(p *points[L], scratch *extended[L], n, times int)
	// extend sets e = p.
	extend func(e *extended[L], p *points[L], n int)
	// prepare sets q = e.
	prepare func(q *addends[L], e *extended[L], n int)
	// addPoints sets p = e + q.
	addPoints func(p *points[L], e *extended[L], q *addends[L], n int)
	// addRow sets each lane of p[i] to that of e[i] plus the addend that byte i of
	// the lane's digits chooses from row, for n ≤ 8. It may overwrite q and digits.
	addRow func(p *points[L], e *extended[L], q *addends[L], n int, row *addends[L], digits *L)
	// addSum adds to each lane of p[i] the entry of t that a choice names: byte i of the
	// lane's n bytes, which together must be all of c. It uses e and q as scratch, and is
	// nil where a batch is one point.
	addSum func(p *points[L], e *extended[L], q *addends[L], n int, t *sums[L], c *choices)
	// window sets p = 16·p ± t[j−1] for digit ±j, and p = 16·p for 0. It uses e and
	// q as scratch.
	window func(p *points[L], e *extended[L], q *addends[L], n int, t *table[L], digit uint64)

	// These add to an empty set the lanes whose least residue is odd, or zero.
	isOdd, isZero func(set *laneSet, x *fe[L], n int)
	// choose sets z to x in the lanes of choice, and to y elsewhere.
	choose func(z, x, y *fe[L], n int, choice laneSet)

	// transpose makes a row for each lane of one batch of a table, out of the eight
	// entries of that lane. The argument points at the batch in the first entry.
	transpose func(rows, table *addends[L])
	// gather sets each lane of p to the point that singles names, and scatter does the reverse.
	gather, scatter func(p *points[L], singles *[maxLanes]*Point)

	// These set p = 2^times·p, and p = p + q for an addend q. They take about half the time
	// of a batch, and are nil where a batch is one point anyway.
	doubleQuad func(p *quad, times int)
	addQuad    func(p, q *quad)

	// These two serve sliding windows, and are nil unless a batch is one point. Each does many
	// steps, because in WebAssembly a call costs a sixth of an addition.
	//
	// addListed adds n public addends to p. They are named by items that lie listCount
	// apart. It uses e as scratch.
	addListed func(p *points[L], e *extended[L], tables *tableList[L], first *addition, n int)
	// countUp adds step to e, n times, and writes each sum to q.
	countUp func(q *addends[L], e *extended[L], step *addends[L], n int)
}

// withLookUps makes addRow and window out of separate kernels that only look up
// addends, as those would, and write them to q.
func (k *kernels[L]) withLookUps(
	pick func(q *addends[L], n int, row *addends[L], digits *L),
	scan func(q *addends[L], n int, t *table[L], digit uint64),
) {
	k.addRow = func(p *points[L], e *extended[L], q *addends[L], n int, row *addends[L], digits *L) {
		pick(q, n, row, digits)
		k.addPoints(p, e, q, n)
	}
	k.window = func(p *points[L], e *extended[L], q *addends[L], n int, t *table[L], digit uint64) {
		scan(q, n, t, digit)
		k.double(p, e, n, window)
		k.extend(e, p, n)
		k.addPoints(p, e, q, n)
	}
}
