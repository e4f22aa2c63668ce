package relay

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/signature"
)

const (
	// padUnit gives one size to the short messages, whose lengths would tell a
	// fold from a call, or one name from another.
	padUnit    = 1024
	lengthSize = 4
	headSize   = 1 + chacha20poly1305.NonceSizeX
	overhead   = headSize + chacha20poly1305.Overhead + ed25519.SignatureSize
)

func paddedSize(data int) int { return (lengthSize + data + padUnit - 1) / padUnit * padUnit }

func envelopeSize(data int) int { return overhead + paddedSize(data) }

// seal returns version ‖ nonce ‖ ciphertext ‖ signature. Watchers have the
// encryption key too, so only the signature shows that a player wrote it.
func (k keys) seal(data []byte) []byte {
	var nonce [chacha20poly1305.NonceSizeX]byte
	rand.Read(nonce[:])
	return k.sealWith(nonce, data)
}

func (k keys) sealWith(nonce [chacha20poly1305.NonceSizeX]byte, data []byte) []byte {
	padded := make([]byte, paddedSize(len(data)))
	binary.BigEndian.PutUint32(padded, uint32(len(data)))
	copy(padded[lengthSize:], data)
	envelope := append(append(make([]byte, 0, envelopeSize(len(data))), Version), nonce[:]...)
	envelope = k.aead.Seal(envelope, nonce[:], padded, []byte(k.table))
	digest := domain.Sum(labelEnvelope, envelope)
	return append(envelope, ed25519.Sign(k.own, digest[:])...)
}

// open returns the data of an envelope that a player of this table sealed.
func (k keys) open(envelope []byte) (data []byte, ok bool) {
	if len(envelope) < envelopeSize(0) || envelope[0] != Version {
		return nil, false
	}
	signed, seal := envelope[:len(envelope)-ed25519.SignatureSize], envelope[len(envelope)-ed25519.SignatureSize:]
	padded, err := k.aead.Open(nil, signed[1:headSize], signed[headSize:], []byte(k.table))
	if err != nil {
		return nil, false
	}
	if digest := domain.Sum(labelEnvelope, signed); !signature.Verify(k.player, digest[:], seal) {
		return nil, false
	}
	length, rest := binary.BigEndian.Uint32(padded), padded[lengthSize:]
	// The first test matters where an int has 32 bits.
	if uint64(length) > uint64(len(rest)) || paddedSize(int(length)) != len(padded) ||
		slices.ContainsFunc(rest[length:], func(b byte) bool { return b != 0 }) {
		return nil, false
	}
	return rest[:length:length], true
}
