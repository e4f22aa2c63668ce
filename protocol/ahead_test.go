package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// afterSealing seals the top two cards of a stock for everyone, and the next two for
// seats 1 and 2. It then plays on, and returns how many of those first seals were ever
// opened, and the steps that followed.
func afterSealing(t *testing.T, play func(context.Context, *Table, Pile)) (opened int, steps map[Action]int) {
	steps = map[Action]int{}
	early, sealed := map[string]bool{}, false
	keys := make([][]cipher.Key, 3)
	var published []cipher.Key
	_, errs, _ := playTapped(t, Config{Seats: 3, Cards: 6}, script(func(ctx context.Context, t *Table) int {
		stock := must(t.Shuffle(ctx, 6))
		check(t.Seal(ctx, stock, FaceUp(2), []int{1, 2}))
		t.Tell(Note("sealed"))
		play(ctx, t, stock)
		return 0
	}), func(seat int, log *tapped, s *Seat) {
		log.rig.Key = func(key cipher.Key) cipher.Key { keys[seat] = append(keys[seat], key); return key }
		if seat == 0 {
			log.rig.Published = func(key cipher.Key) { published = append(published, key) }
			s.Observer = func(view View, event Event) {
				if sealed {
					countSteps(steps)(view, event)
				}
				sealed = sealed || event == Note("sealed")
			}
		}
	})
	check(errors.Join(errs...))
	for _, own := range keys {
		for _, key := range own[:3] { // of its shuffle, and of its two seals
			early[string(key.Exponent())] = true
		}
	}
	if len(early) != 9 {
		t.Errorf("the seats drew %d different keys, not 9", len(early))
	}
	for _, key := range published {
		if early[string(key.Exponent())] {
			opened++
		}
	}
	return opened, steps
}

func TestASealIsOpenedOnlyForItsOwnCardsAndRecipients(t *testing.T) {
	type play = func(context.Context, *Table, Pile)
	thenOpen := func(first play) play {
		return func(ctx context.Context, t *Table, stock Pile) {
			first(ctx, t, stock)
			must(t.Open(ctx, stock[:2]))
		}
	}
	for name, c := range map[string]struct {
		play play
		want int
	}{
		"the opening as planned": {thenOpen(func(context.Context, *Table, Pile) {}), 3},
		"the deal as planned":    {func(ctx context.Context, t *Table, s Pile) { must(t.Deal(ctx, s[2:4], To(1, 2))) }, 3},
		"a fold": {func(ctx context.Context, t *Table, s Pile) {
			must(t.Ask(ctx, 1, doing{Release: s[:2], Withdraw: true}))
		}, 1},
		"sealing the same again": {thenOpen(func(ctx context.Context, t *Table, s Pile) { check(t.Seal(ctx, s, FaceUp(2))) }), 3},
		"only part of the cards": {func(ctx context.Context, t *Table, s Pile) { must(t.Open(ctx, s[:1])) }, 0},
		"part, and then the rest": {func(ctx context.Context, t *Table, s Pile) {
			check(t.Release(ctx, 0, s[:1]))
			check(t.Release(ctx, 0, s[1:2]))
		}, 0},
		"other recipients":      {func(ctx context.Context, t *Table, s Pile) { must(t.Deal(ctx, s[2:4], To(2, 1))) }, 0},
		"a deal in private":     {func(ctx context.Context, t *Table, s Pile) { must(t.Deal(ctx, s[:2], To(0))) }, 0},
		"opening a hand's":      {func(ctx context.Context, t *Table, s Pile) { must(t.Open(ctx, s[2:4])) }, 0},
		"a peek by the owner":   {func(ctx context.Context, t *Table, s Pile) { check(t.Peek(ctx, 1, s[2:3])) }, 0},
		"a peek by both owners": {func(ctx context.Context, t *Table, s Pile) { check(t.PeekAll(ctx, []Pile{1: s[2:3], 2: s[3:4]})) }, 0},
		"a count first":         {thenOpen(func(ctx context.Context, t *Table, s Pile) { must(t.Count(ctx, s[:2], []int{0})) }), 0},
		"a peek first":          {thenOpen(func(ctx context.Context, t *Table, s Pile) { check(t.Peek(ctx, 1, s[:1])) }), 0},
		"a reshuffle":           {func(ctx context.Context, t *Table, s Pile) { must(t.Open(ctx, must(t.Reshuffle(ctx, s[:2])))) }, 0},
		"sealing for others, and dealing so": {func(ctx context.Context, t *Table, s Pile) {
			check(t.Seal(ctx, s, []int{0, 0}))
			must(t.Deal(ctx, s[:2], To(0)))
		}, 0},
		// Seat 0 strips both of its cards, seat 2 has only seat 1's, and seat 1 only seat 2's.
		"a recipient that has released": {func(ctx context.Context, t *Table, s Pile) {
			check(t.Release(ctx, 1, s[2:3]))
			check(t.Seal(ctx, s[2:], []int{1, 2}))
			must(t.Deal(ctx, s[2:4], To(1, 2)))
		}, 1},
		// Seat 2's release is the one key that is published.
		"a recovery of other cards": {thenOpen(func(ctx context.Context, t *Table, s Pile) {
			must(t.Ask(ctx, 2, doing{Release: s[:2], Withdraw: true}))
			must(t.Open(ctx, s[5:]))
		}), 1},
		"a fold after the cards are lost": {func(ctx context.Context, t *Table, s Pile) {
			t.Withdraw(2)
			must(t.Ask(ctx, 1, doing{Release: s[:2], Withdraw: true}))
		}, 0},
	} {
		if opened, _ := afterSealing(t, c.play); opened != c.want {
			t.Errorf("%s: %d seals were opened, want %d", name, opened, c.want)
		}
	}
}

