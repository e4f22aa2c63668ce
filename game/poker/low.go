package poker

import (
	"math/bits"
	"strings"

	"example.com/mentalpoker/game"
)

// A low ranking works out how high a hand is, and then reverses the order.
func reversed(s Strength) Strength { return 1<<30 - s }

// acesLow renumbers a set of ranks so that the ace is the lowest and the king the highest.
func acesLow(ranks uint32) uint32 { return (ranks<<1 | ranks>>game.Ace) & allRanks }

// acesHigh undoes acesLow.
func acesHigh(ranks uint32) uint32 { return (ranks>>1 | ranks<<game.Ace) & allRanks }

// The ranks' letters, from the lowest.
const aceHighLetters, aceLowLetters = "23456789TJQKA", "A23456789TJQK"

// spellRanks lists ranks from the highest, as in "7-5-4-3-2".
func spellRanks(ranks uint32, letters string) string {
	var words []string
	for ; ranks != 0; ranks &^= highest(ranks) {
		words = append(words, string(letters[bits.Len32(ranks)-1]))
	}
	return strings.Join(words, "-")
}

// DeuceToSeven is the lowball in which the worst ordinary hand wins. Aces are always high,
// so A-5-4-3-2 is no straight. The best hand is 7-5-4-3-2.
type DeuceToSeven struct{}

// Rank implements [Ranking].
func (DeuceToSeven) Rank(own, board CardSet) Strength {
	const aceAndFour = 1<<game.Ace | 1<<game.Five | 1<<game.Four | 1<<game.Three | 1<<game.Two
	return bestSubset(0, own|board, handCards, func(five CardSet) Strength {
		switch s := Evaluate(five); s {
		case strength(Straight, 1<<game.Five, 0):
			return reversed(strength(HighCard, aceAndFour, 0))
		case strength(StraightFlush, 1<<game.Five, 0):
			return reversed(strength(Flush, aceAndFour, 0))
		default:
			return reversed(s)
		}
	})
}

// Name implements [Ranking].
func (DeuceToSeven) Name(s Strength) string {
	high := reversed(s)
	if made, _ := high.ranks(); high.Category() == HighCard {
		return spellRanks(made, aceHighLetters)
	}
	return high.String()
}

// AceToFive is the lowball of razz. Aces are low, and straights and flushes do not count,
// so the best hand is 5-4-3-2-A.
type AceToFive struct{}

// Rank implements [Ranking].
func (AceToFive) Rank(own, board CardSet) Strength {
	if (own | board).Len() < handCards {
		return 0
	}
	return aceToFive(own | board)
}

// aceToFive ranks the lowest five cards, or all of them if they are fewer. It takes each
// rank once before it takes any twice, and so on, always from the lowest.
func aceToFive(cards CardSet) Strength {
	// held[i] is the ranks of which there are more than i cards, and then of which that many are taken.
	var held [4]uint32
	for _, suit := range cards.suits() {
		ranks := acesLow(suit)
		held = [...]uint32{held[0] | ranks, held[1] | held[0]&ranks, held[2] | held[1]&ranks, held[2] & ranks}
	}
	room := handCards
	for i := range held {
		held[i] = lowest(held[i], room)
		room -= bits.OnesCount32(held[i])
	}
	switch one, two, three, four := held[0], held[1], held[2], held[3]; {
	case four != 0:
		return reversed(strength(FourOfAKind, four, one&^four))
	case three != 0 && two != three:
		return reversed(strength(FullHouse, three, two&^three))
	case three != 0:
		return reversed(strength(ThreeOfAKind, three, one&^three))
	case two != 0:
		return reversed(strength(Category(bits.OnesCount32(two)), two, one&^two)) // one pair or two
	default:
		return reversed(strength(HighCard, one, 0))
	}
}

// Name implements [Ranking].
func (AceToFive) Name(s Strength) string {
	high := reversed(s)
	made, kickers := high.ranks()
	if high.Category() == HighCard {
		return spellRanks(made, aceLowLetters)
	}
	return strength(high.Category(), acesHigh(made), acesHigh(kickers)).String()
}

// EightOrBetter is [AceToFive] for the low half of a pot. Only five different ranks from
// the ace to the eight qualify.
type EightOrBetter struct{}

// Rank implements [Ranking].
func (EightOrBetter) Rank(own, board CardSet) Strength {
	const aceToEight = 1<<8 - 1
	suits := (own | board).suits()
	ranks := acesLow(suits[0]|suits[1]|suits[2]|suits[3]) & aceToEight
	if bits.OnesCount32(ranks) < handCards {
		return 0
	}
	return reversed(strength(HighCard, lowest(ranks, handCards), 0))
}

// Name implements [Ranking].
func (EightOrBetter) Name(s Strength) string { return AceToFive{}.Name(s) }

// Badugi counts only cards that differ in both rank and suit. More of them beat fewer, and
// then the lowest wins, with aces low. The best hand is 4-3-2-A in four suits.
type Badugi struct{}

// Rank implements [Ranking].
func (Badugi) Rank(own, board CardSet) Strength {
	suits := (own | board).suits()
	return badugi(suits[:], 0)
}

// badugi adds at most one card of each suit to the ranks that are taken.
func badugi(suits []uint32, taken uint32) Strength {
	if len(suits) == 0 {
		if taken == 0 {
			return 0
		}
		return Strength(uint32(bits.OnesCount32(taken))<<rankBits | allRanks&^taken)
	}
	best := badugi(suits[1:], taken)
	for ranks := acesLow(suits[0]) &^ taken; ranks != 0; ranks &= ranks - 1 {
		best = max(best, badugi(suits[1:], taken|ranks&-ranks))
	}
	return best
}

// badugiRanks returns the ranks that count in a strength of [Badugi], with aces low.
func badugiRanks(s Strength) uint32 { return allRanks &^ uint32(s) }

// Name implements [Ranking].
func (Badugi) Name(s Strength) string {
	size := [...]string{"no cards", "one card", "two cards", "three cards", "badugi"}[min(s>>rankBits, 4)]
	return size + ", " + spellRanks(badugiRanks(s), aceLowLetters)
}
