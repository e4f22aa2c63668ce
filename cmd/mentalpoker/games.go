package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// A watchable is a game with its rules read from a table's terms.
type watchable struct {
	summary string
	watch   func(context.Context, *protocol.Lobby, protocol.Observer) (protocol.Report, error)
}

func watching[R any](summary string, play protocol.Game[R]) watchable {
	return watchable{summary, func(ctx context.Context, lobby *protocol.Lobby, observer protocol.Observer) (protocol.Report, error) {
		outcome, err := protocol.Watch(ctx, lobby, observer, play)
		return outcome.Report, err
	}}
}

func findGame(config protocol.Config) (watchable, error) {
	switch config.Game {
	case game.DealName:
		deal, err := game.ParseDeal(config)
		return watching(fmt.Sprintf("%s of %s each and a board of %d, from a deck of %d",
			count(deal.Hands, "hand"), count(deal.Cards, "card"), deal.Board, config.Cards), deal.Play), err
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
	return watchable{}, fmt.Errorf("the table plays %q, whose rules this program does not have: audit it with protocol.Watch and that game's function", config.Game)
}
