// Package circl offers the groups of Cloudflare's CIRCL library: an independent
// implementation to compare with, and the NIST curves for those who need them.
//
// Elements are compressed points, and the identity is all zero bytes. Hashing
// follows RFC 9380's random-oracle suites.
package circl

import (
	"crypto/elliptic"
	"math/big"
	"slices"

	lib "github.com/cloudflare/circl/group"

	"example.com/mentalpoker/group"
)

// Ristretto255 returns the group of RFC 9496. Its elements and their encodings
// are those of package ristretto255, which is faster.
func Ristretto255() group.Group { return group.Adapt[lib.Element](newRistretto()) }

// P256 returns NIST P-256. It is not constant-time, as CIRCL keeps points in math/big.
func P256() group.Group { return newNIST("circl-p256", 128, lib.P256, elliptic.P256()) }

// P384 returns NIST P-384. It is not constant-time, as CIRCL keeps points and
// recodes exponents in math/big.
func P384() group.Group { return newNIST("circl-p384", 192, lib.P384, elliptic.P384()) }

// P521 returns NIST P-521. It is not constant-time, as CIRCL keeps points in math/big.
func P521() group.Group { return newNIST("circl-p521", 256, lib.P521, elliptic.P521()) }

// A curve is the [group.Simple] common to CIRCL's groups. CIRCL's methods write
// to their receivers, so every result here goes into a new element.
type curve struct {
	lib          lib.Group
	name         string
	securityBits int
	constantTime bool
	order        *big.Int
	littleEndian bool // of scalars
}

func (c curve) Info() group.Info {
	return group.Info{
		Name:         c.name,
		SecurityBits: c.securityBits,
		ElementSize:  int(c.lib.Params().CompressedElementLength),
		ConstantTime: c.constantTime,
		Path:         "circl",
	}
}

func (c curve) Order() *big.Int       { return new(big.Int).Set(c.order) }
func (c curve) Identity() lib.Element { return c.lib.Identity() }

// Generator copies, since on the NIST curves CIRCL lends crypto/elliptic's globals.
func (c curve) Generator() lib.Element { return c.lib.Generator().Copy() }

func (c curve) Hash(domain string, message []byte) lib.Element {
	return c.lib.HashToElement(message, []byte(domain))
}

// Decode is strict because b has the compressed length, which rules out the
// uncompressed points and the one-byte identity that CIRCL would also accept.
func (c curve) Decode(b []byte) (lib.Element, bool) {
	e := c.lib.NewElement()
	return e, e.UnmarshalBinary(b) == nil
}

// Encode marshals a copy, since on the NIST curves that writes to the element.
// Their identity is one zero byte, which leaves dst all zero.
func (c curve) Encode(dst []byte, e lib.Element) {
	b, err := e.Copy().MarshalBinaryCompress()
	if err != nil {
		panic("circl: encoding a valid element: " + err.Error())
	}
	copy(dst, b)
}

func (c curve) Equal(a, b lib.Element) bool      { return a.IsEqual(b) }
func (c curve) Mul(a, b lib.Element) lib.Element { return c.lib.NewElement().Add(a, b) }

func (c curve) Exp(a lib.Element, k group.Scalar) lib.Element {
	b := k.Bytes()
	defer clear(b)
	if c.littleEndian {
		slices.Reverse(b)
	}
	s := c.lib.NewScalar()
	if err := s.UnmarshalBinary(b); err != nil {
		panic("circl: decoding a reduced scalar: " + err.Error())
	}
	return c.lib.NewElement().Mul(a, s)
}
