//go:build !purego

package modp

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// A model is Montgomery multiplication in math/big, exact to the last limb.
type model struct {
	*ifma
	p, twoP, R *big.Int
	negInverse *big.Int // −1/p mod R
}

func everyModel(t *testing.T, test func(t *testing.T, m model)) {
	for _, s := range sizes() {
		p := s.p()
		f, ok := fastest(p).(*ifma)
		if !ok {
			t.Skip("this CPU has no AVX-512 IFMA")
		}
		R := powerOfTwo(limbBits * f.n)
		m := model{f, p, new(big.Int).Lsh(p, 1), R, new(big.Int).ModInverse(new(big.Int).Sub(R, p), R)}
		t.Run(s.name, func(t *testing.T) { test(t, m) })
	}
}

func (m model) product(x, y *big.Int) *big.Int {
	xy := new(big.Int).Mul(x, y)
	z := new(big.Int).Mul(xy, m.negInverse)
	z.Mod(z, m.R).Mul(z, m.p).Add(z, xy)
	return z.Rsh(z, uint(limbBits*m.n))
}

// limbs returns the one form of x whose limbs are below 2^52 and whose padding is zero.
func (m model) limbs(x *big.Int) element {
	e, mask := make(element, m.words), big.NewInt(limbMask)
	for i := range e {
		limb := new(big.Int).Rsh(x, uint(limbBits*i))
		e[i] = limb.And(limb, mask).Uint64()
	}
	return e
}

// operands draws values below 2p. Half the time it is their product that is
// edge-biased, which makes the final carries ripple.
func (m model) operands(r *rand.Rand) (x, y *big.Int) {
	x, y = edgyBelow(r, m.twoP), edgyBelow(r, m.twoP)
	if r.IntN(2) == 0 {
		if inverse := new(big.Int).ModInverse(y, m.p); inverse != nil {
			x.Mul(x, m.R).Mul(x, inverse).Mod(x, m.p)
		}
	}
	return x, y
}

// check runs a kernel, in place, on one pair of operands for each lane.
func (m model) check(t *testing.T, kern kernel, operands func() (x, y *big.Int)) {
	t.Helper()
	s, got := kern.shape(), make(element, m.words)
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
		for _, kern := range []kernel{m.ifma, m.newBatcher()} {
			for range 1600 / kern.shape().lanes {
				m.check(t, kern, func() (x, y *big.Int) { return m.operands(r) })
			}
		}
	})
}

func TestLimbBounds(t *testing.T) {
	everyModel(t, func(t *testing.T, m model) {
		if new(big.Int).Lsh(m.p, 2).Cmp(m.R) >= 0 {
			t.Error("4p is not below R, so products may outgrow 2p")
		}
		if 4*m.n+1 > 1<<(61-limbBits) {
			t.Error("a column may reach 2^61")
		}
		if m.p1[0] != 0 {
			t.Error("p is not −1 modulo 2^52")
		}
		// The largest value, and the fullest limbs whose square still fits.
		for _, limit := range []*big.Int{m.twoP, new(big.Int).Rsh(m.R, 1)} {
			top := new(big.Int).Sub(limit, big.NewInt(1))
			for _, kern := range []kernel{m.ifma, m.newBatcher()} {
				m.check(t, kern, func() (x, y *big.Int) { return top, top })
			}
		}
	})
}

func TestBothFormsOfAValueAreEqual(t *testing.T) {
	everyModel(t, func(t *testing.T, m model) {
		g, r := newResidues(m.p.Text(16), 1, fastest), seeded()
		for range 100 {
			x := edgyBelow(r, m.p)
			if x.Sign() != 0 && !g.Equal(m.limbs(x), m.limbs(new(big.Int).Add(x, m.p))) {
				t.Fatalf("%x differs from itself plus p", x)
			}
		}
	})
}
