package hold

import (
	"crypto/ed25519"
	"slices"

	"golang.org/x/crypto/cryptobyte"
)

// A Mark says who made an entry of a log.
type Mark uint8

// The marks.
const (
	// MarkNone is on an entry that a participant appended.
	MarkNone Mark = iota
	// MarkReceipt is on an entry whose data is a [Receipt].
	MarkReceipt
	// MarkRelease is on an entry whose data is a [Release].
	MarkRelease
)

// A Receipt says that the log has stored a key's deposit.
type Receipt struct {
	Ticket ID
	Key    ed25519.PublicKey
}

// Encode returns the data of the entry: ticket ‖ key.
func (r Receipt) Encode() []byte { return slices.Concat(r.Ticket[:], []byte(r.Key)) }

// ParseReceipt reads what Encode returned.
func ParseReceipt(b []byte) (r Receipt, ok bool) {
	if len(b) != len(r.Ticket)+ed25519.PublicKeySize {
		return r, false
	}
	return Receipt{ID(b), b[len(r.Ticket):]}, true
}

// A Release shows all the deposits of a ticket at once.
type Release struct {
	Ticket ID
	// Deposits has each deposit's data, in the order of the ticket's keys. One that
	// could not be decrypted is empty.
	Deposits [][]byte
}

// Encode returns the data of the entry: the ticket, and then each deposit behind
// its length in four bytes.
func (r Release) Encode() []byte {
	var b cryptobyte.Builder
	b.AddBytes(r.Ticket[:])
	for _, data := range r.Deposits {
		b.AddUint32(uint32(len(data)))
		b.AddBytes(data)
	}
	return b.BytesOrPanic()
}

// ParseRelease reads what Encode returned.
func ParseRelease(b []byte) (r Release, ok bool) {
	s := cryptobyte.String(b)
	if !s.CopyBytes(r.Ticket[:]) {
		return Release{}, false
	}
	for !s.Empty() {
		var length uint32
		var data []byte
		if len(r.Deposits) == MaxKeys || !s.ReadUint32(&length) || !s.ReadBytes(&data, int(length)) {
			return Release{}, false
		}
		r.Deposits = append(r.Deposits, data)
	}
	return r, true
}
