// Package modp provides the groups of quadratic residues modulo the safe primes
// of RFC 3526, with generator 2.
//
// An element is encoded as a fixed-width big-endian integer, so any bignum
// library can check a power. Everything that may touch a secret is constant-time,
// on AVX-512 IFMA or AVX2 where the CPU has them and in portable Go elsewhere, with
// the same results. docs/modp.md describes the design.
package modp

//go:generate go run -C _asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg modp

import (
	"crypto"
	_ "crypto/sha512" // registers crypto.SHA512
	"crypto/subtle"
	"fmt"
	"math/big"
	"sync"

	"github.com/cloudflare/circl/expander"

	"example.com/mentalpoker/group"
)

// New2048 returns modp2048, from group 14 of RFC 3526.
func New2048() group.Group { return adapt(newResidues(prime2048, 112, fastest)) }

// New3072 returns modp3072, from group 15 of RFC 3526.
func New3072() group.Group { return adapt(newResidues(prime3072, 128, fastest)) }

// New4096 returns modp4096, from group 16 of RFC 3526.
func New4096() group.Group { return adapt(newResidues(prime4096, 152, fastest)) }

func adapt(g *residues) group.Group { return group.Adapt[element](g) }

// residues is the group of squares modulo p, of prime order q = (p−1)/2.
type residues struct {
	info     group.Info
	p        *big.Int
	field    field
	rr, unit element // the integers R² mod p and 1, which lead into and out of Montgomery form
	one      element
	comb     func() []element
	scratch  pool
}

var _ interface {
	group.Simple[element]
	group.Batcher[element]
	group.GeneratorExper[element]
	group.MultiExper[element]
	group.VarTimeMultiExper[element]
	group.Grainer
} = (*residues)(nil)

func newResidues(prime string, securityBits int, newField path) *residues {
	p, _ := new(big.Int).SetString(prime, 16)
	g := &residues{p: p, field: newField(p)}
	g.info = group.Info{
		Name:         fmt.Sprint("modp", p.BitLen()),
		SecurityBits: securityBits,
		ElementSize:  p.BitLen() / 8,
		ConstantTime: true,
		Path:         g.field.path(),
	}
	r := g.field.layout()
	g.rr, g.unit = r.load(new(big.Int).Mod(r.power(2), p).Bytes()), r.load([]byte{1})
	g.one = g.fromBytes([]byte{1})
	g.comb = sync.OnceValue(g.newComb)
	return g
}

func (g *residues) Info() group.Info   { return g.info }
func (g *residues) Order() *big.Int    { return new(big.Int).Rsh(g.p, 1) }
func (g *residues) Identity() element  { return g.one }
func (g *residues) Generator() element { return g.fromBytes([]byte{2}) }

// Grain shares out any powers beyond one batch. It asks for enough terms to outweigh
// the chain of squarings that each part of a multi-exponentiation repeats.
func (g *residues) Grain() (powers, terms int) { return maxLanes / 2, 32 }

func (g *residues) newElement() element { return make(element, g.field.shape().words()) }

// fromBytes returns the big-endian integer b, which is below p.
func (g *residues) fromBytes(b []byte) element {
	e := g.field.layout().load(b)
	g.field.mul(e, e, g.rr)
	return e
}

// Hash squares an integer that is within 2^-128 of uniform modulo p. Its running
// time may depend on the message, which is public.
func (g *residues) Hash(domain string, message []byte) element {
	root := new(big.Int).SetBytes(expand(domain, message, g.info.ElementSize+16))
	e := g.fromBytes(root.Mod(root, g.p).Bytes())
	g.field.square(e, e)
	return e
}

// expand is RFC 9380's expand_message_xmd with SHA-512.
func expand(domain string, message []byte, length int) []byte {
	return expander.NewExpanderMD(crypto.SHA512, []byte(domain)).Expand(message, uint(length))
}

// Decode's running time depends on b, which is public. Zero has symbol 0.
func (g *residues) Decode(b []byte) (e element, ok bool) {
	if x := new(big.Int).SetBytes(b); x.Cmp(g.p) >= 0 || jacobiVarTime(x, g.p) != 1 {
		return nil, false
	}
	return g.fromBytes(b), true
}

// Encode needs no final subtraction: e/R is below 2p/R + p, so at most p, and no
// element is a multiple of p.
func (g *residues) Encode(dst []byte, e element) { g.field.layout().store(dst, g.Mul(e, g.unit)) }

// Equal compares encodings, since a field may hold one value in two ways.
func (g *residues) Equal(a, b element) bool {
	size := g.info.ElementSize
	both := make([]byte, 2*size)
	g.EncodeAll(both, []element{a, b})
	return subtle.ConstantTimeCompare(both[:size], both[size:]) == 1
}

func (g *residues) Mul(a, b element) element {
	z := g.newElement()
	g.field.mul(z, a, b)
	return z
}

func (g *residues) HashAll(dst []element, domain string, messages [][]byte) {
	for i, message := range messages {
		dst[i] = g.Hash(domain, message)
	}
}

func (g *residues) DecodeAll(dst []element, b []byte) (ok bool) {
	size := g.info.ElementSize
	for i := range dst {
		if dst[i], ok = g.Decode(b[i*size : (i+1)*size]); !ok {
			return false
		}
	}
	return true
}

func (g *residues) EncodeAll(dst []byte, src []element) {
	size := g.info.ElementSize
	for i, e := range src {
		g.Encode(dst[i*size:(i+1)*size], e)
	}
}
