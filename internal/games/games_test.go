package games_test

import (
	"context"
	"errors"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestFindWatchesEachGame(t *testing.T) {
	deal, stakes := game.Deal{Cards: 2, Board: 5, Hands: 1}, poker.Rules{Stack: 100, SmallBlind: 1, BigBlind: 2, Hands: 1}
	match := gin.Match{Target: 100, Hands: 1}
	t.Run("deal", func(t *testing.T) { check(t, deal.Config, deal.Play) })
	t.Run("holdem", func(t *testing.T) { check(t, holdem.Rules(stakes).Config, holdem.Rules(stakes).Play) })
	t.Run("draw", func(t *testing.T) { check(t, draw.Rules(stakes).Config, draw.Rules(stakes).Play) })
	t.Run("gin", func(t *testing.T) { check(t, match.Config, match.Play) })
}

// check plays a table whose players leave when first asked, and audits it from its terms alone.
func check[R any](t *testing.T, terms func(protocol.Config) (protocol.Config, error), play protocol.Game[R]) {
	config, err := terms(protocol.Config{Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	leaver := protocol.Seat{Player: protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
		return nil, protocol.ErrLeave
	})}
	var log protocoltest.Recording
	seats, err := protocol.Local(t.Context(), config, protocol.Room{Seats: []protocol.Seat{leaver, leaver}, Record: log.Record}, play)
	if err != nil {
		t.Fatal(err)
	}
	lobby, err := protocol.Find(t.Context(), log.Replay(), protocol.Known{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := games.Find(lobby.Config())
	if err != nil || found.Summary == "" {
		t.Fatalf("Find gave the summary %q and the error %v", found.Summary, err)
	}
	report, err := found.Watch(t.Context(), lobby, nil)
	if err != nil || report.Verdict != protocol.VerdictComplete || report.Head != seats[0].Head {
		t.Errorf("the audit ended with %+v and %v, and seat 0 with %+v", report, err, seats[0].Report)
	}

	config.Rules = append(config.Rules, 0)
	if _, err := games.Find(config); err == nil {
		t.Error("Find accepted malformed rules")
	}
}

func TestFindRefusesAnUnknownGame(t *testing.T) {
	if _, err := games.Find(protocol.Config{Game: "bridge"}); !errors.Is(err, games.ErrUnknown) {
		t.Errorf("got %v", err)
	}
}
