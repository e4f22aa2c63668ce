package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Both lookups at secret indices read the whole table with unmasked loads, since a
// masked load or a gather may touch only the cache lines that it needs.

// orMasked is the truth table of a | b&c for VPTERNLOGQ.
const orMasked = U8(0xf8)

// A matcher compares secret indices with 0, 1, 2 and so on.
type matcher struct{ index, counter, one VecPhysical }

func newMatcher(b *bank) matcher {
	m := matcher{index: b.one(), counter: b.one(), one: b.one()}
	splat(m.one, 1)
	return m
}

// next sets the lanes of mask whose index equals the counter, and counts.
func (m matcher) next(mask VecPhysical) {
	VPCMPEQQ(m.index, m.counter, K1)
	VPMOVM2Q(K1, mask)
	VPADDQ(m.one, m.counter, m.counter)
}

func scan() {
	function("scan16", "func(z, table *uint64, words int, index uint64)",
		"scan16 sets z to one of the table's 16 entries, whose length is a multiple of 8 words.")
	b := newBank()
	m, masks, sums := newMatcher(b), b.take(16), b.take(4)
	z, table, words := pointer("z"), pointer("table"), integer("words")
	VPBROADCASTQ(integer("index"), m.index)
	zero(m.counter)
	for _, mask := range masks {
		m.next(mask)
	}
	stride := clone(words)
	SHLQ(U8(3), stride)
	loop("vector", words, lanes, func() {
		entry := cursor(table)
		for i, mask := range masks {
			if sum := sums[i%len(sums)]; i < len(sums) {
				VPANDQ(entry, mask, sum)
			} else {
				VPTERNLOGQ(orMasked, entry, mask, sum)
			}
			ADDQ(stride, entry.Base)
		}
		for _, sum := range sums[1:] {
			VPORQ(sum, sums[0], sums[0])
		}
		VMOVDQU64(sums[0], z)
		advance(z, vector)
		advance(table, vector)
	})
	ret()
}

func pick() {
	function("batchPick", "func(z, table *uint64, n, batches int, indices *[8]uint64)",
		"batchPick sets lane i of z to lane indices[i]%8 of the table's batch indices[i]/8.",
		"The table is an even number of batches of n limbs.")
	b := newBank()
	m, sums, indices, mask, picked := newMatcher(b), b.take(side), b.one(), b.one(), b.one()
	z, table, n, batches := pointer("z"), pointer("table"), integer("n"), integer("batches")
	VMOVDQU64(pointer("indices"), indices)
	VPSRLQ(U8(4), indices, m.index) // the low four bits choose within a pair of batches
	stride := clone(n)
	SHLQ(U8(6), stride)
	loop("limbs", n, side, func() {
		even := cursor(table)
		odd := even.Idx(stride, 1)
		zero(m.counter)
		for _, sum := range sums {
			zero(sum)
		}
		loop("pair", clone(batches), 2, func() {
			m.next(mask)
			for i, sum := range sums {
				VMOVDQU64(even.Offset(i*vector), picked)
				VPERMT2Q(odd.Offset(i*vector), indices, picked)
				VPTERNLOGQ(orMasked, picked, mask, sum)
			}
			LEAQ(even.Idx(stride, 2), even.Base)
		})
		store(z, sums)
		advance(z, side*vector)
		advance(table, side*vector)
	})
	ret()
}

func interleave() {
	function("batchInterleave", "func(z *uint64, numbers *[8]*uint64, n int)",
		"batchInterleave sets lane i of z to the n limbs at numbers[i], for an even n.")
	b, at := newBank(), constant(0)
	z, numbers, n := pointer("z"), pointer("numbers"), integer("n")
	var from [lanes]Mem
	for lane := range from {
		from[lane] = Mem{Base: GP64()}.Idx(at, 1)
		MOVQ(numbers.Offset(lane*word), from[lane].Base)
	}
	sides, limbs := b.take(2), b.take(2)
	loop("limbs", n, 2, func() {
		for lane, m := range from { // two limbs of the even lanes, and two of the odd ones
			if side := sides[lane%2]; lane < 2 {
				VBROADCASTI64X2(m, side)
			} else {
				VINSERTI64X2(U8(lane/2), m, side, side)
			}
		}
		VPUNPCKLQDQ(sides[1], sides[0], limbs[0])
		VPUNPCKHQDQ(sides[1], sides[0], limbs[1])
		store(z, limbs)
		advance(z, 2*vector)
		ADDQ(U8(2*word), at)
	})
	ret()
}
