package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// ifmaTableKernels emits additions with their look-ups built in, which the 32
// registers have room for.
func ifmaTableKernels(t target) {
	t.kernel("AddRow", "p, e, q *, n int, row, digits *", func() {
		f, row := newIFMA(ZMM), t.point(pointer("row"))
		digits := f.apply(VMOVDQU64, pointer("digits"))
		t.forEach(t.pointSize(), []string{"p", "e"}, func(at []Mem) {
			digit := f.apply(VPANDQ_BCST, lowByte, digits)
			VPSRLQ(Imm(8), digits, digits)
			addPoints(f, t.point(at[0]), t.point(at[1]), f.lookUp(row, digit))
		})
	})
	t.kernel("AddSum", "p, e, q *, n int, t, c *", func() { addSum(t) })
	t.kernel("Window", "p, e, q *, n int, t *, digit uint64", func() { window(t) })
}

// signs splits a digit that is biased by 8. It returns the absolute value, and
// the lanes where the digit is negative.
func (f ifma) signs(biased Op) (size Op, negative Register) {
	digit, negative := f.apply(VPSUBQ_BCST, eight, biased), K()
	VPMOVQ2M(digit, negative)
	return f.apply(VPABSQ, digit), negative
}

// lookUp gives each lane the entry of row that its digit names. All of the row
// is loaded, and the choice is a permutation of registers.
func (f ifma) lookUp(row point, biased Op) addend {
	index, negative := f.signs(biased)
	nonzero, zero := K(), K()
	VPTESTMQ(index, index, nonzero)
	KNOTB(nonzero, zero)
	VPSUBQ_BCST(one, index, index)
	VPADDQ(f.broadcast(eight), index, negative, index) // bit 3 picks the second source

	plus, minus, z2, t2d := row.coordinates()
	pick := func(x fe) fe {
		x = f.load(x)
		for _, limb := range x {
			VPERMQ_Z(limb, index, nonzero, limb)
		}
		return x
	}
	pickSigned := func(x, ifNegative fe) fe {
		return limbwise(func(i int) Op {
			limb := f.apply(VMOVDQU64, x[i])
			VPERMT2Q_Z(f.apply(VMOVDQU64, ifNegative[i]), index, nonzero, limb)
			return limb
		})
	}
	return addend{
		plus:  func() fe { return f.fill(one, pickSigned(plus, minus), zero) },
		minus: func() fe { return f.fill(one, pickSigned(minus, plus), zero) },
		z2:    func() fe { return f.fill(two, pick(z2), zero) },
		t2d:   func() fe { return f.negate(pick(t2d), negative) },
	}
}

// window doubles four times and adds an entry of a table. Scanning the table is
// all loads and doubling is all arithmetic, so they overlap: each doubling also
// scans one coordinate of the entry into q.
func window(t target) {
	f, masks := newIFMA(ZMM), AllocLocal(t.limbSize())
	size, negative := f.signs(f.apply(VPBROADCASTQ, integer("digit")))
	zero, wanted, words := K(), K(), ZMM()
	VPTESTNMQ(size, size, zero)
	VPCMPEQQ(oneToEight, size, wanted)
	VPMOVM2Q(wanted, words)
	VMOVDQU64(words, masks)

	coordinate := GP64() // as an offset in bytes
	XORQ(coordinate, coordinate)
	Label("again")
	t.forEach(t.pointSize(), []string{"e", "p", "q", "t"}, func(at []Mem) {
		project(f, t.point(at[0]), t.point(at[1]))
		f.store(t.element(at[2].Idx(coordinate, 1)), f.scan(at[3].Idx(coordinate, 1), masks))
	})
	t.forEachPair(f, "p", "e", double)
	ADDQ(U32(t.feSize()), coordinate)
	CMPQ(coordinate, U32(t.pointSize()))
	JNE(LabelRef("again"))
	VMOVDQU64(f.zero(), masks) // they spell the digit

	t.forEachPair(f, "e", "p", extend)
	t.forEach(t.pointSize(), []string{"p", "e", "q"}, func(at []Mem) {
		plus, minus, z2, t2d := t.point(at[2]).coordinates()
		addPoints(f, t.point(at[0]), t.point(at[1]), addend{
			plus:  func() fe { return f.fill(one, f.choose(negative, minus, plus), zero) },
			minus: func() fe { return f.fill(one, f.choose(negative, plus, minus), zero) },
			z2:    func() fe { return f.fill(two, f.load(z2), zero) },
			t2d:   func() fe { return f.negate(f.load(t2d), negative) },
		})
	})
}

// scan reads one coordinate of all eight entries of a table, and returns the one
// whose word in masks is all ones, or else 0.
func (f ifma) scan(table, masks Mem) fe {
	const selectBits = 0xb8 // of VPTERNLOGQ c, b, a: where b is set, a becomes c
	kept := limbwise(func(int) Op { return f.zero() })
	for j := range 8 {
		wanted := f.broadcast(masks.Offset(8 * j))
		for i, limb := range eightLanes.element(table.Offset(j * eightLanes.entrySize())) {
			VPTERNLOGQ(Imm(selectBits), limb, wanted, kept[i])
		}
	}
	return kept
}

// fill turns x from 0 into the word in the lanes of k, as the identity is (1, 1, 2, 0).
func (f ifma) fill(word Mem, x fe, k Register) fe {
	VMOVDQA64(f.broadcast(word), k, x[0])
	return x
}

// transposeEight copies a matrix of 8×8 words.
func transposeEight(from, to func(row int) Mem) {
	f := ifma{vector: ZMM}
	var rows [8]Op
	for i := range rows {
		rows[i] = f.apply(VMOVDQU64, from(i))
	}
	for i := 0; i < 8; i += 2 {
		a, b := rows[i], rows[i+1]
		rows[i], rows[i+1] = f.apply(VPUNPCKLQDQ, b, a), f.apply(VPUNPCKHQDQ, b, a)
	}
	const evenPairs, oddPairs = 0x88, 0xdd
	for _, distance := range []int{2, 4} {
		for i := range rows {
			if i&distance == 0 {
				a, b := rows[i], rows[i+distance]
				rows[i], rows[i+distance] = f.apply(VSHUFI64X2, Imm(evenPairs), b, a), f.apply(VSHUFI64X2, Imm(oddPairs), b, a)
			}
		}
	}
	for i, row := range rows {
		VMOVDQU64(row, to(i))
	}
}
