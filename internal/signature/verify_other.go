//go:build !amd64 || purego

package signature

import "crypto/ed25519"

// Verify is [ed25519.Verify].
func Verify(key ed25519.PublicKey, message, signature []byte) bool {
	return ed25519.Verify(key, message, signature)
}
