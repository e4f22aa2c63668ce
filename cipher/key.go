// Package cipher is the commutative cipher of Shamir, Rivest and Adleman (1979)
// in a prime-order group: a key is an exponent k, and a card m encrypts to m^k.
//
// Layers come off in any order. So each player in turn shuffles the deck under a
// [Key], a card is dealt by everyone but its recipient decrypting it, and
// afterwards [Tokens.Verify] checks the deck against the revealed keys.
//
// Used alone this finds cheating only after the hand, and shows every card.
// Package protocol adds proofs, which do neither.
//
// All values are immutable and safe for concurrent use. Zero values are not
// valid, and mixing groups panics.
package cipher

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/secret"
)

// ErrKey reports an exponent that is not a key.
var ErrKey = errors.New("invalid key")

// A Key is an exponent from 2 to q−1. Use it for one shuffle only: encryption is
// deterministic, so a reused key gives away every card that it has met before.
//
// It prints as "[secret]" and refuses to be marshalled; see [Key.Exponent].
type Key struct {
	secret.Redacted
	k, inverse secret.Box[group.Scalar]
}

// NewKey returns a fresh key.
func NewKey(g group.Group) Key { return DrawKey(g, rand.Reader) }

// DrawKey returns the key that a secret, uniform stream yields.
func DrawKey(g group.Group, random io.Reader) Key {
	for {
		if key, ok := newKey(g, g.Field().Draw(random, 1).At(0)); ok {
			return key
		}
	}
}

// KeyFromExponent parses what [Key.Exponent] returns. It returns ErrKey for any
// other length, and for a value outside 2 to q−1.
func KeyFromExponent(g group.Group, exponent []byte) (Key, error) {
	k, err := g.Field().Decode(exponent, 1)
	if err != nil {
		return Key{}, fmt.Errorf("%w: %w", ErrKey, err)
	}
	key, ok := newKey(g, k.At(0))
	if !ok {
		return Key{}, fmt.Errorf("%w: the exponents 0 and 1 do not encrypt", ErrKey)
	}
	return key, nil
}

func newKey(g group.Group, k group.Scalar) (Key, bool) {
	key := Key{k: secret.Hide(k), inverse: sync.OnceValue(k.Inverse)}
	return key, !k.IsZero() && !k.Equal(g.Field().Uint(1))
}

// Exponent reveals the key, big-endian, at the fixed width of the group's scalars.
func (k Key) Exponent() []byte { return k.k().Bytes() }

// Scalar returns k, for building proofs.
func (k Key) Scalar() group.Scalar { return k.k() }

// Inverse returns 1/k, the exponent that decrypts.
func (k Key) Inverse() group.Scalar { return k.inverse() }

// Encrypt adds the key's layer to every card, and keeps their order.
func (k Key) Encrypt(d Deck) Deck { return Deck{d.group, d.cards.Exp(k.k())} }

// Decrypt removes the key's layer from every card.
func (k Key) Decrypt(d Deck) Deck { return Deck{d.group, d.cards.Exp(k.inverse())} }

// EncryptCard adds the key's layer to one card.
func (k Key) EncryptCard(c Card) Card { return Card{k.Encrypt(c.deck)} }

// DecryptCard removes the key's layer from one card.
func (k Key) DecryptCard(c Card) Card { return Card{k.Decrypt(c.deck)} }

// Shuffle encrypts the deck and puts it in a secret, uniformly random order.
func (k Key) Shuffle(d Deck) Deck {
	return Deck{d.group, DrawPermutation(rand.Reader, d.Len()).Elements(d.group, k.Encrypt(d).cards)}
}
