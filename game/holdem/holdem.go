// Package holdem is no-limit Texas hold'em for 2 to 10 seats.
//
// Players are asked a [poker.Turn] or a [poker.Reveal]; [Bot] answers both.
// Observers hear [poker.Update] and [poker.Result]. A joiner or an auditor gets
// the rules from [Parse].
//
// A fold releases the board cards that are still to come, so that seat is not
// awaited again in the hand.
package holdem

import (
	"context"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

const (
	// Name is [protocol.Config.Game] at a hold'em table.
	Name = "holdem"
	// MaxSeats is the most that can play.
	MaxSeats = 10
	// HoleCards go to each seat.
	HoleCards = 2
	// BoardCards go to the middle.
	BoardCards = 5

	version = 1
)

// The streets before [poker.Showdown].
const (
	Preflop poker.Street = "preflop"
	Flop    poker.Street = "flop"
	Turn    poker.Street = "turn"
	River   poker.Street = "river"
)

// NextStreet returns the street that follows a board of the given size, which is
// not yet full, and how many cards it adds.
func NextStreet(board int) (street poker.Street, cards int) {
	switch board {
	case 0:
		return Flop, 3
	case 3:
		return Turn, 1
	}
	return River, 1
}

// Rules are the terms of a match.
type Rules poker.Rules

func variant() poker.Variant {
	return poker.Variant{Name: Name, Version: version, MaxSeats: MaxSeats, Streets: streets, Stateless: true,
		Title: "No-limit hold'em", UsualSeats: 6, HandSize: HoleCards, BoardSize: BoardCards}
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

// streets burns no cards: there are no backs to mark.
func streets(ctx context.Context, h *poker.Hand) error {
	stock, err := h.Deal(ctx, Preflop, HoleCards, 3, 1, 1)
	if err != nil || !h.Contested() {
		return err
	}
	// A fold must release no more than this. From the whole stock, the last seat
	// could tell the folded hands by elimination.
	coming := stock.Take(BoardCards)
	for {
		if err := h.Bet(ctx, protocol.Effect{Release: coming, Withdraw: true}); err != nil || len(coming) == 0 {
			return err
		}
		if err := h.ShowIfAllIn(ctx, coming...); err != nil {
			return err
		}
		street, n := NextStreet(BoardCards - len(coming))
		if err := h.Turn(ctx, street, coming.Take(n)); err != nil {
			return err
		}
	}
}

// Bot is a [protocol.Player] that plays by [poker.Advise]. It has no state.
type Bot struct{}

// Move implements [protocol.Player].
func (Bot) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	return poker.Advise(view, question, BoardCards)
}
