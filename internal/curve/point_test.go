package curve

import (
	"math/big"
	"slices"
	"testing"
)

// The point kernels are polynomials, so their inputs here need not be on the
// curve, and can sit at the limb bounds.

// A model is one lane of four coordinates, in math/big.
type model [4]*big.Int

func (f fixture[L]) model(batch interface{ coordinates() [4]*fe[L] }, lane int) (m model) {
	for i, x := range batch.coordinates() {
		m[i] = f.integer(x.lane(lane))
	}
	return m
}

func (p *points[L]) coordinates() [4]*fe[L]   { return [4]*fe[L]{&p.xn, &p.xd, &p.yn, &p.yd} }
func (e *extended[L]) coordinates() [4]*fe[L] { return [4]*fe[L]{&e.plus, &e.minus, &e.z, &e.t} }
func (q *addends[L]) coordinates() [4]*fe[L]  { return [4]*fe[L]{&q.plus, &q.minus, &q.z2, &q.t2d} }

func (p model) xyzt() (X, Y, Z, T *big.Int) {
	return times(p[0], p[3]), times(p[2], p[1]), times(p[1], p[3]), times(p[0], p[2])
}

func doubled(p model) model {
	X, Y, Z, _ := p.xyzt()
	XX, YY := times(X, X), times(Y, Y)
	return model{times(plus(X, X), Y), minus(YY, XX), plus(YY, XX), minus(times(plus(Z, Z), Z), minus(YY, XX))}
}

func added(e, q model) model {
	B, A, D, C := times(e[0], q[0]), times(e[1], q[1]), times(e[2], q[2]), times(e[3], q[3])
	return model{minus(B, A), plus(D, C), plus(B, A), minus(D, C)}
}

// picked returns the addend that a biased digit names.
func picked(biased uint64, entry func(j int) model) model {
	zero, one := big.NewInt(0), big.NewInt(1)
	switch digit := int(biased) - tableSize; {
	case digit > 0:
		return entry(digit - 1)
	case digit < 0:
		q := entry(-digit - 1)
		return model{q[1], q[0], q[2], minus(zero, q[3])}
	}
	return model{one, one, big.NewInt(2), zero}
}

func (f fixture[L]) points() points[L] { return points[L]{f.fe(), f.fe(), f.fe(), f.fe()} }

func (f fixture[L]) addends() addends[L] { return addends[L]{f.fe(), f.fe(), f.fe(), f.fe()} }

func (f fixture[L]) checkLanes(what string, want func(lane int) model, got ...*fe[L]) {
	f.Helper()
	for lane := range laneCount[L]() {
		for i, x := range want(lane) {
			f.check(what, got[i].lane(lane), x)
		}
	}
}

func (f fixture[L]) checkPoints(what string, got *points[L], want func(lane int) model) {
	f.Helper()
	f.checkLanes(what, want, &got.xn, &got.xd, &got.yn, &got.yd)
}

func TestDouble(t *testing.T) { eachPath(t, suite.double) }

func (f fixture[L]) double() {
	w := f.curve.workspace()
	for range f.rounds(2400) {
		p := f.points()
		got, singles := []points[L]{p}, make([]Point, laneCount[L]())
		w.store(singles, got)
		want := func(lane int) model { return doubled(doubled(f.model(&p, lane))) }
		w.doubleAll(got, 2)
		f.checkPoints("in a batch", &got[0], want)
		for i := range singles {
			w.doubleOne(singles[i:i+1], 2)
		}
		f.checkPoints("alone", &w.load(singles)[0], want)
	}
}

func TestPrepare(t *testing.T) { eachPath(t, suite.prepare) }

func (f fixture[L]) prepare() {
	w := f.curve.workspace()
	d := times(big.NewInt(-121665), new(big.Int).ModInverse(big.NewInt(121666), prime))
	for range f.rounds(2400) {
		p, q := f.points(), &w.q[0]
		w.toAddends(w.q, []points[L]{p})
		f.checkLanes("prepare", func(lane int) model {
			X, Y, Z, T := f.model(&p, lane).xyzt()
			return model{plus(Y, X), minus(Y, X), plus(Z, Z), times(plus(d, d), T)}
		}, &q.plus, &q.minus, &q.z2, &q.t2d)
	}
}

func TestAdd(t *testing.T) { eachPath(t, suite.addPoints) }

