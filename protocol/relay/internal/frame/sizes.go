package frame

import (
	"crypto/ed25519"
	"time"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/mentalpoker/protocol"
)

const (
	// MaxPayload bounds an envelope on any relay, and also all those of one release.
	MaxPayload = 8 << 20
	// Room is enough for all that a frame or a stored record has besides its envelopes.
	Room = 16 << 10

	// MaxWrites is the most writes that a client may have without an answer.
	MaxWrites = 32
	// MaxWriteBytes is the size of such writes at which it must send no more.
	MaxWriteBytes = 64 << 10

	// TakenEvery is how many bytes a client finishes with before it sends [Taken].
	TakenEvery = 32 << 10
	// MaxWindow is the largest [ReadWindow].
	MaxWindow = 1 << 20

	// EnvelopeHead is the size of an envelope's version and nonce.
	EnvelopeHead = 1 + chacha20poly1305.NonceSizeX
	// EnvelopeLength is the size of the field inside it that gives its message's length.
	EnvelopeLength   = 4
	envelopeOverhead = EnvelopeHead + chacha20poly1305.Overhead + ed25519.SignatureSize
)

// ReadWindow returns how many bytes the relay may be ahead of a client that has taken
// so many. It starts small, since a seat that resumes often skips what it first asks for.
func ReadWindow(taken uint64) uint64 { return min(2*TakenEvery+taken, MaxWindow) }

// PaddedSize returns the size of what an envelope encrypts. Padding gives one size
// to the short messages, whose lengths would tell a fold from a call.
func PaddedSize(version, data int) int {
	unit := 256
	if version == 1 {
		unit = 1024
	}
	return (EnvelopeLength + data + unit - 1) / unit * unit
}

// EnvelopeSize returns the size of the envelope for that much data.
func EnvelopeSize(version, data int) int { return envelopeOverhead + PaddedSize(version, data) }

// A Layout is all that a relay is told of a table's terms. It is zero for a table that
// version 1 kept on a plain NATS server. Version 1 named the fields that it stored.
type Layout struct {
	Places uint32 `json:"places"`
	// Entry is the size of the largest envelope.
	Entry uint32 `json:"entry"`
	// TimeLimit tells the relay how often a seat that waits will tick. Version 1 left it out.
	TimeLimit time.Duration `json:"time_limit,omitempty"`
	// Open lets a newcomer take over a place whose holder is done.
	Open bool `json:"open,omitempty"`
}

// TableRate returns the bytes a second that the table's places split, given the relay's
// write rate. An open table has three times that, since about two of its places in three are spare.
func (l Layout) TableRate(writeRate uint64) uint64 {
	if l.Open {
		return 3 * writeRate
	}
	return writeRate
}

// Valid reports whether a table can have this layout.
func (l Layout) Valid() bool {
	return l.Places >= 2 && l.Places <= protocol.MaxSeats && l.TimeLimit >= 0 &&
		l.Entry >= uint32(EnvelopeSize(Version, 0)) && l.Entry <= protocol.MaxEntry
}
