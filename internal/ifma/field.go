//go:build amd64 && !purego

package ifma

import (
	"encoding/binary"
	"math/big"
	"slices"
)

// The constants of RFC 9496, section 4.1.
var (
	feZero         = constant("0")
	feOne          = constant("1")
	feD            = constant("37095705934669439343138083508754565189542113879843219016388785533085940283555")
	sqrtM1         = constant("19681161376707505956807079304988542015446066515923890162744021073123829784752")
	sqrtADMinusOne = constant("25063068953384623474111414158702152701244531502492656460079210482610430750235")
	invSqrtAMinusD = constant("54469307008909316920995813868745141605393597292927456921205312896311721017578")
	oneMinusDSq    = constant("1159843021668779879193775521855586647937357759715417654439879720876111806838")
	dMinusOneSq    = constant("40440834346308536858101042469323190826248399146238708352240133220865137265952")
)

// A wide has room for the longest column.
type wide [fieldBatches]fe

func constant(decimal string) (z wide) {
	l := decimalLimbs(decimal)
	for i := range fieldBatches * lanes {
		z[i/lanes].setLane(i%lanes, &l)
	}
	return z
}

func decimalLimbs(decimal string) limbs {
	x, _ := new(big.Int).SetString(decimal, 10)
	b := x.FillBytes(make([]byte, 32))
	slices.Reverse(b)
	return parseLimbs(b)
}

const limbMask = 1<<51 - 1

// limbs is one lane of an fe.
type limbs [5]uint64

// parseLimbs reads 32 little-endian bytes, and ignores the top bit.
func parseLimbs(b []byte) limbs {
	word := binary.LittleEndian.Uint64
	return limbs{
		word(b) & limbMask, word(b[6:]) >> 3 & limbMask, word(b[12:]) >> 6 & limbMask,
		word(b[19:]) >> 1 & limbMask, word(b[24:]) >> 12 & limbMask,
	}
}

// put writes reduced limbs as 32 little-endian bytes.
func (x *limbs) put(b []byte) {
	binary.LittleEndian.PutUint64(b, x[0]|x[1]<<51)
	binary.LittleEndian.PutUint64(b[8:], x[1]>>13|x[2]<<38)
	binary.LittleEndian.PutUint64(b[16:], x[2]>>26|x[3]<<25)
	binary.LittleEndian.PutUint64(b[24:], x[3]>>39|x[4]<<12)
}

func (x *fe) lane(i int) limbs { return limbs{x[0][i], x[1][i], x[2][i], x[3][i], x[4][i]} }

func (x *fe) setLane(i int, l *limbs) {
	x[0][i], x[1][i], x[2][i], x[3][i], x[4][i] = l[0], l[1], l[2], l[3], l[4]
}

// A laneSet has bit i set if a condition holds for value i of a column.
type laneSet uint64

func firstLanes(n int) laneSet { return 1<<n - 1 }

// An arena hands out the intermediate values of one formula.
type arena struct {
	free    []wide
	batches int
}

// arena returns room for columns of n values. It ends the life of earlier columns.
func (w *workspace) arena(n int) arena { return arena{w.values[:], batches(n)} }

// A column is a field element for each of several inputs, so that a formula
// written once runs on all of them. Operations return new columns. Lanes past the
// last input hold leftovers, which are within the limb bounds and never used.
type column struct {
	*arena
	all *wide
}

func (a *arena) column() column {
	z := column{a, &a.free[0]}
	a.free = a.free[1:]
	return z
}

func (a *arena) constant(x *wide) column { return column{a, x} }

// parse reads one value from every 32 bytes of b.
func (a *arena) parse(b []byte) column {
	z := a.column()
	for i := range len(b) / 32 {
		l := parseLimbs(b[32*i:])
		z.set(i, &l)
	}
	return z
}

func (x column) first() *fe          { return &x.all[0] }
func (x column) at(i int) limbs      { return x.all[i/lanes].lane(i % lanes) }
func (x column) set(i int, l *limbs) { x.all[i/lanes].setLane(i%lanes, l) }

// put writes the canonical encodings of as many values as b has room for.
func (x column) put(b []byte) {
	x = x.reduce()
	for i := range len(b) / 32 {
		l := x.at(i)
		l.put(b[32*i:])
	}
}

func (x column) apply(kernel func(z, x, y *fe, n int), y column) column {
	z := x.column()
	kernel(z.first(), x.first(), y.first(), x.batches)
	return z
}

func (x column) add(y column) column { return x.apply(feAdd, y) }
func (x column) sub(y column) column { return x.apply(feSub, y) }
func (x column) mul(y column) column { return x.apply(feMul, y) }
func (x column) neg() column         { return x.constant(&feZero).sub(x) }
func (x column) square() column      { return x.squares(1) }

// squares returns x^(2^times).
func (x column) squares(times int) column {
	z := x.column()
	feSquare(z.first(), x.first(), x.batches, times)
	return z
}

func (x column) reduce() column {
	z := x.column()
	feReduce(z.first(), x.first(), x.batches)
	return z
}

// choose returns x in the given lanes, and y in the others.
func choose(where laneSet, x, y column) column {
	z := x.column()
	feSelect(z.first(), x.first(), y.first(), x.batches, where)
	return z
}

// isNegative returns the lanes whose least residue is odd.
func (x column) isNegative() (set laneSet) {
	feIsOdd(&set, x.first(), x.batches)
	return set
}

func (x column) isZero() (set laneSet) {
	feIsZero(&set, x.first(), x.batches)
	return set
}

func (x column) abs() column { return choose(x.isNegative(), x.neg(), x) }

// pow22523 returns x^((p−5)/8), that is x^(2^252 − 3). Each onesN is x^(2^N − 1).
func (x column) pow22523() column {
	join := func(high column, shift int, low column) column {
		z := high.squares(shift)
		feMul(z.first(), z.first(), low.first(), z.batches)
		return z
	}
	x2 := x.square()
	x9 := join(x2, 2, x)
	ones5 := join(x9.mul(x2), 1, x9)
	ones10 := join(ones5, 5, ones5)
	ones20 := join(ones10, 10, ones10)
	ones50 := join(join(ones20, 20, ones20), 10, ones10)
	ones100 := join(ones50, 50, ones50)
	ones250 := join(join(ones100, 100, ones100), 50, ones50)
	return join(ones250, 2, x)
}

// sqrtRatioM1 is SQRT_RATIO_M1 of RFC 9496, section 4.2.
func sqrtRatioM1(u, v column) (wasSquare laneSet, r column) {
	i, v2 := u.constant(&sqrtM1), v.square()
	uv3 := u.mul(v).mul(v2)
	r = uv3.mul(uv3.mul(v2.square()).pow22523())
	check := v.mul(r.square())
	correctSign := check.sub(u).isZero()
	flippedSign := check.add(u).isZero()
	flippedSignI := check.add(u.mul(i)).isZero()
	return correctSign | flippedSign, choose(flippedSign|flippedSignI, r.mul(i), r).abs()
}
