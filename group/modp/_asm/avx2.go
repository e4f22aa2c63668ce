package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The AVX2 kernels follow type narrow of package modp, which gives the bounds.
// They split limbs of 56 bits into halves, and take a quad of halves in each row.
const (
	halfBits = 28
	halfMask = 1<<halfBits - 1
	maxQuads = 37
	ymm      = 4 * word // bytes
)

func newAVX2Bank() *bank {
	return &bank{Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12, Y13, Y14, Y15}
}

// alignedLocal reserves stack that starts on a vector's boundary.
func alignedLocal(bytes int) Mem {
	m := Mem{Base: GP64()}
	LEAQ(AllocLocal(bytes+ymm).Offset(ymm-1), m.Base)
	ANDQ(I8(-ymm), m.Base)
	return m
}

// setLanes loads a constant, which it defines.
func setLanes(v VecPhysical, name string, values ...uint64) {
	constant := GLOBL(name, RODATA|NOPTR)
	for i, value := range values {
		DATA(i*word, U64(value))
	}
	VMOVDQU(constant, v)
}

func broadcast(r Register, v VecPhysical) {
	VMOVQ(r, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
}

func loadHalfMask(v VecPhysical) {
	VPCMPEQQ(v, v, v)
	VPSRLQ(U8(64-halfBits), v, v)
}

// splitFactors sets four factors to the halves of the two limbs that fetch loads.
func splitFactors(factors []VecPhysical, mask VecPhysical, fetch func(limb int, to VecPhysical)) {
	for limb := range 2 {
		low, high := factors[2*limb], factors[2*limb+1]
		fetch(limb, low)
		VPSRLQ(U8(halfBits), low, high)
		VPAND(mask, low, low)
	}
}

// avx2Pick reads the whole table, and chooses by logic and permutes in registers.
func avx2Pick() {
	function("avx2Pick", "func(z, table *uint64, words, entries int, indices *[4]uint64)",
		"avx2Pick sets lane i of each vector of z from lane indices[i]%4 of the table's entry",
		"indices[i]/4. The number of entries, and their length in words, are multiples of 4.")
	b := newAVX2Bank()
	masks, distance, order, ones, zeroes, keep, sum, term := b.take(4), b.one(), b.one(), b.one(), b.one(), b.one(), b.one(), b.one()
	z, table, words := pointer("z"), pointer("table"), integer("words")
	VMOVDQU(pointer("indices"), order)
	VPSRLQ(U8(2), order, distance)
	VPCMPEQQ(ones, ones, ones)
	Comment("VPERMD moves half lanes, so index i becomes 2i and 2i+1.")
	VPADDQ(order, order, order)
	VPSUBQ(ones, order, term)
	VPSLLQ(U8(32), term, term)
	VPOR(term, order, order)
	VPXOR(zeroes, zeroes, zeroes)
	VPXOR(keep, keep, keep) // the first pass drops what z held
	stride := clone(words)
	SHLQ(U8(3), stride)
	loop("pass", integer("entries"), len(masks), func() {
		for _, mask := range masks {
			VPCMPEQQ(zeroes, distance, mask)
			VPADDQ(ones, distance, distance)
		}
		to, from := cursor(z), cursor(table)
		loop("vector", clone(words), ymm/word, func() {
			entry := cursor(from)
			VPAND(to, keep, sum)
			for _, mask := range masks {
				VPERMD(entry, order, term)
				VPAND(mask, term, term)
				VPOR(term, sum, sum)
				ADDQ(stride, entry.Base)
			}
			VMOVDQU(sum, to)
			advance(to, ymm)
			advance(from, ymm)
		})
		VMOVDQA(ones, keep)
		LEAQ(table.Idx(stride, uint8(len(masks))), table.Base)
	})
	ret()
}
