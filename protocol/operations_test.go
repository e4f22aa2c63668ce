package protocol_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/mentalpoker/cipher"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func dealing(cards int) Game[[]Pile] {
	return script(func(ctx context.Context, t *Table) []Pile {
		stock := must(t.Shuffle(ctx, t.Config().Cards))
		return must(t.Deal(ctx, stock.Take(cards), RoundRobin))
	})
}

func TestEveryCardIsDealtOnceAndInPrivate(t *testing.T) {
	for _, size := range [][2]int{{2, 2}, {3, 30}, {4, 108}, {scaled(2, 6), 312}, {scaled(12, 70), 3}, {2, scaled(600, MaxCards)}} {
		seats, cards := size[0], size[1]
		outcomes, err := Local(t.Context(), Config{Seats: seats, Cards: cards}, Room{}, dealing(cards))
		if err != nil {
			t.Fatal(err)
		}
		var all []int
		for seat, o := range outcomes {
			wantReport(t, o.Report, VerdictComplete, "[]")
			all = append(all, o.View.Faces(o.Result[seat])...)
			if others := o.View.Faces(slices.Concat(slices.Delete(o.Result, seat, seat+1)...)); slices.Max(others) != Unknown {
				t.Errorf("seat %d sees %v", seat, others)
			}
		}
		wantDistinct(t, all, cards)
	}
}

func TestMessagesDoNotGrowWithTheDeal(t *testing.T) {
	_, one := run(t, version1(4, 52), dealing(4))
	_, thirteen := run(t, version1(4, 52), dealing(52))
	if len(one) != 5*4 || len(thirteen) != len(one) {
		t.Errorf("%d messages for one card each and %d for 13, want 20", len(one), len(thirteen))
	}
}

func TestRefusalsSendNothing(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		foreign, _ := run(t, newTable(2, 9), dealing(2))
		game := func(misuse bool) Game[int] {
			return script(func(ctx context.Context, tb *Table) int {
				stock := must(tb.Shuffle(ctx, 9))
				hands := must(tb.Deal(ctx, stock.Take(3), RoundRobin))
				mucked, shuffled, other := stock.Take(1), stock.Take(2), must(tb.NewDeck(2))
				check(tb.Muck(mucked...))
				must(tb.Reshuffle(ctx, shuffled))
				tb.Withdraw(2)
				if !misuse {
					return 0
				}
				second := func(_ any, err error) error { return err }
				for name, err := range map[string]error{
					"dealing a held card":     second(tb.Deal(ctx, hands[0], To(1))),
					"dealing to no seat":      second(tb.Deal(ctx, stock[:1], To(3))),
					"showing another's card":  second(tb.Show(ctx, 1, hands[0])),
					"showing a stock card":    second(tb.Show(ctx, 1, stock[:1])),
					"showing for no seat":     second(tb.Show(ctx, -2, stock[:1])),
					"passing another's card":  tb.Pass(ctx, 1, 0, hands[0]),
					"passing out of the hand": tb.Pass(ctx, 0, 2, hands[0]),
					"releasing a held card":   tb.Release(ctx, 0, hands[0]),
					"mixing another's card":   second(tb.Mix(ctx, 1, hands[0])),
					"mixing hand into stock":  second(tb.Mix(ctx, 0, slices.Concat(stock, hands[0]))),
					"mixing two decks":        second(tb.Mix(ctx, 0, slices.Concat(stock, other))),
					"shuffling two decks":     second(tb.Reshuffle(ctx, slices.Concat(stock, other))),
					"a folded hand":           second(tb.Open(ctx, hands[2])),
					"a mucked card":           second(tb.Open(ctx, mucked)),
					"a shuffled handle":       tb.Peek(ctx, 0, shuffled),
					"a repeated handle":       second(tb.Open(ctx, Pile{stock[0], stock[0]})),
					"the zero handle":         tb.Muck(Card{}),
					"another table's handle":  second(tb.Open(ctx, foreign.Audit.Result[0])),
					"too large a deck":        second(tb.Shuffle(ctx, 10)),
					"an empty deck":           second(tb.NewDeck(0)),
					"asking a folded seat":    second(tb.Ask(ctx, 2, doing{})),
					"asking for an order":     second(tb.Ask(ctx, 0, Arrangement{})),
					"or for a wrapped one":    second(tb.Ask(ctx, 0, struct{ *Arrangement }{&Arrangement{}})),
					"mixing the zero handle":  second(tb.Mix(ctx, 0, Pile{{}})),
					"a hand within a hand":    tb.BeginHand(0, 1),
				} {
					wantError(t, name, err, ErrRefused)
				}
				return 0
			})
		}
		clean, _ := run(t, newTable(3, 9), game(false))
		if result, _ := run(t, newTable(3, 9), game(true)); result.Audit.Head != clean.Audit.Head {
			t.Error("a refused operation changed the log")
		}
	})
}

