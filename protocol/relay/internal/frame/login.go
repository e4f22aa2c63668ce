package frame

import (
	"crypto/ed25519"
	"encoding/hex"
	"fmt"

	"example.com/mentalpoker/internal/domain"
)

// Sum is the hash from which all of a table's keys and names come. The versions
// have different labels, so an invite of one can never open a table of another.
func Sum(version int, label string, fields ...[]byte) [32]byte {
	return domain.Sum(fmt.Sprintf("mentalpoker/relay/v%d/%s", version, label), fields...)
}

// Table returns a table's name. It follows from the two public keys, so a relay can
// check who belongs to a table without storing any credential.
func Table(version int, player, watcher []byte) string {
	sum := Sum(version, "table", player, watcher)
	return hex.EncodeToString(sum[:16])
}

// A Request is what a client asks for when it logs in. It holds no secret.
type Request struct {
	// Version is the invite's.
	Version uint8
	// Player and Watcher are the table's public keys, and Seat is the client's own.
	Player, Watcher, Seat [ed25519.PublicKeySize]byte
	// Run is random, and the same whenever one process reconnects.
	Run uint64
	// Create, unless it is zero, makes the table if it is not there. Token is then
	// what [Request.TokenProof] returns.
	Create Layout
	Token  [32]byte
}

// Table returns the name of the table that the request is for.
func (r Request) Table() string { return Table(int(r.Version), r.Player[:], r.Watcher[:]) }

// TokenProof shows that the client knows the relay's token. It is good for one table
// on one connection, so it is of no use to someone who overhears it.
func (r Request) TokenProof(nonce [32]byte, token string) [32]byte {
	return Sum(Version, "token", []byte(token), nonce[:], []byte(r.Table()))
}

func (r Request) challenge(nonce [32]byte) []byte {
	sum := Sum(Version, "login", nonce[:], appendFields(nil, r))
	return sum[:]
}

// Login answers [Hello]. The request is signed with the player key or the watch key,
// which proves the client's role, and with the seat's key.
type Login struct {
	Request
	ByRole, BySeat [ed25519.SignatureSize]byte
}

// Sign returns the login for the connection that has this nonce.
func (r Request) Sign(nonce [32]byte, role, seat ed25519.PrivateKey) *Login {
	login, challenge := &Login{Request: r}, r.challenge(nonce)
	copy(login.ByRole[:], ed25519.Sign(role, challenge))
	copy(login.BySeat[:], ed25519.Sign(seat, challenge))
	return login
}

// Verify reports whether the login is a player's. If it is not a spectator's either, it returns an error.
func (l *Login) Verify(nonce [32]byte) (player bool, err error) {
	challenge := l.challenge(nonce)
	if l.Version >= 1 && l.Version <= Version && ed25519.Verify(l.Seat[:], challenge, l.BySeat[:]) {
		player = ed25519.Verify(l.Player[:], challenge, l.ByRole[:])
		if player || ed25519.Verify(l.Watcher[:], challenge, l.ByRole[:]) {
			return player, nil
		}
	}
	return false, Refuse(Denied, "the login is not signed with an invite to this table")
}
