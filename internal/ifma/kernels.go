//go:build amd64 && !purego

package ifma

// lanes is the number of values in a batch.
const lanes = 8

// An fe is a batch of integers modulo p = 2^255 − 19, as five limbs of radix
// 2^51. Every limb is below 2^51 + 2^18, in and out of every kernel.
type fe [5][lanes]uint64

// points is a batch of points of edwards25519, with x = xn/xd and y = yn/yd.
// Addition and doubling both end in this form, and it leaves each free to
// compute only the products that it needs next.
type points struct{ xn, xd, yn, yd fe }

// extended is a batch of points as (Y+X, Y−X, Z, T), with x = X/Z, y = Y/Z and xy = T/Z.
type extended struct{ plus, minus, z, t fe }

// addends is a batch of points as (Y+X, Y−X, Z, 2d·T).
type addends struct{ plus, minus, z, t2d fe }

// A table holds the multiples 1 to 8 of three batches. The kernels know its shape.
type table [8][3]addends

// A quad is one point, with yd, yn, xd and xn in four lanes.
type quad [5][4]uint64

// The kernels below take arrays of n ≥ 1 batches, by their first item, and any
// times ≥ 1. A digit is a number from −8 to 8, plus 8.

// feMul sets z = x·y. In this and the other field kernels, z may be x or y.
//
//go:noescape
func feMul(z, x, y *fe, n int)

// feAdd sets z = x + y.
//
//go:noescape
func feAdd(z, x, y *fe, n int)

// feSub sets z = x − y.
//
//go:noescape
func feSub(z, x, y *fe, n int)

// feSquare sets z = x^(2^times).
//
//go:noescape
func feSquare(z, x *fe, n, times int)

// feReduce sets z to the least residue of x, with limbs below 2^51.
//
//go:noescape
func feReduce(z, x *fe, n int)

// feIsOdd adds to an empty set the lanes whose least residue is odd, for n ≤ 8.
//
//go:noescape
func feIsOdd(set *laneSet, x *fe, n int)

// feIsZero is like feIsOdd, for the lanes that are multiples of p.
//
//go:noescape
func feIsZero(set *laneSet, x *fe, n int)

// feSelect sets z to x in the lanes of choice and to y elsewhere, for n ≤ 8.
//
//go:noescape
func feSelect(z, x, y *fe, n int, choice laneSet)

// pointDouble sets p = 2^times·p.
//
//go:noescape
func pointDouble(p *points, scratch *extended, n, times int)

// pointExtend sets e = p.
//
//go:noescape
func pointExtend(e *extended, p *points, n int)

// pointPrepare sets q = e.
//
//go:noescape
func pointPrepare(q *addends, e *extended, n int)

// pointAdd sets p = e + q.
//
//go:noescape
func pointAdd(p *points, e *extended, q *addends, n int)

// pointAddRow sets each lane of p[i] to that of e[i] plus a point chosen by byte
// i of the lane's digits, for n ≤ 8. Digit ±j chooses ± lane j−1 of row, and 0 nothing.
//
//go:noescape
func pointAddRow(p *points, e *extended, n int, row *addends, digits *[lanes]uint64)

// pointWindow sets p = 16·p ± t[j−1] for digit ±j, and p = 16·p for 0. It uses e
// and q as scratch.
//
//go:noescape
func pointWindow(p *points, e *extended, q *addends, n int, t *table, digit uint64)

// quadDouble sets p = 2^times·p, with about half the latency of pointDouble.
//
//go:noescape
func quadDouble(p *quad, times int)

// tableTranspose sets lane j of rows[i] to lane i of entry j, for the one batch
// of a table that the argument points into.
//
//go:noescape
func tableTranspose(rows *[lanes]addends, table *addends)

// pointGather sets each lane of p to the point that from names.
//
//go:noescape
func pointGather(p *points, from *[lanes]*Point)

// pointScatter is the inverse of pointGather.
//
//go:noescape
func pointScatter(p *points, to *[lanes]*Point)
