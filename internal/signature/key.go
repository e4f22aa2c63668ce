package signature

import (
	"crypto/ed25519"
	"errors"
	"slices"
	"sync"

	"filippo.io/edwards25519/field"

	"example.com/mentalpoker/internal/curve"
)

// A Key checks the signatures of one signer. Its first check costs as much as
// [Verify], and leaves a table of 1,280 bytes that halves the cost of the others.
// It is safe for concurrent use.
type Key struct {
	public ed25519.PublicKey
	// minusA is the comb of the key's negative, or nil if the key is no point.
	minusA func() *curve.Comb
}

// NewKey copies a public key, and leaves all the work to its first use.
func NewKey(public ed25519.PublicKey) *Key {
	public = slices.Clone(public)
	return &Key{public, sync.OnceValue(func() *curve.Comb {
		minusA, ok := decodeNegative(public)
		if !ok {
			return nil
		}
		return curve.Fastest().NewComb(minusA)
	})}
}

// ParseKey is NewKey for a key that names a player. It refuses one under which anyone
// could sign, or which has a second encoding.
func ParseKey(public ed25519.PublicKey) (*Key, error) {
	minusA, ok := decodeNegative(public)
	if !ok || !isReduced(public) {
		return nil, errors.New("the signing key is not a canonical point")
	}
	if curve.Fastest().HasSmallOrder(minusA) {
		return nil, errors.New("the signing key has small order")
	}
	return &Key{slices.Clone(public), sync.OnceValue(func() *curve.Comb { return curve.Fastest().NewComb(minusA) })}, nil
}

// isReduced reports whether a point's y is below p. The only other encodings that are not
// canonical set the sign bit when x = 0, and those points have small order.
func isReduced(public []byte) bool {
	y, _ := new(field.Element).SetBytes(public) // which refuses only another length
	b := y.Bytes()
	b[31] |= public[31] & 0x80
	return slices.Equal(b, public)
}

// decodeNegative returns the negative of a key's point. That may have a part of small order,
// so it is the point that is negated, never its multiplier.
func decodeNegative(public ed25519.PublicKey) (curve.Point, bool) {
	if len(public) != pointSize {
		return curve.Identity(), false
	}
	b := [pointSize]byte(public)
	b[pointSize-1] ^= 0x80 // the sign of x
	return curve.Fastest().DecodeEdwards(b)
}
