package modp

import (
	"math/big"
	"testing"
)

func checkJacobi(t *testing.T, x, m *big.Int) {
	t.Helper()
	if got, want := jacobiVarTime(x, m), big.Jacobi(x, m); got != want {
		t.Fatalf("(%x | %x): got %d, want %d", x, m, got, want)
	}
}

func TestJacobiOfSmallNumbers(t *testing.T) {
	for m := int64(1); m < 300; m += 2 {
		for x := range m {
			checkJacobi(t, big.NewInt(x), big.NewInt(m))
		}
	}
}

func TestJacobiModuloThePrimes(t *testing.T) {
	r := seeded()
	for _, s := range sizes() {
		p := s.p()
		for range 300 {
			x := edgyBelow(r, p)
			checkJacobi(t, x, p)
			checkJacobi(t, x.Rsh(x, r.UintN(uint(p.BitLen()))), p)
		}
	}
}

// Running Euclid's algorithm backwards gives pairs with chosen quotients, on both
// sides of what the leading words can find, and with a chosen common divisor.
func TestJacobiWithLargeQuotients(t *testing.T) {
	r := seeded()
	lengths := []int{1, 1, 1, 2, 3, 8, 16, 31, 32, 33, 63, 64, 65, 130, 700}
	for range 10000 {
		m, x := big.NewInt(1), new(big.Int)
		if r.IntN(8) == 0 {
			m.SetBit(edgy(r, 1+r.IntN(200), 64), 0, 1)
		}
		longest := 1 + r.IntN(len(lengths))
		for target := r.IntN(600); m.BitLen() <= target || m.Bit(0) == 0 || x.Cmp(m) >= 0; {
			q := edgy(r, lengths[r.IntN(longest)], 16)
			q.Add(q, big.NewInt(1))
			m, x = q.Add(q.Mul(q, m), x), m
		}
		checkJacobi(t, x, m)
	}
}
