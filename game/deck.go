package game

import "slices"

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

// Cards returns what is printed on the cards with these faces, which must be known.
func (d Deck[F]) Cards(faces []int) []F {
	cards := make([]F, len(faces))
	for i, face := range faces {
		cards[i] = d[face]
	}
	return cards
}
