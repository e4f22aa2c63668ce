package signature

import (
	"crypto/ed25519"
	"crypto/sha512"
	"slices"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/internal/curve"
)

// Sign returns the same bytes as [ed25519.Sign], in constant time. It takes the steps
// of RFC 8032, section 5.1.6.
func Sign(key ed25519.PrivateKey, message []byte) []byte {
	seed, public := key[:ed25519.SeedSize], key[ed25519.SeedSize:ed25519.PrivateKeySize]
	expanded := sha512.Sum512(seed)
	var s edwards25519.Scalar
	_, _ = s.SetBytesWithClamping(expanded[:32]) // which refuses only another length
	r := hashToScalar(expanded[32:], message)

	R := make([]byte, pointSize, ed25519.SignatureSize)
	c := curve.Fastest()
	c.EncodeEdwards(R, []curve.Point{c.ExpBase(r)})
	k := hashToScalar(R, public, message)
	signature := append(R, k.MultiplyAdd(&k, &s, &r).Bytes()...)

	clear(expanded[:])
	s, r = edwards25519.Scalar{}, edwards25519.Scalar{}
	return signature
}

// hashToScalar returns the SHA-512 digest of the parts, modulo the group's order.
func hashToScalar(parts ...[]byte) (k edwards25519.Scalar) {
	joined := slices.Concat(parts...)
	defer clear(joined)
	digest := sha512.Sum512(joined)
	defer clear(digest[:])
	_, _ = k.SetUniformBytes(digest[:]) // which refuses only another length
	return k
}
