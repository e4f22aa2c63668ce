package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func bots() protocoltest.Setup {
	return protocoltest.Setup{
		Config: protocol.Config{Seats: seats},
		Room:   protocol.Room{Player: protocol.PlayerFunc(bot)},
		Seed:   "hearts",
	}
}

func TestTheDefaultBotPlaysAHandOfEveryCard(t *testing.T) {
	d := definition()
	d.Bot = nil
	match, setup := exampletest.Bots(t, d, nil)
	story := exampletest.Story(t, match, setup)
	var played string
	for _, after := range strings.Split(story, " plays ")[1:] {
		played += after[:2] + " "
	}
	cards, err := game.ParseCards(played)
	var s score
	_, points, _ := strings.Cut(story, "Penalty points: ")
	_, scanErr := fmt.Sscanf(points, "Seat 0 has %d, Seat 1 has %d, Seat 2 has %d, Seat 3 has %d", &s[0], &s[1], &s[2], &s[3])
	if err = errors.Join(err, scanErr); err != nil || len(cards) != 52 || s[0]+s[1]+s[2]+s[3] != allPoints || strings.Contains(story, "Hand 2") {
		t.Errorf("want each card played once in one hand, for %d points (%v), got:\n%s", allPoints, err, story)
	}
}

// In the unshuffled deck each seat is dealt one suit. Seat 0 passes its top clubs
// to seat 1, which takes the first trick with one and leads its diamonds.
func TestHighestOfTheSuitLedTakesTheTrick(t *testing.T) {
	match, setup := exampletest.Bots(t, definition(), nil)
	setup.Stack = [][]int{{}}
	want := "Seat 0 plays 2c. Seat 1 plays Qc. Seat 2 plays 2h. Seat 3 plays 2s. Seat 1 takes the trick. " +
		"Seat 1 plays 2d. Seat 2 plays Qd. Seat 3 plays 3s. Seat 0 plays 3c. Seat 2 takes the trick"
	if story := exampletest.Story(t, match, setup); !strings.Contains(story, want) {
		t.Errorf("got %s, want %s", story, want)
	}
}

func TestNobodyCanFollowAPassedCard(t *testing.T) {
	setup, knowledge, checked := bots(), &protocoltest.Knowledge{}, false
	setup.Knowledge = knowledge
	setup.Auditor = func(view protocol.View, event protocol.Event) {
		if step, ok := event.(protocol.Step); !ok || step.Action != protocol.Answering || checked {
			return
		}
		checked = true
		for _, hand := range view.Cards() {
			for seat := range seats {
				if named := knowledge.CouldName(hand.Cards, seat); seat != hand.Holder && len(named) > 0 {
					t.Errorf("seat %d could name seat %d's %v", seat, hand.Holder, named)
				}
			}
		}
	}
	if _, err := protocoltest.Run(t.Context(), setup, hearts); err != nil || !checked {
		t.Error(err, checked)
	}
}

func TestARevokeIsRefusedAtOnce(t *testing.T) {
	setup, refused := bots(), 0
	// Seat 2 first tries a card of another suit.
	setup.Room.Seats = []protocol.Seat{2: {Player: protocol.PlayerFunc(func(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		if errors.Is(view.Refusal(), errRevoke) {
			refused++
		} else if q, ok := question.(play); ok && len(q.Trick) > 0 {
			hand := game.Standard().Cards(view.Faces(q.From))
			return protocol.Move{max(slices.IndexFunc(hand, func(c game.Card) bool { return c.Suit() != q.Trick[0].Suit() }), 0)}, nil
		}
		return bot(ctx, view, question)
	})}}
	run, err := protocoltest.Run(t.Context(), setup, hearts)
	if err != nil || refused == 0 || run.Audit.Verdict != protocol.VerdictComplete {
		t.Errorf("%v: %s, after %d refusals", err, run.Audit.Verdict, refused)
	}
}

func TestDropoutTakesAllThePoints(t *testing.T) {
	for _, after := range []int{2, 5, 6, 7, 8, 9, 10} {
		setup := bots()
		setup.Faults = []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: after}}
		run, err := protocoltest.Run(t.Context(), setup, hearts)
		if err != nil || run.Audit.Verdict != protocol.VerdictTimeouts || run.Audit.Result != (score{1: allPoints}) {
			t.Errorf("after %d messages: %v, %s, with points %v", after, err, run.Audit.Verdict, run.Audit.Result)
		}
	}
}
