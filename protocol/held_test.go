package protocol_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// openTop shuffles, and turns up the top card.
var openTop = script(func(ctx context.Context, t *Table) int {
	return must(t.Open(ctx, must(t.Shuffle(ctx, t.Config().Cards))[:1]))[0]
})

// A heldRound is the log of openTop at three seats, with the place of its one release.
type heldRound struct {
	log     recording
	release int
	head    wire.Head
}

func playHeldRound(t testing.TB) heldRound {
	_, log := run(t, table(3, 4), openTop)
	release := slices.IndexFunc(log, isRelease)
	return heldRound{log, release, parse(depositsOf(log[release])[0]).Head}
}

func TestWhatADepositDoesToItsSeat(t *testing.T) {
	r := playHeldRound(t)
	honest := depositsOf(r.log[r.release])
	key, oldHead := parse(honest[1]).Body, message(r.log[r.release-4]).Head
	by := func(kind wire.Kind, body []byte) []byte { return signed(kind, 1, r.head, body).Data }
	unsigned := slices.Clone(honest[1])
	unsigned[len(unsigned)-1] ^= 1
	for name, c := range map[string]struct {
		deposit []byte
		want    string
	}{
		"a word that it leaves":     {by(wire.Leave, nil), "left"},
		"a leave with a body":       {by(wire.Leave, key), "is no move"},
		"another seat's key":        {by(wire.Move, parse(honest[0]).Body), "does not match its lock"},
		"a key of zero":             {by(wire.Move, make([]byte, 32)), "cheated"},
		"a short key":               {by(wire.Move, key[:31]), "31 bytes, not 32"},
		"a byte too many":           {by(wire.Move, append(slices.Clone(key), 0)), "1 bytes of proof"},
		"what did not decrypt":      {nil, "timed out"},
		"far too much":              {make([]byte, 1<<16), "timed out"},
		"a move that is not signed": {unsigned, "timed out"},
		"its tick":                  {by(wire.Tick, nil), "timed out"},
		"its claim":                 {by(wire.Claim, nil), "timed out"},
		"its close":                 {by(wire.Close, nil), "timed out"},
		"a step of a side chain":    {by(wire.Prepare, key), "timed out"},
		"its earlier move":          {signed(wire.Move, 1, oldHead, key).Data, "timed out"},
		"another seat's move":       {honest[0], "timed out"},
		"a move in another name":    {wire.Sign(signingKey(1), wire.Move, 0, r.head, nil), "timed out"},
	} {
		// Its true answer follows, in the open and in a second release, and must not help it.
		edited := followedBy(r.log[:r.release], withDeposit(r.log[r.release], 1, c.deposit), Entry{Data: honest[1]}, r.log[r.release])
		outcome, err := audit(edited, openTop)
		if wantError(t, name, err, ErrTruncated); len(outcome.Out) != 1 || outcome.Out[0].Seat != 1 || !strings.Contains(outcome.Out[0].Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, outcome.Out, c.want)
		}
	}
}

func TestAHeldRoundSkipsAllButItsOwnEntries(t *testing.T) {
	r := playHeldRound(t)
	clean, first := must(audit(r.log, openTop)), r.release-3
	release, _ := hold.ParseRelease(r.log[r.release].Data)
	failed := withDeposit(r.log[r.release], 0, nil)
	marked := func(data []byte) Entry { return Entry{Data: data, Mark: hold.MarkRelease} }
	for name, entry := range map[string]Entry{
		"a move in the open":          signed(wire.Move, 0, r.head, nil),
		"a leave in the open":         signed(wire.Leave, 0, r.head, nil),
		"a release that has no mark":  {Data: failed.Data},
		"a release of another ticket": marked(hold.Release{Deposits: make([][]byte, 3)}.Encode()),
		"a release of too few":        marked(hold.Release{Ticket: release.Ticket, Deposits: make([][]byte, 2)}.Encode()),
		"a release that is cut short": marked(failed.Data[:40]),
	} {
		outcome, err := audit(slices.Insert(slices.Clone(r.log), first, entry), openTop)
		if err != nil || outcome.Head != clean.Head {
			t.Errorf("%s: %v, %v", name, outcome.Out, err)
		}
	}
}

