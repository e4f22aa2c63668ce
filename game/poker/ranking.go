package poker

import (
	"math/bits"

	"example.com/mentalpoker/game"
)

// A Ranking says how good a hand is.
type Ranking interface {
	// Rank returns the strength of the best hand that a seat can make of its own cards and
	// the board. It is zero if there is none: the cards are too few, or do not qualify.
	Rank(own, board CardSet) Strength
	// Name words a strength that Rank returned, as in "two pair, kings and fours".
	Name(Strength) string
}

// handCards is how many cards make a hand in every ranking but badugi's.
const handCards = 5

// High is the ordinary ranking, of any five of a seat's cards and the board.
type High struct{}

// Rank implements [Ranking].
func (High) Rank(own, board CardSet) Strength { return bestFive(own|board, Evaluate) }

// Name implements [Ranking].
func (High) Name(s Strength) string { return s.String() }

// bestFive ranks any number of cards, given a function for five to seven.
func bestFive(cards CardSet, evaluate func(CardSet) Strength) Strength {
	switch n := cards.Len(); {
	case n < handCards:
		return 0
	case n <= 7:
		return evaluate(cards)
	}
	return bestSubset(0, cards, handCards, evaluate)
}

// bestSubset returns the highest rank of the chosen cards with any n of the others.
func bestSubset(chosen, others CardSet, n int, rank func(CardSet) Strength) (best Strength) {
	if n == 0 {
		return rank(chosen)
	}
	for others != 0 {
		card := others & -others
		others &^= card
		best = max(best, bestSubset(chosen|card, others, n-1, rank))
	}
	return best
}

// TwoAndThree is Omaha's rule: a hand is exactly two of a seat's own cards and three of
// the board. The ranking within says how good those five are.
type TwoAndThree struct{ Ranking }

// Rank implements [Ranking].
func (r TwoAndThree) Rank(own, board CardSet) Strength {
	return bestSubset(0, own, 2, func(two CardSet) Strength {
		return bestSubset(0, board, 3, func(three CardSet) Strength { return r.Ranking.Rank(two, three) })
	})
}

// ShortDeck is [High] for a deck that begins at the six. A flush is rarer there than a
// full house, and beats it. The ace also ends the straight 9-8-7-6-A.
type ShortDeck struct{}

// Rank implements [Ranking].
func (ShortDeck) Rank(own, board CardSet) Strength { return bestFive(own|board, evaluateShort) }

// Name implements [Ranking].
func (ShortDeck) Name(s Strength) string { return swapFlushAndFullHouse(s).String() }

func evaluateShort(cards CardSet) Strength {
	const lowest = 1<<game.Ace | 1<<game.Six | 1<<game.Seven | 1<<game.Eight | 1<<game.Nine
	s := Evaluate(cards)
	var ranks uint32
	for _, suit := range cards.suits() {
		ranks |= suit
		if suit&lowest == lowest {
			s = max(s, strength(StraightFlush, 1<<game.Nine, 0))
		}
	}
	if ranks&lowest == lowest {
		s = max(s, strength(Straight, 1<<game.Nine, 0))
	}
	// Seven cards cannot hold both a flush and a full house, so the best hand is still the best.
	return swapFlushAndFullHouse(s)
}

func swapFlushAndFullHouse(s Strength) Strength {
	if c := s.Category(); c == Flush || c == FullHouse {
		return s ^ strength(Flush^FullHouse, 0, 0)
	}
	return s
}

// suits returns the set of ranks that is held in each suit.
func (s CardSet) suits() [4]uint32 {
	return [...]uint32{uint32(s) & allRanks, uint32(s>>16) & allRanks, uint32(s>>32) & allRanks, uint32(s>>48) & allRanks}
}

// lowest keeps the n lowest of some ranks.
func lowest(ranks uint32, n int) uint32 {
	for range bits.OnesCount32(ranks) - n {
		ranks &^= highest(ranks)
	}
	return ranks
}
