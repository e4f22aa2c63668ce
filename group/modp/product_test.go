package modp

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// A model is a field's Montgomery product in math/big, exact to the last limb.
type model struct {
	*residues
	radix
	bound      *big.Int // every value is below it
	negInverse *big.Int // −1/p mod R
}

func everyModel(t *testing.T, test func(t *testing.T, m model)) {
	everyPath(t, func(t *testing.T, g *residues) {
		m := model{residues: g, radix: g.field.layout(), bound: g.p}
		if m.bits < 64 {
			m.bound = new(big.Int).Lsh(g.p, 1)
		}
		m.negInverse = new(big.Int).ModInverse(new(big.Int).Sub(m.power(1), g.p), m.power(1))
		test(t, m)
	})
}

func kernels(f field) []kernel { return slices.Compact([]kernel{f, f.newBatcher()}) }

func (m model) product(x, y *big.Int) *big.Int {
	xy := new(big.Int).Mul(x, y)
	z := new(big.Int).Mul(xy, m.negInverse)
	z.Mod(z, m.power(1)).Mul(z, m.p).Add(z, xy).Rsh(z, uint(m.bits*m.n))
	if m.bits == 64 {
		z.Mod(z, m.p)
	}
	return z
}

// limbs returns the one form of x whose limbs are in range and whose padding is zero.
func (m model) limbs(x *big.Int) element {
	e, limb, mask := m.newElement(), new(big.Int), new(big.Int).SetUint64(1<<uint(m.bits)-1)
	for i := range e {
		e[i] = limb.Rsh(x, uint(m.bits*i)).And(limb, mask).Uint64()
	}
	return e
}

// operands draws values below the bound. Half the time it is their product that is
// edge-biased, which makes the final carries ripple.
func (m model) operands(r *rand.Rand) (x, y *big.Int) {
	x, y = edgyBelow(r, m.bound), edgyBelow(r, m.bound)
	if r.IntN(2) == 0 {
		if inverse := new(big.Int).ModInverse(y, m.p); inverse != nil {
			x.Mul(x, m.power(1)).Mul(x, inverse).Mod(x, m.p)
		}
	}
	return x, y
}

// check runs a kernel, in place, on one pair of operands for each lane.
func (m model) check(t *testing.T, kern kernel, operands func() (x, y *big.Int)) {
	t.Helper()
	s, got := kern.shape(), m.newElement()
	x, y := make(block, s.words()), make(block, s.words())
	var products, squares []*big.Int
	for lane := range s.lanes {
		a, b := operands()
		s.put(x, lane, m.limbs(a))
		s.put(y, lane, m.limbs(b))
		products, squares = append(products, m.product(a, b)), append(squares, m.product(a, a))
	}
	kern.mul(y, x, y)
	kern.square(x, x)
	for lane := range s.lanes {
		if s.get(got, y, lane); !slices.Equal(got, m.limbs(products[lane])) {
			t.Fatalf("product in lane %d of %d: got %x, want %x", lane, s.lanes, got, m.limbs(products[lane]))
		}
		if s.get(got, x, lane); !slices.Equal(got, m.limbs(squares[lane])) {
			t.Fatalf("square in lane %d of %d: got %x, want %x", lane, s.lanes, got, m.limbs(squares[lane]))
		}
	}
}

func TestKernels(t *testing.T) {
	everyModel(t, func(t *testing.T, m model) {
		r := seeded()
		for _, kern := range kernels(m.field) {
			for range 800 / kern.shape().lanes {
				m.check(t, kern, func() (x, y *big.Int) { return m.operands(r) })
			}
		}
	})
}

func TestLimbBounds(t *testing.T) {
	everyModel(t, func(t *testing.T, m model) {
		limits := []*big.Int{m.bound}
		if m.bits < 64 {
			if new(big.Int).Lsh(m.p, 2).Cmp(m.power(1)) >= 0 {
				t.Error("4p is not below R, so products may outgrow 2p")
			}
			limits = append(limits, new(big.Int).Rsh(m.power(1), 1)) // the fullest limbs whose square fits
		}
		if m.successor(m.p)[0] != 0 {
			t.Error("p is not −1 modulo the radix")
		}
		for _, limit := range limits {
			top := new(big.Int).Sub(limit, big.NewInt(1))
			for _, kern := range kernels(m.field) {
				m.check(t, kern, func() (x, y *big.Int) { return top, top })
			}
		}
	})
}

// No operands are known that make every digit full as well, so this adds up the worst case.
func TestColumnBounds(t *testing.T) {
	for _, s := range sizes() {
		if n := unsaturated(s.p(), 52, 10).n; 4*n+1 > 1<<(61-52) {
			t.Errorf("%s: an IFMA column may reach 2^61", s.name)
		}
		var sum uint64
		_, p1 := narrowModulus(s.p())
		for _, h := range p1 {
			sum += h[0] + h[1] + h[2] + h[3]
		}
		if 4*len(p1) > 148 || sum >= 100<<halfBits {
			t.Errorf("%s: p+1 has %d halves, which add up to %d", s.name, 4*len(p1), sum)
		}
	}
}

func TestBothFormsOfAValueAreEqual(t *testing.T) {
	everyModel(t, func(t *testing.T, m model) {
		if m.bits == 64 {
			t.Skip("a value has one form")
		}
		r := seeded()
		for range 100 {
			x := edgyBelow(r, m.p)
			if x.Sign() != 0 && !m.Equal(m.limbs(x), m.limbs(new(big.Int).Add(x, m.p))) {
				t.Fatalf("%x differs from itself plus p", x)
			}
		}
	})
}
