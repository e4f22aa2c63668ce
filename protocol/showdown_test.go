package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

func showdown(faults ...fault) setup {
	s := version1(3, 10, faults...)
	s.Config.Mode = Showdown
	return s
}

func TestShowdownNamesTheCheatAlone(t *testing.T) {
	clean, _ := run(t, showdown(), holdem)
	wantReport(t, clean.Audit.Report, VerdictComplete, "[]")
	wantDistinct(t, faces(clean), 10)
	for _, kind := range append(slices.Clone(cheats), protocoltest.FalseComplaint) {
		for seat := range 3 {
			for after := 2; after <= 4; after++ {
				s := showdown(fault{Seat: seat, Kind: kind, After: after})
				if s.Seed = fmt.Sprint(after); slices.Index(cheats, kind) < 3 && kind != protocoltest.FalseComplaint {
					s.Faults[0].After = 2 // its one shuffle
				}
				result, err := protocoltest.Run(t.Context(), s, holdem)
				if err != nil && !errors.Is(err, ErrUnrecoverable) {
					t.Fatal(err)
				}
				wantReport(t, result.Audit.Report, VerdictCheated, fmt.Sprintf("[%d cheated]", seat))
			}
		}
	}
}

func TestShowdownComesEarlyOnEachSign(t *testing.T) {
	for want, f := range map[string]fault{
		"ciphertexts repeat":        {Seat: 0, Kind: protocoltest.DuplicateCard},
		"seat 1 cannot read a card": {Seat: 0, Kind: protocoltest.BadStrip},
		"opened to no card":         {Seat: 1, Kind: protocoltest.BadStrip, After: 4},
	} {
		_, err := protocoltest.Run(t.Context(), showdown(f), holdem)
		if !errors.Is(err, ErrUnrecoverable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShowdownWithKeysWithheld(t *testing.T) {
	result, _ := run(t, showdown(fault{Seat: 1, Kind: protocoltest.Vanish, After: 7}), holdem)
	wantReport(t, result.Audit.Report, VerdictTimeouts, "[1 timed-out]")

	// The victim's complaint is true, and cannot be checked.
	result, err := protocoltest.Run(t.Context(), showdown(
		fault{Seat: 0, Kind: protocoltest.BadStrip}, fault{Seat: 0, Kind: protocoltest.Vanish, After: 5}), holdem)
	wantError(t, "a cheat that hides", err, ErrUnrecoverable)
	wantReport(t, result.Audit.Report, VerdictTimeouts, "[0 timed-out]")

	// A peeked card is a copy, so no later check meets it, and the complaint may be true.
	peeked, _ := protocoltest.Run(t.Context(), showdown(
		fault{Seat: 2, Kind: protocoltest.BadStrip}, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4}),
		script(func(ctx context.Context, t *Table) Move {
			check(t.Peek(ctx, 0, must(t.Shuffle(ctx, 9))[:1]))
			return must(t.Ask(ctx, 0, doing{}))
		}))
	wantReport(t, peeked.Audit.Report, VerdictTimeouts, "[2 timed-out]")

	// The victim is not awaited again, so it has no turn in which to complain.
	_, err = protocoltest.Run(t.Context(), showdown(
		fault{Seat: 2, Kind: protocoltest.BadStrip}, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4}), dealing(3))
	wantError(t, "a cheat that hides at the end", err, ErrUnrecoverable)

	result, _ = run(t, showdown(fault{Seat: 1, Kind: protocoltest.Garble, After: 7}), holdem)
	wantReport(t, result.Audit.Report, VerdictCheated, "[1 cheated]")
}

func TestShowdownIsNotCompleteWithoutTheKeysOfASeatThatLeft(t *testing.T) {
	s := showdown()
	s.Room.Seats[1].Player = PlayerFunc(func(context.Context, View, Question) (Move, error) { return nil, ErrLeave })
	result, _ := protocoltest.Run(t.Context(), s, holdem)
	wantReport(t, result.Audit.Report, VerdictTruncated, "[1 left]")
}

func TestShowdownHasNoRecovery(t *testing.T) {
	_, err := protocoltest.Run(t.Context(), showdown(fault{Seat: 1, Kind: protocoltest.Vanish, After: 4}), holdem)
	wantError(t, "a dropout", err, ErrUnrecoverable)
}

func TestShowdownTakesNoComplaintBeforeOrAfterTheCards(t *testing.T) {
	_, log := run(t, showdown(), holdem)
	for _, at := range []int{confirms, closes} { // the reveals come where the close would
		outcome, _ := audit(append(slices.Clone(log[:at]), forge(log, at, wire.Complaint, 0, nil)), holdem)
		if !strings.Contains(fmt.Sprint(outcome.Out), "is no move") {
			t.Errorf("a complaint at step %d: %v", at, outcome.Out)
		}
	}
	for _, bad := range []Entry{forge(log, flops, wire.Complaint, 0, []byte{0}), forge(log, flops, wire.Move, 0, nil)} {
		outcome, _ := audit(append(slices.Clone(log[:flops]), bad), holdem)
		wantReport(t, outcome.Report, VerdictCheated, "[0 cheated]")
	}
}

func TestAnEarlyShowdownConvictsBeforeTheGameGoesOn(t *testing.T) {
	s := showdown(fault{Seat: 0, Kind: protocoltest.DuplicateCard})
	var stopped error
	convicts := func(ctx context.Context, tb *Table) (bool, error) {
		_, err := tb.Shuffle(ctx, 10)
		return errors.Is(err, ErrUnrecoverable) && tb.Out(0) != nil, nil
	}
	result, log := run(t, s, convicts)
	if !result.Audit.Result {
		t.Error("the cheat was still in when the shuffle returned")
	}
	_, _ = audit(log[:7], func(ctx context.Context, tb *Table) (int, error) {
		_, stopped = tb.Shuffle(ctx, 10)
		return 0, stopped
	})
	wantError(t, "a log that ends before the keys", stopped, ErrTruncated)
}

func TestOnlySeatsWithLocksRevealKeys(t *testing.T) {
	s, revealed := showdown(), []int{}
	s.Auditor = func(_ View, event Event) {
		if step, ok := event.(Step); ok && step.Action == Revealing {
			revealed = append(revealed, step.Seat)
		}
	}
	run(t, s, script(func(ctx context.Context, tb *Table) Pile {
		check(tb.BeginHand(0, 2))
		return must(tb.Shuffle(ctx, 4))
	}))
	if !slices.Equal(revealed, []int{0, 2}) {
		t.Errorf("seats %v revealed keys", revealed)
	}
}
