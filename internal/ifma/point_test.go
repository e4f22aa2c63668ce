//go:build amd64 && !purego

package ifma

import (
	"math/big"
	"slices"
	"testing"
)

// The point kernels are polynomials, so their inputs here need not be on the
// curve, and can sit at the limb bounds.

// A model is one lane of four coordinates, in math/big.
type model [4]*big.Int

func modelOf(lane int, a, b, c, d *fe) model {
	return model{a.integer(lane), b.integer(lane), c.integer(lane), d.integer(lane)}
}

func (p *points) model(lane int) model   { return modelOf(lane, &p.xn, &p.xd, &p.yn, &p.yd) }
func (e *extended) model(lane int) model { return modelOf(lane, &e.plus, &e.minus, &e.z, &e.t) }
func (q *addends) model(lane int) model  { return modelOf(lane, &q.plus, &q.minus, &q.z, &q.t2d) }

func (p model) xyzt() (X, Y, Z, T *big.Int) {
	return mul(p[0], p[3]), mul(p[2], p[1]), mul(p[1], p[3]), mul(p[0], p[2])
}

func doubled(p model) model {
	X, Y, Z, _ := p.xyzt()
	XX, YY := mul(X, X), mul(Y, Y)
	return model{mul(add(X, X), Y), sub(YY, XX), add(YY, XX), sub(mul(add(Z, Z), Z), sub(YY, XX))}
}

func added(e, q model) model {
	B, A, D, C := mul(e[0], q[0]), mul(e[1], q[1]), mul(add(e[2], e[2]), q[2]), mul(e[3], q[3])
	return model{sub(B, A), add(D, C), add(B, A), sub(D, C)}
}

// picked returns the addend that a biased digit names.
func picked(biased uint64, entry func(j int) model) model {
	zero, one := big.NewInt(0), big.NewInt(1)
	switch digit := int(biased) - tableSize; {
	case digit > 0:
		return entry(digit - 1)
	case digit < 0:
		q := entry(-digit - 1)
		return model{q[1], q[0], q[2], sub(zero, q[3])}
	}
	return model{one, one, one, zero}
}

func (f fixture) points() points { return points{f.fe(), f.fe(), f.fe(), f.fe()} }

func (f fixture) addends() addends { return addends{f.fe(), f.fe(), f.fe(), f.fe()} }

func (f fixture) checkLanes(what string, want func(lane int) model, got ...*fe) {
	f.Helper()
	for lane := range lanes {
		for i, x := range want(lane) {
			f.check(what, got[i].lane(lane), x)
		}
	}
}

func (f fixture) checkPoints(what string, got *points, want func(lane int) model) {
	f.Helper()
	f.checkLanes(what, want, &got.xn, &got.xd, &got.yn, &got.yd)
}

func TestDouble(t *testing.T) {
	f, w := newFixture(t), new(workspace)
	for range 300 {
		p := f.points()
		got := []points{p}
		var singles [lanes]Point
		w.store(singles[:], got)
		want := func(lane int) model { return doubled(doubled(p.model(lane))) }
		w.double(got, 2)
		f.checkPoints("in a batch", &got[0], want)
		for i := range singles {
			singles[i].double(2)
		}
		f.checkPoints("alone", &w.load(singles[:])[0], want)
	}
}

func TestPrepare(t *testing.T) {
	f, w := newFixture(t), new(workspace)
	d := mul(big.NewInt(-121665), new(big.Int).ModInverse(big.NewInt(121666), prime))
	for range 300 {
		p, q := f.points(), &w.q[0]
		w.prepare(w.q[:], []points{p})
		f.checkLanes("prepare", func(lane int) model {
			X, Y, Z, T := p.model(lane).xyzt()
			return model{add(Y, X), sub(Y, X), Z, mul(add(d, d), T)}
		}, &q.plus, &q.minus, &q.z, &q.t2d)
	}
}

func TestAdd(t *testing.T) {
	const digitCount = 2*tableSize + 1
	f, w := newFixture(t), new(workspace)
	for round := range 6 * digitCount {
		p, e, q := w.p[:pointBatches], w.e[:pointBatches], w.q[:]
		for i := range p {
			e[i], q[i] = extended{f.fe(), f.fe(), f.fe(), f.fe()}, f.addends()
			for j := range w.table {
				w.table[j][i] = f.addends()
			}
		}
		check := func(what string, addend func(i, lane int) model) {
			for i := range p {
				f.checkPoints(what, &p[i], func(lane int) model { return added(e[i].model(lane), addend(i, lane)) })
			}
		}

		pointAdd(&p[0], &e[0], &q[0], len(p))
		check("pointAdd", func(i, lane int) model { return q[i].model(lane) })

		var digits [lanes]uint64
		for i := range len(p) * lanes {
			digits[i%lanes] |= f.random.Uint64N(digitCount) << (i / lanes * 8)
		}
		pointAddRow(&p[0], &e[0], len(p), &q[0], &digits)
		check("pointAddRow", func(i, lane int) model { return picked(digits[lane]>>(8*i)&0xff, q[0].model) })

		digit := uint64(round % digitCount)
		sixteenfold := slices.Clone(p)
		pointWindow(&p[0], &e[0], &q[0], len(p), &w.table, digit)
		w.double(sixteenfold, window)
		w.extend(sixteenfold) // into e
		check("pointWindow", func(i, lane int) model {
			return picked(digit, func(j int) model { return w.table[j][i].model(lane) })
		})
	}
}
