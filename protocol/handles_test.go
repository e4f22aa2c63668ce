package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestALiveHandleOfAnotherTableIsRefused(t *testing.T) {
	run(t, table(2, 4), script(func(ctx context.Context, outer *Table) int {
		foreign := must(outer.Shuffle(ctx, 4))
		must(Local(ctx, Config{Seats: 2}, Room{}, func(ctx context.Context, inner *Table) (int, error) {
			_, err := inner.Open(ctx, foreign)
			if wantError(t, "opening it", err, ErrRefused); inner.Live(foreign[0]) || inner.Live(Card{}) {
				t.Error("a foreign or zero handle is live")
			}
			return 0, nil
		}))
		return 0
	}))
}

// Seat 0 has stripped the top card when the opening fails, so seat 1 may have read it.
func TestACardOfAFailedOpeningCannotBeDealt(t *testing.T) {
	run(t, version1(2, 4, fault{Seat: 1, Kind: protocoltest.Garble, After: 4}), script(func(ctx context.Context, tb *Table) int {
		stock := must(tb.Shuffle(ctx, 4))
		held := must(tb.Deal(ctx, stock.Take(1), To(1)))[1]
		check(tb.Release(ctx, 1, stock[1:2])) // its fourth message
		if _, err := tb.Open(ctx, Pile{stock[0], held[0]}); !IsFault(err) {
			t.Errorf("opening: %v", err)
		}
		_, err := tb.Deal(ctx, stock[:1], To(0))
		wantError(t, "dealing it", err, ErrRefused)
		return 0
	}))
}

func TestSeatsOutsideTheHandHoldNothing(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		run(t, newTable(3, 6), script(func(ctx context.Context, tb *Table) int {
			stock := must(tb.Shuffle(ctx, 6))
			held := must(tb.Deal(ctx, stock.Take(1), To(2)))[2]
			check(tb.EndHand(ctx, append(stock, held...)...))
			if tb.Foul(2, errors.New("a foul")); tb.Live(held[0]) {
				t.Error("the card of a seat that is out is live between hands")
			}
			if hands := must(tb.Deal(ctx, stock.Take(2), To(0, 2))); len(hands[0]) != 1 || len(hands[2]) != 0 || must(tb.Mix(ctx, 0, nil)) != nil {
				t.Errorf("dealt %v", hands)
			}
			tb.Withdraw(0)
			tb.Withdraw(1)
			_, err := tb.Deal(ctx, stock, RoundRobin)
			wantError(t, "dealing to nobody", err, ErrUnrecoverable)
			return 0
		}))
	})
}

func TestTheZeroHandleIsNoCard(t *testing.T) {
	if face, up := (Card{}).Face(); up || face != Unknown || fmt.Sprint(Card{}) != "no card" {
		t.Errorf("it is %v, with the face %d", Card{}, face)
	}
	run(t, table(2, 4), script(func(ctx context.Context, tb *Table) int {
		_, err := tb.Mix(ctx, 0, Pile{{}})
		wantError(t, "mixing it", err, ErrRefused)
		return 0
	}))
}

func TestMisusePanicsByName(t *testing.T) {
	pile := make(Pile, 2, 8)
	for want, misuse := range map[string]func(){
		"taking 3 cards from a pile of 2":  func() { pile.Take(3) },
		"taking -1 cards from a pile of 2": func() { pile.Take(-1) },
		"a deal to no recipients":          func() { To() },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); got != "protocol: "+want {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			misuse()
		}()
	}
}

func TestAQuestionWithNoAnswerIsTheGamesFault(t *testing.T) {
	run(t, table(2, 4), script(func(ctx context.Context, tb *Table) int {
		cards := must(tb.NewDeck(2))
		for _, q := range []Question{Choice{}, Pick{From: cards, Min: 1}, Pick{From: cards, Min: 3, Max: 3}, Pick{Min: -1, Max: -1}} {
			_, err := tb.Ask(ctx, 1, q)
			wantError(t, fmt.Sprint(q), err, ErrRefused)
		}
		return 0
	}))
}

func TestAFailedLogEndsEveryLaterOperation(t *testing.T) {
	_, log := run(t, table(3, 12), holdem)
	deaf := func(_ View, event Event) {
		if _, told := event.(Note); told {
			t.Error("an event was told after the failure")
		}
	}
	cut := log[:7]
	_, _ = Watch(t.Context(), must(Find(t.Context(), cut.Replay(), Known{})), deaf, func(ctx context.Context, tb *Table) (int, error) {
		cards := must(tb.NewDeck(2))
		_, err := tb.Shuffle(ctx, 12)
		wantError(t, "shuffling", err, ErrTruncated)
		wantError(t, "preparing", tb.Prepare(2, []int{0}), ErrTruncated)
		wantError(t, "a checkpoint", tb.Checkpoint(ctx, nil), ErrTruncated)
		wantError(t, "mucking", tb.Muck(cards...), ErrTruncated)
		wantError(t, "ending the hand", tb.EndHand(ctx), ErrTruncated)
		tb.Tell(Note("the hand is over"))
		if tb.Foul(1, err); tb.Out(1) != nil {
			t.Error("a seat was convicted after the failure")
		}
		return 0, nil
	})
}

func TestAnEndedHandLetsGoOfItsCards(t *testing.T) {
	run(t, table(2, 4), script(func(ctx context.Context, tb *Table) int {
		dropped, carried := must(tb.Shuffle(ctx, 4)), must(tb.Shuffle(ctx, 4))
		held := must(tb.Deal(ctx, carried.Take(1), To(1)))[1]
		check(tb.EndHand(ctx, append(carried, held...)...))
		check(tb.EndHand(ctx)) // with no hand under way, which must kill nothing
		if Ciphertext(dropped[0]) != "" || tb.Live(dropped[0]) || !tb.Live(carried[0]) {
			t.Error("the wrong cards are kept")
		}
		check(tb.BeginHand(0))
		check(tb.EndHand(ctx, held...))
		if !tb.Live(held[0]) {
			t.Error("a seat that sat out a hand has lost its carried card")
		}
		_, err := tb.Deal(ctx, held, To(0))
		if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "has been dealt") {
			t.Errorf("dealing it again: %v", err)
		}
		return 0
	}))
}

func TestACardThatARecoveryTookBackDiesWithItsDeck(t *testing.T) {
	run(t, table(3, 4), script(func(ctx context.Context, tb *Table) int {
		stock := must(tb.Shuffle(ctx, 4))
		folded := must(tb.Deal(ctx, stock.Take(1), To(2)))[2]
		tb.Withdraw(2)
		must(tb.Open(ctx, stock[:1]))
		check(tb.EndHand(ctx))
		wantError(t, "mucking it", tb.Muck(folded...), ErrRefused)
		return 0
	}))
}
