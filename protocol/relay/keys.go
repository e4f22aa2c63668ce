package relay

import (
	"crypto/cipher"
	"crypto/ed25519"
	"encoding/hex"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/mentalpoker/internal/domain"
)

// The labels; docs/hosting.md says what is hashed under each.
const (
	labelPrefix = "mentalpoker/relay/v1/"

	labelPlayerKey  = labelPrefix + "player key"
	labelWatch      = labelPrefix + "watch secret"
	labelWatchKey   = labelPrefix + "watch key"
	labelEncryption = labelPrefix + "encryption key"
	labelTable      = labelPrefix + "table"
	labelInvite     = labelPrefix + "invite"
	labelEnvelope   = labelPrefix + "envelope"
	labelLogin      = labelPrefix + "login"
)

const (
	secretSize = 20
	idSize     = 16
)

// keys are all that follows from an invite.
type keys struct {
	table           tableID
	watchSecret     []byte
	player, watcher ed25519.PublicKey
	// own is the private half of player, or on a watch invite of watcher.
	own  ed25519.PrivateKey
	aead cipher.AEAD
}

func signingKey(label string, secret []byte) (ed25519.PublicKey, ed25519.PrivateKey) {
	seed := domain.Sum(label, secret)
	private := ed25519.NewKeyFromSeed(seed[:])
	return private.Public().(ed25519.PublicKey), private
}

func playerKeys(secret []byte) keys {
	public, private := signingKey(labelPlayerKey, secret)
	watchSecret := domain.Sum(labelWatch, secret)
	k := watcherKeys(watchSecret[:secretSize], public)
	k.own = private
	return k
}

func watcherKeys(watchSecret []byte, player ed25519.PublicKey) keys {
	k := keys{watchSecret: watchSecret, player: player}
	k.watcher, k.own = signingKey(labelWatchKey, watchSecret)
	k.table = tableOf(k.player, k.watcher)
	key := domain.Sum(labelEncryption, watchSecret)
	k.aead, _ = chacha20poly1305.NewX(key[:]) // the key has the right size
	return k
}

// tableOf lets a relay check who belongs to a table without storing anything.
func tableOf(player, watcher ed25519.PublicKey) tableID {
	sum := domain.Sum(labelTable, player, watcher)
	return tableID(hex.EncodeToString(sum[:idSize]))
}
