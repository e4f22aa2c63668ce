package poker

import (
	"math/bits"
	"slices"

	"example.com/mentalpoker/game"
)

// A CardSet is some of the 52 cards, as 16 bits for each suit. Sets join with |.
type CardSet uint64

func bit(c game.Card) CardSet { return 1 << ((uint(c.Suit())*16 + uint(c.Rank())) % 64) }

// SetOf returns the set of the given cards.
func SetOf(cards ...game.Card) (set CardSet) {
	for _, c := range cards {
		set |= bit(c)
	}
	return set
}

// Has reports whether the card is in the set.
func (s CardSet) Has(c game.Card) bool { return s&bit(c) != 0 }

// Len returns the number of cards in the set.
func (s CardSet) Len() int { return bits.OnesCount64(uint64(s)) }

// Cards lists the set, from the lowest card.
func (s CardSet) Cards() []game.Card {
	return slices.DeleteFunc(game.Standard(), func(c game.Card) bool { return !s.Has(c) })
}

// first returns a card of a set that is not empty.
func (s CardSet) first() game.Card {
	i := bits.TrailingZeros64(uint64(s))
	return game.NewCard(game.Rank(i%16), game.Suit(i/16))
}
