package poker

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Bot is a [protocol.Player] for any variant, which plays by [Advise]. It has no state.
type Bot struct{}

// Move implements [protocol.Player].
func (Bot) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	return Advise(view, question, 0)
}

// Advise answers a [Turn], a [Discard] or a [Reveal] as a cautious player would. BoardSize
// is how many cards a full board has, for a variant whose Rounds do not say. The answer
// depends only on the question and the seat's own cards, so a bot that uses it can be resumed.
func Advise(view protocol.View, question protocol.Question, boardSize int) (protocol.Move, error) {
	switch q := question.(type) {
	case Turn:
		_, _, described := q.State.Variant.Totals()
		return q.advise(q.State.Own(view), max(boardSize, described)).Move(), nil
	case Discard:
		return q.advise(q.State.Own(view)), nil
	case Reveal:
		return Passive(view, q), nil
	}
	return nil, fmt.Errorf("a poker bot cannot answer a %T", question)
}

func (q Discard) advise(own []game.Card) protocol.Move {
	keeper, ok := q.State.Variant.Ranking.(Keeper)
	if !ok || len(own) != len(q.Cards) {
		return q.Move()
	}
	kept := keeper.Keep(SetOf(own...), q.State.Variant.drawsFrom(q.State.Round))
	var discards []int
	for i, card := range own {
		if !kept.Has(card) {
			discards = append(discards, i)
		}
	}
	return q.Move(discards...)
}

// advise weighs the hand's chance against the price. It credits opponents with
// better cards as the stakes grow, which is what makes a match last. Chances are in
// thousandths, and all is in integers so that every machine plays alike.
func (q Turn) advise(own []game.Card, boardSize int) Action {
	me, pot := q.State.Seats[q.State.Turn], q.State.Total()
	random := rand.New(rand.NewPCG(uint64(SetOf(own...))+uint64(q.State.Hand), uint64(SetOf(q.State.Board...))+uint64(pot)))
	odds := newOdds(q.State, own, boardSize, random)
	againstOne := odds.estimate()

	var callers int
	for seat, s := range q.State.Seats {
		if s.Status == Live && seat != q.State.Turn && s.Bet >= me.Bet+q.Call {
			callers++
		}
	}
	// chance returns how likely the hand is to beat the best of several random hands. A
	// larger bet suggests better cards, so each doubling of the stake adds to those hands,
	// as does each further caller.
	chance := func(cost Chips) Chips {
		blinds := min((me.Staked+cost)/q.State.BigBlind, 100)
		doublings := bits.Len64(uint64(blinds))
		hands := doublings*3/2 + callers/2
		switch {
		case q.Limit == FixedLimit && me.Up != nil:
			hands = 1 + doublings/3 // the upcards already tell most of what a bet could
		case q.Limit == FixedLimit:
			hands = 1 + doublings/2 // a bet that risks little says little
		case odds.early():
			hands = 1 + doublings/3 // with most cards to come, no hand is far ahead
		case boardSize > 0 || odds.keeper != nil:
		case me.Drew != NotDrawn:
			hands = 3*hands + int(blinds) // the opponents have drawn, which the estimate ignores
		default:
			hands += int(blinds) / 2 // without a board to share, good hands lie further apart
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
		if q.Limit == FixedLimit {
			needed = 440
		}
		if q.Opening && !q.BringIn {
			needed = 350
		}
		bluff := q.Opening && to <= me.Stack/10 && random.IntN(10) == 0
		if bluff || chance(to-me.Bet) >= needed {
			return Action{Raise, to}
		}
	}
	// A call needs a chance that beats the pot odds by a margin, which grows with the callers.
	margin := 100 + 40*Chips(callers)
	switch {
	case odds.early() && me.Up != nil:
		margin += 25 * Chips(callers) // less than below, since the bring-in counts as a caller
	case odds.early():
		margin += 50 * Chips(callers) // in the first round, chance ignores the callers
	case q.Limit == FixedLimit:
		margin = 40 * Chips(callers) // later bets are small, so less margin is needed
	}
	if q.Call == 0 || q.BringIn || chance(q.Call) >= margin+1000*q.Call/(pot+q.Call) {
		return Action{Verb: Call}
	}
	return Action{Verb: Fold}
}
