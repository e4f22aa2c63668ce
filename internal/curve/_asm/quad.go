package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A quadField is a field of four lanes, which it can treat differently.
type quadField interface {
	field
	// load returns x in registers.
	load(x fe) fe
	// permute returns the result of VPERMQ with the given order.
	permute(x fe, order uint64) fe
	// only applies an instruction to z and x, in the given lanes of z's registers.
	only(lanes uint8, instruction func(...Op), z, x fe)
}

// The lanes of a point's coordinates.
const yd, yn, xd, xn = 0, 1, 2, 3

// quadKernels emits the formulas for one point, with its four coordinates in four
// lanes. Each of their stages is then a single product.
func (m *x86) quadKernels(newField func() quadField) {
	m.kernel("DoubleQuad", "p *, times int", func() {
		q, stored := quads{newField()}, four.element(pointer("p"))
		p := q.load(stored)
		m.repeat("times", func() { q.store(p, q.double(p)) })
		q.store(stored, p)
	})
	m.kernel("AddQuad", "p, q *", func() {
		q, p := quads{newField()}, four.element(pointer("p"))
		q.store(p, q.addPoints(p, four.element(pointer("q"))))
	})
}

type quads struct{ quadField }

// shuffle returns the given lanes of x.
func (q quads) shuffle(x fe, a, b, c, d uint64) fe { return q.permute(x, a|b<<2|c<<4|d<<6) }

// double returns 2p, carried. One lane subtracts two squares, which the bias allows
// because the square of carried limbs is below 2^60.
func (q quads) double(p fe) fe {
	const XX, YY = 1, 2                                                            // lanes of (Z², X², Y², (X+Y)²)
	w := q.load(q.mul(q.shuffle(p, xd, xn, yn, xn), q.shuffle(p, yd, yd, xd, yd))) // (Z, X, Y, X)
	q.only(1<<3, VPADDQ, w, q.shuffle(w, 2, 2, 2, 2))
	squares := q.square(q.carry(w))
	w = q.biased(squares)
	q.only(1<<yd, VPADDQ, w, squares)
	other := q.shuffle(squares, XX, YY, XX, XX)
	q.only(1<<yd|1<<yn, VPADDQ, w, other)
	q.only(1<<xd|1<<xn, VPSUBQ, w, other)
	q.only(1<<yd|1<<xn, VPSUBQ, w, q.shuffle(squares, YY, YY, YY, YY))
	return q.carry(w)
}

// addPoints returns p plus the addend (2Z, Y+X, 2d·T, Y−X), carried.
func (q quads) addPoints(p, addend fe) fe {
	// butterfly returns left ± right, or left alone, as each lane needs.
	butterfly := func(left, right fe, sums, differences uint8) fe {
		w := q.biased(left)
		q.only(sums, VPADDQ, w, right)
		q.only(differences, VPSUBQ, w, right)
		return q.carry(w)
	}
	const Z, Y, T, X = 0, 1, 2, 3
	e := q.mul(q.shuffle(p, xd, yn, xn, xn), q.shuffle(p, yd, xd, yn, yd))
	e = butterfly(q.shuffle(e, Z, Y, T, Y), q.shuffle(e, X, X, X, X), 1<<1, 1<<3) // (Z, Y+X, T, Y−X)
	const D, B, C, A = 0, 1, 2, 3
	e = q.mul(e, addend)
	return butterfly(q.shuffle(e, D, B, D, B), q.shuffle(e, C, A, C, A), 1<<yn|1<<xd, 1<<yd|1<<xn)
}
