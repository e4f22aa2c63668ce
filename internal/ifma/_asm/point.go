package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The formulas are those of Hisil, Wong, Carter and Dawson for a = −1. Each is
// cut into two stages of three or four independent products, which fit in the
// registers. A stage runs over all batches before the next begins, so one
// batch's carries overlap the next one's products.

// coordinates returns the four field elements at m.
func coordinates(m Mem) (a, b, c, d fe) {
	return inMemory(m), inMemory(m.Offset(feSize)), inMemory(m.Offset(2 * feSize)), inMemory(m.Offset(3 * feSize))
}

func pointKernels() {
	kernel("pointDouble", "p, scratch *, n, times int", func() {
		f := newField(ZMM)
		repeat("again", "times", func() {
			forEach("project", pointSize, []string{"scratch", "p"}, func(at []Mem) { f.project(at[0], at[1]) })
			forEach("double", pointSize, []string{"p", "scratch"}, func(at []Mem) { f.double(at[0], at[1]) })
		})
	})

	kernel("pointExtend", "e, p *, n int", func() {
		f := newField(ZMM)
		forEach("next", pointSize, []string{"e", "p"}, func(at []Mem) { f.extend(at[0], at[1]) })
	})

	kernel("pointPrepare", "q, e *, n int", func() {
		f := newField(ZMM)
		forEach("next", pointSize, []string{"q", "e"}, func(at []Mem) {
			for offset := 0; offset < 3*feSize; offset += feSize {
				store(inMemory(at[0].Offset(offset)), f.load(inMemory(at[1].Offset(offset))))
			}
			t2d, t := inMemory(at[0].Offset(3*feSize)), inMemory(at[1].Offset(3*feSize))
			store(t2d, f.carry(f.mul(t, f.constant(twoD))))
		})
	})

	kernel("pointAdd", "p, e, q *, n int", func() {
		f := newField(ZMM)
		fetch := func(x fe) func() fe { return func() fe { return x } }
		forEach("next", pointSize, []string{"p", "e", "q"}, func(at []Mem) {
			plus, minus, z, t2d := coordinates(at[2])
			f.addPoints(at[0], at[1], addend{fetch(plus), fetch(minus), fetch(z), fetch(t2d)})
		})
	})
}

// project writes X, Y, Z and X+Y of the point p to dst.
func (f field) project(dst, p Mem) {
	xn, xd, yn, yd := coordinates(p)
	outX, outY, outZ, outSum := coordinates(dst)
	X := f.mul(xn, yd)
	store(outX, f.carry(X))
	Y := f.mul(yn, xd)
	store(outY, f.carry(Y))
	store(outSum, f.carry(f.add(X, Y)))
	store(outZ, f.carry(f.mul(xd, yd)))
}

// double sets p to twice the point that project left at src:
// x = 2XY / (Y² − X²) and y = (Y² + X²) / (2Z² − Y² + X²).
func (f field) double(p, src Mem) {
	xn, xd, yn, yd := coordinates(p)
	X, Y, Z, XplusY := coordinates(src)
	XX, YY := f.square(X), f.square(Y)
	store(yn, f.carry(f.add(YY, XX)))
	store(xd, f.carry(f.sub(YY, XX)))
	store(xn, f.carry(f.sub(f.square(XplusY), yn)))
	ZZ := f.square(Z)
	store(yd, f.carry(f.sub(f.add(ZZ, ZZ), xd)))
}

// extend writes Y+X, Y−X, Z and T of the point p to e.
func (f field) extend(e, p Mem) {
	xn, xd, yn, yd := coordinates(p)
	plus, minus, Z, T := coordinates(e)
	X, Y := f.mul(xn, yd), f.mul(yn, xd)
	store(plus, f.carry(f.add(Y, X)))
	store(minus, f.carry(f.sub(Y, X)))
	store(Z, f.carry(f.mul(xd, yd)))
	store(T, f.carry(f.mul(xn, yn)))
}

// An addend fetches Y+X, Y−X, Z and 2d·T of a point, each when it is needed.
type addend struct{ plus, minus, z, t2d func() fe }

// addPoints sets p to e + q: x = (B − A) / (D + C) and y = (B + A) / (D − C).
// The formula is complete.
func (f field) addPoints(p, e Mem, q addend) {
	xn, xd, yn, yd := coordinates(p)
	plus, minus, Z, T := coordinates(e)
	A := f.mul(minus, q.minus())
	B := f.mul(plus, q.plus())
	store(xn, f.carry(f.sub(B, A)))
	store(yn, f.carry(f.add(B, A)))
	D := f.mul(Z, q.z())
	D = f.add(D, D)
	C := f.mul(T, q.t2d())
	store(xd, f.carry(f.add(D, C)))
	store(yd, f.carry(f.sub(D, C)))
}

// quadKernel doubles one point, with its four coordinates in four lanes. Each
// stage of project and double is then a single product.
func quadKernel() {
	const xn, xd, yn, yd = 3, 2, 1, 0 // lanes before and after a doubling
	const XX, YY = 1, 2               // lanes of (Z², X², Y², (X+Y)²)
	kernel("quadDouble", "p *, times int", func() {
		f, p := newField(YMM), pointer("p")
		shuffle := func(x fe, a, b, c, d uint64) fe {
			return limbwise(func(i int) Op { return f.apply(VPERMQ, Imm(a|b<<2|c<<4|d<<6), x[i]) })
		}
		only := func(k Op, instruction func(...Op), z, x fe) {
			for i := range z {
				instruction(x[i], z[i], k, z[i])
			}
		}
		last, first := laneMask(1<<3), laneMask(1<<yd)
		plusX, minusX, minusY := laneMask(1<<yd|1<<yn), laneMask(1<<xd|1<<xn), laneMask(1<<yd|1<<xn)
		stored := limbwise(func(i int) Op { return p.Offset(32 * i) })
		v := f.load(stored)
		repeat("again", "times", func() {
			w := f.mul(shuffle(v, xd, xn, yn, xn), shuffle(v, yd, yd, xd, yd)) // (Z, X, Y, X)
			only(last, VPADDQ, w, limbwise(func(i int) Op { return f.apply(VPUNPCKLQDQ, w[i], w[i]) }))
			squares := f.square(f.carry(w))
			w = f.add(squares, f.constant(bias))
			only(first, VPADDQ, w, squares)
			other := shuffle(squares, XX, YY, XX, XX)
			only(plusX, VPADDQ, w, other)
			only(minusX, VPSUBQ, w, other)
			only(minusY, VPSUBQ, w, shuffle(squares, YY, YY, YY, YY))
			store(v, f.carry(w))
		})
		store(stored, v)
	})
}
