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

	kernel("pointAddEntry", "p, e *, n int, t *, digit uint64", func() {
		f, masks := newField(ZMM), AllocLocal(limbSize)
		size, negative := f.signs(f.apply(VPBROADCASTQ, integer("digit")))
		wanted, words := K(), ZMM()
		VPCMPEQQ(oneToEight, size, wanted)
		VPMOVM2Q(wanted, words)
		VMOVDQU64(words, masks)
		forEach("next", pointSize, []string{"p", "e", "t"}, func(at []Mem) {
			f.addPoints(at[0], at[1], f.scan(at[2], masks, negative))
		})
		VMOVDQU64(f.zero(), masks) // they spell the digit
	})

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
	orOne := func(x fe) fe { // the identity is (1, 1, 1, 0)
		VMOVDQA64(f.broadcast(one), zero, x[0])
		return x
	}
	return addend{
		plus:  func() fe { return orOne(pickSigned(plus, minus)) },
		minus: func() fe { return orOne(pickSigned(minus, plus)) },
		z:     func() fe { return orOne(pick(z)) },
		t2d:   func() fe { return f.negate(pick(t2d), negative) },
	}
}

// scan reads all eight entries of a table, and keeps the one whose word in masks
// is all ones. If there is none, it keeps the identity.
func (f field) scan(table, masks Mem, negative Register) addend {
	const selectBits = 0xb8 // of VPTERNLOGQ c, b, a: where b is set, a becomes c
	read := func(coordinate int, identity Op) fe {
		kept := fe{identity, f.zero(), f.zero(), f.zero(), f.zero()}
		for j := range 8 {
			wanted := f.broadcast(masks.Offset(8 * j))
			for i, limb := range inMemory(table.Offset(j*entrySize + coordinate*feSize)) {
				VPTERNLOGQ(Imm(selectBits), limb, wanted, kept[i])
			}
		}
		return kept
	}
	plus, minus := read(0, f.broadcast(one)), read(1, f.broadcast(one))
	plus, minus = f.choose(negative, minus, plus), f.choose(negative, plus, minus)
	return addend{
		plus:  func() fe { return plus },
		minus: func() fe { return minus },
		z:     func() fe { return read(2, f.broadcast(one)) },
		t2d:   func() fe { return f.negate(read(3, f.zero()), negative) },
	}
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
