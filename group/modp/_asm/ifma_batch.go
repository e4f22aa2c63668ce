package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The batch kernels work on eight numbers, one in each lane, in tiles of
// side × side limbs. A product is 2n columns t, which are not carried until the
// end of the reduction: a column sums at most 4n halves of 52 bits and one carry,
// so it is below 2^61.
const side = 10

// A tiler holds ten limbs of one operand in registers, and streams the other
// past them through a window of ten columns. Column c is in sum[c%side], so the
// registers are back in their places after each tile.
type tiler struct {
	held, sum      []VecPhysical
	streamed, temp VecPhysical
	carry, mask    VecPhysical
}

func newTiler() tiler {
	b := newBank()
	return tiler{held: b.take(side), sum: b.take(side), streamed: b.one(), temp: b.one(), carry: b.one(), mask: b.one()}
}

func (w tiler) column(c int) VecPhysical { return w.sum[c%side] }

// A sink takes a column that is leaving the window.
type sink func(c int, sum VecPhysical)

func storeTo(t Mem) sink {
	return func(c int, sum VecPhysical) { VMOVDQU64(sum, t.Offset(c*vector)) }
}

// carryTo turns finished columns into limbs.
func (w tiler) carryTo(z Mem) sink {
	return func(c int, sum VecPhysical) {
		VPADDQ(w.carry, sum, sum)
		VPSRLQ(U8(limbBits), sum, w.carry)
		VPANDQ(w.mask, sum, sum)
		VMOVDQU64(sum, z.Offset(c*vector))
	}
}

// step adds y·held[:count] to the columns from c up, and slides the window past c.
func (w tiler) step(t Mem, c int, y VecPhysical, count int, out sink) {
	for i, x := range w.held[:count] {
		VPMADD52LUQ(y, x, w.column(c+i))
	}
	out(c, w.column(c))
	VMOVDQU64(t.Offset((c+side)*vector), w.column(c))
	for i, x := range w.held[:count] {
		VPMADD52HUQ(y, x, w.column(c+i+1))
	}
}

// tile streams ten limbs, each of which fetch loads, and advances t.
func (w tiler) tile(t Mem, fetch func(j int), out sink) {
	for j := range side {
		fetch(j)
		w.step(t, j, w.streamed, side, out)
	}
	advance(t, side*vector)
}

// row streams count limbs of the batch y, and writes the window back.
func (w tiler) row(t, y Mem, count Register) {
	loop("tile", count, side, func() {
		w.tile(t, func(j int) { VMOVDQU64(y.Offset(j*vector), w.streamed) }, storeTo(t))
		advance(y, side*vector)
	})
	store(t, w.sum)
}

func (w tiler) clearColumns(t Mem, n Register) {
	t = cursor(t)
	zero(w.temp)
	loop("clear", clone(n), side, func() {
		for c := range 2 * side {
			VMOVDQU64(w.temp, t.Offset(c*vector))
		}
		advance(t, 2*side*vector)
	})
}

func batchProduct() {
	function("batchProduct", "func(t, x, y *uint64, n int)",
		"batchProduct sets the 2n columns t to x·y, for batches of n limbs.")
	w, t, x, y, n := newTiler(), pointer("t"), pointer("x"), pointer("y"), integer("n")
	w.clearColumns(t, n)
	loop("row", clone(n), side, func() {
		load(w.held, x)
		load(w.sum, t)
		w.row(cursor(t), cursor(y), clone(n))
		advance(x, side*vector)
		advance(t, side*vector)
	})
	ret()
}

func batchSquare() {
	function("batchSquare", "func(t, x *uint64, n int)",
		"batchSquare sets the 2n columns t to x², for a batch of n limbs.")
	w, t, x, n := newTiler(), pointer("t"), pointer("x"), integer("n")
	w.clearColumns(t, n)
	loop("row", n, side, func() {
		load(w.held, x)
		load(w.sum, t)
		advance(x, side*vector)

		Comment("Products of two different held limbs.")
		for j, y := range w.held {
			w.step(t, j, y, j, storeTo(t))
		}

		Comment("Products of a held limb and a higher one.")
		above, higher := cursor(t), clone(n)
		advance(above, side*vector)
		SUBQ(U8(side), higher)
		w.row(above, cursor(x), higher)

		Comment("No later row reaches these columns: double them and add the squares.")
		for i, limb := range w.held {
			for half, add := range []func(...Op){VPMADD52LUQ, VPMADD52HUQ} {
				column := t.Offset((2*i + half) * vector)
				VMOVDQU64(column, w.temp)
				VPADDQ(w.temp, w.temp, w.temp)
				add(limb, limb, w.temp)
				VMOVDQU64(w.temp, column)
			}
		}
		advance(t, 2*side*vector)
	})
	ret()
}

func batchReduce() {
	function("batchReduce", "func(z, t, p1 *uint64, n int)",
		"batchReduce sets the batch z to t/R mod p, below t/R + p, and overwrites t.",
		"p1 is the n limbs of p+1.")
	w, z, t, p1, n := newTiler(), pointer("z"), pointer("t"), pointer("p1"), integer("n")
	rest := clone(n)
	SUBQ(U8(side), rest)

	loop("row", clone(rest), side, func() {
		at, p := cursor(t), cursor(p1)
		w.digits(at, p)
		loop("tile", clone(rest), side, func() { w.modulusTile(at, p, storeTo(at)) })
		store(at, w.sum)
		advance(t, side*vector)
	})

	Comment("The columns that leave the last row are the result.")
	zero(w.carry)
	splat(w.mask, 1<<limbBits-1)
	w.digits(t, p1)
	loop("last", rest, side, func() {
		w.modulusTile(t, p1, w.carryTo(z))
		advance(z, side*vector)
	})
	for c, sum := range w.sum {
		w.carryTo(z)(c, sum)
	}
	ret()
}

// digits is the first tile of a row of the reduction. It finds and holds ten
// Montgomery digits, each of which depends on those before. A digit keeps its
// column's high bits, which IFMA ignores.
func (w tiler) digits(t, p1 Mem) {
	load(w.sum, t)
	for c, m := range w.held {
		VMOVDQA64(w.column(c), m)
		VMOVDQU64(t.Offset((c+side)*vector), w.column(c))
		VPSRLQ(U8(limbBits), m, w.temp)
		VPADDQ(w.temp, w.column(c+1), w.column(c+1))
		for j := 1; j < side; j++ {
			VPBROADCASTQ(p1.Offset(j*word), w.streamed)
			VPMADD52LUQ(w.streamed, m, w.column(c+j))
			VPMADD52HUQ(w.streamed, m, w.column(c+j+1))
		}
	}
	advance(t, side*vector)
}

// modulusTile multiplies the held digits by the next ten limbs of p+1.
func (w tiler) modulusTile(t, p1 Mem, out sink) {
	advance(p1, side*word)
	w.tile(t, func(j int) { VPBROADCASTQ(p1.Offset(j*word), w.streamed) }, out)
}