func TestAClaimTimesOutTheSeatsWithNoReceipt(t *testing.T) {
	r := playHeldRound(t)
	before, receipts := r.log[:r.release-3], r.log[r.release-3:r.release]
	receipt, _ := hold.ParseReceipt(receipts[1].Data)
	marked := func(r hold.Receipt) Entry { return Entry{Data: r.Encode(), Mark: hold.MarkReceipt} }
	for name, c := range map[string]struct {
		entries []Entry
		want    string
	}{
		"one receipt":                 {receipts[:1], "[1 timed-out 2 timed-out]"},
		"two":                         {receipts[:2], "[2 timed-out]"},
		"all, so nobody to time out":  {receipts, "[]"},
		"none for the one who claims": {receipts[1:2], "[]"},
		"a move in the open":          {[]Entry{receipts[0], {Data: depositsOf(r.log[r.release])[1]}}, "[1 timed-out 2 timed-out]"},
		"a leave in the open":         {[]Entry{receipts[0], signed(wire.Leave, 1, r.head, nil)}, "[1 timed-out 2 timed-out]"},
		"one that has no mark":        {[]Entry{receipts[0], {Data: receipts[1].Data}}, "[1 timed-out 2 timed-out]"},
		"one of another ticket":       {[]Entry{receipts[0], marked(hold.Receipt{Key: receipt.Key})}, "[1 timed-out 2 timed-out]"},
		"one of a stranger":           {[]Entry{receipts[0], marked(hold.Receipt{Ticket: receipt.Ticket, Key: make([]byte, 32)})}, "[1 timed-out 2 timed-out]"},
	} {
		outcome, _ := audit(claimed(followedBy(before, c.entries...), 0, r.head), openTop)
		if outs(outcome.Report) != c.want {
			t.Errorf("%s: got %v, want %s", name, outcome.Out, c.want)
		}
	}
	// A claim that times out nobody does not end the round either.
	whole, _ := audit(followedBy(claimed(r.log[:r.release], 0, r.head), r.log[r.release:]...), openTop)
	wantReport(t, whole.Report, VerdictComplete, "[]")
}

// The reader then has seat 1 timed out as well. If its head did not say so, it would judge
// the others' next moves against a state that they never had.
func TestDeletingAReceiptForOneReaderConvictsNobody(t *testing.T) {
	_, log := run(t, table(3, 4, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4}), openTop)
	for _, i := range indicesOf(log, func(e Entry) bool { return e.Mark == hold.MarkReceipt }) {
		if outcome, _ := audit(slices.Delete(slices.Clone(log), i, i+1), openTop); outcome.Verdict == VerdictCheated {
			t.Errorf("without entry %d: %v", i, outcome.Out)
		}
	}
}

// failRound plays a game at which seat 2 spoils the first held round that is its to join
// after it has made some deposits. Each way of doing so lets it see the others' answers.
func failRound[R any](t *testing.T, how tactic, after int, game Game[R]) (outcome Outcome[R], steps map[Action]int) {
	steps = map[Action]int{}
	outcomes, errs, _ := playTapped(t, Config{Seats: 3, Cards: 8}, game, func(seat int, log *tapped, s *Seat) {
		switch seat {
		case 0:
			s.Observer = countSteps(steps)
		case 2:
			log.onDeposit = func(d hold.Deposit) error {
				if after--; after < 0 && how == late {
					return nil
				} else if after < 0 {
					d.Data = nil
				}
				return log.deposit(d)
			}
		}
	})
	check(errs[0])
	wantReport(t, outcomes[0].Report, VerdictTimeouts, "[2 timed-out]")
	return outcomes[0], steps
}