func TestOneOperationIsBounded(t *testing.T) {
	run(t, table(2, 5000), script(func(ctx context.Context, tb *Table) int {
		_, err := tb.Open(ctx, slices.Concat(must(tb.NewDeck(5000)), must(tb.NewDeck(5000))))
		wantError(t, "10,000 cards", err, ErrRefused)
		return 0
	}))
}

func TestAFoldedSeatIsNotAwaited(t *testing.T) {
	// Seat 2 goes offline after its join, confirmation, shuffle, strip and fold.
	s, actions := version1(6, 52, fault{Seat: 2, Kind: protocoltest.Vanish, After: 5}), map[Action]int{}
	s.Auditor = func(_ View, e Event) { actions[e.(Step).Action]++ }
	result, err := protocoltest.Run(t.Context(), s, script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 52))
		must(t.Deal(ctx, stock.Take(12), RoundRobin))
		must(t.Ask(ctx, 2, doing{Release: stock[:5], Withdraw: true}))
		return must(t.Open(ctx, stock[:5]))
	}))
	wantError(t, "its chance to vanish", err, protocoltest.ErrUnused)
	wantReport(t, result.Audit.Report, VerdictComplete, "[]")
	if wantDistinct(t, result.Audit.Result, 5); actions[Recovering] != 0 || actions[Stripping] != 6+5 {
		t.Errorf("steps: %v", actions)
	}
}

func TestAMuckedHandLeavesNoTrace(t *testing.T) {
	const sevenOfClubs, twoOfDiamonds = 20, 1
	s := version1(3, 52)
	s.Stack = [][]int{{sevenOfClubs, twoOfDiamonds}}
	result, log := run(t, s, script(func(ctx context.Context, t *Table) Pile {
		stock := must(t.Shuffle(ctx, 52))
		hand := must(t.Deal(ctx, stock.Take(2), To(1)))[1]
		check(t.Muck(hand...))
		must(t.Open(ctx, stock[:5]))
		return hand
	}))
	wantReport(t, result.Audit.Report, VerdictComplete, "[]")
	if got := fmt.Sprint(result.Seats[1].View.Faces(result.Seats[1].Result), result.Audit.View.Faces(result.Audit.Result)); got != "[20 1] [-1 -1]" {
		t.Errorf("the holder and the auditor see %s", got)
	}
	tokens := cipher.NewTokens(must(s.Config.Complete()).Group, 52).Deck()
	logged := func(face int) bool {
		token := must(tokens.Card(face).MarshalBinary())
		return slices.ContainsFunc(log, func(e Entry) bool { return bytes.Contains(e.Data, token) })
	}
	if logged(sevenOfClubs) || logged(twoOfDiamonds) || !logged(0) {
		t.Error("the log should hold the board's tokens and not the hand's")
	}
}

