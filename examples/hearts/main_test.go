package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
		Room:   protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Player: protocol.PlayerFunc(bot)}}, seats)},
		Seed:   "hearts",
	}
}

func audit(t *testing.T, setup protocoltest.Setup) protocol.Outcome[score] {
	t.Helper()
	run, err := protocoltest.Run(t.Context(), setup, hearts)
	if err != nil {
		t.Fatal(err)
	}
	return run.Audit
}

func TestPrintsAHand(t *testing.T) {
	output := exampletest.Output(t, main)
	var all string
	for _, trick := range regexp.MustCompile(`takes \[(.*)\]`).FindAllStringSubmatch(output, -1) {
		all += trick[1] + " "
	}
	cards, err := game.ParseCards(all)
	var s score
	_, points, _ := strings.Cut(output, "points: ")
	_, scanErr := fmt.Sscanf(points, "[%d %d %d %d]", &s[0], &s[1], &s[2], &s[3])
	if err = errors.Join(err, scanErr); err != nil || len(cards) != 52 || s[0]+s[1]+s[2]+s[3] != allPoints {
		t.Errorf("want each card played once, for %d points (%v), got:\n%s", allPoints, err, output)
	}
}

// In the unshuffled deck each seat is dealt one suit. Seat 0 passes its top clubs
// to seat 1, which takes the first trick with one and leads its diamonds.
func TestHighestOfTheSuitLedTakesTheTrick(t *testing.T) {
	setup := bots()
	setup.Stack = [][]int{{}}
	var got []string
	setup.Auditor = func(_ protocol.View, event protocol.Event) {
		if _, ok := event.(taken); ok {
			got = append(got, event.String())
		}
	}
	audit(t, setup)
	if want := []string{"seat 1 takes [2c Qc 2h 2s]", "seat 2 takes [2d Qd 3s 3c]"}; !slices.Equal(got[:2], want) {
		t.Errorf("got %q, want %q", got[:2], want)
	}
}

func TestOnlyTwoSeatsSeeAPass(t *testing.T) {
	setup := bots()
	var seen [seats]int
	for seat := range setup.Room.Seats {
		setup.Room.Seats[seat].Observer = func(view protocol.View, event protocol.Event) {
			if e, ok := event.(passed); ok && e.from == 1 {
				for _, card := range e.cards {
					if view.Face(card) != protocol.Unknown {
						seen[seat]++
					}
				}
			}
		}
	}
	if outcome := audit(t, setup); seen != [seats]int{0, passSize, passSize, 0} || outcome.Verdict != protocol.VerdictComplete {
		t.Errorf("the seats saw %v of seat 1's cards, and the verdict is %s", seen, outcome.Verdict)
	}
}

// revoker avoids following suit whenever it can.
func revoker(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	if q, ok := question.(play); ok {
		hand, _ := lowestFirst(view, q.From)
		return protocol.Move{max(slices.IndexFunc(hand, q.offSuit), 0)}, nil
	}
	return bot(ctx, view, question)
}

func TestRevokeIsAFoul(t *testing.T) {
	setup := bots()
	setup.Room.Seats[2].Player = protocol.PlayerFunc(revoker)
	outcome := audit(t, setup)
	if outcome.Verdict != protocol.VerdictCheated || outcome.Result != (score{2: allPoints}) || !errors.Is(outcome.Out[0], errRevoke) {
		t.Errorf("%s, with %v out and points %v", outcome.Verdict, outcome.Out, outcome.Result)
	}
}

func TestDropoutTakesAllThePoints(t *testing.T) {
	err := protocoltest.EachDropout(t.Context(), bots(), 1, hearts, func(run protocoltest.Result[score]) error {
		if run.Audit.Verdict != protocol.VerdictTimeouts || run.Audit.Result != (score{1: allPoints}) {
			return fmt.Errorf("%s, with points %v", run.Audit.Verdict, run.Audit.Result)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