// Seat 2 has released the whole stock, so no card is lost with its lock.
func TestAFailedRoundsCardsAreDrawnAgainWhoeverLockedThem(t *testing.T) {
	for _, how := range []tactic{junk, late} {
		outcome, steps := failRound(t, how, 1, script(func(ctx context.Context, tb *Table) []int {
			stock := must(tb.Shuffle(ctx, 8))
			hands := must(tb.Deal(ctx, stock.Take(2), To(1, 2)))
			check(tb.Release(ctx, 2, stock))
			check(tb.Seal(ctx, stock, FaceUp(1)))
			before := []string{Ciphertext(stock[0]), Ciphertext(stock[5]), Ciphertext(hands[1][0])}
			if _, err := tb.Open(ctx, Pile{stock[0], hands[2][0]}); !IsFault(err) {
				t.Errorf("opening: %v", err)
			}
			board := must(tb.Open(ctx, stock[:1]))
			if Ciphertext(stock[5]) == before[1] || Ciphertext(hands[1][0]) != before[2] {
				t.Errorf("after %s, the stock should be new and the hand as it was", how)
			}
			return slices.Concat(board, must(tb.Open(ctx, slices.Concat(stock[1:], hands[1]))))
		}))
		if wantDistinct(t, outcome.Result, 7); steps[Recovering] != 4 {
			t.Errorf("after %s the steps were %v", how, steps)
		}
	}
}

func TestAFailedRoundSpoilsNoMoreThanItsOwnStock(t *testing.T) {
	failRound(t, junk, 0, script(func(ctx context.Context, tb *Table) int {
		stock, other := must(tb.Shuffle(ctx, 8)), must(tb.Shuffle(ctx, 2))
		hand := must(tb.Deal(ctx, stock.Take(1), To(2)))[2]
		check(tb.Release(ctx, 2, slices.Concat(stock, other)))
		peeked, mucked := stock[1], stock[2]
		check(tb.Peek(ctx, 0, Pile{peeked}))
		check(tb.Muck(mucked))
		before := []string{Ciphertext(peeked), Ciphertext(mucked), Ciphertext(other[1])}
		up := must(tb.NewDeck(1))
		_, _ = tb.Open(ctx, Pile{stock[0], hand[0], up[0]})
		must(tb.Open(ctx, Pile{stock[0], other[0], up[0]}))
		if !slices.Equal(before, []string{Ciphertext(peeked), Ciphertext(mucked), Ciphertext(other[1])}) {
			t.Error("a card that was seen, mucked or of another deck was drawn again")
		}
		return 0
	}))
}

func TestAHandThatWasShownInAFailedRoundStaysShown(t *testing.T) {
	for how, want := range map[tactic]string{junk: "[true true false false]", late: "[false false false false]"} {
		outcome, _ := failRound(t, how, 1, script(func(ctx context.Context, t *Table) (up []bool) {
			cards := must(t.Shuffle(ctx, 8))[:4]
			must(t.Deal(ctx, cards[:3], RoundRobin))
			check(t.Release(ctx, 2, cards[3:]))
			_, _ = t.Open(ctx, cards)
			for _, face := range cards.Faces() {
				up = append(up, face != Unknown)
			}
			must(t.Open(ctx, cards[:2])) // either way, the others' hands are as they were
			return up
		}))
		if fmt.Sprint(outcome.Result) != want {
			t.Errorf("after %s these are up: %v", how, outcome.Result)
		}
	}
}

func TestInVersion1AFailedOpeningTurnsNothingUp(t *testing.T) {
	result, _ := run(t, version1(2, 2, fault{Seat: 1, Kind: protocoltest.Garble, After: 4}), script(func(ctx context.Context, t *Table) []int {
		hands := must(dealing(2)(ctx, t))
		_, _ = t.Open(ctx, slices.Concat(hands...))
		return hands[0].Faces()
	}))
	if result.Audit.Result[0] != Unknown {
		t.Error("a stored table would now be read differently")
	}
}

func TestAHeldRoundOfManyCardsTakesShortDeposits(t *testing.T) {
	_, log := run(t, table(3, 30), dealing(30))
	for _, deposit := range depositsOf(log[slices.IndexFunc(log, isRelease)]) {
		if len(parse(deposit).Body) != 32 {
			t.Errorf("a deposit has %d bytes", len(deposit))
		}
	}
}

