// Package hold is what a log needs to know to hold a round: to take a message from
// each of several seats, and show none of them until it has them all.
//
// A seat makes a [Deposit] under a [Ticket]. The log stores it, shows it to nobody,
// and appends a [Receipt]. In one step with the last receipt it appends the
// [Release], which has every deposit. The log needs no timer for this, and no
// knowledge of the game. Games and players never use this package.
package hold

import (
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/signature"
)

const (
	// MaxKeys is the most seats that a ticket can await.
	MaxKeys = 256
	// MaxTotal bounds a ticket's size times its number of keys, so that a release
	// always fits in one entry of a log.
	MaxTotal = 31 << 20
)

var errMalformed = errors.New("the ticket is malformed")

// A Ticket names one held round. Two tickets that differ in any field are
// different rounds, so nobody can spoil a round by depositing under a false one.
type Ticket struct {
	// Tag is derived from the table's head.
	Tag [32]byte
	// Keys are the signing keys of the awaited seats, in seat order.
	Keys []ed25519.PublicKey
	// Size is the most bytes that one deposit's data may have.
	Size int
}

// An ID is the hash of a ticket.
type ID = [32]byte

// Encode returns tag ‖ u32(size) ‖ keys.
func (t Ticket) Encode() []byte {
	b := binary.BigEndian.AppendUint32(t.Tag[:], uint32(t.Size))
	for _, key := range t.Keys {
		b = append(b, key...)
	}
	return b
}

// ParseTicket reads and checks what Encode returned.
func ParseTicket(b []byte) (Ticket, error) {
	var t Ticket
	var size uint32
	s := cryptobyte.String(b)
	if !s.CopyBytes(t.Tag[:]) || !s.ReadUint32(&size) || size > MaxTotal || len(s) > MaxKeys*ed25519.PublicKeySize {
		return t, errMalformed
	}
	t.Size = int(size)
	for key := range slices.Chunk([]byte(s), ed25519.PublicKeySize) {
		t.Keys = append(t.Keys, key)
	}
	return t, t.check()
}

func (t Ticket) check() error {
	if len(t.Keys) == 0 || len(t.Keys) > MaxKeys || t.Size < 1 || t.Size > MaxTotal/len(t.Keys) {
		return errMalformed
	}
	for i, key := range t.Keys {
		if len(key) != ed25519.PublicKeySize || t.Index(key) != i {
			return errMalformed
		}
	}
	return nil
}

// ID returns the name by which receipts and the release refer to the ticket.
func (t Ticket) ID() ID { return domain.Sum(domain.Ticket, t.Encode()) }

// Index returns the position of a key in the ticket, or -1.
func (t Ticket) Index(key ed25519.PublicKey) int {
	return slices.IndexFunc(t.Keys, func(k ed25519.PublicKey) bool { return slices.Equal(k, key) })
}

// A Deposit is one seat's message for a held round.
type Deposit struct {
	Ticket Ticket
	// Key is the seat's signing key, and Signature is that key's on the ticket.
	// Whoever learns the signature can deposit in the seat's name, so a log must
	// keep it as secret as the data. It does not cover the data, which a log may
	// encrypt on its way.
	Key       ed25519.PublicKey
	Signature []byte
	Data      []byte
}

// NewDeposit signs a deposit.
func NewDeposit(ticket Ticket, key ed25519.PrivateKey, data []byte) Deposit {
	return Deposit{ticket, key.Public().(ed25519.PublicKey), signature.Sign(key, toSign(ticket)), data}
}

func toSign(ticket Ticket) []byte {
	digest := domain.Sum(domain.Deposit, ticket.Encode())
	return digest[:]
}

// Authenticate returns an error unless the ticket is sound, awaits the deposit's
// key, and is signed by it. The log must also see that the data fits the ticket.
func (d Deposit) Authenticate() error {
	if err := d.Ticket.check(); err != nil {
		return err
	}
	if d.Ticket.Index(d.Key) < 0 {
		return errors.New("the ticket does not await this key")
	}
	if !signature.Verify(d.Key, toSign(d.Ticket), d.Signature) {
		return errors.New("the deposit is not signed by its key")
	}
	return nil
}