func TestHowManyStepsSealsSave(t *testing.T) {
	for want, play := range map[string]func(context.Context, *Table, Pile){
		"map[unseal:3]":        func(ctx context.Context, t *Table, s Pile) { must(t.Open(ctx, s[:2])) },
		"map[seal:3 unseal:3]": func(ctx context.Context, t *Table, s Pile) { must(t.Open(ctx, s[4:])) },
		"map[strip:1 unseal:3]": func(ctx context.Context, t *Table, s Pile) {
			must(t.Show(ctx, 1, must(t.Deal(ctx, s[2:4], To(1, 2)))[1]))
		},
		"map[strip:2 unseal:3]": func(ctx context.Context, t *Table, s Pile) {
			must(t.Deal(ctx, s[2:4], To(1, 2)))
			must(t.Open(ctx, s[2:4]))
		},
		"map[shuffle:2]": func(ctx context.Context, t *Table, _ Pile) {
			t.Withdraw(0)
			untrusted := must(t.Shuffle(ctx, 2))
			check(t.EndHand(ctx, untrusted...))
			check(t.Seal(ctx, untrusted, FaceUp(1)))
		},
		"map[]": func(ctx context.Context, t *Table, s Pile) {
			check(t.Seal(ctx, s, FaceUp(2), []int{1, 2}))
			check(t.Seal(ctx, must(t.NewDeck(2)), []int{0}, FaceUp(1)))
			t.Withdraw(0)
			check(t.Seal(ctx, s[4:], FaceUp(1))) // which is lost
		},
	} {
		if _, steps := afterSealing(t, play); fmt.Sprint(steps) != want {
			t.Errorf("got %v, want %s", steps, want)
		}
	}
}

func TestSealingStopsWithoutAnErrorWhenASeatGoesOut(t *testing.T) {
	result, _ := run(t, table(3, 2, fault{Seat: 1, Kind: protocoltest.BadStrip}), script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 2))
		check(t.Seal(ctx, stock, FaceUp(2)))
		return must(t.Open(ctx, stock))
	}))
	wantReport(t, result.Audit.Report, VerdictCheated, "[1 cheated]")
	wantDistinct(t, result.Audit.Result, 2)
}

func TestASealServesOneDeck(t *testing.T) {
	for _, early := range []bool{false, true} {
		_, log := run(t, table(2, 2), script(func(ctx context.Context, t *Table) []int {
			cards := Pile{must(t.Shuffle(ctx, 2))[0], must(t.Shuffle(ctx, 2))[0]}
			if early {
				check(t.Seal(ctx, cards, FaceUp(2)))
			}
			return must(t.Open(ctx, cards))
		}))
		if keys := parse(depositsOf(log[slices.IndexFunc(log, isRelease)])[0]).Body; len(keys) != 2*32 {
			t.Errorf("a seat published %d bytes of keys for two decks", len(keys))
		}
	}
}

func TestBadPlansAreRefused(t *testing.T) {
	run(t, table(3, 4), script(func(ctx context.Context, tb *Table) int {
		stock := must(tb.Shuffle(ctx, 4))
		must(tb.Deal(ctx, stock[3:], To(0)))
		for name, err := range map[string]error{
			"sealing too many":        tb.Seal(ctx, stock[:2], FaceUp(3)),
			"sealing for no seat":     tb.Seal(ctx, stock, []int{3}),
			"sealing a held card":     tb.Seal(ctx, stock, FaceUp(4)),
			"too large a deck":        tb.Prepare(5, []int{0, 1}),
			"among no such seat":      tb.Prepare(4, []int{0, 3}),
			"deals beyond the deck":   tb.Prepare(4, []int{0, 1}, FaceUp(5)),
			"a seat that is left out": tb.Prepare(4, []int{0, 1}, []int{2}),
		} {
			wantError(t, name, err, ErrRefused)
		}
		for range 16 {
			check(tb.Prepare(1, []int{0}))
		}
		wantError(t, "a seventeenth deck", tb.Prepare(1, []int{0}), ErrRefused)
		return 0
	}))
}

