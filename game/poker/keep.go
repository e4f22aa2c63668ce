package poker

import (
	"math/bits"
	"slices"

	"example.com/mentalpoker/game"
)

// A Keeper is a [Ranking] that tells a [Bot] how to draw. Under any other, it stands pat.
type Keeper interface {
	// Keep returns the cards that are worth keeping, with this many draws to come.
	Keep(own CardSet, draws int) CardSet
}

// Keep implements [Keeper]. It keeps a made hand, else matched cards, else four to a
// flush or to an open straight, else the two highest.
func (h High) Keep(own CardSet, _ int) CardSet {
	cards, category := own.Cards(), h.Rank(own, 0).Category()
	switch {
	case category >= Straight || len(cards) < handCards:
		return own
	case category > HighCard:
		return own.those(func(c game.Card) bool { return own.ofRank(c.Rank()).Len() > 1 })
	}
	suits := own.suits()
	if suited := own.those(func(c game.Card) bool { return bits.OnesCount32(suits[c.Suit()]) == 4 }); suited != 0 {
		return suited
	}
	for four := range len(cards) - 3 {
		if low, high := cards[four].Rank(), cards[four+3].Rank(); high-low == 3 && high != game.Ace {
			return SetOf(cards[four : four+4]...)
		}
	}
	return SetOf(cards[len(cards)-2:]...)
}

// Keep implements [Keeper]. It stands on an eight, or at the last draw on a ten.
// Otherwise it draws to its different cards below that.
func (r DeuceToSeven) Keep(own CardSet, draws int) CardSet {
	pat, worth := game.Eight, game.Eight
	if draws == 1 {
		pat, worth = game.Ten, game.Nine
	}
	if r.Rank(own, 0) > reversed(strength(HighCard, 2<<pat, 0)) {
		return own
	}
	kept := own.oneOfEachRank(game.Two, worth)
	for kept.Len() >= handCards { // they make a straight or a flush
		kept &^= bit(slices.Max(kept.Cards()))
	}
	return kept
}

// Keep implements [Keeper]. It draws to its different cards from the ace to the eight.
func (AceToFive) Keep(own CardSet, _ int) CardSet {
	return own.oneOfEachRank(game.Two, game.Eight) | own.oneOfEachRank(game.Ace, game.Ace)
}

// Keep implements [Keeper]. It stands on a badugi up to a jack, or at the last draw on any.
// Otherwise it draws to the best that it can make of its cards up to a nine.
func (r Badugi) Keep(own CardSet, draws int) CardSet {
	const aceToJack, badugiCards = 1<<11 - 1, 4
	ranks := badugiRanks(r.Rank(own, 0))
	if bits.OnesCount32(ranks) == badugiCards && (draws == 1 || ranks <= aceToJack) {
		return own
	}
	kept := own.those(func(c game.Card) bool { return c.Rank() <= game.Nine || c.Rank() == game.Ace })
	best := r.Rank(kept, 0)
	for others := kept; others != 0; others &= others - 1 {
		if rest := kept &^ (others & -others); r.Rank(rest, 0) == best {
			kept = rest // that card adds nothing
		}
	}
	return kept
}

// those returns the cards of the set that fit.
func (s CardSet) those(fits func(game.Card) bool) (chosen CardSet) {
	for ; s != 0; s &= s - 1 {
		if fits(s.first()) {
			chosen |= s & -s
		}
	}
	return chosen
}

func (s CardSet) ofRank(rank game.Rank) CardSet {
	const twos = 1 | 1<<16 | 1<<32 | 1<<48
	return s & (twos << rank)
}

func (s CardSet) oneOfEachRank(from, to game.Rank) (chosen CardSet) {
	for rank := from; rank <= to; rank++ {
		cards := s.ofRank(rank)
		chosen |= cards & -cards
	}
	return chosen
}
