package signature

import (
	"crypto/ed25519"
	"crypto/sha512"
	"slices"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/internal/curve"
)

// Sign returns the same bytes as [ed25519.Sign], in constant time. It takes the steps
// of RFC 8032, section 5.1.6. It panics too if the key has the wrong length.
func Sign(key ed25519.PrivateKey, message []byte) []byte {
	if len(key) != ed25519.PrivateKeySize { // signing under two public halves would give the key away
		panic("signature: a private key has the wrong length")
	}
	seed, public := key[:ed25519.SeedSize], key[ed25519.SeedSize:]
	expanded := sha512.Sum512(seed)
	var s edwards25519.Scalar
	_, _ = s.SetBytesWithClamping(expanded[:32]) // which refuses only another length
	r := hashToScalar(expanded[32:], message)

	signature := make([]byte, ed25519.SignatureSize)
	R, S := signature[:pointSize], signature[pointSize:]
	c := curve.Fastest()
	point := []curve.Point{c.ExpBase(r)}
	c.EncodeEdwards(R, point)
	k := hashToScalar(R, public, message)
	copy(S, k.MultiplyAdd(&k, &s, &r).Bytes())

	clear(expanded[:])
	clear(point) // how its fractions are scaled tells something of r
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
