package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

var cheats = []protocoltest.Kind{protocoltest.DuplicateCard, protocoltest.ForeignCard, protocoltest.WrongKey, protocoltest.BadStrip, protocoltest.Garble}

func TestACheatIsNamedAndTheOthersFinish(t *testing.T) {
	for _, kind := range cheats {
		for seat := range 3 {
			result, log := run(t, version1(3, 12, fault{Seat: seat, Kind: kind, After: 2}), holdem)
			wantDistinct(t, faces(result), 4+2*2)
			outsider := must(audit(log, holdem))
			wantReport(t, outsider.Report, VerdictCheated, fmt.Sprintf("[%d cheated]", seat))
			want := Step{Number: 6 + seat, Seat: seat, Action: Shuffling, Cards: 12}
			if kind == protocoltest.BadStrip {
				want = Step{Number: 9 + seat, Seat: seat, Action: Stripping, Cards: 4}
			}
			if f := outsider.Out[0]; f.Step != want || !errors.Is(f, proof.ErrInvalid) {
				t.Errorf("%s: got %v, want an invalid proof at %v", kind, f, want)
			}
		}
	}
}

func TestADropoutAtEveryMessage(t *testing.T) {
	const seats, messages = 4, 8 // the last is the closing signature
	clean, _ := run(t, version1(seats, 16), holdem)
	for seat := range seats {
		for after := 1 + seat%scaled(4, 1); after < messages; after += scaled(4, 1) {
			for kind, verdict := range map[protocoltest.Kind]Verdict{protocoltest.Vanish: VerdictTimeouts, protocoltest.Garble: VerdictCheated} {
				if after == messages-1 && kind == protocoltest.Garble {
					continue // a closing signature has no body
				}
				result, _ := run(t, version1(seats, 16, fault{Seat: seat, Kind: kind, After: after}), holdem)
				report, other := result.Audit.Report, (seat+1)%seats
				if after == messages-1 {
					if wantReport(t, report, VerdictTruncated, "[]"); !slices.Equal(report.Unsigned, []int{seat}) {
						t.Errorf("unsigned: %v, want seat %d", report.Unsigned, seat)
					}
					continue
				}
				if report.Verdict != verdict || len(report.Out) != 1 || report.Out[0].Seat != seat {
					t.Errorf("seat %d, %s after %d: %s with %v", seat, kind, after, report.Verdict, report.Out)
				}
				wantDistinct(t, faces(result), 4+2*(seats-1))
				hand := func(r protocoltest.Result[street]) []int {
					return r.Seats[other].View.Faces(r.Seats[other].Result.Hands[other])
				}
				if dealt := after > 3; dealt && !slices.Equal(hand(result), hand(clean)) {
					t.Errorf("seat %d, %s after %d: seat %d did not keep its hand", seat, kind, after, other)
				}
			}
		}
	}
}

func TestRecoveryDealsNoMuckedCardAgain(t *testing.T) {
	s := version1(3, 8, fault{Seat: 2, Kind: protocoltest.Vanish, After: 5})
	s.Stack = [][]int{{}}
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 8))
		hands := must(t.Deal(ctx, stock.Take(3), To(0, 1, 1)))
		check(t.Muck(hands[0]...))
		must(t.Open(ctx, stock.Take(1)))
		return slices.Sorted(slices.Values(must(t.Open(ctx, stock))))
	}))
	if wantReport(t, result.Audit.Report, VerdictTimeouts, "[2 timed-out]"); fmt.Sprint(result.Audit.Result) != "[4 5 6 7]" {
		t.Errorf("the stock became %v", result.Audit.Result)
	}
}

