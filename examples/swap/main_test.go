package main

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func newMatch(t *testing.T) (game.Match, protocoltest.Setup) {
	t.Helper()
	match, err := game.Define("swap", swap, rounds).New(protocol.Config{}, map[string]string{"players": "2", "rounds": "2"})
	if err != nil {
		t.Fatal(err)
	}
	// Seat 0 always keeps, and seat 1 always swaps.
	player := protocol.PlayerFunc(func(_ context.Context, sees protocol.View, _ protocol.Question) (protocol.Move, error) {
		return protocol.Move{sees.Seat()}, nil
	})
	return match, protocoltest.Setup{Config: match.Config, Room: protocol.Room{Player: player}, Seed: "swap"}
}

func TestASwapCanWinOrLose(t *testing.T) {
	match, setup := newMatch(t)
	setup.Stack = [][]int{{20, 0, 1, 51}, {20, 51, 1, 0}}
	var story []string
	setup.Auditor = match.Follow(view.ShowFunc(func(v view.View) {
		for _, line := range v.News {
			story = append(story, strings.TrimSpace(line.String()))
		}
	})).Observe
	_, err := protocoltest.Run(t.Context(), setup, match.Play)
	want := regexp.MustCompile(`^Hand 1\. Seat 0 keeps\. Seat 1 swaps\. Seat 0 shows 7c\. Seat 1 shows As\. Seat 1 wins the round\. ` +
		`Hand 2\. .* shows 2c\. Seat 0 wins the round\. Rounds won: Seat 0 has 1, Seat 1 has 1\.$`)
	if got := strings.Join(story, " "); err != nil || !want.MatchString(got) {
		t.Errorf("%v: %s", err, got)
	}
}

func TestADropoutEndsTheGameInGoodOrder(t *testing.T) {
	match, setup := newMatch(t)
	play := func(ctx context.Context, t *protocol.Table) (any, error) {
		result, err := match.Play(ctx, t)
		if protocol.FromLog(err) {
			err = nil
		}
		return result, err
	}
	err := protocoltest.EachDropout(t.Context(), setup, 0, play, func(run protocoltest.Result[any]) error {
		if run.Audit.Verdict != protocol.VerdictTimeouts {
			t.Errorf("the verdict is %s", run.Audit.Verdict)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
