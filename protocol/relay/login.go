package relay

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"slices"

	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/internal/domain"
)

// A login is what a client tells a [Server]. It holds no secret: the client proves
// its role, and that the place key is its own, by signing the server's nonce.
type login struct{ player, watcher, place ed25519.PublicKey }

const gatePrefix = "gate."

func newLogin(k keys, place ed25519.PrivateKey) login {
	return login{k.player, k.watcher, place.Public().(ed25519.PublicKey)}
}

func (l login) encode() string {
	return hex.EncodeToString(slices.Concat(l.player, l.watcher, l.place))
}

func parseLogin(text string) (login, bool) {
	const size = ed25519.PublicKeySize
	b, err := hex.DecodeString(text)
	if err != nil || len(b) != 3*size {
		return login{}, false
	}
	return login{b[:size], b[size : 2*size], b[2*size:]}, true
}

func (l login) table() tableID { return tableOf(l.player, l.watcher) }

func (l login) placeID() placeID { return placeID(hex.EncodeToString(l.place)) }

func (l login) name() string { return string(l.table()) + "." + string(l.placeID()) + "." }

// gate is what the subjects of this client's requests begin with, and inbox those of its answers.
func (l login) gate() string  { return gatePrefix + l.name() }
func (l login) inbox() string { return "inbox." + l.name() }

func (l login) challenge(nonce []byte) []byte {
	sum := domain.Sum(labelLogin, nonce, []byte(l.encode()))
	return sum[:]
}

func (l login) sign(nonce []byte, role, place ed25519.PrivateKey) []byte {
	return append(ed25519.Sign(role, l.challenge(nonce)), ed25519.Sign(place, l.challenge(nonce))...)
}

// options put the login in the field where NATS clients send a public key.
func (l login) options(role, place ed25519.PrivateKey) []nats.Option {
	sign := func(nonce []byte) ([]byte, error) { return l.sign(nonce, role, place), nil }
	return []nats.Option{nats.Nkey(l.encode(), sign), nats.CustomInboxPrefix(l.inbox() + "r")}
}

type role int

const (
	stranger role = iota
	watcher
	player
)

func (l login) verify(nonce []byte, signatures string) role {
	const size = ed25519.SignatureSize
	raw, err := base64.RawURLEncoding.DecodeString(signatures)
	switch challenge := l.challenge(nonce); {
	case err != nil || len(raw) != 2*size || !ed25519.Verify(l.place, challenge, raw[size:]):
		return stranger
	case ed25519.Verify(l.player, challenge, raw[:size]):
		return player
	case ed25519.Verify(l.watcher, challenge, raw[:size]):
		return watcher
	}
	return stranger
}
