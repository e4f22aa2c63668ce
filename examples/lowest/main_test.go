package main

import (
	"context"
	"regexp"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func TestTheLowestLoneNumberWins(t *testing.T) {
	for want, choices := range map[string][]int{`4\. Seat 2 wins\.$`: {0, 0, 2, 3}, `The roll is \d\. Seat \d wins by luck\.$`: {0, 0, 1, 1}} {
		match, setup := exampletest.Bots(t, game.Define("lowest", lowest), nil)
		setup.Room.Player = protocol.PlayerFunc(func(_ context.Context, view protocol.View, _ protocol.Question) (protocol.Move, error) {
			return protocol.Move{choices[view.Seat()]}, nil
		})
		if story := exampletest.Story(t, match, setup); !regexp.MustCompile(want).MatchString(story) {
			t.Error(story)
		}
	}
}