func (f fixture[L]) addPoints() {
	const digitCount = 2*tableSize + 1
	w, lanes := f.curve.workspace(), laneCount[L]()
	for round := range f.rounds(48) * digitCount {
		p, e, q, row := w.p[:pointBatches], w.e[:pointBatches], w.q[:pointBatches], w.rows[:rowBatches[L]()]
		for i := range p {
			e[i], q[i] = extended[L]{f.fe(), f.fe(), f.fe(), f.fe()}, f.addends()
			for j := range w.table {
				w.table[j][i] = f.addends()
			}
		}
		for i := range row {
			row[i] = f.addends()
		}
		check := func(what string, addend func(i, lane int) model) {
			for i := range p {
				f.checkPoints(what, &p[i], func(lane int) model { return added(f.model(&e[i], lane), addend(i, lane)) })
			}
		}

		w.addPoints(&p[0], &e[0], &q[0], len(p))
		check("addPoints", func(i, lane int) model { return f.model(&q[i], lane) })

		var digits L
		for i := range len(p) * lanes {
			digits[i%lanes] |= f.random.Uint64N(digitCount) << (i / lanes * 8)
		}
		w.digits = digits
		w.addRow(&p[0], &e[0], &q[0], len(p), &row[0], &w.digits)
		check("addRow", func(i, lane int) model {
			return picked(digits[lane]>>(8*i)&0xff, func(j int) model { return f.model(&row[j/lanes], j%lanes) })
		})

		digit := uint64(round % digitCount)
		sixteenfold := slices.Clone(p)
		w.window(&p[0], &e[0], &q[0], len(p), &w.table, digit)
		w.doubleAll(sixteenfold, window)
		w.toExtended(sixteenfold) // into e
		check("window", func(i, lane int) model {
			return picked(digit, func(j int) model { return f.model(&w.table[j][i], lane) })
		})
	}
}

func (c *choices) at(i int) uint64 { return c[i/8] >> (i % 8 * 8) & 0xff }

func TestAddSum(t *testing.T) { eachPath(t, suite.addSum) }

func (f fixture[L]) addSum() {
	w, lanes := f.curve.workspace(), laneCount[L]()
	if w.addSum == nil {
		f.Skip("a batch is one point")
	}
	for range f.rounds(480) {
		table, p := &sums[L]{f.addends(), f.addends(), f.addends(), f.addends()}, w.p[:batches[L](32)]
		for i := range p {
			p[i] = f.points()
		}
		var c choices
		for i := range c {
			c[i] = f.random.Uint64() & (0x0101010101010101 * uint64(0x80|(len(table)*lanes-1)))
		}
		before := slices.Clone(p)
		w.addSum(&p[0], &w.e[0], &w.q[0], len(p), table, &c)
		for i := range p {
			f.checkPoints("addSum", &p[i], func(lane int) model {
				choice := int(c.at(lane*len(p) + i))
				X, Y, Z, T := f.model(&before[i], lane).xyzt()
				entry := func(int) model { return f.model(&table[choice%0x80/lanes], choice%lanes) }
				return added(model{plus(Y, X), minus(Y, X), Z, T}, picked(uint64(tableSize+signOf(choice>>7)), entry))
			})
		}
	}
}

func TestAddQuad(t *testing.T) { eachPath(t, suite.addQuad) }

func (f fixture[L]) addQuad() {
	w := f.curve.workspace()
	if w.addQuad == nil {
		f.Skip("a batch is one point")
	}
	for range f.rounds(2400) {
		p, q, singles := f.points(), f.addends(), make([]Point, laneCount[L]())
		w.store(singles, []points[L]{p})
		for lane := range singles {
			w.quad.set(&singles[lane])
			w.doubleAndAdd(1, &q, lane)
			w.quad.get(&singles[lane])
		}
		f.checkPoints("addQuad", &w.load(singles)[0], func(lane int) model {
			X, Y, Z, T := doubled(f.model(&p, lane)).xyzt()
			return added(model{plus(Y, X), minus(Y, X), Z, T}, f.model(&q, lane))
		})
	}
}

func TestMovesBetweenLanes(t *testing.T) { eachPath(t, suite.moves) }

func (f fixture[L]) moves() {
	w, lanes := f.curve.workspace(), laneCount[L]()
	for j := range w.table {
		for batch := range w.table[j] {
			w.table[j][batch] = f.addends()
		}
	}
	for batch := range pointBatches {
		w.transpose(&w.rows[0], &w.table[0][batch])
		for at := range w.rows {
			base, first, q := at/rowBatches[L](), at%rowBatches[L]()*lanes, &w.rows[at]
			f.checkLanes("transpose", func(lane int) model { return f.model(&w.table[first+lane][batch], base) }, &q.plus, &q.minus, &q.z2, &q.t2d)
		}
	}
}
