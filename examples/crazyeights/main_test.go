package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func bots(n int) protocoltest.Setup {
	return protocoltest.Setup{
		Config: protocol.Config{Seats: n},
		Room:   protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Player: protocol.PlayerFunc(bot)}}, n)},
		Seed:   "crazy eights",
	}
}

// audit returns what a spectator makes of the game, and the events that it hears.
func audit(t *testing.T, setup protocoltest.Setup) (outcome protocol.Outcome[result], events []protocol.Event) {
	t.Helper()
	setup.Auditor = func(_ protocol.View, event protocol.Event) { events = append(events, event) }
	run, err := protocoltest.Run(t.Context(), setup, crazyEights)
	if err != nil {
		t.Fatal(err)
	}
	return run.Audit, events
}

// wantWinner replays the events, to see that the winner shed all that it got.
func wantWinner(t *testing.T, r result, events []protocol.Event) {
	t.Helper()
	held := handSize
	for _, event := range events {
		if event == (drew{r.Winner}) {
			held++
		} else if e, ok := event.(played); ok && e.seat == r.Winner {
			held--
		}
	}
	if r.Void != "" || held != 0 {
		t.Errorf("%v, with %d cards left", r, held)
	}
}

func TestPlaysAsACommand(t *testing.T) {
	defer func(args []string) { os.Args = args }(os.Args)
	log := filepath.Join(t.TempDir(), "table.log")
	os.Args = []string{"crazyeights", "play", "--auto", "--players", "3", "--log", log}
	exampletest.Output(t, main)
	os.Args = []string{"crazyeights", "audit", log}
	output := exampletest.Output(t, main)
	if !regexp.MustCompile(`(?s)The starter is .*\n  Bot \d plays .*\n  (Bot [0-2]|Nobody) wins.*Verdict: complete`).MatchString(output) {
		t.Errorf("got:\n%s", output)
	}
}

// firstOption is a display that knows no rules. Drawing is the last option.
type firstOption struct{}

func (firstOption) Show(view.View) {}

func (firstOption) Ask(_ context.Context, v view.View) (view.Answer, error) {
	return view.Answer{Choose: v.Question.Options[0].Name}, nil
}

func TestTheOfferLeavesOutFouls(t *testing.T) {
	setup := bots(3)
	for seat := range setup.Room.Seats {
		setup.Room.Seats[seat].Player = view.Follow(&view.Default{}, view.CardsOf(game.Standard()), firstOption{})
	}
	outcome, events := audit(t, setup)
	wantWinner(t, outcome.Result, events)
	if len(outcome.Out) > 0 {
		t.Errorf("out: %v", outcome.Out)
	}
}

func TestDiscardsComeRoundAgain(t *testing.T) {
	outcome, events := audit(t, bots(8))
	wantWinner(t, outcome.Result, events)
	var discards, recycled []game.Card
	again := 0
	for _, event := range events {
		switch e := event.(type) {
		case started:
			discards = append(discards, e.card)
		case played:
			if slices.Contains(discards, e.card) {
				t.Errorf("%v is played while it lies among the discards", e.card)
			} else if slices.Contains(recycled, e.card) {
				again++
			}
			discards = append(discards, e.card)
		case reshuffled:
			recycled, discards = append(recycled, discards[:e.cards]...), discards[e.cards:]
		}
	}
	if again == 0 || outcome.Verdict != protocol.VerdictComplete {
		t.Errorf("%d reshuffled cards were played again, and the verdict is %s", again, outcome.Verdict)
	}
}

func TestMismatchIsAFoul(t *testing.T) {
	setup := bots(3)
	setup.Room.Seats[1].Player = protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
		return protocol.Move{0, 0}, nil
	})
	outcome, events := audit(t, setup)
	if out := outcome.Out; len(out) != 1 || out[0].Seat != 1 || !errors.Is(out[0], errMismatch) {
		t.Errorf("out: %v", out)
	}
	wantWinner(t, outcome.Result, events)
}

func TestOthersFinishAfterADropout(t *testing.T) {
	for after := 2; after < 7; after++ {
		t.Run(fmt.Sprint("after message ", after), func(t *testing.T) {
			setup := bots(3)
			setup.Faults = []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: after}}
			outcome, events := audit(t, setup)
			if out := outcome.Out; len(out) != 1 || out[0].Seat != 2 || out[0].Cause != protocol.TimedOut {
				t.Errorf("out: %v", out)
			}
			wantWinner(t, outcome.Result, events)
		})
	}
}

func TestLastSeatLeftWins(t *testing.T) {
	setup := bots(2)
	setup.Faults = []protocoltest.Fault{{Seat: 0, Kind: protocoltest.DuplicateCard}}
	if outcome, _ := audit(t, setup); outcome.Result != (result{Winner: 1}) {
		t.Error(outcome.Result)
	}
}

// The leaver's hand and the new stock stem from two shuffles, and cannot be pooled.
func TestLeavingAfterAReshuffleVoidsTheHand(t *testing.T) {
	setup, leave := bots(8), false
	setup.Room.Seats[3] = protocol.Seat{
		Observer: func(_ protocol.View, event protocol.Event) {
			_, now := event.(reshuffled)
			leave = leave || now
		},
		Player: protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
			if leave {
				return nil, protocol.ErrLeave
			}
			return bot(ctx, view, q)
		}),
	}
	if outcome, _ := audit(t, setup); !strings.HasPrefix(outcome.Result.Void, protocol.ErrUnrecoverable.Error()) {
		t.Error(outcome.Result)
	}
}

func TestHoardersBlockTheGame(t *testing.T) {
	setup := bots(2)
	for i := range setup.Room.Seats {
		setup.Room.Seats[i].Player = protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
			return nil, nil
		})
	}
	if outcome, _ := audit(t, setup); outcome.Result.Void != errBlocked.Error() {
		t.Error(outcome.Result)
	}
}

func TestMalformedMovesAreRefused(t *testing.T) {
	q := turn{Hand: make(protocol.Pile, 2)}
	for _, move := range []protocol.Move{{0}, {0, 0, 0}, {-1, 0}, {2, 0}, {0, -1}, {0, 4}} {
		if _, err := q.Check(move); err == nil {
			t.Errorf("%v is accepted", move)
		}
	}
}
