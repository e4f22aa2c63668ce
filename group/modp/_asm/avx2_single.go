package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// In the kernels for one number, a vector is a quad of halves or of columns.
//
// A row adds one quad times a whole number to the columns. So that no lane has to
// move, the number is spread: each of its quads is stored four times, with the
// whole number shifted up by 0, 1, 2 and 3 halves. That makes it one quad longer.
const (
	quad   = ymm      // bytes
	spread = 4 * quad // bytes
)

// A rower is the registers and the stack frame of a product.
type rower struct {
	factors, next, terms []VecPhysical
	mask                 VecPhysical
	n                    Register // limbs
	t, x                 Mem      // the columns, and the spread operand
}

func newRower() rower {
	const columns = 2 * maxQuads * quad
	b := newAVX2Bank()
	r := rower{
		factors: b.take(4), next: b.take(4), terms: b.take(4), mask: b.one(),
		n: integer("n"), t: alignedLocal(columns + (maxQuads+1)*spread),
	}
	r.x = r.t.Offset(columns)
	loadHalfMask(r.mask)
	r.prepare(pointer("x"))
	return r
}

// prepare spreads x and clears the columns.
func (r rower) prepare(x Mem) {
	shifts, below, zeroes, copies := r.next[0], r.next[1], r.next[2], r.terms
	t, to := cursor(r.t), cursor(r.x)
	spreadQuad := func() {
		VPERM2I128(U8(0x21), copies[0], below, copies[2])
		VPALIGNR(U8(word), copies[2], copies[0], copies[1])
		VPALIGNR(U8(word), below, copies[2], copies[3])
		for shift, v := range copies {
			VMOVDQA(v, to.Offset(shift*quad))
		}
	}
	broadcast(constant(halfBits), shifts)
	VPSLLDQ(U8(word), shifts, shifts) // the odd lanes take the high halves
	VPXOR(below, below, below)
	VPXOR(zeroes, zeroes, zeroes)
	loop("spread", clone(r.n), 2, func() {
		VMOVDQU(x, copies[0].AsX())
		VPERMQ(U8(0b01_01_00_00), copies[0], copies[0])
		VPSRLVQ(shifts, copies[0], copies[0])
		VPAND(r.mask, copies[0], copies[0])
		spreadQuad()
		VMOVDQA(copies[0], below)
		VMOVDQA(zeroes, t)
		VMOVDQA(zeroes, t.Offset(quad))
		advance(x, 2*word)
		advance(to, spread)
		advance(t, 2*quad)
	})
	VMOVDQA(zeroes, copies[0])
	spreadQuad()
}

// loadFactors broadcasts the halves of the next two limbs of y.
func (r rower) loadFactors(y Mem) {
	splitFactors(r.factors, r.mask, func(limb int, to VecPhysical) { VPBROADCASTQ(y.Offset(limb*word), to) })
	advance(y, 2*word)
}

// step adds each factor times its shift of x to one quad of t, and advances both.
func (r rower) step(t, x Mem, factors ...VecPhysical) {
	terms := r.terms[:len(factors)]
	for shift, factor := range factors {
		VPMULUDQ(x.Offset(shift*quad), factor, terms[shift])
	}
	for ; len(terms) > 1; terms = terms[:len(terms)/2] {
		for i := range len(terms) / 2 {
			VPADDQ(terms[2*i], terms[2*i+1], terms[i])
		}
	}
	VPADDQ(t, terms[0], terms[0])
	VMOVDQA(terms[0], t)
	advance(t, quad)
	advance(x, spread)
}

// steps takes a step for every two limbs, and counts them down.
func (r rower) steps(label string, t, x Mem, limbs Register) {
	loop(label, limbs, 2, func() { r.step(t, x, r.factors...) })
}