func TestPeekAndArrange(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		s := newTable(3, 9)
		s.Stack, s.Room = [][]int{{4, 5, 6}}, everyoneAnswers(3, 2, 0, 1)
		type result struct {
			Peeked Pile
			Drawn  []int
		}
		got, _ := run(t, s, script(func(ctx context.Context, t *Table) result {
			top := must(t.Shuffle(ctx, 9))[:3]
			check(t.Peek(ctx, 1, top))
			return result{top, must(t.Open(ctx, must(t.Arrange(ctx, 1, top))))}
		}))
		seen := func(seat int) []int { return got.Seats[seat].View.Faces(got.Seats[seat].Result.Peeked) }
		if all := fmt.Sprint(seen(0), seen(1), got.Audit.Result.Drawn); all != "[-1 -1 -1] [4 5 6] [6 4 5]" {
			t.Errorf("seat 0 saw, seat 1 saw, and the draws were %s", all)
		}
	})
}

func TestReshuffleRepeatsNothing(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		result, _ := run(t, newTable(3, 20), script(func(ctx context.Context, tb *Table) []int {
			stock := must(tb.Shuffle(ctx, 20))
			old, ciphertexts := slices.Clone(stock), map[string]bool{}
			note := func(cards Pile) {
				for _, c := range cards {
					ciphertexts[Ciphertext(c)] = true
				}
			}
			note(old)
			must(tb.Open(ctx, stock.Take(8)))
			must(tb.Deal(ctx, stock.Take(3), RoundRobin))
			note(old)
			before, again := len(ciphertexts), must(tb.Reshuffle(ctx, old))
			if note(again); len(ciphertexts) != before+20 || len(again.Without(old...)) != 20 || slices.ContainsFunc(old, tb.Live) {
				t.Error("a ciphertext or a handle outlived the reshuffle")
			}
			return must(tb.Open(ctx, again))
		}))
		wantDistinct(t, result.Audit.Result, 20)
	})
}

func TestMixingHidesWhichCardIsPassedOn(t *testing.T) {
	positions := map[int]bool{}
	for seed := range 12 {
		s := table(3, 9)
		s.Seed, s.Stack = fmt.Sprint(seed), [][]int{{7}}
		result, _ := run(t, s, script(func(ctx context.Context, t *Table) Pile {
			stock := must(t.Shuffle(ctx, 9))
			hands := must(t.Deal(ctx, stock.Take(5), To(0, 1, 1, 1, 1)))
			check(t.Pass(ctx, 0, 1, hands[0]))
			mixed := must(t.Mix(ctx, 1, slices.Concat(hands[0], hands[1])))
			check(t.Pass(ctx, 1, 2, mixed[:1]))
			return mixed
		}))
		sees := func(seat int) []int { return result.Seats[seat].View.Faces(result.Seats[seat].Result) }
		if slices.Max(sees(0)) != Unknown || sees(2)[0] != sees(1)[0] || slices.Max(sees(2)[1:]) != Unknown {
			t.Errorf("the seats see %v, %v and %v", sees(0), sees(1), sees(2))
		}
		positions[slices.Index(sees(1), 7)] = true
	}
	if len(positions) < 4 || positions[-1] {
		t.Errorf("the passed card went to positions %v", positions)
	}
}

func TestEqualFacesOfTwoDecksGetDifferentCiphertexts(t *testing.T) {
	run(t, table(2, 2), script(func(ctx context.Context, tb *Table) int {
		cards := Pile{must(tb.NewDeck(2))[0], must(tb.NewDeck(2))[0]}
		if must(tb.Deal(ctx, cards, To(1))); Ciphertext(cards[0]) == Ciphertext(cards[1]) {
			t.Error("one key locked both decks")
		}
		return 0
	}))
}