func TestUnrecoverable(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		for name, c := range map[string]struct {
			before func(context.Context, *Table, Pile) Pile
			want   string
		}{
			"a peek by a seat that stays": {func(ctx context.Context, t *Table, stock Pile) Pile {
				check(t.Peek(ctx, 0, stock[5:6]))
				return stock
			}, "has seen it"},
			"a peek, then a mix": {func(ctx context.Context, t *Table, stock Pile) Pile {
				check(t.Peek(ctx, 0, stock[5:6]))
				return must(t.Mix(ctx, 1, stock))
			}, "has seen it"},
			"a card that all others released, then a mix": {func(ctx context.Context, t *Table, stock Pile) Pile {
				check(t.Release(ctx, 1, stock[5:6]))
				check(t.Release(ctx, 2, stock[5:6]))
				return must(t.Mix(ctx, 1, stock))
			}, "has seen it"},
			"two shuffles": {func(ctx context.Context, t *Table, stock Pile) Pile {
				return must(t.Reshuffle(ctx, stock[:4]))
			}, "more than one shuffle"},
			"two shuffles, then a mix": {func(ctx context.Context, t *Table, stock Pile) Pile {
				return must(t.Mix(ctx, 1, slices.Concat(must(t.Reshuffle(ctx, stock[:4])), stock[4:])))
			}, "more than one shuffle"},
			"nobody left": {func(_ context.Context, t *Table, stock Pile) Pile {
				t.Withdraw(0)
				t.Withdraw(1)
				return stock
			}, "no seat is left"},
			"a peek by the seat that goes": {func(ctx context.Context, t *Table, stock Pile) Pile {
				check(t.Peek(ctx, 2, stock[:1]))
				return stock
			}, ""},
			"a peek at a card since burnt": {func(ctx context.Context, t *Table, stock Pile) Pile {
				check(t.Peek(ctx, 0, stock[:1]))
				check(t.Muck(stock[0]))
				return stock[1:]
			}, ""},
		} {
			_, err := protocoltest.Run(t.Context(), newTable(3, 8), script(func(ctx context.Context, t *Table) []int {
				stock := c.before(ctx, t, must(t.Shuffle(ctx, 8)))
				t.Withdraw(2)
				return must(t.Open(ctx, stock[:1]))
			}))
			if errors.Is(err, ErrUnrecoverable) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %q", name, err, c.want)
			}
		}
	})
}

// Seat 3 has read its card when seat 2, which had released that one, aborts the
// deal. If seat 1 then goes, drawing the card again would let seat 3 choose.
func TestACardSeenInAnAbortedDealIsNotDrawnAgain(t *testing.T) {
	s := version1(4, 8, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4}, fault{Seat: 1, Kind: protocoltest.Vanish, After: 4})
	_, err := protocoltest.Run(t.Context(), s, script(func(ctx context.Context, tb *Table) int {
		stock := must(tb.Shuffle(ctx, 8))
		check(tb.Release(ctx, 2, stock[:1]))
		_, err := tb.Deal(ctx, stock[:2], To(3, 0))
		if _, again := tb.Deal(ctx, stock[1:2], To(3)); errors.Is(err, ErrUnrecoverable) {
			wantError(t, "dealing a directed card again", again, ErrRefused)
		}
		check(err)
		return 0
	}))
	wantError(t, "the deal", err, ErrUnrecoverable)
}

func TestOperationsReturnTheFaultOfASeatThatTheyNeed(t *testing.T) {
	for name, operation := range map[string]func(context.Context, *Table, []Pile) error{
		"pass to":   func(ctx context.Context, t *Table, h []Pile) error { return t.Pass(ctx, 0, 1, h[0]) },
		"pass from": func(ctx context.Context, t *Table, h []Pile) error { return t.Pass(ctx, 1, 0, h[1]) },
		"peek":      func(ctx context.Context, t *Table, h []Pile) error { return t.Peek(ctx, 1, h[0]) },
		"show":      func(ctx context.Context, t *Table, h []Pile) error { _, err := t.Show(ctx, 1, h[1]); return err },
		"mix":       func(ctx context.Context, t *Table, h []Pile) error { _, err := t.Mix(ctx, 1, h[1]); return err },
	} {
		s := version1(3, 8, fault{Seat: 1, Kind: protocoltest.Vanish, After: 4})
		run(t, s, script(func(ctx context.Context, tb *Table) []int {
			hands := must(dealing(6)(ctx, tb))
			err := operation(ctx, tb, hands)
			kept := must(tb.Show(ctx, 0, hands[0]))
			if f, ok := errors.AsType[*Fault](err); !ok || !errors.Is(tb.Out(1), f) || tb.Live(hands[1][0]) {
				t.Errorf("%s: got %v", name, err)
			}
			return kept
		}))
	}
}