func avx2Mul() {
	framedFunction("avx2Mul", "func(z, x, y, p1 *uint64, n int)",
		"avx2Mul sets z to x·y/R mod p, below x·y/R + p, for an even n of at most 74 limbs.",
		"p1 is n/2+1 groups of four quads: those of p+1, shifted up by 0, 1, 2 and 3 halves.")
	r := newRower()
	t, y := cursor(r.t), pointer("y")
	loop("row", clone(r.n), 2, func() {
		r.loadFactors(y)
		r.steps("product", cursor(t), cursor(r.x), offset(r.n, 2))
		advance(t, quad)
	})
	r.reduce()
}

func avx2Square() {
	framedFunction("avx2Square", "func(z, x, p1 *uint64, n int)", "avx2Square is avx2Mul for y = x.")
	r := newRower()
	diagonal, above, y, rest := cursor(r.t), cursor(r.x), pointer("x"), clone(r.n)
	even, odd, weighted := r.next[0], r.next[1], r.next[2:]
	Comment("A half counts twice with higher ones, once with itself and not at all with lower ones.",
		"Where they meet, shifting its double down by 0, 1 or 64 gives those weights.")
	setLanes(even, "evenWeights", 1, 0, 0, 0)
	setLanes(odd, "oddWeights", 64, 64, 1, 0)
	loop("row", rest, 2, func() {
		r.loadFactors(y)
		for _, factor := range r.factors {
			VPADDQ(factor, factor, factor)
		}
		t, x := cursor(diagonal), cursor(above)
		for _, whole := range []int{0, 2} {
			VPSRLVQ(even, r.factors[whole], weighted[0])
			VPSRLVQ(odd, r.factors[whole+1], weighted[1])
			r.step(t, x, slices.Concat(r.factors[:whole], weighted)...)
		}
		r.steps("product", t, x, offset(rest, -2))
		advance(diagonal, 2*quad)
		advance(above, spread)
	})
	r.reduce()
}

// reduce sets z to t/R mod p, and returns. A row finds the next row's digits as
// soon as their columns are complete, so that it hides their latency.
func (r rower) reduce() {
	p1, carry, before := pointer("p1"), constant(0), GP64()
	r.digits(r.t, p1, carry)
	loop("reduce", clone(r.n), 2, func() {
		for i, digit := range r.next {
			VMOVDQA(digit, r.factors[i])
		}
		advance(r.t, quad)
		t, p := cursor(r.t), cursor(p1.Offset(spread))
		r.step(t, p, r.factors...)
		MOVQ(carry, before) // the last row's digits go unused
		r.digits(r.t, p1, carry)
		r.steps("modulus", t, p, offset(r.n, -2))
	})
	join(pointer("z"), r.t, r.n, before)
	ret()
}

// digits broadcasts the Montgomery digits of one quad of columns into next.
func (r rower) digits(t, p1 Mem, carry Register) {
	var digits []Register
	for c, next := range r.next {
		column := GP64()
		MOVQ(t.Offset(c*word), column)
		for i := 0; i+2 <= c; i++ { // the first two halves of p+1 are zero
			term := clone(digits[i])
			IMULQ(p1.Offset((c-i)*word), term)
			ADDQ(term, column)
		}
		ADDQ(column, carry)
		digit := clone(carry)
		SHRQ(U8(halfBits), carry)
		ANDQ(U32(halfMask), digit)
		broadcast(digit, next)
		digits = append(digits, digit)
	}
}

// join carries the columns t into n limbs. What an odd column passes on is kept
// apart, which leaves two instructions a limb in the chain of carries.
func join(z, t Mem, n, carry Register) {
	passed, mask := constant(0), constant(1<<(2*halfBits)-1)
	loop("join", n, 1, func() {
		limb := GP64()
		MOVQ(t.Offset(word), limb)
		SHLQ(U8(halfBits), limb)
		ANDQ(mask, limb)
		ADDQ(t, limb)
		ADDQ(passed, limb)
		MOVQ(t.Offset(word), passed)
		SHRQ(U8(halfBits), passed)
		ADDQ(limb, carry)
		MOVQ(carry, limb)
		SHRQ(U8(2*halfBits), carry)
		ANDQ(mask, limb)
		MOVQ(limb, z)
		advance(t, 2*word)
		advance(z, word)
	})
}
