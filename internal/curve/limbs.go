package curve

import (
	"unsafe"

	"example.com/mentalpoker/internal/u256"
)

// limbs is one lane of an fe.
type limbs [5]uint64

// A form is the way in which a path's limbs stand for a number. In both forms, a
// small number is its first limb.
type form interface {
	// limbs takes a number below 2^255.
	limbs(x words) limbs
	// least returns the least residue of x modulo p.
	least(x limbs) words
}

// radix51 is the form of the generated kernels, whose vector units have no carry
// flag. Limb i counts 2^(51·i) times, and is below 2^51 + 2^18 in and out of every kernel.
type radix51 struct{}

const limbMask = 1<<51 - 1

func (radix51) limbs(x words) limbs {
	return limbs{
		x.W0 & limbMask, (x.W0>>51 | x.W1<<13) & limbMask, (x.W1>>38 | x.W2<<26) & limbMask,
		(x.W2>>25 | x.W3<<39) & limbMask, x.W3 >> 12,
	}
}

// As x < 2p, it is enough to subtract p if x + 19 reaches 2^255.
func (radix51) least(x limbs) words {
	overflow := (x[4] + (x[3]+(x[2]+(x[1]+(x[0]+19)>>51)>>51)>>51)>>51) >> 51
	x0 := x[0] + 19*overflow
	x1 := x[1] + x0>>51
	x2 := x[2] + x1>>51
	x3 := x[3] + x2>>51
	x4 := x[4] + x3>>51
	x0, x1, x2, x3, x4 = x0&limbMask, x1&limbMask, x2&limbMask, x3&limbMask, x4&limbMask
	return u256.Of(x0|x1<<51, x1>>13|x2<<38, x2>>26|x3<<25, x3>>39|x4<<12)
}

// wholeWords is the form of the portable path: the first four limbs are any [words],
// and the last is not used. A product then takes 21 multiplications instead of 25.
type wholeWords struct{}

func (wholeWords) limbs(x words) limbs { return limbs{x.W0, x.W1, x.W2, x.W3} }
func (wholeWords) least(x limbs) words { return least(u256.Of(x[0], x[1], x[2], x[3])) }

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

// testLanes returns a kernel that adds to a set the lanes for whose least residue test returns 1.
func testLanes[L lanes](f form, test func(words) uint64) func(set *laneSet, x *fe[L], n int) {
	return func(set *laneSet, x *fe[L], n int) {
		var l limbs
		for i := range n * laneCount[L]() {
			array(x, n)[i/laneCount[L]()].getLane(i%laneCount[L](), &l)
			*set |= laneSet(test(f.least(l))) << i
		}
	}
}

func oddLanes[L lanes](f form) func(set *laneSet, x *fe[L], n int) {
	return testLanes[L](f, func(x words) uint64 { return x.W0 & 1 })
}

func zeroLanes[L lanes](f form) func(set *laneSet, x *fe[L], n int) {
	return testLanes[L](f, func(x words) uint64 { return isZero(x.W0 | x.W1 | x.W2 | x.W3) })
}

// isZero returns 1 if x is 0, and otherwise 0.
func isZero(x uint64) uint64 { return ^(x | -x) >> 63 }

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
