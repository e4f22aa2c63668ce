//go:build !purego

package signature

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/binary"
	"slices"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/ifma"
)

var (
	curve ifma.Curve // which holds only scratch memory
	base  = ifma.Generator()
)

const scalarBits = 253

// Verify is [ed25519.Verify]. With AVX-512 IFMA it takes the same steps (RFC 8032,
// section 5.1.7, with no cofactor), but computes [S]B − [k]A on the vector kernels.
func Verify(key ed25519.PublicKey, message, signature []byte) bool {
	if !ifma.Supported() {
		return ed25519.Verify(key, message, signature)
	}
	A, err := new(edwards25519.Point).SetBytes(key)
	if err != nil || len(signature) != ed25519.SignatureSize {
		return false
	}
	R := signature[:32]
	S, err := new(edwards25519.Scalar).SetCanonicalBytes(signature[32:])
	if err != nil {
		return false
	}
	digest := sha512.Sum512(slices.Concat(R, key, message))
	k, _ := new(edwards25519.Scalar).SetUniformBytes(digest[:]) // which refuses only another length

	// A may have a part of small order, so it is the point that is negated, never k.
	points := []ifma.Point{base, ifma.FromEdwards(A.Negate(A))}
	sum := curve.MultiExp(nil, points, []group.Integer{integer(S), integer(k)}, scalarBits)
	expected, err := curve.Edwards(&sum)
	return err == nil && bytes.Equal(expected.Bytes(), R)
}

func integer(s *edwards25519.Scalar) group.Integer {
	b, x := s.Bytes(), make(group.Integer, 4)
	for i := range x {
		x[i] = binary.LittleEndian.Uint64(b[8*i:])
	}
	return x
}
