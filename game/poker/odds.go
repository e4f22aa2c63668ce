package poker

import (
	"math/rand/v2"

	"example.com/mentalpoker/game"
)

// odds estimates a hand's worth by dealing the rest of the cards at random.
type odds struct {
	state      State
	random     *rand.Rand
	own, board CardSet
	// seen is every card that an opponent cannot have face down, or that the deck lacks.
	seen CardSet
	// upcards has those of each live opponent.
	upcards             []CardSet
	handSize, boardSize int
	// keeper plays out the draws of a lowball, whose hands are worth little as they stand.
	keeper Keeper
}

func newOdds(state State, own []game.Card, boardSize int, random *rand.Rand) *odds {
	v := state.Variant
	down, up, _ := v.Totals()
	o := &odds{
		state: state, random: random, own: SetOf(own...), board: SetOf(state.Board...),
		handSize: max(down+up, len(own)), boardSize: boardSize,
	}
	if len(state.Board) > boardSize {
		o.handSize = len(own) // the last card was a common one
	}
	o.seen = o.own | o.board | SetOf(game.Standard()[:v.card(0)]...)
	for seat, s := range state.Seats {
		o.seen |= SetOf(s.Up...)
		if s.Status == Live && seat != state.Turn {
			o.upcards = append(o.upcards, SetOf(s.Up...))
		}
	}
	if _, high := v.Ranking.(High); !high && v.drawsFrom(0) > 0 {
		o.keeper, _ = v.Ranking.(Keeper)
	}
	return o
}

// early reports whether this is the first round, and most of a hand is still to be dealt.
func (o *odds) early() bool {
	if o.boardSize > 0 {
		return o.board == 0
	}
	return o.state.Round == 0 && o.own.Len() < o.handSize
}

// estimate returns, in thousandths, how much of the pot the hand wins against one opponent.
func (o *odds) estimate() (chance Chips) {
	const trials = 1000 / quarters
	v := o.state.Variant
	for trial := range trials {
		board := o.fill(o.board, o.boardSize, o.seen)
		ours := o.finish(o.own, v.drawsFrom(o.state.Round+1), o.seen|board)
		theirs := o.finish(o.upcards[trial%len(o.upcards)], v.drawsFrom(0), o.seen|board|ours)
		high := quartersWon(v.Ranking.Rank(ours, board), v.Ranking.Rank(theirs, board))
		if v.Low == nil {
			chance += high
		} else if low, rival := v.Low.Rank(ours, board), v.Low.Rank(theirs, board); low|rival == 0 {
			chance += high
		} else {
			chance += (high + quartersWon(low, rival)) / 2
		}
	}
	return chance
}

// quarters is a whole pot. Between two hands, no part of one is smaller than a quarter.
const quarters = 4

func quartersWon(ours, theirs Strength) Chips {
	switch {
	case ours > theirs:
		return quarters
	case ours == theirs:
		return quarters / 2
	}
	return 0
}

// finish deals a hand its missing cards, and plays its draws.
func (o *odds) finish(hand CardSet, draws int, taken CardSet) CardSet {
	hand = o.fill(hand, o.handSize, taken)
	for ; draws > 0 && o.keeper != nil; draws-- {
		hand = o.fill(o.keeper.Keep(hand, draws), o.handSize, taken)
	}
	return hand
}

// fill adds random cards that are not taken, until the set has the given size or the deck runs out.
func (o *odds) fill(cards CardSet, size int, taken CardSet) CardSet {
	for cards.Len() < size && (cards|taken).Len() < deckSize {
		if c := game.Card(o.random.Uint64() % deckSize); !taken.Has(c) {
			cards |= bit(c)
		}
	}
	return cards
}
