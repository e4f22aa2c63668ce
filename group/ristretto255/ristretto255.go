// Package ristretto255 is the group of RFC 9496: 128-bit security, 32-byte
// elements and constant-time arithmetic.
package ristretto255

import (
	"crypto"
	_ "crypto/sha512" // for crypto.SHA512
	"math/big"
	"slices"

	"github.com/cloudflare/circl/expander"
	r255 "github.com/gtank/ristretto255"

	"example.com/mentalpoker/group"
)

// New returns the group.
func New() group.Group { return group.Adapt[*r255.Element](portable{}) }

type portable struct{}

func (portable) Info() group.Info {
	return group.Info{Name: "ristretto255", SecurityBits: 128, ElementSize: 32, ConstantTime: true, Path: "portable"}
}

func (portable) Order() *big.Int {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	return q
}

func (portable) Identity() *r255.Element  { return r255.NewIdentityElement() }
func (portable) Generator() *r255.Element { return r255.NewGeneratorElement() }

func (portable) Hash(domain string, message []byte) *r255.Element {
	e, _ := new(r255.Element).SetUniformBytes(expander.NewExpanderMD(crypto.SHA512, []byte(domain)).Expand(message, 64))
	return e
}

func (portable) Decode(b []byte) (*r255.Element, bool) {
	e, err := new(r255.Element).SetCanonicalBytes(b)
	return e, err == nil
}

func (portable) Encode(dst []byte, e *r255.Element)   { copy(dst, e.Bytes()) }
func (portable) Equal(a, b *r255.Element) bool        { return a.Equal(b) == 1 }
func (portable) Mul(a, b *r255.Element) *r255.Element { return new(r255.Element).Add(a, b) }

func (portable) Exp(a *r255.Element, k group.Scalar) *r255.Element {
	b := k.Bytes()
	slices.Reverse(b)
	s, _ := r255.NewScalar().SetCanonicalBytes(b)
	return new(r255.Element).ScalarMult(s, a)
}
