// Package ristretto255 is the group of RFC 9496: 128-bit security, 32-byte
// elements and constant-time arithmetic.
//
// It has kernels for AVX-512 IFMA, AVX2 and WebAssembly. On other CPUs, or under
// the build tag purego, it runs on plain Go. All give the same bytes.
package ristretto255

import (
	"crypto/sha512"
	"encoding"
	"math"
	"math/big"
	"slices"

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
	// Every first hash starts with a block of zeros, so that is hashed only once.
	hash := sha512.New()
	hash.Write(make([]byte, sha512.BlockSize))
	padded, _ := hash.(encoding.BinaryMarshaler).MarshalBinary() // a hash never fails
	firstTail := append([]byte{0, uniformSize, 0}, tag...)
	second := slices.Concat(make([]byte, sha512.Size), []byte{1}, tag)

	uniform := make([]byte, 0, len(messages)*uniformSize)
	for _, message := range messages {
		_ = hash.(encoding.BinaryUnmarshaler).UnmarshalBinary(padded)
		hash.Write(message)
		hash.Write(firstTail)
		hash.Sum(second[:0])
		b1 := sha512.Sum512(second)
		uniform = append(uniform, b1[:]...)
	}
	return uniform
}
