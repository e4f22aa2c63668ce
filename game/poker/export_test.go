package poker

import "example.com/mentalpoker/game"

// These let a test play the bot with no table.

func Adapt(v Variant, setup Setup) Setup { return v.adapt(setup) }

func Bets(q Turn, own []game.Card) Action {
	_, _, board := q.State.Variant.Totals()
	return q.advise(own, board)
}

func Keeps(state State, own []game.Card) CardSet {
	return state.Variant.Ranking.(Keeper).Keep(SetOf(own...), state.Variant.drawsFrom(state.Round))
}
