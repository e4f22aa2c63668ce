package cipher

import (
	"fmt"

	"example.com/mentalpoker/group"
)

// A Deck is a sequence of cards, under any number of layers.
type Deck struct {
	group group.Group
	cards group.Elements
}

// A Card is one card of a [Deck].
type Card struct{ deck Deck }

// ParseDeck parses exactly n cards, as [Deck.MarshalBinary] wrote them. It
// returns [group.ErrEncoding] unless each is a group member other than the identity.
func ParseDeck(g group.Group, b []byte, n int) (Deck, error) {
	cards, err := g.Decode(b, n)
	if err != nil {
		return Deck{}, fmt.Errorf("parsing cards: %w", err)
	}
	return Deck{g, cards}, nil
}

// ParseCard is [ParseDeck] for one card.
func ParseCard(g group.Group, b []byte) (Card, error) {
	deck, err := ParseDeck(g, b, 1)
	return Card{deck}, err
}

// Len returns the number of cards.
func (d Deck) Len() int { return d.cards.Len() }

// Card returns the card at position i.
func (d Deck) Card(i int) Card { return Card{d.Slice(i, i+1)} }

// Slice returns the cards from position from up to, but excluding, to.
func (d Deck) Slice(from, to int) Deck { return Deck{d.group, d.cards.Slice(from, to)} }

// Elements returns the cards as group elements.
func (d Deck) Elements() group.Elements { return d.cards }

// Equal reports whether both decks hold the same cards in the same order.
func (d Deck) Equal(other Deck) bool { return d.cards.Equal(other.cards) }

// Equal reports whether both are the same card under the same layers.
func (c Card) Equal(other Card) bool { return c.deck.Equal(other.deck) }

// MarshalBinary returns the cards' fixed-width encodings, end to end. It never fails.
func (d Deck) MarshalBinary() ([]byte, error) { return d.cards.Append(nil), nil }

// MarshalBinary returns the card's fixed-width encoding. It never fails.
func (c Card) MarshalBinary() ([]byte, error) { return c.deck.MarshalBinary() }

// String gives the size and group, but no card: a decrypted one is a secret.
func (d Deck) String() string { return fmt.Sprint(d.cards) }

// String is as discreet as [Deck.String].
func (c Card) String() string { return c.deck.String() }
