package poker

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Bot is a [protocol.Player] for any variant. It has no state.
type Bot struct{}

// Move implements [protocol.Player].
func (Bot) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	if view.Config().Game == "holdem" {
		return Advise(view, question, 5)
	}
	return Advise(view, question, 0)
}

// Advise answers a [Turn] or a [Reveal] as a cautious player would, in a variant
// whose full board has boardSize cards. The answer depends only on the question
// and the seat's own cards, so a bot that uses it can be resumed.
func Advise(view protocol.View, question protocol.Question, boardSize int) (protocol.Move, error) {
	switch q := question.(type) {
	case Turn:
		return q.advise(q.State.Own(view), boardSize).Move(), nil
	case Reveal:
		if q.Beaten(view) {
			return q.Muck(), nil
		}
		return q.Show(), nil
	}
	return nil, fmt.Errorf("a poker bot cannot answer a %T", question)
}

// advise weighs the hand's chance against the price. It credits opponents with
// better cards as the stakes grow, which is what makes a match last. Chances are in
// thousandths, and all is in integers so that every machine plays alike.
func (q Turn) advise(own []game.Card, boardSize int) Action {
	me, pot := q.State.Seats[q.State.Turn], q.State.Total()
	random := rand.New(rand.NewPCG(uint64(SetOf(own...))+uint64(q.State.Hand), uint64(SetOf(q.State.Board...))+uint64(pot)))
	againstOne := winningChance(own, q.State.Board, boardSize, random)

	var callers int
	for seat, s := range q.State.Seats {
		if s.Status == Live && seat != q.State.Turn && s.Bet >= me.Bet+q.Call {
			callers++
		}
	}
	// chance is that of beating the best of several random hands: more for each
	// doubling of the stake and each further caller. Without a board to share,
	// good hands lie further apart, and a draw improves them.
	chance := func(cost Chips) Chips {
		blinds := min((me.Staked+cost)/q.State.BigBlind, 100)
		doublings := bits.Len64(uint64(blinds))
		hands := doublings*3/2 + callers/2
		switch {
		case me.Drew != NotDrawn:
			hands = 3*hands + int(blinds)
		case boardSize == 0:
			hands += int(blinds) / 2
		case len(q.State.Board) == 0:
			hands = 1 + doublings/3 // with the board to come, no hand is far ahead
		}
		chance := againstOne
		for range hands - 1 {
			chance = chance * againstOne / 1000
		}
		return chance
	}

	if q.CanRaise() {
		to := min(max(me.Bet+q.Call+(pot+q.Call)*Chips(2+random.IntN(2))/4, q.MinRaise), q.MaxRaise)
		needed := Chips(590)
		if q.Opening {
			needed = 350
		}
		bluff := q.Opening && to <= me.Stack/10 && random.IntN(10) == 0
		if bluff || chance(to-me.Bet) >= needed {
			return Action{Raise, to}
		}
	}
	margin := 100 + 40*Chips(callers)
	if boardSize > 0 && len(q.State.Board) == 0 {
		margin += 50 * Chips(callers) // here the chance left them out
	}
	if q.Call == 0 || chance(q.Call) >= margin+1000*q.Call/(pot+q.Call) {
		return Action{Verb: Call}
	}
	return Action{Verb: Fold}
}

// winningChance estimates, in thousandths, how often the cards beat one random hand.
func winningChance(own, board []game.Card, boardSize int, random *rand.Rand) (chance Chips) {
	const trials, win = 250, 4
	mine, common := SetOf(own...), SetOf(board...)
	draw := func(n int, taken CardSet) (drawn CardSet) {
		for n > 0 {
			if c := game.Card(random.Uint64() % deckSize); !(taken | drawn).Has(c) {
				drawn, n = drawn|bit(c), n-1
			}
		}
		return drawn
	}
	for range trials {
		full := common | draw(boardSize-len(board), mine|common)
		switch ours, theirs := Evaluate(mine|full), Evaluate(draw(len(own), mine|full)|full); {
		case ours > theirs:
			chance += win
		case ours == theirs:
			chance += win / 2
		}
	}
	return chance
}
