package main

import (
	"context"
	"regexp"
	"slices"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// lowest keeps its lowest card.
var lowest = protocol.PlayerFunc(func(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	faces := view.Faces(question.(protocol.Pick).From)
	return protocol.Move{slices.Index(faces, slices.Min(faces))}, nil
})

// In the unshuffled deck each of four packs is one suit, and moves on with each pick.
func TestPacksGoRoundAndSuitsScore(t *testing.T) {
	match, setup := exampletest.Bots(t, definition(), map[string]string{"hands": "1"})
	setup.Stack, setup.Room.Player = [][]int{{}}, lowest
	if story := exampletest.Story(t, match, setup); !regexp.MustCompile(`Seat 0 scores 10 with 2c 3s 4h 5d 6c 7s\..*Points: (Seat . has 10[,.] ?){4}$`).MatchString(story) {
		t.Error(story)
	}
}

func TestTheDefaultBotPlaysEveryHand(t *testing.T) {
	match, setup := exampletest.Bots(t, definition(), map[string]string{"players": "2", "hands": "2"})
	if story := exampletest.Story(t, match, setup); len(regexp.MustCompile(`Hand \d|scores`).FindAllString(story, -1)) != 6 {
		t.Error(story)
	}
}

func TestNoSeatCouldNameAnothersPick(t *testing.T) {
	_, setup := exampletest.Bots(t, definition(), map[string]string{"hands": "1"})
	knowledge, picks := &protocoltest.Knowledge{}, 0
	setup.Knowledge = knowledge
	setup.Auditor = func(view protocol.View, event protocol.Event) {
		if step, ok := event.(protocol.Step); !ok || step.Action != protocol.Committing || step.Seat != 0 {
			return
		}
		// A seat does know the pack that it has passed on, until the next seat picks from it.
		picks++
		for _, holding := range view.Cards() {
			if named := knowledge.CouldName(holding.Cards, 0); holding.Holder > 1 && len(named) > 0 {
				t.Errorf("at pick %d, seat 0 could name seat %d's %v", picks, holding.Holder, named)
			}
		}
	}
	if _, err := protocoltest.Run(t.Context(), setup, draft); err != nil || picks != packSize-1 {
		t.Error(err, picks)
	}
}

func TestTheOthersDraftOnAfterADropout(t *testing.T) {
	_, setup := exampletest.Bots(t, definition(), map[string]string{"players": "3", "hands": "1"})
	setup.Room.Player = lowest
	for after := 2; after <= 11; after++ {
		setup.Faults = []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: after}}
		run, err := protocoltest.Run(t.Context(), setup, draft)
		if points := run.Audit.Result.Points; err != nil || points[0] < 10 || points[1] != 0 || points[2] < 10 {
			t.Errorf("after %d messages: %v, with the points %v", after, err, points)
		}
	}
}
