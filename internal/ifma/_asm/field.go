package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func fieldKernels() {
	binary("feMul", field.mul)
	binary("feAdd", field.add)
	binary("feSub", field.sub)

	kernel("feSquare", "z, x *, n, times int", func() {
		f, x := newField(ZMM), pointer("x")
		repeat("again", "times", func() {
			forEach("next", feSize, []string{"z"}, func(at []Mem) {
				store(inMemory(at[0]), f.carry(f.square(inMemory(x))))
				ADDQ(U32(feSize), x.Base)
			})
			Load(Param("z"), x.Base)
		})
	})

	kernel("feReduce", "z, x *, n int", func() {
		f := newField(ZMM)
		forEach("next", feSize, []string{"z", "x"}, func(at []Mem) {
			store(inMemory(at[0]), f.reduce(inMemory(at[1])))
		})
	})

	predicate("feIsOdd", func(_ field, x fe, k Op) { VPTESTMQ_BCST(one, x[0], k) })
	predicate("feIsZero", func(f field, x fe, k Op) {
		set := x[0]
		for _, limb := range x[1:] {
			set = f.apply(VPORQ, limb, set)
		}
		VPTESTNMQ(set, set, k)
	})

	kernel("feSelect", "z, x, y *, n int, choice uint64", func() {
		f, choice, k := field{vector: ZMM}, K(), K()
		KMOVQ(integer("choice"), choice)
		forEach("next", feSize, []string{"z", "x", "y"}, func(at []Mem) {
			KMOVB(choice, k)
			KSHIFTRQ(Imm(8), choice, choice)
			store(inMemory(at[0]), f.choose(k, inMemory(at[1]), inMemory(at[2])))
		})
	})
}

func binary(name string, operation func(f field, x, y fe) fe) {
	kernel(name, "z, x, y *, n int", func() {
		f := newField(ZMM)
		forEach("next", feSize, []string{"z", "x", "y"}, func(at []Mem) {
			store(inMemory(at[0]), f.carry(operation(f, inMemory(at[1]), inMemory(at[2]))))
		})
	})
}

// predicate emits a kernel that tests least residues, and stores a byte for each batch.
func predicate(name string, test func(f field, x fe, k Op)) {
	kernel(name, "set, x *, n int", func() {
		f, set, k := newField(ZMM), pointer("set"), K()
		forEach("next", feSize, []string{"x"}, func(at []Mem) {
			test(f, f.reduce(inMemory(at[0])), k)
			KMOVB(k, set)
			INCQ(set.Base)
		})
	})
}

// choose returns x in the lanes of k, and y in the others.
func (f field) choose(k Op, x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op {
		z := f.apply(VMOVDQU64, y[i])
		VMOVDQA64(x[i], k, z)
		return z
	})
}

// reduce returns the canonical limbs of a carried x in memory. As x < 2p, it is
// enough to subtract p if x + 19 reaches 2^255.
func (f field) reduce(x fe) fe {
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
