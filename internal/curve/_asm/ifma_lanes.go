package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// ifmaLaneKernels emits the kernels that test lanes and choose among them.
func ifmaLaneKernels(t target) {
	// A predicate tests least residues, and stores a byte for each batch.
	predicate := func(name string, test func(f ifma, x fe, k Op)) {
		t.kernel(name, "set, x *, n int", func() {
			f, set, k := newIFMA(ZMM), pointer("set"), K()
			t.forEach(t.feSize(), []string{"x"}, func(at []Mem) {
				test(f, f.reduce(t.element(at[0])), k)
				KMOVB(k, set)
				INCQ(set.Base)
			})
		})
	}
	predicate("IsOdd", func(_ ifma, x fe, k Op) { VPTESTMQ_BCST(one, x[0], k) })
	predicate("IsZero", func(f ifma, x fe, k Op) {
		set := x[0]
		for _, limb := range x[1:] {
			set = f.apply(VPORQ, limb, set)
		}
		VPTESTNMQ(set, set, k)
	})

	t.kernel("Choose", "z, x, y *, n int, choice uint64", func() {
		f, choice, k := ifma{vector: ZMM}, K(), K()
		KMOVQ(integer("choice"), choice)
		t.forEach(t.feSize(), []string{"z", "x", "y"}, func(at []Mem) {
			KMOVB(choice, k)
			KSHIFTRQ(Imm(8), choice, choice)
			f.store(t.element(at[0]), f.choose(k, t.element(at[1]), t.element(at[2])))
		})
	})
}

// choose returns x in the lanes of k, and y in the others.
func (f ifma) choose(k Op, x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op {
		z := f.apply(VMOVDQU64, y[i])
		VMOVDQA64(x[i], k, z)
		return z
	})
}

// reduce returns the canonical limbs of a carried x in memory. As x < 2p, it is
// enough to subtract p if x + 19 reaches 2^255.
func (f ifma) reduce(x fe) fe {
	z, overflow := f.load(x), f.broadcast(nineteen)
	for _, limb := range z {
		VPADDQ(limb, overflow, overflow)
		VPSRLQ(Imm(51), overflow, overflow)
	}
	VPMADD52LUQ_BCST(nineteen, overflow, z[0])
	for i, limb := range z {
		if i+1 < len(z) {
			VPADDQ(f.apply(VPSRLQ, Imm(51), limb), z[i+1], z[i+1])
		}
		VPANDQ(f.mask, limb, limb)
	}
	return z
}

func (f ifma) permute(x fe, order uint64) fe {
	return limbwise(func(i int) Op { return f.apply(VPERMQ, Imm(order), x[i]) })
}

func (ifma) only(lanes uint8, instruction func(...Op), z, x fe) {
	bits, k := GP32(), K()
	MOVL(U32(lanes), bits)
	KMOVB(bits, k)
	for i := range z {
		instruction(x[i], z[i], k, z[i])
	}
}
