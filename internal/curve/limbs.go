package curve

import (
	"encoding/binary"
	"math/big"
	"slices"
	"unsafe"
)

const limbMask = 1<<51 - 1

// limbs is one lane of an fe.
type limbs [5]uint64

func decimalLimbs(decimal string) limbs {
	x, _ := new(big.Int).SetString(decimal, 10)
	b := x.FillBytes(make([]byte, 32))
	slices.Reverse(b)
	return parseLimbs(b)
}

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

// reduce makes x its least residue. As x < 2p, it is enough to subtract p if
// x + 19 reaches 2^255.
func (x *limbs) reduce() {
	overflow := (x[4] + (x[3]+(x[2]+(x[1]+(x[0]+19)>>51)>>51)>>51)>>51) >> 51
	x0 := x[0] + 19*overflow
	x1 := x[1] + x0>>51
	x2 := x[2] + x1>>51
	x3 := x[3] + x2>>51
	x4 := x[4] + x3>>51
	x[0], x[1], x[2], x[3], x[4] = x0&limbMask, x1&limbMask, x2&limbMask, x3&limbMask, x4&limbMask
}

// getLane copies lane i of x to l.
func (x *fe[L]) getLane(i int, l *limbs) {
	l[0], l[1], l[2], l[3], l[4] = x[0][i], x[1][i], x[2][i], x[3][i], x[4][i]
}

func (x *fe[L]) setLane(i int, l *limbs) {
	x[0][i], x[1][i], x[2][i], x[3][i], x[4][i] = l[0], l[1], l[2], l[3], l[4]
}

// A laneSet has bit i set if a condition holds for value i of some batches.
type laneSet uint64

func firstLanes(n int) laneSet { return 1<<n - 1 }

// array returns the n items that a kernel was given by their first.
func array[T any](first *T, n int) []T { return unsafe.Slice(first, n) }

// The kernels below work lane by lane, for CPUs that gain little from their own.

func reduceLanes[L lanes](z, x *fe[L], n int) {
	var l limbs
	for batch := range n {
		for lane := range laneCount[L]() {
			array(x, n)[batch].getLane(lane, &l)
			l.reduce()
			array(z, n)[batch].setLane(lane, &l)
		}
	}
}

// testLanes adds to set the lanes for whose least residue test returns 1.
func testLanes[L lanes](set *laneSet, x *fe[L], n int, test func(limbs) uint64) {
	var l limbs
	for i := range n * laneCount[L]() {
		array(x, n)[i/laneCount[L]()].getLane(i%laneCount[L](), &l)
		l.reduce()
		*set |= laneSet(test(l)) << i
	}
}

func oddLanes[L lanes](set *laneSet, x *fe[L], n int) {
	testLanes(set, x, n, func(l limbs) uint64 { return l[0] & 1 })
}

func zeroLanes[L lanes](set *laneSet, x *fe[L], n int) {
	testLanes(set, x, n, func(l limbs) uint64 { return isZero(l[0] | l[1] | l[2] | l[3] | l[4]) })
}

// isZero returns 1 if x is 0, and 0 if x is any other number below 2^63.
func isZero(x uint64) uint64 { return (x - 1) >> 63 }

func chooseLanes[L lanes](z, x, y *fe[L], n int, choice laneSet) {
	for batch := range n {
		z, x, y := &array(z, n)[batch], &array(x, n)[batch], &array(y, n)[batch]
		for lane := range laneCount[L]() {
			mask := -uint64(choice & 1)
			choice >>= 1
			for i := range z {
				z[i][lane] = x[i][lane]&mask | y[i][lane]&^mask
			}
		}
	}
}