func TestNoAnswerIsInTheLogBeforeTheRelease(t *testing.T) {
	r := playHeldRound(t)
	for _, deposit := range depositsOf(r.log[r.release]) {
		if slices.ContainsFunc(r.log[:r.release], func(e Entry) bool { return bytes.Contains(e.Data, parse(deposit).Body) }) {
			t.Error("a key was readable early")
		}
	}
}

func TestConfirmingAndClosingAreRounds(t *testing.T) {
	clean, log := run(t, table(3, 4), openTop)
	reversed := slices.Clone(log)
	slices.Reverse(reversed[3:6])
	slices.Reverse(reversed[len(log)-3:])
	if outcome := must(audit(reversed, openTop)); outcome.Head != clean.Audit.Head {
		t.Error("the order of a round's answers changed the head")
	}

	head, last := message(log[3]).Head, message(log[len(log)-1]).Head
	for at, skipped := range map[int]Entry{
		4:            signed(wire.Leave, 0, head, nil), // a second answer
		6:            {Mark: hold.MarkRelease, Data: hold.Release{Deposits: make([][]byte, 1)}.Encode()},
		len(log) - 1: signed(wire.Leave, 2, last, nil),
	} {
		if outcome, _ := audit(slices.Insert(slices.Clone(log), at, skipped), openTop); outcome.Head != clean.Audit.Head {
			t.Errorf("entry %d counted: %v", at, outcome.Out)
		}
	}
	for claimer, want := range []string{"[1 timed-out 2 timed-out]", "[]"} {
		if outcome, _ := audit(claimed(log[:4], claimer, head), openTop); outs(outcome.Report) != want {
			t.Errorf("a claim by seat %d after seat 0 has confirmed: %v", claimer, outcome.Out)
		}
	}

	unsigned := log[:len(log)-1]
	sulked := must(audit(claimed(unsigned, 0, last), openTop))
	if wantReport(t, sulked.Report, VerdictTimeouts, "[2 timed-out]"); sulked.Result != clean.Audit.Result || sulked.Out[0].Action != Closing {
		t.Errorf("got %d with %v", sulked.Result, sulked.Out)
	}
	wantReport(t, must(audit(unsigned, openTop)).Report, VerdictTruncated, "[]")
}

func TestOnlyAnswersAreStored(t *testing.T) {
	kept := seeded(0)
	_, _, log := playTapped(t, Config{Seats: 3, Cards: 4}, match(2), func(seat int, log *tapped, s *Seat) {
		switch seat {
		case 0:
			s.Store = kept
		case 2:
			log.left = 9
		}
	})
	for _, kind := range []wire.Kind{wire.Tick, wire.Claim, wire.Prepare} {
		sent := slices.ContainsFunc(log, func(e Entry) bool { return ofKind(kind)(e) && message(e).Seat == 0 })
		saved := slices.ContainsFunc(kept.history, func(state []byte) bool { return parse(must(wire.ParseState(state)).Message).Kind == kind })
		if !sent || saved {
			t.Errorf("a message of kind %d: sent %v, stored %v", kind, sent, saved)
		}
	}
}

// FuzzDeposit has seat 1 deposit any message, whether or not it signs it.
func FuzzDeposit(f *testing.F) {
	r := playHeldRound(f)
	f.Add(true, uint8(wire.Move), parse(depositsOf(r.log[r.release])[1]).Body)
	f.Add(false, uint8(0), depositsOf(r.log[r.release])[0])
	f.Fuzz(func(t *testing.T, signs bool, kind uint8, data []byte) {
		if signs {
			data = signed(wire.Kind(kind), 1, r.head, data).Data
		}
		edited := slices.Clone(r.log)
		edited[r.release] = withDeposit(edited[r.release], 1, data)
		outcome, _ := audit(edited, openTop)
		for _, fault := range outcome.Out {
			if fault.Seat != 1 || !signs && fault.Cause != TimedOut {
				t.Errorf("an honest seat is blamed: %v", fault)
			}
		}
	})
}