// idle gives the side chains time, with rounds that do nothing.
func idle(ctx context.Context, t *Table, rounds int) {
	for range rounds {
		must(t.Ask(ctx, 0, doing{}))
	}
}

// preparedTop prepares a deck, idles, and then turns up its top card.
func preparedTop(rounds int) Game[int] {
	return script(func(ctx context.Context, t *Table) int {
		check(t.Prepare(4, t.InHand(), FaceUp(1)))
		idle(ctx, t, rounds)
		return must(openTop(ctx, t))
	})
}

func TestADeckThatIsReadyCostsOneRound(t *testing.T) {
	early, log := run(t, table(3, 4), preparedTop(8))
	if lastMove := slices.Max(indicesOf(log, ofKind(wire.Move))); !isRelease(log[lastMove+4]) {
		t.Errorf("%d entries follow the last question", len(log)-lastMove)
	}
	// Steps that are awaited keep their bytes, so the deck is the same.
	awaited, awaitedLog := run(t, table(3, 4), preparedTop(0))
	bytesOf := func(log recording) (steps []string) {
		for _, i := range indicesOf(log, ofKind(wire.Prepare)) {
			steps = append(steps, string(log[i].Data))
		}
		return steps
	}
	if len(bytesOf(log)) != 6 || !slices.Equal(bytesOf(log), bytesOf(awaitedLog)) || early.Audit.Result != awaited.Audit.Result {
		t.Errorf("%d steps ahead of time, and %d others when awaited", len(bytesOf(log)), len(bytesOf(awaitedLog)))
	}
}

func TestTwoEqualPlansOnOneHeadShareNoKey(t *testing.T) {
	keys := map[string]bool{}
	_, _, log := playTapped(t, Config{Seats: 2, Cards: 4}, script(func(ctx context.Context, t *Table) int {
		check(t.Prepare(4, t.InHand(), FaceUp(1), FaceUp(1)))
		check(t.Prepare(4, t.InHand(), FaceUp(1), FaceUp(1)))
		idle(ctx, t, 3)
		return len(must(t.Shuffle(ctx, 4))) + len(must(t.Shuffle(ctx, 4)))
	}), func(seat int, log *tapped, _ *Seat) {
		if seat == 0 {
			log.rig.Key = func(key cipher.Key) cipher.Key { keys[string(key.Exponent())] = true; return key }
		}
	})
	if steps := indicesOf(log, ofKind(wire.Prepare)); len(keys) != 6 || len(steps) != 8 {
		t.Errorf("a seat drew %d different keys for two shuffles and four seals, and %d steps were sent", len(keys), len(steps))
	}
}

func TestADeckIsTakenOnceAndOnlyByItsOwnSeats(t *testing.T) {
	for name, c := range map[string]struct {
		among, hand []int
		size        int
		// want is how many shuffles are made on the main chain, for two decks.
		want int
	}{
		"the same seats": {[]int{0, 1, 2}, []int{0, 1, 2}, 4, 3},
		"a seat more":    {[]int{0, 1}, []int{0, 1, 2}, 4, 6},
		"a seat fewer":   {[]int{0, 1, 2}, []int{0, 1}, 4, 4},
		"another size":   {[]int{0, 1, 2}, []int{0, 1, 2}, 3, 6},
		"nobody":         {nil, []int{0, 1, 2}, 4, 6},
	} {
		_, log := run(t, table(3, 4), script(func(ctx context.Context, t *Table) []Pile {
			check(t.Prepare(c.size, c.among))
			check(t.BeginHand(c.hand...))
			return []Pile{must(t.Shuffle(ctx, 4)), must(t.Shuffle(ctx, 4))}
		}))
		if got := len(indicesOf(log, ofKind(wire.Move))) - 3; got != c.want {
			t.Errorf("%s: %d shuffles, want %d", name, got, c.want)
		}
	}
}

func TestNothingIsPreparedInTurnOrForASeatThatIsOut(t *testing.T) {
	inTurn := table(3, 4)
	inTurn.Config.Dealing = InTurn
	steps := map[Action]int{}
	inTurn.Auditor = countSteps(steps)
	_, classic := run(t, inTurn, match(2))
	_, short := run(t, table(3, 4), script(func(ctx context.Context, t *Table) int {
		check(t.Prepare(4, []int{2}))
		t.Foul(2, errors.New("a foul"))
		check(t.Prepare(4, []int{0, 1, 2}))
		idle(ctx, t, 2)
		return 0
	}))
	if steps[Sealing] > 0 || slices.ContainsFunc(slices.Concat(classic, short), func(e Entry) bool { return ofKind(wire.Prepare)(e) || isRelease(e) }) {
		t.Error("a deck was prepared or sealed, or a round held")
	}
}

