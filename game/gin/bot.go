package gin

import (
	"context"
	"fmt"
	"math"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Bot is a [protocol.Player] that looks one draw ahead, avoids feeding the cards
// that it saw its opponent take, and knocks as soon as it can. It has no state and
// uses no randomness.
type Bot struct{}

// Move implements [protocol.Player].
func (Bot) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	q, ok := question.(Turn)
	if !ok {
		return nil, fmt.Errorf("a gin bot cannot answer a %T", question)
	}
	action, card := Advise(q.Round, q.Known(view, q.Turn), q.Known(view, Other(q.Turn)))
	if q.Phase == Discarding {
		return q.Shed(view, action, card)
	}
	return protocol.Move{int(action)}, nil
}

// Advise returns the [Bot]'s action in a round that is not over, and the card if
// it sheds one. It is given its hand, and what it knows of its opponent's.
func Advise(r Round, hand, opponent Set) (Action, game.Card) {
	if r.Phase == Discarding {
		if card, points := BestDiscard(hand, r.Taken); points <= KnockLimit {
			return Knock, card
		}
		return Discard, safestDiscard(r, hand, opponent)
	}
	if upcard, _ := r.Upcard(); r.Phase != Refused && worthTaking(hand, upcard) {
		return Take, upcard
	}
	if r.Phase == Offering {
		return Pass, 0
	}
	return Draw, 0
}

// BestDiscard returns the card, other than those to keep, whose loss leaves the
// least deadwood, and that deadwood's points.
func BestDiscard(hand, keep Set) (card game.Card, points int) {
	return cheapest(hand&^keep, func(c game.Card) int { return Arrange(hand &^ SetOf(c)).Deadwood.Points() })
}

func cheapest(cards Set, cost func(game.Card) int) (best game.Card, least int) {
	least = math.MaxInt
	for c := range cards.all() {
		if n := cost(c); n < least {
			best, least = c, n
		}
	}
	return best, least
}

// worthTaking reports whether the upcard allows a knock, or gains by joining a meld.
func worthTaking(hand Set, upcard game.Card) bool {
	with := hand | SetOf(upcard)
	shed, points := BestDiscard(with, SetOf(upcard))
	melded := !Arrange(with &^ SetOf(shed)).Deadwood.Has(upcard)
	return points <= KnockLimit || melded && points < Arrange(hand).Deadwood.Points()
}

// feedPenalty is what it is thought to cost, in deadwood, to complete an opponent's meld.
const feedPenalty = 8

// safestDiscard minimises the deadwood to be expected after the next draw.
func safestDiscard(r Round, hand, opponent Set) game.Card {
	unseen := deck &^ (hand | opponent | SetOf(r.Discards...))
	card, _ := cheapest(hand&^r.Taken, func(c game.Card) (total int) {
		for next := range unseen.all() {
			total += afterShedding(Arrange(hand&^SetOf(c) | SetOf(next)).Deadwood)
		}
		if !Arrange(opponent | SetOf(c)).Deadwood.Has(c) {
			total += feedPenalty * unseen.Len()
		}
		return total
	})
	return card
}

// afterShedding returns the points of deadwood less its highest card.
func afterShedding(deadwood Set) int {
	highest := 0
	for c := range deadwood.all() {
		highest = max(highest, value(c))
	}
	return deadwood.Points() - highest
}