func TestOnlyCarriedHandlesOutliveAHand(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		result, _ := run(t, newTable(3, 9), script(func(ctx context.Context, tb *Table) []int {
			check(tb.BeginHand(0, 2))
			stock, other := must(tb.Shuffle(ctx, 9)), must(tb.NewDeck(2))
			check(tb.EndHand(ctx, stock[:4]...))
			if !tb.Live(stock[3]) || tb.Live(stock[4]) || tb.Live(other[0]) || len(tb.InHand()) != 3 {
				t.Error("the wrong handles or seats are in the next hand")
			}
			wantError(t, "a hand with no such seat", tb.BeginHand(3), ErrRefused)
			_, err := tb.Deal(ctx, stock[:4], To(1))
			wantError(t, "dealing what seat 1 did not shuffle", err, ErrUnrecoverable)
			_, err = tb.Open(ctx, stock[:1])
			wantError(t, "opening it", err, ErrUnrecoverable)
			wantError(t, "peeking at it", tb.Peek(ctx, 0, must(tb.Mix(ctx, 0, stock[3:4]))), ErrUnrecoverable)
			return must(tb.Show(ctx, 1, must(tb.Deal(ctx, must(tb.Reshuffle(ctx, stock[:3])), To(1)))[1]))
		}))
		wantDistinct(t, result.Audit.Result, 3)
	})
}

func TestHeldAndFaceUpCardsNeedNoReshuffleForANewcomer(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		result, _ := run(t, newTable(3, 9), script(func(ctx context.Context, tb *Table) []int {
			check(tb.BeginHand(0, 2))
			cards := must(tb.Shuffle(ctx, 9))[:2]
			must(tb.Deal(ctx, cards, To(0, Everyone)))
			check(tb.EndHand(ctx, cards...))
			return must(tb.Open(ctx, cards))
		}))
		wantDistinct(t, result.Audit.Result, 2)
	})
}

func TestAReleaseLeavesAloneWhatItCannotHelp(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		run(t, newTable(3, 9), script(func(ctx context.Context, tb *Table) int {
			unchanged := func(why string, seat int, cards Pile) {
				before := Ciphertext(cards[0])
				if check(tb.Release(ctx, seat, cards)); Ciphertext(cards[0]) != before {
					t.Errorf("a card that is %s was stripped", why)
				}
			}
			stock := must(tb.Shuffle(ctx, 9))
			check(tb.Release(ctx, 0, stock[:1]))
			unchanged("released already", 0, stock[:1])
			tb.Withdraw(2)
			unchanged("lost", 1, stock[:1])
			stock = must(tb.Shuffle(ctx, 9))
			check(tb.EndHand(ctx, stock...))
			unchanged("not trusted", 1, stock)
			return 0
		}))
	})
}

func TestASeatWithNothingToDoIsNotAwaited(t *testing.T) {
	_, log := run(t, version1(3, 9), script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 9))
		check(t.Release(ctx, 0, stock[:1]))
		check(t.Release(ctx, 0, stock[:1]))
		return must(t.Show(ctx, 1, must(t.Deal(ctx, stock[:1], To(1)))[1]))
	}))
	if strips := len(log) - 4*3; strips != 3 {
		t.Errorf("%d strips, want one from each seat", strips)
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the back end's pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestManyHandsTakeFlatMemory(t *testing.T) {
	var heap []int
	entries := 0
	room := Room{Record: func(Entry) error { // which is called while every seat waits
		if entries++; entries == 40 || entries == 400 {
			heap = append(heap, liveHeap())
		}
		return nil
	}}
	must(Local(t.Context(), Config{Seats: 2, Mode: Showdown}, room, script(func(ctx context.Context, t *Table) int {
		for range 70 {
			must(dealing(4)(ctx, t))
			check(t.EndHand(ctx))
		}
		return 0
	})))
	// Keeping the decks would cost 2 MB, and keeping the log 250 kB.
	if heap[1] > heap[0]+150e3 {
		t.Errorf("the heap grew from %d to %d bytes in 60 hands", heap[0], heap[1])
	}
}

