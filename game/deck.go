package game

import (
	"slices"

	"example.com/mentalpoker/protocol"
)

// A Deck says what is printed on each physical card. The engine deals indices
// into it, so the faces may be of any type, and may repeat.
type Deck[F any] []F

// Standard returns the 52 cards.
func Standard() Deck[Card] {
	deck := make(Deck[Card], 52)
	for i := range deck {
		deck[i] = Card(i)
	}
	return deck
}

// Times returns n copies of the deck as one, such as a six-deck shoe.
func (d Deck[F]) Times(n int) Deck[F] { return slices.Repeat(d, n) }

// Seen returns what is printed on a card, if the view's participant has seen it.
func (d Deck[F]) Seen(view protocol.View, card protocol.Card) (printed F, seen bool) {
	if face := view.Face(card); face != protocol.Unknown {
		return d[face], true
	}
	return printed, false
}

// Cards returns what is printed on the cards with these faces. It panics if one is
// [protocol.Unknown]; use [Deck.Seen] for cards that may be hidden.
func (d Deck[F]) Cards(faces []int) []F {
	cards := make([]F, len(faces))
	for i, face := range faces {
		if face == protocol.Unknown {
			panic("game: naming a card that this participant has not seen")
		}
		cards[i] = d[face]
	}
	return cards
}
