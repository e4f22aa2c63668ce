// Package wire encodes a table's messages and a seat's stored state, as
// docs/formats.md describes them.
package wire

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"slices"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/signature"
)

// A Kind says what a message is for.
type Kind uint8

// The kinds. All but Tick and Close join the hash chain when they take effect.
const (
	Create Kind = iota + 1
	Join
	Move
	Complaint
	Leave
	Claim
	Tick
	Close
)

// A Head is the hash of every entry that has changed a table's state.
type Head = [32]byte

const headerSize = 2 + len(Head{})

// A Message is kind ‖ seat ‖ head ‖ body ‖ signature. Its slices alias Bytes.
type Message struct {
	Kind  Kind
	Seat  int
	Head  Head
	Body  []byte
	Bytes []byte

	digest [32]byte // set by Verify
}

// Sign returns the signed message.
func Sign(key ed25519.PrivateKey, kind Kind, seat int, head Head, body []byte) []byte {
	b := make([]byte, 0, headerSize+len(body)+ed25519.SignatureSize)
	b = append(append(append(b, byte(kind), byte(seat)), head[:]...), body...)
	digest := domain.Sum(domain.Message, b)
	return append(b, ed25519.Sign(key, digest[:])...)
}

// Parse splits a message, and checks nothing but its length.
func Parse(b []byte) (m Message, ok bool) {
	end := len(b) - ed25519.SignatureSize
	if end < headerSize {
		return m, false
	}
	return Message{Kind: Kind(b[0]), Seat: int(b[1]), Head: Head(b[2:]), Body: b[headerSize:end:end], Bytes: b}, true
}

func (m *Message) signature() []byte { return m.Bytes[len(m.Bytes)-ed25519.SignatureSize:] }

// Verify reports whether key signed m. If m is, byte for byte, the caller's own
// latest message, there is nothing to find out.
func (m *Message) Verify(key ed25519.PublicKey, own []byte) bool {
	m.digest = domain.Sum(domain.Message, m.Bytes[:len(m.Bytes)-ed25519.SignatureSize])
	return bytes.Equal(m.Bytes, own) || signature.Verify(key, m.digest[:], m.signature())
}

// Next returns the head after a verified message.
func (m *Message) Next() Head { return domain.Sum(domain.Head, m.digest[:], m.signature()) }

// checkKey refuses a key under which anyone could sign, or which has a second encoding.
func checkKey(key []byte) error {
	point, err := new(edwards25519.Point).SetBytes(key)
	if err != nil || !slices.Equal(point.Bytes(), key) {
		return errors.New("the signing key is not a canonical point")
	}
	if point.MultByCofactor(point).Equal(edwards25519.NewIdentityPoint()) == 1 {
		return errors.New("the signing key has small order")
	}
	return nil
}
