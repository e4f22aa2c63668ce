// Package ristretto255 is the group of RFC 9496: 128-bit security, 32-byte
// elements and constant-time arithmetic.
//
// It runs on AVX-512 IFMA where the CPU has it, and otherwise, or under the build
// tag purego, on portable code. Both give the same bytes.
package ristretto255

import (
	"crypto"
	_ "crypto/sha512" // for crypto.SHA512
	"math/big"

	"github.com/cloudflare/circl/expander"

	"example.com/mentalpoker/group"
)

// New returns the group, on the fastest path that this CPU has.
func New() group.Group {
	if g, ok := newVectorized(); ok {
		return g
	}
	return newPortable()
}

const (
	elementSize = 32
	uniformSize = 64
)

// A path names a back end, and supplies what all of them say about the group.
type path string

func (p path) Info() group.Info {
	return group.Info{Name: "ristretto255", SecurityBits: 128, ElementSize: elementSize, ConstantTime: true, Path: string(p)}
}

func (path) Order() *big.Int {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	return q
}

// expand returns the input to the one-way map, as in RFC 9380's hash_to_ristretto255.
func expand(domain string, message []byte) []byte {
	return expander.NewExpanderMD(crypto.SHA512, []byte(domain)).Expand(message, uniformSize)
}

func wipe(k ...group.Integer) {
	for _, x := range k {
		clear(x)
	}
}
