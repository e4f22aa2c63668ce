// Package ristretto255 is the group of RFC 9496: 128-bit security, 32-byte
// elements and constant-time arithmetic.
//
// It has kernels for AVX-512 IFMA, AVX2 and WebAssembly. On other CPUs, or under
// the build tag purego, it runs on plain Go. All give the same bytes.
package ristretto255

import (
	"crypto/sha512"
	"math"
	"math/big"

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
// For the length of one digest, expand_message_xmd is just two hashes.
func expand(domain string, messages [][]byte) []byte {
	tag := []byte(domain)
	if len(tag) > math.MaxUint8 {
		short := sha512.Sum512([]byte("H2C-OVERSIZE-DST-" + domain))
		tag = short[:]
	}
	tag = append(tag, byte(len(tag)))
	var input []byte
	hash := func(parts ...[]byte) [uniformSize]byte {
		input = input[:0]
		for _, part := range parts {
			input = append(input, part...)
		}
		return sha512.Sum512(input)
	}
	var padding [sha512.BlockSize]byte
	uniform := make([]byte, 0, len(messages)*uniformSize)
	for _, message := range messages {
		b0 := hash(padding[:], message, []byte{0, uniformSize, 0}, tag)
		b1 := hash(b0[:], []byte{1}, tag)
		uniform = append(uniform, b1[:]...)
	}
	return uniform
}