func TestAnInvalidStepConvictsItsSeatWhenTheDeckIsTaken(t *testing.T) {
	for _, rounds := range []int{0, 8} {
		for step, want := range []Action{Shuffling, Sealing} {
			made := 0
			outcomes, errs, _ := playTapped(t, Config{Seats: 3, Cards: 4}, script(func(ctx context.Context, tb *Table) int {
				check(tb.Prepare(4, tb.InHand(), FaceUp(1)))
				if idle(ctx, tb, rounds); tb.Out(1) != nil {
					t.Error("a side chain changed the table before it was taken")
				}
				return must(openTop(ctx, tb))
			}), func(seat int, log *tapped, _ *Seat) {
				if seat == 1 {
					log.rig.Garble = func(body []byte) []byte {
						if made++; made == 2+step {
							return append(body, 0)
						}
						return body
					}
				}
			})
			check(errors.Join(errs...))
			wantReport(t, outcomes[0].Report, VerdictCheated, "[1 cheated]")
			if f := outcomes[2].Out[0]; f.Action != want || f.Number != 6+rounds+3*step+1 || !errors.Is(f, proof.ErrInvalid) {
				t.Errorf("after %d rounds: %v", rounds, f)
			}
		}
	}
}

// An honest seat makes no step after an invalid one, but a second cheat can.
func TestOnlyTheFirstInvalidStepCounts(t *testing.T) {
	_, log := run(t, table(3, 4), preparedTop(1))
	steps := indicesOf(log, ofKind(wire.Prepare))
	bad := signed(wire.Prepare, 0, message(log[steps[0]]).Head, nil)
	edited := slices.Insert(slices.Clone(log), steps[0], bad, signed(wire.Prepare, 1, sideHeadAfter(bad), message(log[steps[0]]).Body))
	outcome, _ := audit(edited, preparedTop(1))
	wantReport(t, outcome.Report, VerdictCheated, "[0 cheated]")
}

func TestTheFirstAuthenticMessageDecidesAStep(t *testing.T) {
	clean, log := run(t, table(3, 4), preparedTop(8))
	first := slices.IndexFunc(log, ofKind(wire.Prepare))
	head := message(log[first]).Head
	for name, c := range map[string]struct {
		at    int
		entry Entry
	}{
		"a second try":       {first + 1, signed(wire.Prepare, 0, head, nil)},
		"a step too soon":    {first, signed(wire.Prepare, 1, head, nil)},
		"one on no head":     {first, signed(wire.Prepare, 0, wire.Head{}, nil)},
		"one on the main":    {first, signed(wire.Prepare, 0, message(log[first+1]).Head, nil)},
		"one not signed":     {first, Entry{Data: wire.Sign(signingKey(1), wire.Prepare, 0, head, nil)}},
		"a move on the side": {first, signed(wire.Move, 0, head, nil)},
		"one after the last": {len(log) - 8, signed(wire.Prepare, 0, sideHeadAfter(log[slices.Max(indicesOf(log, ofKind(wire.Prepare)))]), nil)},
	} {
		outcome, err := audit(slices.Insert(slices.Clone(log), c.at, c.entry), preparedTop(8))
		if err != nil || outcome.Head != clean.Audit.Head {
			t.Errorf("%s: %v, %v", name, outcome.Out, err)
		}
	}
}

func TestOneSlowSeatCannotGetTheNextTimedOut(t *testing.T) {
	_, log := run(t, table(3, 4), preparedTop(0))
	first := slices.IndexFunc(log, ofKind(wire.Prepare))
	slow := followedBy(afterFifths(log[:first], 4), log[first])
	stopped, _ := audit(slow, preparedTop(0))
	for fifths, want := range map[int]string{4: "[]", 5: "[1 timed-out]"} {
		outcome, _ := audit(followedBy(afterFifths(slow, fifths), signed(wire.Claim, 0, stopped.Head, nil)), preparedTop(0))
		if outs(outcome.Report) != want {
			t.Errorf("%d fifths after the slow step: %v", fifths, outcome.Out)
		}
	}
}

func TestALostStepIsSentAgainWhenItIsAwaited(t *testing.T) {
	outcomes, errs, _ := playTapped(t, Config{Seats: 3, Cards: 4}, preparedTop(3), func(_ int, log *tapped, _ *Seat) {
		lost := false
		log.onAppend = func(m wire.Message) error {
			if m.Kind == wire.Prepare && !lost {
				lost = true
				return nil
			}
			return log.write(m.Bytes)
		}
	})
	check(errors.Join(errs...))
	wantReport(t, outcomes[0].Report, VerdictComplete, "[]")
}
