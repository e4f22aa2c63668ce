package poker

import (
	"fmt"
	"math/bits"
	"strings"

	"example.com/mentalpoker/game"
)

// A Category is a kind of hand.
type Category uint8

// The categories, from worst to best.
const (
	HighCard Category = iota
	OnePair
	TwoPair
	ThreeOfAKind
	Straight
	Flush
	FullHouse
	FourOfAKind
	StraightFlush
)

// String returns the usual name, such as "full house".
func (c Category) String() string {
	return [...]string{
		"high card", "one pair", "two pair", "three of a kind", "straight",
		"flush", "full house", "four of a kind", "straight flush",
	}[c]
}

// A Strength orders hands: the greater wins, and equal ones split. No hand has
// the zero Strength.
//
// Only strengths of one [Ranking] can be compared, and the methods are for those of
// [High]. Such a one packs the category, the set of ranks that make it and the set of
// kickers. Two sets of one size compare as numbers just as their cards do from
// the top.
type Strength uint32

const (
	rankBits = 13
	allRanks = 1<<rankBits - 1
	deckSize = 52
)

func strength(c Category, made, kickers uint32) Strength {
	return Strength(uint32(c)<<(2*rankBits) | made<<rankBits | kickers)
}

func (s Strength) ranks() (made, kickers uint32) {
	return uint32(s) >> rankBits & allRanks, uint32(s) & allRanks
}

// Category returns the kind of hand.
func (s Strength) Category() Category { return Category(s >> (2 * rankBits)) }

// String names the hand, as in "two pair, kings and fours".
func (s Strength) String() string {
	made, kickers := s.ranks()
	if made == 0 {
		return "no hand"
	}
	category := s.Category()
	switch {
	case category == StraightFlush && made == 1<<game.Ace:
		return "royal flush"
	case category == OnePair || category == ThreeOfAKind || category == FourOfAKind:
		return fmt.Sprintf("%v, %s", category, plural(made))
	case category == TwoPair:
		return fmt.Sprintf("%v, %s and %s", category, plural(made), plural(made&^highest(made)))
	case category == FullHouse:
		return fmt.Sprintf("%v, %s full of %s", category, plural(made), plural(kickers))
	case category == HighCard:
		return singular(made) + " high"
	}
	return fmt.Sprintf("%v, %s high", category, singular(made))
}

// MarshalText returns String.
func (s Strength) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// singular names the highest of some ranks.
func singular(ranks uint32) string {
	return [...]string{
		"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace",
	}[bits.Len32(ranks)-1]
}

func plural(ranks uint32) string { return strings.Replace(singular(ranks), "six", "sixe", 1) + "s" }

// Rank returns the strength of the best five of five to seven distinct cards.
func Rank(cards []game.Card) (Strength, error) {
	if len(cards) < 5 || len(cards) > 7 {
		return 0, fmt.Errorf("a hand is ranked from 5 to 7 cards, not %d", len(cards))
	}
	var set CardSet
	for _, c := range cards {
		switch {
		case c >= deckSize:
			return 0, fmt.Errorf("there is no card %d", uint8(c))
		case set.Has(c):
			return 0, fmt.Errorf("%v appears twice", c)
		}
		set |= bit(c)
	}
	return Evaluate(set), nil
}

// Evaluate is [Rank] for a set that is known to hold five to seven cards. It uses
// no tables. Its running time depends on the cards.
func Evaluate(set CardSet) Strength {
	c, d, h, s := uint32(set)&allRanks, uint32(set>>16)&allRanks, uint32(set>>32)&allRanks, uint32(set>>48)&allRanks

	// Among seven cards, a flush or a straight leaves too few for a full house or quads.
	for _, suit := range [...]uint32{c, d, h, s} {
		if bits.OnesCount32(suit) >= 5 {
			if top := straightTop(suit); top != 0 {
				return strength(StraightFlush, top, 0)
			}
			return strength(Flush, best(suit, 5), 0)
		}
	}
	ranks := c | d | h | s
	if top := straightTop(ranks); top != 0 {
		return strength(Straight, top, 0)
	}

	// The ranks that are held at least twice, three times and four times.
	two, three, four := c&d|h&s|(c|d)&(h|s), c&d&(h|s)|h&s&(c|d), c&d&h&s
	several := two&(two-1) != 0
	switch {
	case four != 0:
		return strength(FourOfAKind, four, highest(ranks&^four))
	case three != 0 && several:
		three = highest(three)
		return strength(FullHouse, three, highest(two&^three))
	case three != 0:
		return strength(ThreeOfAKind, three, best(ranks&^three, 2))
	case several:
		two = best(two, 2)
		return strength(TwoPair, two, highest(ranks&^two))
	case two != 0:
		return strength(OnePair, two, best(ranks&^two, 3))
	}
	return strength(HighCard, best(ranks, 5), 0)
}

// straightTop returns the top rank of the best straight, as a set, which is empty if there is none.
func straightTop(ranks uint32) uint32 {
	r := ranks<<1 | ranks>>game.Ace // the ace also lies below the two
	return highest(r&(r>>1)&(r>>2)&(r>>3)&(r>>4)) << 3
}

func highest(ranks uint32) uint32 { return 1 << bits.Len32(ranks) >> 1 }

// best keeps the n highest ranks.
func best(ranks uint32, n int) uint32 {
	for range bits.OnesCount32(ranks) - n {
		ranks &= ranks - 1
	}
	return ranks
}
