package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// entrySize is the distance between the entries of a table, which holds three batches.
const entrySize = 3 * pointSize

func tableKernels() {
	kernel("pointAddRow", "p, e *, n int, row, digits *", func() {
		f, row := newField(ZMM), pointer("row")
		digits := f.apply(VMOVDQU64, pointer("digits"))
		forEach("next", pointSize, []string{"p", "e"}, func(at []Mem) {
			digit := f.apply(VPANDQ_BCST, lowByte, digits)
			VPSRLQ(Imm(8), digits, digits)
			f.addPoints(at[0], at[1], f.lookUp(row, digit))
		})
	})

	kernel("pointWindow", "p, e, q *, n int, t *, digit uint64", window)

	kernel("tableTranspose", "rows, table *", func() {
		rows, table, left := pointer("rows"), pointer("table"), GP64()
		MOVQ(U32(pointSize/limbSize), left)
		Label("next")
		transpose(
			func(j int) Mem { return table.Offset(j * entrySize) },
			func(i int) Mem { return rows.Offset(i * pointSize) })
		ADDQ(Imm(limbSize), rows.Base)
		ADDQ(Imm(limbSize), table.Base)
		DECQ(left)
		JNZ(LabelRef("next"))
	})

	kernel("pointGather", "p, from *", func() { moveLanes("from", true) })
	kernel("pointScatter", "p, to *", func() { moveLanes("to", false) })
}

// signs splits a digit that is biased by 8. It returns the absolute value, and
// the lanes where the digit is negative.
func (f field) signs(biased Op) (size Op, negative Register) {
	digit, negative := f.apply(VPSUBQ_BCST, eight, biased), K()
	VPMOVQ2M(digit, negative)
	return f.apply(VPABSQ, digit), negative
}

// lookUp gives each lane the entry of row that its digit names. All of the row
// is loaded, and the choice is a permutation of registers.
func (f field) lookUp(row Mem, biased Op) addend {
	index, negative := f.signs(biased)
	nonzero, zero := K(), K()
	VPTESTMQ(index, index, nonzero)
	KNOTB(nonzero, zero)
	VPSUBQ_BCST(one, index, index)
	VPADDQ(f.broadcast(eight), index, negative, index) // bit 3 picks the second source

	plus, minus, z, t2d := coordinates(row)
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
		plus:  func() fe { return f.orOne(pickSigned(plus, minus), zero) },
		minus: func() fe { return f.orOne(pickSigned(minus, plus), zero) },
		z:     func() fe { return f.orOne(pick(z), zero) },
		t2d:   func() fe { return f.negate(pick(t2d), negative) },
	}
}

// window doubles four times and adds an entry of a table. Scanning the table is
// all loads and doubling is all arithmetic, so they overlap: each doubling also
// scans one coordinate of the entry into q.
func window() {
	f, masks := newField(ZMM), AllocLocal(limbSize)
	size, negative := f.signs(f.apply(VPBROADCASTQ, integer("digit")))
	zero, wanted, words := K(), K(), ZMM()
	VPTESTNMQ(size, size, zero)
	VPCMPEQQ(oneToEight, size, wanted)
	VPMOVM2Q(wanted, words)
	VMOVDQU64(words, masks)

	coordinate := GP64() // as an offset in bytes
	XORQ(coordinate, coordinate)
	Label("again")
	forEach("project", pointSize, []string{"e", "p", "q", "t"}, func(at []Mem) {
		f.project(at[0], at[1])
		store(inMemory(at[2].Idx(coordinate, 1)), f.scan(at[3].Idx(coordinate, 1), masks))
	})
	forEach("double", pointSize, []string{"p", "e"}, func(at []Mem) { f.double(at[0], at[1]) })
	ADDQ(U32(feSize), coordinate)
	CMPQ(coordinate, U32(pointSize))
	JNE(LabelRef("again"))
	VMOVDQU64(f.zero(), masks) // they spell the digit

	forEach("extend", pointSize, []string{"e", "p"}, func(at []Mem) { f.extend(at[0], at[1]) })
	forEach("add", pointSize, []string{"p", "e", "q"}, func(at []Mem) {
		plus, minus, z, t2d := coordinates(at[2])
		f.addPoints(at[0], at[1], addend{
			plus:  func() fe { return f.orOne(f.choose(negative, minus, plus), zero) },
			minus: func() fe { return f.orOne(f.choose(negative, plus, minus), zero) },
			z:     func() fe { return f.orOne(f.load(z), zero) },
			t2d:   func() fe { return f.negate(f.load(t2d), negative) },
		})
	})
}

// scan reads one coordinate of all eight entries of a table, and returns the one
// whose word in masks is all ones, or else 0.
func (f field) scan(table, masks Mem) fe {
	const selectBits = 0xb8 // of VPTERNLOGQ c, b, a: where b is set, a becomes c
	kept := limbwise(func(int) Op { return f.zero() })
	for j := range 8 {
		wanted := f.broadcast(masks.Offset(8 * j))
		for i, limb := range inMemory(table.Offset(j * entrySize)) {
			VPTERNLOGQ(Imm(selectBits), limb, wanted, kept[i])
		}
	}
	return kept
}

// orOne turns x from 0 into 1 in the lanes of k, as the identity is (1, 1, 1, 0).
func (f field) orOne(x fe, k Register) fe {
	VMOVDQA64(f.broadcast(one), k, x[0])
	return x
}

// moveLanes copies between a batch and eight single points. A point's twenty
// words are covered by three blocks of eight, of which two overlap.
func moveLanes(singles string, gather bool) {
	batch, pointers := pointer("p"), pointer(singles)
	var single [8]Mem
	for lane := range single {
		single[lane] = Mem{Base: GP64()}
		MOVQ(pointers.Offset(8*lane), single[lane].Base)
	}
	for _, word := range []int{0, 8, 12} {
		from := func(lane int) Mem { return single[lane].Offset(8 * word) }
		to := func(i int) Mem { return batch.Offset((word + i) * limbSize) }
		if !gather {
			from, to = to, from
		}
		transpose(from, to)
	}
}

// transpose copies a matrix of 8×8 words.
func transpose(from, to func(row int) Mem) {
	f := field{vector: ZMM}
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
