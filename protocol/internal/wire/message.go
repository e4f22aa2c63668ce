// Package wire encodes a table's messages and a seat's stored state, as
// docs/formats.md describes them.
package wire

import (
	"crypto/ed25519"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/signature"
)

// A Kind says what a message is for.
type Kind uint8

// The kinds.
const (
	Create    Kind = iota + 1 // fixes the terms, and takes seat 0
	Join                      // takes the next seat
	Move                      // is what the game awaited
	Complaint                 // says that a card cannot be read, in showdown mode
	Leave                     // gives up the seat for good
	Claim                     // says that the awaited seats have run out of time
	Tick                      // only moves the log's clock on
	Close                     // signs the end of the table
	Prepare                   // is a step of a side chain; this and the rest are from version 2
	Post                      // is a seat's message out of turn
	Chat                      // is a seat's text for the other players
	Ask                       // asks for a seat at an open table
)

// IsAnswer reports whether a message of this kind answers a round. A seat must never
// sign two answers on one head.
func (k Kind) IsAnswer() bool { return k == Move || k == Complaint || k == Leave || k == Close }

// A Head is the hash of every entry that has changed a table's state.
type Head = [32]byte

const headerSize = 2 + len(Head{})

// Overhead is how much longer a message is than its body.
const Overhead = headerSize + ed25519.SignatureSize

// A Message is kind ‖ seat ‖ head ‖ body ‖ signature. Its slices point into Bytes,
// which is nil in the zero Message.
type Message struct {
	Kind  Kind
	Seat  int
	Head  Head
	Body  []byte
	Bytes []byte

	digest [32]byte // zero until Digest is first called
}

// Sign returns the signed message.
func Sign(key ed25519.PrivateKey, kind Kind, seat int, head Head, body []byte) []byte {
	b := make([]byte, 0, Overhead+len(body))
	b = append(b, byte(kind), byte(seat))
	b = append(b, head[:]...)
	b = append(b, body...)
	digest := domain.Sum(domain.Message, b)
	return append(b, signature.Sign(key, digest[:])...)
}

// Parse splits a message, and checks nothing but its length.
func Parse(b []byte) (m Message, ok bool) {
	end := len(b) - ed25519.SignatureSize
	if end < headerSize {
		return m, false
	}
	return Message{Kind: Kind(b[0]), Seat: int(b[1]), Head: Head(b[2:]), Body: b[headerSize:end:end], Bytes: b}, true
}

// Digest returns the hash that is signed, which covers all but the signature.
func (m *Message) Digest() []byte {
	if m.digest == [32]byte{} {
		m.digest = domain.Sum(domain.Message, m.Bytes[:len(m.Bytes)-ed25519.SignatureSize])
	}
	return m.digest[:]
}

// Signature returns the last part of the message.
func (m *Message) Signature() []byte { return m.Bytes[len(m.Bytes)-ed25519.SignatureSize:] }

// Next returns the head that follows a message which is chained by itself: one that
// takes a seat, or any in version 1.
func (m *Message) Next() Head { return domain.Sum(domain.Head, m.Digest(), m.Signature()) }