func TestRecoveryTakesBackAFoldedHandAndLeavesTheBoard(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		s, pooled := newTable(3, 8), 0
		s.Auditor = func(_ View, e Event) {
			if step := e.(Step); step.Action == Recovering && pooled == 0 {
				pooled = step.Cards
			}
		}
		result, _ := run(t, s, script(func(ctx context.Context, tb *Table) []int {
			stock := must(tb.Shuffle(ctx, 8))
			folded := must(tb.Deal(ctx, stock.Take(2), To(2, Everyone)))[2]
			check(tb.Peek(ctx, 0, folded)) // no obstacle, since it is not refilled
			tb.Withdraw(2)
			rest := must(tb.Open(ctx, stock))
			if check(tb.EndHand(ctx, folded...)); tb.Live(folded[0]) {
				t.Error("a card that went back to the pool is live again")
			}
			_, err := tb.Show(ctx, 2, folded)
			wantError(t, "showing it in the next hand", err, ErrRefused)
			return rest
		}))
		if wantDistinct(t, result.Audit.Result, 6); pooled != 7 {
			t.Errorf("the recovery shuffled %d cards, want all but the one that is up", pooled)
		}
	})
}

// gullible is a shuffle argument that proves nothing.
type gullible struct{}

func (gullible) Name() string                        { return "gullible" }
func (gullible) Setup(group.Group, int) proof.Scheme { return gullible{} }
func (gullible) Prove(*proof.Transcript, proof.Statement, proof.Witness, io.Reader) []byte {
	return nil
}
func (gullible) Verify(*proof.Transcript, proof.Statement, []byte) error { return nil }

func TestAnUnsoundArgumentVoidsTheHandAndRevealsNoKey(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		for want, held := range map[string]int{"opened to no card": 0, "proved is false": 7} {
			s := newTable(3, 8, fault{Seat: 1, Kind: protocoltest.ForeignCard})
			s.Config.Argument, s.Stack = gullible{}, [][]int{{}}
			s.Auditor = func(_ View, e Event) {
				if e.(Step).Action == Revealing {
					t.Error("a key was revealed")
				}
			}
			_, err := protocoltest.Run(t.Context(), s, script(func(ctx context.Context, t *Table) []int {
				stock := must(t.Shuffle(ctx, 8))
				if must(t.Deal(ctx, stock.Take(held), To(0))); held > 0 {
					t.Withdraw(2)
				}
				return must(t.Open(ctx, stock))
			}))
			if !errors.Is(err, ErrUnrecoverable) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestASeatThatIsOutSignsNothing(t *testing.T) {
	_, log := run(t, version1(3, 12, fault{Seat: 0, Kind: protocoltest.Garble, After: 2}, fault{Seat: 1, Kind: protocoltest.Vanish, After: 3}), holdem)
	if slices.ContainsFunc(log[shuffles+1:], func(e Entry) bool { return message(e).Seat == 0 }) {
		t.Error("it went on ticking")
	}
}

func TestACardThatNeverArrivedCannotBeShown(t *testing.T) {
	_, err := protocoltest.Run(t.Context(), table(3, 8), script(func(ctx context.Context, t *Table) Move {
		top := must(t.Shuffle(ctx, 8))[:1]
		check(t.Peek(ctx, 1, top))
		t.Withdraw(2)
		_, _ = t.Deal(ctx, top, To(0)) // which cannot be recovered
		return must(t.Ask(ctx, 0, doing{Show: top}))
	}))
	wantError(t, "showing it", err, ErrIllegalMove)
}
