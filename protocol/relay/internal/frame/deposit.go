package frame

import (
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/hpke"
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/protocol/hold"
)

// depositContext ties a deposit to its table and sender. Without it, a player who
// overheard one could have the relay release it at another table.
func depositContext(table string, seat []byte) []byte {
	sum := Sum(Version, "deposit", []byte(table), seat)
	return sum[:]
}

// SealDeposit encrypts a deposit, whose data is an envelope, to the relay's key. The
// other players can open envelopes, so this is what hides it from them on its way.
func SealDeposit(relayKey []byte, table string, seat []byte, d hold.Deposit) ([]byte, error) {
	key, err := hpke.DHKEM(ecdh.X25519()).NewPublicKey(relayKey)
	if err != nil {
		return nil, err
	}
	ticket := d.Ticket.Encode()
	plain := slices.Concat(d.Key, d.Signature, binary.BigEndian.AppendUint16(nil, uint16(len(ticket))), ticket, d.Data)
	return hpke.Seal(key, hpke.HKDFSHA256(), hpke.ChaCha20Poly1305(), depositContext(table, seat), plain)
}

// OpenDeposit decrypts and authenticates what SealDeposit returned.
func OpenDeposit(relayKey *ecdh.PrivateKey, table string, seat, sealed []byte) (d hold.Deposit, err error) {
	key, err := hpke.NewDHKEMPrivateKey(relayKey)
	if err != nil {
		return d, err
	}
	plain, err := hpke.Open(key, hpke.HKDFSHA256(), hpke.ChaCha20Poly1305(), depositContext(table, seat), sealed)
	if err != nil {
		return d, err
	}
	var ticket cryptobyte.String
	s := cryptobyte.String(plain)
	if !s.ReadBytes((*[]byte)(&d.Key), ed25519.PublicKeySize) || !s.ReadBytes(&d.Signature, ed25519.SignatureSize) ||
		!s.ReadUint16LengthPrefixed(&ticket) {
		return d, ErrMalformed
	}
	d.Data = s
	d.Ticket, err = hold.ParseTicket(ticket)
	if err != nil {
		return d, err
	}
	return d, d.Authenticate()
}

// EncodeRelease returns the body of a release, whose deposits are envelopes. It begins
// with the ticket's size, since padding lets the relay check that only roughly.
func EncodeRelease(size uint32, release hold.Release) []byte {
	return append(binary.BigEndian.AppendUint32(nil, size), release.Encode()...)
}

// ParseRelease reads what EncodeRelease returned.
func ParseRelease(b []byte) (size uint32, release hold.Release, ok bool) {
	s := cryptobyte.String(b)
	if !s.ReadUint32(&size) {
		return 0, release, false
	}
	release, ok = hold.ParseRelease(s)
	return size, release, ok
}
