package relay

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/binary"
	"slices"
	"time"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

func (k keys) envelopeSize(data int) int { return frame.EnvelopeSize(k.version, data) }

// seal returns version ‖ nonce ‖ ciphertext ‖ signature. Spectators have the
// encryption key too, so only the signature shows that a player wrote it.
func (k keys) seal(data []byte) []byte {
	var nonce [chacha20poly1305.NonceSizeX]byte
	rand.Read(nonce[:])
	return k.sealWith(nonce, data)
}

func (k keys) sealWith(nonce [chacha20poly1305.NonceSizeX]byte, data []byte) []byte {
	padded := make([]byte, frame.PaddedSize(k.version, len(data)))
	binary.BigEndian.PutUint32(padded, uint32(len(data)))
	copy(padded[frame.EnvelopeLength:], data)
	envelope := append(make([]byte, 0, k.envelopeSize(len(data))), byte(k.version))
	envelope = append(envelope, nonce[:]...)
	envelope = k.aead.Seal(envelope, nonce[:], padded, []byte(k.table))
	digest := frame.Sum(k.version, "envelope", envelope)
	return append(envelope, signature.Sign(k.own, digest[:])...)
}

// open returns the data of an envelope, or nil unless a player of this table sealed it.
func (k keys) open(envelope []byte) []byte {
	if len(envelope) < k.envelopeSize(0) || int(envelope[0]) != k.version {
		return nil
	}
	end := len(envelope) - ed25519.SignatureSize
	padded, err := k.aead.Open(nil, envelope[1:frame.EnvelopeHead], envelope[frame.EnvelopeHead:end], []byte(k.table))
	if err != nil {
		return nil
	}
	digest := frame.Sum(k.version, "envelope", envelope[:end])
	if !k.signer.Verify(digest[:], envelope[end:]) {
		return nil
	}
	length, rest := binary.BigEndian.Uint32(padded), padded[frame.EnvelopeLength:]
	// The first test matters where an int has 32 bits.
	if uint64(length) > uint64(len(rest)) || frame.PaddedSize(k.version, int(length)) != len(padded) ||
		slices.ContainsFunc(rest[length:], func(b byte) bool { return b != 0 }) {
		return nil
	}
	return rest[:length:length]
}

// openEntry decrypts what the relay sent. If that is junk, the entry has no data.
func (k keys) openEntry(head frame.Entry, body []byte) protocol.Entry {
	entry := protocol.Entry{Time: time.Unix(0, head.Time)}
	switch head.Mark {
	case hold.MarkNone:
		entry.Data = k.open(body)
	case hold.MarkReceipt:
		if _, ok := hold.ParseReceipt(body); ok {
			entry.Mark, entry.Data = head.Mark, body
		}
	case hold.MarkRelease:
		size, release, ok := frame.ParseRelease(body)
		if !ok {
			break
		}
		// Each deposit is opened by itself, so that a bad one cannot lose the others.
		for i, envelope := range release.Deposits {
			release.Deposits[i] = k.open(envelope)
			if uint32(len(release.Deposits[i])) > size {
				release.Deposits[i] = nil
			}
		}
		entry.Mark, entry.Data = head.Mark, release.Encode()
	}
	return entry
}
