package variants_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func eachVariant(t *testing.T, test func(*testing.T, int, poker.Variant)) {
	for i, variant := range variants.All() {
		t.Run(variant.Name, func(t *testing.T) { test(t, i, variant) })
	}
}

// wantReplay fails unless each hand's export replays to the table's stacks. One with a
// forfeit may instead be unfinished.
func wantReplay(t *testing.T, r *pokertest.Record) {
	t.Helper()
	exported := 0
	recorder := phh.Recorder{Hand: func(h *phh.History, err error) {
		result := r.Results[exported]
		exported++
		hands, parseErr := phh.Parse(strings.NewReader(h.PHH()))
		pokertest.Must(t, parseErr)
		for read, readErr := range hands {
			pokertest.Must(t, readErr)
			outcome, replayErr := read.Replay()
			matches := replayErr == nil && outcome.Recorded && outcome.Mismatch == ""
			illegal := replayErr != nil && strings.HasPrefix(replayErr.Error(), "action")
			if illegal || err == nil && !matches || errors.Is(err, phh.ErrUnfinished) && result.Forfeited == nil {
				t.Errorf("%v; %v; %s in:\n%s", err, replayErr, outcome.Mismatch, h.PHH())
			}
		}
	}}
	for _, event := range r.Events {
		recorder.Observe(r.View, event)
	}
	if exported != len(r.Results) {
		t.Errorf("%d of %d hands were exported", exported, len(r.Results))
	}
}

func TestOmahaUsesExactlyTwoCards(t *testing.T) {
	setup := dealing(t, "2h7h9h Jh Kc", "Ah3c4d8s", "2c3d5s6s")
	r := pokertest.Play(t, oneHand(variants.Omaha(), 100), setup, pokertest.Scripts("", "")...)
	if shown := r.Results[0].Shown; shown[0].Rank != "ace high" || !slices.Equal(r.Result.Stacks, []poker.Chips{90, 110}) {
		t.Error(shown, r.Story())
	}
}

func TestAQuarteredPot(t *testing.T) {
	setup := dealing(t, "3c5d8h Ks Qc", "Ac2cKdKh", "Ad2dJsJh", "9c9dTsTh")
	r := pokertest.Play(t, oneHand(variants.OmahaHiLo(), 100), setup, pokertest.Scripts("", "", "")...)
	result := r.Results[0]
	if want := "hand 1: seat 0 wins 15 for high with three of a kind, kings; seat 0 wins 8 for low with 8-5-3-2-A; " +
		"seat 1 wins 7 for low with 8-5-3-2-A"; result.String() != want {
		t.Error(result)
	}
	line, err := json.Marshal(result)
	pokertest.Must(t, err)
	for _, want := range []string{`"rank":"one pair, jacks","low":"8-5-3-2-A"}`, `"rank":"one pair, tens"}`, `{"seat":1,"amount":7,"half":"low"}`} {
		if !strings.Contains(string(line), want) {
			t.Errorf("%s lacks %s", line, want)
		}
	}
}

func TestABotShowsAHandThatCanWinOnlyTheLow(t *testing.T) {
	showsByItself := protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		if _, ok := q.(poker.Reveal); ok {
			return poker.Bot{}.Move(ctx, view, q)
		}
		return poker.Action{Verb: poker.Call}.Move(), nil
	})
	setup := dealing(t, "3c5d8h Ks Qc", "KdKh9s9h", "Ad2dJsJh", "Ac7cTsTh", "9c9dTcTd")
	r := pokertest.Play(t, oneHand(variants.OmahaHiLo(), 100), setup, slices.Repeat([]protocol.Player{showsByItself}, 4)...)
	if !slices.Equal(r.Result.Stacks, []poker.Chips{110, 110, 90, 90}) || len(r.Results[0].Shown) != 2 {
		t.Error(r.Story())
	}
}

func TestTheShortDeckIsDealtAndRanked(t *testing.T) {
	setup := dealing(t, "7h8h9c 9h Ks", "Ah6c", "KhQh", "9dKd")
	for i := range setup.Stack[0] {
		setup.Stack[0][i] -= 16 // the deck begins at the six of clubs
	}
	r := pokertest.Play(t, oneHand(variants.ShortDeck(), 100), setup, pokertest.Scripts("", "", "")...)
	var ranks []string
	for _, hand := range r.Results[0].Shown {
		ranks = append(ranks, hand.Rank)
	}
	if !slices.Equal(ranks, []string{"straight, nine high", "flush, king high", "full house, nines full of kings"}) || r.Result.Stacks[1] != 120 {
		t.Error(ranks, r.Story())
	}
}

