package main

import . "github.com/mmcloughlin/avo/operand"

// fieldKernels emits the arithmetic that every target has.
func (t target) fieldKernels() {
	binary := func(name string, operation func(f field, x, y fe) fe) {
		t.kernel(name, "z, x, y *, n int", func() {
			f := t.newField()
			t.forEach(t.feSize(), []string{"z", "x", "y"}, func(at []Mem) {
				f.store(t.element(at[0]), f.carry(operation(f, t.element(at[1]), t.element(at[2]))))
			})
		})
	}
	binary("Mul", field.mul)
	binary("Add", field.add)
	binary("Sub", func(f field, x, y fe) fe { return f.sub(f.biased(x), y) })

	t.kernel("Square", "z *, n, times int", func() {
		f := t.newField()
		t.repeat("times", func() {
			t.forEach(t.feSize(), []string{"z"}, func(at []Mem) {
				f.store(t.element(at[0]), f.carry(f.square(t.element(at[0]))))
			})
		})
	})
}

// pointKernels emits the formulas of Hisil, Wong, Carter and Dawson for a = −1.
// Each is cut into two stages of three or four independent products. A stage runs
// over all batches before the next begins, so one batch's carries overlap the
// next one's products.
func (t target) pointKernels() {
	t.kernel("Double", "p, scratch *, n, times int", func() {
		f := t.newField()
		t.repeat("times", func() {
			t.forEachPair(f, "scratch", "p", project)
			t.forEachPair(f, "p", "scratch", double)
		})
	})
	t.kernel("Extend", "e, p *, n int", func() { t.forEachPair(t.newField(), "e", "p", extend) })
	t.kernel("Prepare", "q, e *, n int", func() { t.forEachPair(t.newField(), "q", "e", prepare) })
	t.kernel("AddPoints", "p, e, q *, n int", func() {
		f := t.newField()
		t.forEach(t.pointSize(), []string{"p", "e", "q"}, func(at []Mem) {
			addPoints(f, t.point(at[0]), t.point(at[1]), addendAt(t.point(at[2])))
		})
	})
}

// project writes X, Y, Z and X+Y of the point p to dst.
func project(f field, dst, p point) {
	xn, xd, yn, yd := p.coordinates()
	outX, outY, outZ, outSum := dst.coordinates()
	X := f.keep(f.mul(xn, yd))
	f.store(outX, f.carry(X))
	Y := f.mul(yn, xd)
	f.store(outY, f.carry(Y))
	f.store(outSum, f.carry(f.add(X, Y)))
	f.store(outZ, f.carry(f.mul(xd, yd)))
}

// double sets p to twice the point that project left at src:
// x = 2XY / (Y² − X²) and y = (Y² + X²) / (2Z² − Y² + X²).
func double(f field, p, src point) {
	xn, xd, yn, yd := p.coordinates()
	X, Y, Z, XplusY := src.coordinates()
	XX, YY := f.keep(f.square(X)), f.biasing().square(Y)
	f.store(yn, f.carry(f.add(YY, XX)))
	f.store(xd, f.carry(f.sub(YY, XX)))
	f.store(xn, f.carry(f.sub(f.biasing().square(XplusY), yn)))
	ZZ := f.biasing().square(Z)
	f.store(yd, f.carry(f.sub(f.add(ZZ, ZZ), xd)))
}

// extend writes Y+X, Y−X, Z and T of the point p to e.
func extend(f field, e, p point) {
	xn, xd, yn, yd := p.coordinates()
	plus, minus, Z, T := e.coordinates()
	X, Y := f.keep(f.mul(xn, yd)), f.biasing().mul(yn, xd)
	f.store(plus, f.carry(f.add(Y, X)))
	f.store(minus, f.carry(f.sub(Y, X)))
	f.store(Z, f.carry(f.mul(xd, yd)))
	f.store(T, f.carry(f.mul(xn, yn)))
}

// prepare writes Y+X, Y−X, 2Z and 2d·T of the extended point e to q.
func prepare(f field, q, e point) {
	plus, minus, Z, T := e.coordinates()
	outPlus, outMinus, z2, t2d := q.coordinates()
	f.store(outPlus, plus)
	f.store(outMinus, minus)
	f.store(z2, f.carry(f.add(Z, Z)))
	f.store(t2d, f.carry(f.timesTwoD(T)))
}

// An addend fetches Y+X, Y−X, 2Z and 2d·T of a point, each when it is needed.
type addend struct{ plus, minus, z2, t2d func() fe }

func addendAt(q point) addend {
	fetch := func(x fe) func() fe { return func() fe { return x } }
	return addend{fetch(q[0]), fetch(q[1]), fetch(q[2]), fetch(q[3])}
}

// addPoints sets p to e + q: x = (B − A) / (D + C) and y = (B + A) / (D − C).
// The formula is complete.
func addPoints(f field, p, e point, q addend) {
	xn, xd, yn, yd := p.coordinates()
	plus, minus, Z, T := e.coordinates()
	A := f.keep(f.mul(minus, q.minus()))
	B := f.biasing().mul(plus, q.plus())
	f.store(xn, f.carry(f.sub(B, A)))
	f.store(yn, f.carry(f.add(B, A)))
	D := f.keep(f.biasing().mul(Z, q.z2()))
	C := f.mul(T, q.t2d())
	f.store(xd, f.carry(f.add(D, C)))
	f.store(yd, f.carry(f.sub(D, C)))
}
