// Package workload is the single moves of a seat, from bytes to bytes as on a
// table, ready to be repeated. The benchmark and its peers time the same ones.
package workload

import (
	"crypto/rand"
	"fmt"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
)

// Moves holds a deck, and a valid shuffle of it by another seat.
type Moves struct {
	// Deck is the encoded cards, and Key is what Encrypt raises them to.
	Deck []byte
	Key  cipher.Key

	context  proof.Context
	shuffler *proof.Shuffler
	cards    group.Elements
	lock     group.Elements
	message  []byte
}

// New prepares the moves on a deck of n cards. It proves and verifies once, so
// the tables that a seat builds at its first shuffle are not timed later.
func New(g group.Group, argument proof.Argument, n int) (*Moves, error) {
	m := &Moves{
		Key: cipher.NewKey(g), context: proof.Context{Group: g},
		shuffler: proof.NewShuffler(g, argument, n), cards: cipher.NewTokens(g, n).Deck().Elements(),
	}
	m.Deck, m.lock = m.cards.Append(nil), g.Generator().Exp(m.Key.Scalar())
	m.message = m.Shuffle()
	if err := m.Verify(); err != nil {
		return nil, fmt.Errorf("an honest shuffle is refused: %w", err)
	}
	return m, nil
}

// Encrypt decodes, encrypts and encodes the deck.
func (m *Moves) Encrypt() ([]byte, error) {
	deck, err := cipher.ParseDeck(m.context.Group, m.Deck, m.cards.Len())
	if err != nil {
		return nil, err
	}
	return m.Key.Encrypt(deck).MarshalBinary()
}

// Shuffle draws a key and an order, and returns the new lock, deck and proof.
func (m *Moves) Shuffle() []byte {
	g, n := m.context.Group, m.cards.Len()
	w := proof.Witness{X: cipher.NewKey(g).Scalar(), Order: cipher.DrawPermutation(rand.Reader, n)}
	powers := g.Concat(g.Generator(), m.cards).Exp(w.X)
	s := proof.Statement{B: g.Generator(), Y: powers.Slice(0, 1), In: m.cards, Out: w.Order.Elements(g, powers.Slice(1, n+1))}
	return append(s.Out.Append(s.Y.Append(nil)), m.shuffler.Prove(m.context, s, w)...)
}

// ProofSize returns the length of the shuffle's proof.
func (m *Moves) ProofSize() int {
	return len(m.message) - (m.cards.Len()+1)*m.context.Group.Info().ElementSize
}

// Verify decodes and checks another seat's shuffle.
func (m *Moves) Verify() error {
	g, n := m.context.Group, m.cards.Len()
	cut := len(m.message) - m.ProofSize()
	sent, err := g.Decode(m.message[:cut], n+1)
	if err != nil {
		return err
	}
	s := proof.Statement{B: g.Generator(), Y: sent.Slice(0, 1), In: m.cards, Out: sent.Slice(1, n+1)}
	return m.shuffler.Verify(m.context, s, m.message[cut:])
}

// Strip takes the key's layer off n cards, and returns them and any proof.
func (m *Moves) Strip(n int, proved bool) []byte {
	w := proof.Witness{X: m.Key.Inverse()}
	s := proof.Statement{B: m.lock, Y: m.context.Group.Generator(), In: m.cards.Slice(0, n)}
	s.Out = s.In.Exp(w.X)
	message := s.Out.Append(nil)
	if proved {
		message = append(message, proof.ProveRelock(m.context, s, w)...)
	}
	return message
}
