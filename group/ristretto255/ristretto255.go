// Package ristretto255 is the group of RFC 9496: 128-bit security, 32-byte
// elements and constant-time arithmetic.
//
// It has kernels for AVX-512 IFMA, AVX2 and WebAssembly. On other CPUs, or under
// the build tag purego, it runs on plain Go. All give the same bytes.
package ristretto255

import (
	"crypto"
	_ "crypto/sha512" // for crypto.SHA512
	"math/big"

	"github.com/cloudflare/circl/expander"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/curve"
)

// New returns the group, on the fastest path that this CPU has.
func New() group.Group { return on(curve.Fastest()) }

func on(path curve.Curve) group.Group { return group.Adapt[curve.Point](backEnd{path}) }

const (
	elementSize = 32
	uniformSize = 64
)

func (b backEnd) Info() group.Info {
	return group.Info{Name: "ristretto255", SecurityBits: 128, ElementSize: elementSize, ConstantTime: true, Path: b.curve.Path()}
}

func (backEnd) Order() *big.Int {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	return q
}

// expand returns the inputs to the one-way map, as in RFC 9380's hash_to_ristretto255.
func expand(domain string, messages [][]byte) []byte {
	xmd := expander.NewExpanderMD(crypto.SHA512, []byte(domain))
	uniform := make([]byte, 0, len(messages)*uniformSize)
	for _, message := range messages {
		uniform = append(uniform, xmd.Expand(message, uniformSize)...)
	}
	return uniform
}