func TestAnHonestSeatNeverSignsAnIllegalMove(t *testing.T) {
	for name, c := range map[string]struct {
		move     Move
		question func(hands []Pile) Question
	}{
		"no such option":    {Move{1}, func([]Pile) Question { return Choice{Options: []string{"only"}} }},
		"no option at all":  {Move{}, func([]Pile) Question { return Choice{Options: []string{"only"}} }},
		"too many picked":   {Move{0, 1}, func(h []Pile) Question { return Pick{From: h[0], Max: 1} }},
		"too few picked":    {Move{}, func(h []Pile) Question { return Pick{From: h[0], Min: 1, Max: 1} }},
		"picked twice":      {Move{0, 0}, func(h []Pile) Question { return Pick{From: h[0], Max: 2} }},
		"not on offer":      {Move{-1}, func(h []Pile) Question { return Pick{From: h[0], Max: 2} }},
		"another's card":    {Move{0}, func(h []Pile) Question { return Pick{From: h[1], Max: 1, Show: true} }},
		"a negative option": {Move{-1}, func([]Pile) Question { return Choice{Options: []string{"only"}} }},
		"past the offer":    {Move{2}, func(h []Pile) Question { return Pick{From: h[0], Max: 2} }},
		"too long":          {make(Move, MaxCards+1), func([]Pile) Question { return doing{} }},
		"too large":         {Move{math.MaxInt}, func([]Pile) Question { return doing{} }},
		"too small":         {Move{math.MinInt}, func([]Pile) Question { return doing{} }},
		"a short order":     {Move{0}, func([]Pile) Question { return nil }},
	} {
		var log recording
		room := everyoneAnswers(2, c.move...)
		room.Record = log.Record
		_, err := Local(t.Context(), Config{Seats: 2}, room, script(func(ctx context.Context, t *Table) int {
			hands := must(dealing(4)(ctx, t))
			if q := c.question(hands); q != nil {
				return len(must(t.Ask(ctx, 0, q)))
			}
			return len(must(t.Arrange(ctx, 0, hands[0])))
		}))
		if wantError(t, name, err, ErrIllegalMove); IsFault(err) || len(log) != 9 {
			t.Errorf("%s: %v after %d messages", name, err, len(log))
		}
	}
}

func TestFoulsAndLeaving(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		s := newTable(4, 20)
		s.Room.Seats[1].Player = PlayerFunc(func(context.Context, View, Question) (Move, error) { return nil, ErrLeave })
		result, _ := run(t, s, holdem)
		wantReport(t, result.Audit.Report, VerdictComplete, "[1 left]")
		wantDistinct(t, faces(result), 4+3*2)

		revoked := errors.New("it did not follow suit")
		fouled, _ := run(t, s, script(func(ctx context.Context, t *Table) []Pile {
			if _, err := t.Ask(ctx, 1, doing{}); !IsFault(err) {
				check(err)
			}
			t.Foul(1, revoked)
			t.Foul(1, errors.New("a second foul"))
			return must(dealing(4)(ctx, t))
		}))
		wantReport(t, fouled.Audit.Report, VerdictCheated, "[1 cheated]")
		wantError(t, "the foul", fouled.Audit.Out[0], revoked)
	})
}

func TestTablesAndViewsPrintNoSecret(t *testing.T) {
	run(t, version1(2, 9), script(func(ctx context.Context, tb *Table) int {
		hands := must(dealing(2)(ctx, tb))
		if got := fmt.Sprintf("%+v, %#v, %d", tb, hands[0][0], hands[1]); !strings.HasPrefix(got, "table of 2 seats at step 8, card #10, [card #11]") {
			t.Errorf("printed %s", got)
		}
		if _, up := hands[0][0].Face(); up {
			t.Error("the game can see a private card")
		}
		return 0
	}))
}

func TestASeatsMemoryHoldsOnlyTheLatestShuffle(t *testing.T) {
	const seats, cards = 16, 200
	var shuffled sync.WaitGroup
	shuffled.Add(seats)
	before, after := liveHeap(), sync.OnceValue(liveHeap)
	must(Local(t.Context(), Config{Seats: seats, Cards: cards}, Room{}, script(func(ctx context.Context, t *Table) Pile {
		stock := must(t.Shuffle(ctx, cards))
		shuffled.Done()
		shuffled.Wait()
		after()
		return stock
	})))
	// Its tables and one deck take up to 2.4 kB a card, and every shuffle would take 5.3 kB.
	if perCard := (after() - before) / (seats * cards); perCard > 3500 {
		t.Errorf("a seat holds %d bytes for each card", perCard)
	}
}
