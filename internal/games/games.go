// Package games picks the built-in rules that a table's terms name, for programs
// that watch or audit any table.
package games

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// ErrUnknown reports a table whose game is not built in.
var ErrUnknown = errors.New("whose rules this program does not have")

// A Game is a built-in game, with its rules read from a table's terms.
type Game struct {
	// Summary words the rules.
	Summary string
	// Watch is [protocol.Watch] with those rules.
	Watch func(context.Context, *protocol.Lobby, protocol.Observer) (protocol.Report, error)
}

// Find returns the game that the terms describe.
func Find(config protocol.Config) (Game, error) {
	switch config.Game {
	case game.DealName:
		deal, err := game.ParseDeal(config)
		return watching(fmt.Sprintf("%s of %s each and a board of %d, from a deck of %d",
			Count(deal.Hands, "hand"), Count(deal.Cards, "card"), deal.Board, config.Cards), deal.Play), err
	case holdem.Name:
		rules, err := holdem.Parse(config)
		return watching(poker.Rules(rules).String(), rules.Play), err
	case draw.Name:
		rules, err := draw.Parse(config)
		return watching(poker.Rules(rules).String(), rules.Play), err
	case gin.Name:
		rules, err := gin.Parse(config)
		return watching(rules.String(), rules.Play), err
	}
	return Game{}, fmt.Errorf("the table plays %q, %w: audit it with protocol.Watch and that game's function", config.Game, ErrUnknown)
}

func watching[R any](summary string, play protocol.Game[R]) Game {
	return Game{summary, func(ctx context.Context, lobby *protocol.Lobby, observer protocol.Observer) (protocol.Report, error) {
		outcome, err := protocol.Watch(ctx, lobby, observer, play)
		return outcome.Report, err
	}}
}
