package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A single is the registers of a kernel for one number, whose limbs lie across
// the lanes of several vectors. A lane of sum stays below 2^61, as a column does.
type single struct {
	sum, x                []VecPhysical
	y, next, m, previous  VecPhysical
	addend, carry, zeroes VecPhysical
	mask                  VecPhysical
}

func singleMul(limbs int) {
	name, vectors := fmt.Sprint("singleMul", limbs), (limbs+lanes-1)/lanes
	function(name, "func(z, x, y, p1 *uint64)",
		fmt.Sprintf("%s sets z to x·y/R mod p, below x·y/R + p, for numbers of %d limbs in", name, limbs),
		fmt.Sprintf("%d words. p1 is two such numbers: p+1, then (p+1)/2^52.", vectors*lanes))
	b := newBank()
	s := single{
		sum: b.take(vectors), x: b.take(vectors), y: b.one(), next: b.one(), m: b.one(), previous: b.one(),
		addend: b.one(), carry: b.one(), zeroes: b.one(), mask: b.one(),
	}
	y, p1, count := pointer("y"), pointer("p1"), GP64()
	MOVQ(U32(1), count)
	KMOVB(count.As32(), K1) // the lowest lane
	zero(s.zeroes)
	zero(s.m)
	load(s.x, pointer("x"))
	VPBROADCASTQ(y, s.next)
	for i, sum := range s.sum {
		zero(sum)
		VPMADD52LUQ(s.next, s.x[i], sum)
	}

	MOVQ(U32(limbs-1), count)
	loop("limb", count, 1, func() {
		VPBROADCASTQ(y, s.y)
		advance(y, word)
		VPBROADCASTQ(y, s.next)
		s.step(p1, true)
	})
	VPBROADCASTQ(y, s.y)
	s.step(p1, false)

	s.normalise()
	store(pointer("z"), s.sum)
	ret()
}

// step takes the digit m and divides the sum by 2^52. It adds the high halves of
// x·y and, if there is a next limb, the low halves of x·next.
//
// Each digit waits for the one before, so that chain is kept to a broadcast, one
// product and one addition. The lanes shift meanwhile. The high halves of m·(p+1)
// cannot affect the next digit, so they wait a step.
func (s single) step(p1 Mem, more bool) {
	VMOVDQA64(s.m, s.previous)
	VPBROADCASTQ(s.sum[0].AsX(), s.m)
	VPSRLQ_Z(U8(limbBits), s.sum[0], K1, s.carry)
	for i, sum := range s.sum {
		shifted := p1.Offset((len(s.sum) + i) * vector)
		zero(s.addend)
		VPMADD52HUQ(s.y, s.x[i], s.addend)
		if more {
			VPMADD52LUQ(s.next, s.x[i], s.addend)
		}
		VPMADD52HUQ(shifted, s.previous, s.addend)
		if i == 0 {
			VPADDQ(s.carry, s.addend, s.addend)
		}
		above := s.zeroes
		if i+1 < len(s.sum) {
			above = s.sum[i+1]
		}
		VALIGNQ(U8(1), sum, above, sum)
		VPMADD52LUQ(shifted, s.m, s.addend)
		if !more {
			VPMADD52HUQ(p1.Offset(i*vector), s.m, sum)
		}
		VPADDQ(s.addend, sum, sum)
	}
}

// normalise carries the sum into limbs of 52 bits. It overwrites x.
func (s single) normalise() {
	Comment("Move each lane's high bits up one lane, which leaves it below 2^52 + 2^9.")
	splat(s.mask, 1<<limbBits-1)
	below := s.zeroes
	for i, sum := range s.sum {
		VPSRLQ(U8(limbBits), sum, s.x[i])
		VPANDQ(s.mask, sum, sum)
		VALIGNQ(U8(lanes-1), below, s.x[i], s.carry)
		VPADDQ(s.carry, sum, sum)
		below = s.x[i]
	}

	Comment("A lane above the mask generates a carry, and one equal to it propagates one.",
		"With a bit for each lane, (2·generate + propagate) xor propagate marks those that receive one.")
	ripple, generate, propagate := EAX, EBX, ECX
	XORL(ripple, ripple)
	for _, sum := range s.sum {
		VPCMPGTQ(s.mask, sum, K2)
		VPCMPEQQ(s.mask, sum, K3)
		KMOVB(K2, generate)
		KMOVB(K3, propagate)
		LEAL(Mem{Base: RCX, Index: RBX, Scale: 2}, generate)
		ADDL(generate, ripple)
		XORL(ripple, propagate)
		SHRL(U8(lanes), ripple)
		KMOVB(propagate, K2)
		VPSUBQ(s.mask, sum, K2, sum) // adds 1 modulo 2^52
		VPANDQ(s.mask, sum, sum)
	}
}
