package curve

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/internal/outside"
)

const limbBound = 1<<51 + 1<<18

var prime = new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 255), big.NewInt(19))

func mod(x *big.Int) *big.Int      { return x.Mod(x, prime) }
func plus(x, y *big.Int) *big.Int  { return mod(new(big.Int).Add(x, y)) }
func minus(x, y *big.Int) *big.Int { return mod(new(big.Int).Sub(x, y)) }
func times(x, y *big.Int) *big.Int { return mod(new(big.Int).Mul(x, y)) }

func inRadix(bits uint, digits ...uint64) *big.Int {
	z := new(big.Int)
	for _, digit := range slices.Backward(digits) {
		z.Lsh(z, bits).Add(z, new(big.Int).SetUint64(digit))
	}
	return z
}

func (f fixture[L]) wholeWords() bool { return f.curve.kernels.form == wholeWords{} }

func (f fixture[L]) integer(x limbs) *big.Int {
	if f.wholeWords() {
		return inRadix(64, x[:4]...)
	}
	return inRadix(51, x[:]...)
}

func (x *fe[L]) lane(i int) (l limbs) {
	x.getLane(i, &l)
	return l
}

func (x column[L]) at(i int) (l limbs) {
	x.get(i, &l)
	return l
}

// A fixture draws inputs at the limb bounds, and checks outputs against math/big.
type fixture[L lanes] struct {
	*testing.T
	curve  *path[L]
	random *rand.Rand
}

// A suite is a fixture of any number of lanes.
type suite interface {
	fieldKernels()
	rfc9496()
	double()
	prepare()
	addPoints()
	addQuad()
	addSum()
	manyLeftovers()
	moves()
	wholeCurve()
	leftovers()
}

func eachPath(t *testing.T, test func(suite)) {
	for _, c := range All() {
		t.Run(c.Path(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			switch c := c.(type) {
			case *path[[1]uint64]:
				test(fixture[[1]uint64]{t, c, random})
			case *path[[4]uint64]:
				test(fixture[[4]uint64]{t, c, random})
			case *path[[8]uint64]:
				test(fixture[[8]uint64]{t, c, random})
			default:
				t.Fatalf("no fixture for %T", c)
			}
		})
	}
}

// rounds returns how many batches make the given number of values.
func (fixture[L]) rounds(values int) int { return batches[L](values) }

// words draws them from next to the values at which a carry starts or stops.
func (f fixture[L]) words() (l limbs) {
	const ones = 1<<64 - 1
	if f.random.IntN(4) == 0 { // around p and 2p
		return limbs{ones - f.random.Uint64N(41), ones, ones, ones >> f.random.IntN(2), f.random.Uint64()}
	}
	for i := range l {
		choices := []uint64{0, 0, 1, f.random.Uint64N(60), topBit - 1, topBit, ones / 19, ones / 38, ones, ones, f.random.Uint64()}
		l[i] = choices[f.random.IntN(len(choices))]
	}
	return l
}

func (f fixture[L]) limbs() (l limbs) {
	if f.wholeWords() {
		return f.words()
	}
	const top = limbBound - 1
	switch f.random.IntN(9) {
	case 0:
		return limbs{}
	case 1, 2:
		return limbs{top, top, top, top, top}
	case 3: // around p
		return limbs{limbMask - 20 + f.random.Uint64N(24), limbMask, limbMask, limbMask, limbMask}
	case 4: // whose products are just over 2^51, and so the furthest below their rounded values
		const root = 47453133
		return limbs{root, root, root, root, root}
	}
	for i := range l {
		choices := []uint64{0, 1, limbMask, limbMask + 1, top, f.random.Uint64N(limbBound), f.random.Uint64N(limbBound)}
		l[i] = choices[f.random.IntN(len(choices))]
	}
	return l
}

func (f fixture[L]) fe() (x fe[L]) {
	for lane := range laneCount[L]() {
		l := f.limbs()
		x.setLane(lane, &l)
	}
	return x
}

func (f fixture[L]) check(what string, got limbs, want *big.Int) {
	f.Helper()
	for _, limb := range got {
		if limb >= limbBound && !f.wholeWords() {
			f.Fatalf("%s: a limb of %x is out of bounds", what, got)
		}
	}
	if minus(f.integer(got), want).Sign() != 0 {
		f.Fatalf("%s: got %x, want %x", what, mod(f.integer(got)), want)
	}
}

func TestFieldKernels(t *testing.T) { eachPath(t, suite.fieldKernels) }

func (f fixture[L]) fieldKernels() {
	w := f.curve.workspace()
	for round := range f.rounds(3200) {
		n := laneCount[L]() * (1 + round%fieldBatches)
		w.begin(n)
		where := laneSet(f.random.Uint64())
		x, y := w.column(), w.column()
		for i := range w.columnBatches {
			x.all[i], y.all[i] = f.fe(), f.fe()
		}
		sum, difference, product, power := x.add(y), x.sub(y), x.mul(y), x.squares(2)
		chosen, negative, zero := choose(where, x, y), x.isNegative(), x.isZero()
		for i := range n {
			u, v := mod(f.integer(x.at(i))), f.integer(y.at(i))
			f.check("add", sum.at(i), plus(u, v))
			f.check("sub", difference.at(i), minus(u, v))
			f.check("mul", product.at(i), times(u, v))
			f.check("squares", power.at(i), times(times(u, u), times(u, u)))
			f.check("choose", chosen.at(i), []*big.Int{v, u}[where>>i&1])
			least := w.form.least(x.at(i))
			f.check("limbs", w.form.limbs(least), u)
			if least != decimalWords(u.String()) || uint(negative>>i&1) != u.Bit(0) || (zero>>i&1 == 1) != (u.Sign() == 0) {
				f.Fatalf("%x: reduced to %x, negative %d, zero %d", x.at(i), least, negative>>i&1, zero>>i&1)
			}
		}
	}
}

type rfc9496 struct {
	Roots []struct {
		U, V, R   outside.Hex
		WasSquare bool `json:"was_square"`
	} `json:"sqrt_ratio_m1"`
	Map []struct{ Input, Output outside.Hex } `json:"one_way_map"`
}

func TestRFC9496(t *testing.T) { eachPath(t, suite.rfc9496) }

func (f fixture[L]) rfc9496() {
	t, n := f.T, laneCount[L]()*fieldBatches // every vector goes into every lane
	vectors, c := outside.Vectors[rfc9496](t, "rfc9496-ristretto255.json"), f.curve
	got := make([]byte, 32*n)
	for _, v := range vectors.Roots {
		w := c.workspace()
		w.begin(n)
		wasSquare, r := sqrtRatioM1(w.parse(bytes.Repeat(v.U, n)), w.parse(bytes.Repeat(v.V, n)))
		r.put(got)
		if !bytes.Equal(got, bytes.Repeat(v.R, n)) || wasSquare != map[bool]laneSet{true: firstLanes(n)}[v.WasSquare] {
			t.Errorf("the root of %x/%x: got %x, square in lanes %b", v.U, v.V, got, wasSquare)
		}
	}
	for _, v := range vectors.Map {
		p := make([]Point, n)
		c.Derive(p, bytes.Repeat(v.Input, n))
		if c.Encode(got, p); !bytes.Equal(got, bytes.Repeat(v.Output, n)) {
			t.Errorf("mapping %x: got %x, want %x", v.Input, got, v.Output)
		}
	}
}
