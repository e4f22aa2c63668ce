// Package draw is no-limit five-card draw for 2 to 6 seats.
//
// Players are asked a [poker.Turn], a [Discard] or a [poker.Reveal]; [Bot] answers
// all three. Observers hear [poker.Update] and [poker.Result]. A joiner or an
// auditor gets the rules from [Parse].
package draw

import (
	"context"

	"example.com/mentalpoker/game"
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
)

// The streets before [poker.Showdown].
const (
	BeforeDraw poker.Street = "before the draw"
	Drawing    poker.Street = "draw"
	AfterDraw  poker.Street = "after the draw"
)

// Variant describes the game.
func Variant() poker.Variant {
	return poker.Variant{
		Name: Name, Version: 1, Title: "Five-card draw", MaxSeats: MaxSeats, UsualSeats: 4,
		Rounds:  []poker.Round{{Street: BeforeDraw, Down: HandSize}, {Draw: Drawing, Street: AfterDraw}},
		Ranking: poker.High{},
	}
}

// Definition offers five-card draw to a program.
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

// A Discard asks a seat which cards to exchange.
type Discard = poker.Discard

// Bot plays any seat.
type Bot = poker.Bot
