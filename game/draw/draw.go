// Package draw is no-limit five-card draw for 2 to 6 seats.
//
// Players are asked a [poker.Turn], a [Discard] or a [poker.Reveal]; [Bot] answers
// all three. Observers hear [poker.Update] and [poker.Result]. A joiner or an
// auditor gets the rules from [Parse].
//
// A seat that folds is awaited until the draw is over. It cannot release the
// stock instead, as that would give the folded hands away by elimination.
package draw

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

const (
	// Name is [protocol.Config.Game] at a table of five-card draw.
	Name = "draw"
	// MaxSeats is the most that can play.
	MaxSeats = 6
	// HandSize is how many cards a seat holds. It may exchange them all.
	HandSize = 5

	version = 1
)

// The streets before [poker.Showdown].
const (
	BeforeDraw poker.Street = "before the draw"
	Drawing    poker.Street = "draw"
	AfterDraw  poker.Street = "after the draw"
)

// Rules are the terms of a match.
type Rules poker.Rules

func variant() poker.Variant {
	return poker.Variant{Name: Name, Version: version, MaxSeats: MaxSeats, Streets: streets, Stateless: true,
		Title: "Five-card draw", UsualSeats: 4, HandSize: HandSize}
}

// Config returns base with the game's name and rules, if they are sound and fit its seats.
func (r Rules) Config(base protocol.Config) (protocol.Config, error) {
	return variant().Config(poker.Rules(r), base)
}

// Parse returns the rules that a table's terms describe.
func Parse(config protocol.Config) (Rules, error) {
	r, err := variant().Parse(config)
	return Rules(r), err
}

// Play is the [protocol.Game].
func (r Rules) Play(ctx context.Context, t *protocol.Table) (poker.Standings, error) {
	return variant().Play(ctx, t, poker.Rules(r))
}

// A Discard asks [poker.State.Turn] which cards to exchange. The move lists their
// indices in Cards, and is empty to stand pat.
type Discard struct {
	State poker.State
	// Cards are the seat's own, in the order dealt.
	Cards protocol.Pile
}

// Move returns the answer that discards the cards at these indices, given in any order.
func (Discard) Move(indices ...int) protocol.Move { return slices.Sorted(slices.Values(indices)) }

// Check implements [protocol.Question]. The indices must ascend: the order in
// which a player thought of them could tell on the cards.
func (q Discard) Check(m protocol.Move) (protocol.Effect, error) {
	if !slices.IsSorted(m) {
		return protocol.Effect{}, fmt.Errorf("the %d discards are not in ascending order", len(m))
	}
	return q.pick().Check(m)
}

func (q Discard) pick() protocol.Pick { return protocol.Pick{From: q.Cards, Max: HandSize} }

func streets(ctx context.Context, h *poker.Hand) error {
	stock, err := h.Deal(ctx, BeforeDraw, HandSize)
	if err != nil {
		return err
	}
	if err := h.Bet(ctx, protocol.Effect{}); err != nil || !h.Contested() {
		return err
	}
	h.SetStreet(Drawing)
	if err := (&exchange{Hand: h, stock: stock}).play(ctx); err != nil {
		return err
	}
	live := h.Live()
	for _, seat := range h.Table.InHand() {
		if !slices.Contains(live, seat) {
			h.Table.Withdraw(seat)
		}
	}
	h.SetStreet(AfterDraw)
	return h.Bet(ctx, protocol.Effect{Withdraw: true})
}
