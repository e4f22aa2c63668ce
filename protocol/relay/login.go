package relay

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"slices"

	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/internal/domain"
)

// A login is what a client tells a [Server]. It holds no secret of the table: the
// client proves its role by signing the server's nonce.
type login struct {
	player, watcher ed25519.PublicKey
	// session is random, and lasts across reconnections.
	session []byte
}

const gatePrefix = "gate."

func newLogin(k keys) login {
	l := login{k.player, k.watcher, make([]byte, idSize)}
	rand.Read(l.session)
	return l
}

func (l login) encode() string {
	return hex.EncodeToString(slices.Concat(l.player, l.watcher, l.session))
}

func parseLogin(text string) (login, bool) {
	const size = ed25519.PublicKeySize
	b, err := hex.DecodeString(text)
	if err != nil || len(b) != 2*size+idSize {
		return login{}, false
	}
	return login{b[:size], b[size : 2*size], b[2*size:]}, true
}

func (l login) table() tableID { return tableOf(l.player, l.watcher) }

func (l login) name() string { return string(l.table()) + "." + hex.EncodeToString(l.session) }

// gate is what the subjects of this session's requests begin with.
func (l login) gate() string { return gatePrefix + l.name() + "." }

func (l login) inbox() string { return "inbox." + l.name() }

func (l login) challenge(nonce []byte) []byte {
	sum := domain.Sum(labelLogin, nonce, []byte(l.encode()))
	return sum[:]
}

// options put the login in the field where NATS clients send a public key.
func (l login) options(key ed25519.PrivateKey) []nats.Option {
	sign := func(nonce []byte) ([]byte, error) { return ed25519.Sign(key, l.challenge(nonce)), nil }
	return []nats.Option{nats.Nkey(l.encode(), sign), nats.CustomInboxPrefix(l.inbox())}
}

type role int

const (
	stranger role = iota
	watcher
	player
)

func (l login) verify(nonce []byte, signature string) role {
	raw, err := base64.RawURLEncoding.DecodeString(signature)
	switch {
	case err != nil:
		return stranger
	case ed25519.Verify(l.player, l.challenge(nonce), raw):
		return player
	case ed25519.Verify(l.watcher, l.challenge(nonce), raw):
		return watcher
	}
	return stranger
}
