package relay

import (
	"crypto/cipher"
	"crypto/ed25519"

	"golang.org/x/crypto/chacha20poly1305"

	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const secretSize = 20

// keys are all that follows from an invite's secret.
type keys struct {
	version         int
	table           string
	watchSecret     []byte
	player, watcher ed25519.PublicKey
	// own is the private key that the invite gives: the player key, or else the watch key.
	own  ed25519.PrivateKey
	aead cipher.AEAD
	// signer checks the player key's signatures, faster than a fresh key could.
	signer *signature.Key
}

func signingKey(seed [32]byte) (ed25519.PublicKey, ed25519.PrivateKey) {
	private := ed25519.NewKeyFromSeed(seed[:])
	return private.Public().(ed25519.PublicKey), private
}

func playerKeys(version int, secret []byte) keys {
	public, private := signingKey(frame.Sum(version, "player key", secret))
	watchSecret := frame.Sum(version, "watch secret", secret)
	k := watcherKeys(version, watchSecret[:secretSize], public)
	k.own = private
	return k
}

func watcherKeys(version int, watchSecret []byte, player ed25519.PublicKey) keys {
	k := keys{version: version, watchSecret: watchSecret, player: player, signer: signature.NewKey(player)}
	k.watcher, k.own = signingKey(frame.Sum(version, "watch key", watchSecret))
	k.table = frame.Table(version, k.player, k.watcher)
	key := frame.Sum(version, "encryption key", watchSecret)
	k.aead, _ = chacha20poly1305.NewX(key[:]) // the key has the right size
	return k
}
