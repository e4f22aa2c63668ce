package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An avx2Batch is the registers and the stack frame of a product of four numbers,
// one in each lane. It is type narrow step for step, with a vector for each word.
type avx2Batch struct {
	factors, spare []VecPhysical
	sum            []VecPhysical // column c is in sum[c%4]
	h, term, mask  VecPhysical
	n              Register // limbs
	t, x           Mem      // the columns, and the halves of the operand
}

// newAVX2Batch splits x and clears the columns.
func newAVX2Batch() avx2Batch {
	const number = 4 * maxQuads * ymm
	b := newAVX2Bank()
	k := avx2Batch{
		factors: b.take(4), spare: b.take(4), sum: b.take(4), h: b.one(), term: b.one(), mask: b.one(),
		n: integer("n"), t: alignedLocal(3 * number),
	}
	k.x = k.t.Offset(2 * number)
	loadHalfMask(k.mask)
	VPXOR(k.h, k.h, k.h)
	x, halves, t := pointer("x"), cursor(k.x), cursor(k.t)
	loop("split", clone(k.n), 2, func() {
		k.loadFactors(x)
		for i, half := range k.factors {
			VMOVDQA(half, halves.Offset(i*ymm))
			VMOVDQA(k.h, t.Offset(2*i*ymm))
			VMOVDQA(k.h, t.Offset((2*i+1)*ymm))
		}
		advance(halves, 4*ymm)
		advance(t, 8*ymm)
	})
	return k
}

// loadFactors splits the next two limbs of y.
func (k avx2Batch) loadFactors(y Mem) {
	splitFactors(k.factors, k.mask, func(limb int, to VecPhysical) { VMOVDQU(y.Offset(limb*ymm), to) })
	advance(y, 2*ymm)
}

func (k avx2Batch) mulAdd(x, y, sum VecPhysical) {
	VPMULUDQ(x, y, k.term)
	VPADDQ(k.term, sum, sum)
}

// column starts a sum. The first four come from t, and the next three are what a
// row is owed as it begins.
func (k avx2Batch) column(t Mem, c int) VecPhysical {
	if c < 4 {
		VMOVDQA(t.Offset(c*ymm), k.h)
		return k.h
	}
	VPXOR(k.sum[c%4], k.sum[c%4], k.sum[c%4])
	return k.sum[c%4]
}

// addProduct adds the factors times x to the columns t, with what they are owed.
// fetch loads a half of x, which takes size bytes.
func (k avx2Batch) addProduct(label string, t, x Mem, limbs Register, fetch func(Mem, VecPhysical), size int) {
	t, x = cursor(t), cursor(x)
	loop(label, limbs, 2, func() {
		for c, sum := range k.sum {
			fetch(x.Offset(c*size), k.h)
			for i, factor := range k.factors[:3] {
				k.mulAdd(k.h, factor, k.sum[(c+i)%4])
			}
			VPMULUDQ(k.h, k.factors[3], k.sum[(c+3)%4])
			addTo(t.Offset(c*ymm), sum)
		}
		advance(t, 4*ymm)
		advance(x, 4*size)
	})
	for c, sum := range k.sum[:3] {
		addTo(t.Offset(c*ymm), sum)
	}
}

// addTo adds v to memory, and overwrites v.
func addTo(m Mem, v VecPhysical) {
	VPADDQ(m, v, v)
	VMOVDQA(v, m)
}

func loadVector(m Mem, v VecPhysical)    { VMOVDQA(m, v) }
func loadBroadcast(m Mem, v VecPhysical) { VPBROADCASTQ(m, v) }

func avx2BatchMul() {
	framedFunction("avx2BatchMul", "func(z, x, y, p1 *uint64, n int)",
		"avx2BatchMul is avx2Mul for batches of four, except that p1 is just the halves of p+1.")
	k := newAVX2Batch()
	t, y := cursor(k.t), pointer("y")
	loop("row", clone(k.n), 2, func() {
		k.loadFactors(y)
		for c := 4; c < 7; c++ {
			k.column(t, c)
		}
		k.addProduct("product", t, k.x, clone(k.n), loadVector, ymm)
		advance(t, 4*ymm)
	})
	k.reduce()
}

func avx2BatchSquare() {
	framedFunction("avx2BatchSquare", "func(z, x, p1 *uint64, n int)", "avx2BatchSquare is avx2BatchMul for y = x.")
	k := newAVX2Batch()
	t, x, rest, halves := cursor(k.t), cursor(k.x), clone(k.n), k.spare
	loop("row", rest, 2, func() {
		for i, half := range halves {
			VMOVDQA(x.Offset(i*ymm), half)
			VPADDQ(half, half, k.factors[i])
		}
		Comment("The square of this quad.")
		for c := range 7 {
			sum := k.column(t, c)
			for i := max(0, c-3); 2*i < c; i++ {
				k.mulAdd(k.factors[i], halves[c-i], sum)
			}
			if c%2 == 0 {
				k.mulAdd(halves[c/2], halves[c/2], sum)
			}
			if c < 4 {
				VMOVDQA(sum, t.Offset(c*ymm))
			}
		}
		Comment("Its double times the higher ones.")
		advance(x, 4*ymm)
		k.addProduct("product", t.Offset(4*ymm), x, offset(rest, -2), loadVector, ymm)
		advance(t, 8*ymm)
	})
	k.reduce()
}

// reduce sets z to t/R mod p, and returns.
func (k avx2Batch) reduce() {
	p1, digits, carry, low := pointer("p1"), k.factors, k.spare[0], k.spare
	VPXOR(carry, carry, carry)
	for j := 2; j < 4; j++ { // the first two halves of p+1 are zero
		VPBROADCASTQ(p1.Offset(j*word), low[j])
	}
	loop("reduce", clone(k.n), 2, func() {
		for c := range 7 {
			sum := k.column(k.t, c)
			for i := max(0, c-3); i <= min(3, c-2); i++ {
				k.mulAdd(digits[i], low[c-i], sum)
			}
			if c < 4 {
				k.carry(sum, carry, digits[c])
			}
		}
		advance(k.t, 4*ymm)
		k.addProduct("modulus", k.t, p1.Offset(4*word), offset(k.n, -2), loadBroadcast, word)
	})

	z := pointer("z")
	loop("join", k.n, 1, func() {
		for c, half := range digits[:2] {
			k.carry(k.column(k.t, c), carry, half)
		}
		VPSLLQ(U8(halfBits), digits[1], digits[1])
		VPOR(digits[1], digits[0], digits[0])
		VMOVDQU(digits[0], z)
		advance(k.t, 2*ymm)
		advance(z, ymm)
	})
	ret()
}

// carry splits sum + carry into a half and the next carry.
func (k avx2Batch) carry(sum, carry, half VecPhysical) {
	VPADDQ(sum, carry, carry)
	VPAND(k.mask, carry, half)
	VPSRLQ(U8(halfBits), carry, carry)
}
