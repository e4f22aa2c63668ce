package grouptest

import (
	"crypto/sha512"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/failures"
)

// squares is the quadratic residues modulo a small safe prime, with one flaw.
type squares struct{ flaw string }

var p = big.NewInt(4611686018427394499)

func (squares) Info() group.Info {
	return group.Info{Name: "squares", SecurityBits: 20, ElementSize: 8}
}
func (squares) Order() *big.Int            { return new(big.Int).Rsh(p, 1) }
func (squares) Identity() *big.Int         { return big.NewInt(1) }
func (squares) Generator() *big.Int        { return big.NewInt(4) }
func (squares) Equal(a, b *big.Int) bool   { return a.Cmp(b) == 0 }
func (squares) Mul(a, b *big.Int) *big.Int { return new(big.Int).Mod(new(big.Int).Mul(a, b), p) }
func (squares) Exp(a *big.Int, k group.Scalar) *big.Int {
	return new(big.Int).Exp(a, new(big.Int).SetBytes(k.Bytes()), p)
}

func (s squares) Hash(domain string, message []byte) *big.Int {
	input := fmt.Appendf(nil, "%q%s", domain, message)
	if s.flaw == "joined domain" {
		input = append([]byte(domain), message...)
	}
	sum := sha512.Sum512(input)
	root := new(big.Int).SetBytes(sum[:])
	return s.Mul(root, root)
}

func (s squares) Encode(dst []byte, e *big.Int) {
	if s.flaw == "no padding" {
		copy(dst, e.Bytes())
		return
	}
	e.FillBytes(dst)
}

func (s squares) Decode(b []byte) (*big.Int, bool) {
	e := new(big.Int).SetBytes(b)
	if s.flaw == "unreduced" {
		e.Mod(e, p)
	}
	return e, e.Cmp(p) < 0 && (big.Jacobi(e, p) == 1 || s.flaw == "no membership check")
}

func TestASoundGroupPasses(t *testing.T) { Run(t, group.Adapt[*big.Int](squares{})) }

func TestCommonFlawsAreNamed(t *testing.T) {
	for _, c := range []struct {
		flaw, want string
		check      func(suite)
	}{
		{"joined domain", "run it into the message", suite.hash},
		{"no padding", "padded to the full width", suite.encoding},
		{"unreduced", "a second encoding", suite.strictness},
		{"no membership check", "outside the group", suite.strictness},
	} {
		got := failures.Of(t, func(t testing.TB) { c.check(newSuite(t, group.Adapt[*big.Int](squares{c.flaw}))) })
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", c.flaw, got)
		}
	}
}
