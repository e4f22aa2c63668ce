package signature

import (
	"crypto/ed25519"
	"slices"
)

// A Key checks the signatures of one signer. It is safe for concurrent use.
type Key struct{ public ed25519.PublicKey }

// NewKey copies a public key.
func NewKey(public ed25519.PublicKey) *Key { return &Key{slices.Clone(public)} }

// Verify is [ed25519.Verify], except that a key of the wrong length verifies nothing.
func (k *Key) Verify(message, signature []byte) bool {
	return len(k.public) == ed25519.PublicKeySize && Verify(k.public, message, signature)
}

// Signed is a message with its signature, and the key that is said to have made it.
type Signed struct {
	Key                *Key
	Message, Signature []byte
}

// VerifyAll returns the verdict of [Key.Verify] on each message.
func VerifyAll(all []Signed) []bool {
	verdicts := make([]bool, len(all))
	for i, s := range all {
		verdicts[i] = s.Key.Verify(s.Message, s.Signature)
	}
	return verdicts
}
