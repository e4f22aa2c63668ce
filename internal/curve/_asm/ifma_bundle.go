package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// addSum adds an entry of a bundle's table. The look-up needs no multiplier, so it is
// spread among the products, and writes each coordinate to q before they need it.
func addSum(t target) {
	f, table := newIFMA(ZMM), pointer("t")
	stage := func(body func(p, e, q point, r sumReader)) {
		choices := f.apply(VPMOVZXDQ, pointer("c"))
		t.forEach(t.pointSize(), []string{"p", "e", "q"}, func(at []Mem) {
			body(t.point(at[0]), t.point(at[1]), t.point(at[2]), f.newSumReader(table, choices))
			VPSRLQ(Imm(8), choices, choices)
		})
	}
	// Ten jobs go into the four products of the first stage, and ten into the first two of the second.
	stage(func(p, e, q point, r sumReader) {
		f.between(r.firstHalf(q), 19, func(f field) { extend(f, e, p) })
	})
	stage(func(p, e, q point, r sumReader) {
		f.between(r.secondHalf(q), 9, func(f field) { addPoints(f, p, e, addendAt(q)) })
	})
}

// A sumReader gives each lane the entry of a bundle's table that the lowest byte of its
// choices names. All four batches are loaded, and the choice is a permutation of registers.
type sumReader struct {
	ifma
	table   Mem
	choices Op
	// These are the lanes that choose from the first two batches, from the last two, and a negative.
	earlier, later, negative Register
}

func (f ifma) newSumReader(table Mem, choices Op) sumReader {
	bit := func(i uint64) Register {
		set := K()
		VPMOVQ2M(f.apply(VPSLLQ, Imm(63-i), choices), set)
		return set
	}
	r := sumReader{f, table, choices, K(), bit(4), bit(7)}
	KNOTB(r.later, r.earlier)
	return r
}

// limb returns one limb of the chosen entries, before any is negated. VPERMI2Q replaces
// an index with its choice from two batches, and leaves the index in the lanes that it skips.
func (r sumReader) limb(coordinate, i int) Op {
	batch := func(b int) Op {
		return r.apply(VMOVDQU64, eightLanes.point(r.table.Offset(b * eightLanes.pointSize()))[coordinate][i])
	}
	limb := r.apply(VMOVDQA64, r.choices)
	VPERMI2Q(batch(1), batch(0), r.earlier, limb)
	VPERMI2Q(batch(3), batch(2), r.later, limb)
	return limb
}

// firstHalf returns the jobs that write Y+X and Y−X to q. Negating swaps those.
func (r sumReader) firstHalf(q point) (jobs []func()) {
	for i := range 5 {
		var plus Op
		jobs = append(jobs, func() { plus = r.limb(0, i) }, func() {
			minus, swapped := r.limb(1, i), r.apply(VMOVDQA64, plus)
			VMOVDQA64(minus, r.negative, plus)
			VMOVDQA64(swapped, r.negative, minus)
			VMOVDQU64(plus, q[0][i])
			VMOVDQU64(minus, q[1][i])
		})
	}
	return jobs
}

// secondHalf returns the jobs that write 2Z and 2d·T to q.
func (r sumReader) secondHalf(q point) (jobs []func()) {
	for i := range 5 {
		jobs = append(jobs, func() { VMOVDQU64(r.limb(2, i), q[2][i]) }, func() {
			t2d := r.limb(3, i)
			VPSUBQ(t2d, r.broadcast(twoP.Offset(8*i)), r.negative, t2d) // as in negate
			VMOVDQU64(t2d, q[3][i])
		})
	}
	return jobs
}
