// Package modp provides the groups of quadratic residues modulo the safe primes
// of RFC 3526.
package modp

import (
	"crypto"
	_ "crypto/sha512" // registers crypto.SHA512
	"fmt"
	"math/big"

	"github.com/cloudflare/circl/expander"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/mont"
)

// New2048 returns modp2048, from group 14 of RFC 3526.
func New2048() group.Group { return newGroup(prime2048, 112) }

// New3072 returns modp3072, from group 15 of RFC 3526.
func New3072() group.Group { return newGroup(prime3072, 128) }

// New4096 returns modp4096, from group 16 of RFC 3526.
func New4096() group.Group { return newGroup(prime4096, 152) }

type element []uint64

type residues struct {
	p    *big.Int
	mod  *mont.Modulus
	info group.Info
}

func newGroup(prime string, security int) group.Group {
	p, _ := new(big.Int).SetString(prime, 16)
	return group.Adapt[element](&residues{p, mont.New(p), group.Info{
		Name: fmt.Sprint("modp", p.BitLen()), SecurityBits: security,
		ElementSize: p.BitLen() / 8, ConstantTime: true, Path: "portable",
	}})
}

func (g *residues) Info() group.Info   { return g.info }
func (g *residues) Order() *big.Int    { return new(big.Int).Rsh(g.p, 1) }
func (g *residues) Identity() element  { return g.fromBytes([]byte{1}) }
func (g *residues) Generator() element { return g.fromBytes([]byte{2}) }

func (g *residues) fromBytes(b []byte) element {
	e := make(element, g.mod.Words())
	g.mod.SetWideBytes(e, make(element, len(e)), b)
	return e
}

func (g *residues) Hash(domain string, message []byte) element {
	e := g.fromBytes(expander.NewExpanderMD(crypto.SHA512, []byte(domain)).Expand(message, uint(g.info.ElementSize+16)))
	return g.Mul(e, e)
}

func (g *residues) Decode(b []byte) (element, bool) {
	x := new(big.Int).SetBytes(b)
	return g.fromBytes(b), x.Cmp(g.p) < 0 && big.Jacobi(x, g.p) == 1
}

func (g *residues) Encode(dst []byte, e element) {
	plain := make(element, len(e))
	g.mod.ToInteger(plain, e)
	mont.Store(dst, plain)
}

func (g *residues) Equal(a, b element) bool {
	var differ uint64
	for i := range a {
		differ |= a[i] ^ b[i]
	}
	return differ == 0
}

func (g *residues) Mul(a, b element) element {
	z := make(element, len(a))
	g.mod.Mul(z, a, b)
	return z
}

func (g *residues) Exp(a element, k group.Scalar) element {
	z, x, t := g.Identity(), k.Integer(), make(element, len(a))
	for at := g.p.BitLen() - 1; at >= 0; at-- {
		g.mod.Mul(z, z, z)
		g.mod.Mul(t, z, a)
		mask := -x.Window(at, 1)
		for i := range z {
			z[i] ^= (z[i] ^ t[i]) & mask
		}
	}
	return z
}