func TestTripleDrawRunsOutOfCardsAgainAndAgain(t *testing.T) {
	scripts := slices.Repeat([]string{strings.Repeat("call x01234 ", 3)}, 5)
	r := pokertest.Play(t, oneHand(variants.TripleDraw(), 100), protocoltest.Setup{}, pokertest.Scripts(scripts...)...)
	if result := r.Results[0]; result.Void != "" || len(result.Shown) != 5 || r.Count(protocol.Shuffling) != 3*5 {
		t.Errorf("%d shuffles in:\n%s", r.Count(protocol.Shuffling), r.Story())
	}
	wantReplay(t, r)
}

// Two of four seats fold at their first chance, and the others check to a showdown.
func TestAFoldGivesNothingAwayAndSlowsNothing(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ int, variant poker.Variant) {
		var released protocol.Pile
		folder := protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
			if q := question.(poker.Turn); q.BringIn {
				return poker.Action{Verb: poker.Call}.Move(), nil
			}
			move := poker.Action{Verb: poker.Fold}.Move()
			effect, err := question.Check(move)
			released = append(released, effect.Release...)
			return move, err
		})
		r := pokertest.Play(t, oneHand(variant, 100), protocoltest.Setup{}, folder, pokertest.Script(""), pokertest.Script(""), folder)
		_, _, board := variant.Totals()
		if len(released) != 2*board || slices.Contains(released.Faces(), protocol.Unknown) {
			t.Errorf("the folds released %v", released.Faces())
		}
		if steps := stepsAfterTheDeal(r); strings.Trim(strings.ReplaceAll(steps, "unseal", ""), "| ") != "" {
			t.Errorf("a street took more than one round: %s", steps)
		}
		wantReplay(t, r)
	})
}

func TestRandomMatches(t *testing.T) {
	var recoveries, sidePots, splits int
	eachVariant(t, func(t *testing.T, i int, variant poker.Variant) {
		n := pokertest.Scale[uint64](1, 10)
		down, up, _ := variant.Totals()
		for _, r := range pokertest.RandomMatches(t, variant, n*uint64(i), n) {
			wantReplay(t, r)
			recoveries += r.Count(protocol.Recovering)
			for _, result := range r.Results {
				sidePots += max(len(result.Pots)-1, 0)
				splits += strings.Count(result.String(), " for low")
				for _, hand := range result.Shown {
					if len(hand.Cards) < down+up-1 && result.Forfeited == nil || up == 0 && len(hand.Cards) != down {
						t.Errorf("%v: seat %d shows %v", result, hand.Seat, hand.Cards)
					}
				}
			}
		}
	})
	if recoveries == 0 || pokertest.Scale(false, sidePots == 0 || splits == 0) {
		t.Errorf("%d recoveries, %d side pots and %d lows were tried", recoveries, sidePots, splits)
	}
}

// A seat comes back from its checkpoint, with the deck that was being prepared.
func TestARestartChangesNothing(t *testing.T) {
	for _, variant := range pokertest.Scale([]poker.Variant{variants.Razz()}, variants.All()) {
		match := pokertest.Of(variant, poker.Standard(1000, 3))
		setup := protocoltest.Setup{Seed: "restart"}
		want := pokertest.Play(t, match, setup, pokertest.Scripts("", "")...)
		setup.Faults = []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Restart, After: 19}}
		if got := pokertest.Play(t, match, setup, pokertest.Scripts("", "")...); got.Story() != want.Story() {
			t.Errorf("%s:\n%s\nwant:\n%s", variant.Name, got.Story(), want.Story())
		}
	}
}

func TestBotsPlayEveryVariant(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ int, variant poker.Variant) {
		hands := pokertest.Scale(2, 10)
		r := pokertest.Play(t, pokertest.Of(variant, poker.Standard(1000, hands)), protocoltest.Setup{}, poker.Bot{}, pokertest.Script(""))
		wantReplay(t, r)
		if r.Verdict != protocol.VerdictComplete || len(r.Out) > 0 {
			t.Errorf("%s, with %v out", r.Verdict, r.Out)
		}
	})
}
