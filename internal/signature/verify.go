package signature

import (
	"bytes"
	"crypto/ed25519"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/internal/curve"
)

// Verify is [ed25519.Verify], except that a key of the wrong length verifies
// nothing, where that function panics.
func Verify(key ed25519.PublicKey, message, signature []byte) bool {
	return NewKey(key).Verify(message, signature)
}

// Verify is the function [Verify] for this key.
func (k *Key) Verify(message, signature []byte) bool {
	return VerifyAll([]Signed{{k, message, signature}})[0]
}

// Signed is a message with its signature, and the key that is said to have made it.
type Signed struct {
	Key                *Key
	Message, Signature []byte
}

const pointSize = 32

// VerifyAll returns the verdict of [Key.Verify] on each message.
//
// It takes the steps of RFC 8032, section 5.1.7, with no cofactor: the encoding of
// [S]B − [k]A must be R. Each signature has its own equation, because a random
// combination of them would sometimes accept what crypto/ed25519 refuses. They
// share only the lanes in which their points are encoded.
func VerifyAll(all []Signed) []bool {
	verdicts := make([]bool, len(all))
	if len(all) == 0 {
		return verdicts
	}
	points := make([]curve.Point, len(all))
	for i, s := range all {
		points[i], verdicts[i] = s.expectedR()
	}
	encoded := make([]byte, pointSize*len(all))
	curve.Fastest().EncodeEdwards(encoded, points)
	for i, s := range all {
		verdicts[i] = verdicts[i] && bytes.Equal(encoded[i*pointSize:][:pointSize], s.Signature[:pointSize])
	}
	return verdicts
}

// expectedR returns [S]B − [k]A, and whether the key and signature are well formed.
func (s Signed) expectedR() (curve.Point, bool) {
	if len(s.Signature) != ed25519.SignatureSize {
		return curve.Identity(), false
	}
	S, err := new(edwards25519.Scalar).SetCanonicalBytes(s.Signature[pointSize:])
	if err != nil || s.Key.minusA() == nil {
		return curve.Identity(), false
	}
	k := hashToScalar(s.Signature[:pointSize], s.Key.public, s.Message)
	return curve.Fastest().VarTimeDoubleExp(*S, k, s.Key.minusA()), true
}
