package cipher

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/domain"
)

var (
	// ErrNotToken reports a card that still bears a layer, or was never in the deck.
	ErrNotToken = errors.New("not a card of this deck")
	// ErrDeck reports a deck that its revealed keys do not explain.
	ErrDeck = errors.New("the deck does not verify")
)

// Tokens are the plaintexts of a deck, one for each physical card. A card's face
// is its token's index. Tokens are hashed to the group, because any known
// relation among them, such as 4·9 = 36, would survive encryption.
type Tokens struct {
	deck    Deck
	digests []digest
	faces   map[digest]int
}

// A digest stands in for an encoding, which shortens the constant-time scan.
type digest [4]uint64

func digests(g group.Group, cards group.Elements) []digest {
	all := make([]digest, 0, cards.Len())
	for encoding := range slices.Chunk(cards.Append(nil), g.Info().ElementSize) {
		sum, order := sha256.Sum256(encoding), binary.LittleEndian
		all = append(all, digest{order.Uint64(sum[0:]), order.Uint64(sum[8:]), order.Uint64(sum[16:]), order.Uint64(sum[24:])})
	}
	return all
}

// NewTokens returns the tokens with faces 0 to n−1.
func NewTokens(g group.Group, n int) *Tokens {
	cards := g.Hash(domain.Token, domain.Numbers(n)...)
	t := &Tokens{deck: Deck{g, cards}, digests: digests(g, cards), faces: make(map[digest]int, n)}
	for face, d := range t.digests {
		t.faces[d] = face
	}
	return t
}

// Deck returns a fresh deck: every token, in order, with no layer.
func (t *Tokens) Deck() Deck { return t.deck }

// Face returns the face of a fully decrypted card, or ErrNotToken. Neither its
// time nor its memory accesses depend on the face.
func (t *Tokens) Face(c Card) (int, error) {
	faces, err := t.Faces(c.deck)
	if err != nil {
		return 0, err
	}
	return faces[0], nil
}

// Faces is [Tokens.Face] for every card of d.
func (t *Tokens) Faces(d Deck) ([]int, error) {
	faces := t.Find(d.cards)
	for i, face := range faces {
		if face < 0 {
			return nil, fmt.Errorf("card %d: %w", i, ErrNotToken)
		}
	}
	return faces, nil
}

// Find returns the face of each element, or −1 for one that is no token. It scans
// every token for each, so that nothing depends on the faces.
func (t *Tokens) Find(cards group.Elements) []int {
	faces := make([]int, cards.Len())
	for i, d := range digests(t.deck.group, cards) {
		var found uint64
		for face := range t.digests {
			token := &t.digests[face]
			_, same := bits.Sub64((d[0]^token[0])|(d[1]^token[1])|(d[2]^token[2])|(d[3]^token[3]), 1, 0)
			found |= -same & uint64(face+1)
		}
		faces[i] = int(found) - 1
	}
	return faces
}

// VarTimeFind is [Tokens.Find] for public cards, by lookup.
func (t *Tokens) VarTimeFind(cards group.Elements) []int {
	faces := make([]int, cards.Len())
	for i, d := range digests(t.deck.group, cards) {
		face, ok := t.faces[d]
		if faces[i] = face; !ok {
			faces[i] = -1
		}
	}
	return faces
}

// Verify is the showdown check: it decrypts a shuffled deck with all the
// revealed keys, and returns its faces in order. Unless those are each token
// once, it returns ErrDeck with what is wrong.
//
// Compare the faces with the cards that were dealt: a player can substitute a
// card while decrypting it, which leaves the deck itself intact.
func (t *Tokens) Verify(d Deck, keys ...Key) ([]int, error) {
	n := t.deck.Len()
	if d.Len() != n {
		return nil, fmt.Errorf("%w: it has %d cards, not %d", ErrDeck, d.Len(), n)
	}
	inverse := d.group.Field().Uint(1)
	for _, key := range keys {
		inverse = inverse.Mul(key.Inverse())
	}
	faces := t.VarTimeFind(d.cards.Exp(inverse))
	if n > 0 && slices.Max(faces) < 0 {
		return nil, fmt.Errorf("%w: no card decrypts to a token, so a key is wrong or missing", ErrDeck)
	}
	positions := make(map[int]int, n)
	for i, face := range faces {
		if face < 0 {
			return nil, fmt.Errorf("%w: position %d is %w", ErrDeck, i, ErrNotToken)
		}
		if first, repeated := positions[face]; repeated {
			return nil, fmt.Errorf("%w: positions %d and %d both hold card %d", ErrDeck, first, i, face)
		}
		positions[face] = i
	}
	return faces, nil
}
