// Package holdem is no-limit Texas hold'em for 2 to 10 seats.
//
// Players are asked a [poker.Turn] or a [poker.Reveal]; [Bot] answers both.
// Observers hear [poker.Update] and [poker.Result]. A joiner or an auditor gets
// the rules from [Parse].
package holdem

import (
	"context"

	"example.com/mentalpoker/game"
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
)

// The streets before [poker.Showdown].
const (
	Preflop poker.Street = "preflop"
	Flop    poker.Street = "flop"
	Turn    poker.Street = "turn"
	River   poker.Street = "river"
)

// Variant describes the game. It burns no cards: there are no backs to mark.
func Variant() poker.Variant {
	return poker.Variant{
		Name: Name, Version: 1, Title: "No-limit hold'em", Code: "NT", MaxSeats: MaxSeats, UsualSeats: 6,
		Rounds: []poker.Round{
			{Street: Preflop, Down: HoleCards},
			{Street: Flop, Board: 3},
			{Street: Turn, Board: 1, BigBet: true},
			{Street: River, Board: 1, BigBet: true},
		},
		Ranking: poker.High{},
	}
}

// Definition offers hold'em to a program.
func Definition() game.Definition { return Variant().Definition() }

// Rules are the terms of a match.
type Rules poker.Rules

// Config returns base with the game's name and rules, if they are sound and fit its seats.
func (r Rules) Config(base protocol.Config) (protocol.Config, error) {
	return Variant().Config(poker.Rules(r), base)
}

// Parse returns the rules that a table's terms describe.
func Parse(config protocol.Config) (Rules, error) {
	r, err := Variant().Parse(config)
	return Rules(r), err
}

// Play is the [protocol.Game].
func (r Rules) Play(ctx context.Context, t *protocol.Table) (poker.Standings, error) {
	return Variant().Play(ctx, t, poker.Rules(r))
}

// Bot plays any seat.
type Bot = poker.Bot
