package gin

import (
	"encoding/json"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
)

// A Set is some of the 52 cards. Sets combine with |, & and &^.
//
// Each suit has 16 bits, ace lowest. The three spare bits keep a shifted run from
// reaching the next suit.
type Set uint64

const (
	suitBits = 16
	ranks    = 13

	aces Set = 1 | 1<<suitBits | 1<<(2*suitBits) | 1<<(3*suitBits)
	deck Set = aces * (1<<ranks - 1)
)

// SetOf returns the set of the cards.
func SetOf(cards ...game.Card) (s Set) {
	for _, c := range cards {
		s |= 1 << (suitBits*int(c.Suit()) + order(c) - 1)
	}
	return s
}

// order returns a card's place in a run, from 1 for an ace to 13 for a king.
func order(c game.Card) int { return (int(c.Rank())+1)%ranks + 1 }

// value returns what a card counts as deadwood: 1 for an ace, 10 for a court card.
func value(c game.Card) int { return min(order(c), 10) }

// Has reports whether the card is in the set.
func (s Set) Has(c game.Card) bool { return s&SetOf(c) != 0 }

// Len returns the number of cards.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Points returns the sum of the cards' values.
func (s Set) Points() (points int) {
	for c := range s.all() {
		points += value(c)
	}
	return points
}

// Cards returns the cards by rank, ace first, and then by suit.
func (s Set) Cards() []game.Card {
	cards := slices.AppendSeq(make([]game.Card, 0, s.Len()), s.all())
	slices.SortStableFunc(cards, func(a, b game.Card) int { return order(a) - order(b) })
	return cards
}

func (s Set) all() iter.Seq[game.Card] {
	return func(yield func(game.Card) bool) {
		for rest := s & deck; rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(uint64(rest))
			if !yield(game.NewCard(game.Rank((bit%suitBits+ranks-1)%ranks), game.Suit(bit/suitBits))) {
				return
			}
		}
	}
}

func (s Set) lowest() Set { return s & -s }

// sameRank returns the four cards with the rank of the set's lowest.
func (s Set) sameRank() Set { return aces << (bits.TrailingZeros64(uint64(s)) % suitBits) }

// String returns the cards as in "5s 6s 7s".
func (s Set) String() string {
	var names []string
	for _, c := range s.Cards() {
		names = append(names, c.String())
	}
	return strings.Join(names, " ")
}

// MarshalJSON returns a list of the cards' names.
func (s Set) MarshalJSON() ([]byte, error) { return json.Marshal(s.Cards()) }
