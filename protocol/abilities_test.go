package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// plain hides all of a log but its two methods.
type plain struct{ Log }

// playWrapped plays each seat on a wrapper of its connection.
func playWrapped[R any](t *testing.T, config Config, game Game[R], wrap func(seat int, log *MemoryLog) Log) []Outcome[R] {
	outcomes := make([]Outcome[R], config.Seats)
	var wg sync.WaitGroup
	for i, memory := range Memory(config.Seats, nil) {
		wg.Go(func() {
			defer memory.Close()
			log := wrap(i, memory)
			lobby, err := Host(log, config)
			if i > 0 {
				lobby, err = Join(t.Context(), log, config)
			}
			if err == nil {
				outcomes[i], err = Play(t.Context(), lobby, Seat{After: i, Player: reversing}, game)
			}
			if err != nil {
				t.Errorf("seat %d: %v", i, err)
			}
		})
	}
	wg.Wait()
	return outcomes
}

type cannotHold struct{ *MemoryLog }

func (cannotHold) Holds() bool { return false }

func TestTheLogDecidesHowATableDeals(t *testing.T) {
	for name, c := range map[string]struct {
		wrap func(int, *MemoryLog) Log
		want Dealing
	}{
		"a holder":        {func(_ int, l *MemoryLog) Log { return l }, Together},
		"a wrapped one":   {func(_ int, l *MemoryLog) Log { return Recorded(l, func(Entry) error { return nil }) }, Together},
		"two methods":     {func(_ int, l *MemoryLog) Log { return plain{l} }, InTurn},
		"one that cannot": {func(_ int, l *MemoryLog) Log { return cannotHold{l} }, InTurn},
	} {
		outcome := playWrapped(t, Config{Seats: 2, Cards: 4}, match(2), c.wrap)[1]
		if wantReport(t, outcome.Report, VerdictComplete, "[]"); outcome.View.Config().Dealing != c.want {
			t.Errorf("%s deals %v", name, outcome.View.Config().Dealing)
		}
	}
}

func TestDealingInTurnNeedsConsentWhereTheLogCanHold(t *testing.T) {
	usual, classic := Config{Seats: 2, Cards: 4}, Config{Seats: 2, Cards: 4, Dealing: InTurn}
	opening := func(config Config) *recording {
		_, log := run(t, setup{Config: config}, openTop)
		return new(log[:2])
	}
	together, inTurn, old := opening(usual), opening(classic), opening(Config{Seats: 2, Cards: 4, Version: 1})
	for name, c := range map[string]struct {
		lobby *Lobby
		want  error // ErrFull if the seat got as far as looking for a chair
	}{
		"the usual terms, in turn":   {must(Join(t.Context(), inTurn.Replay(), usual)), ErrTerms},
		"the usual terms, version 1": {must(Join(t.Context(), old.Replay(), usual)), ErrTerms},
		"terms that say so":          {must(Join(t.Context(), inTurn.Replay(), classic)), ErrFull},
		"terms that were found":      {must(Find(t.Context(), inTurn.Replay(), Known{})), ErrFull},
		"a log that cannot hold":     {must(Join(t.Context(), plain{inTurn.Replay()}, usual)), ErrFull},
		"together, on such a log":    {must(Join(t.Context(), plain{together.Replay()}, usual)), ErrTerms},
	} {
		_, err := Play(t.Context(), c.lobby, Seat{}, openTop)
		wantError(t, name, err, c.want)
	}
	seed := seedOf(1)
	seated := &store{state: wire.State{Seed: seed[:], Height: 1, Message: (*old)[1].Data}.Encode()}
	_, err := Play(t.Context(), must(Join(t.Context(), old.Replay(), usual)), Seat{Store: seated}, openTop)
	wantError(t, "a seat that is taken already", err, ErrTruncated)
	// A request for a seat is stored with no head, so it may have been for other terms.
	asked := &store{state: wire.State{Seed: seed[:], Counter: 1}.Encode()}
	_, err = Play(t.Context(), must(Join(t.Context(), inTurn.Replay(), usual)), Seat{Store: asked}, openTop)
	wantError(t, "a player that has only asked for a seat", err, ErrTerms)
}

func TestAHostResumesAVersion1TableByItsRules(t *testing.T) {
	clean, log := run(t, version1(3, 12), holdem)
	seed := seedOf(0)
	// Version 1 stored ticks too, so that may be what the host has.
	for height, stored := range map[int][]byte{0: log[0].Data, shuffles: log[shuffles].Data, deals + 1: forge(log, deals+1, wire.Tick, 0, nil).Data} {
		l, kept := &scripted{entries: log[:flops]}, &store{state: wire.State{Seed: seed[:], Height: uint64(height), Message: stored}.Encode()}
		lobby := must(Host(l, Config{Seats: 3, Cards: 12}))
		_, err := Play(t.Context(), lobby, Seat{Store: kept}, holdem)
		if wantError(t, "the short log", err, ErrTruncated); lobby.Config().Version != 1 || len(l.sent) == 0 || string(l.sent[0]) != string(log[flops].Data) {
			t.Errorf("from step %d it sent %d messages, at version %d", height, len(l.sent), lobby.Config().Version)
		}
		outcome := must(Play(t.Context(), must(Host(log.Replay(), Config{Seats: 3, Cards: 12})), Seat{Store: kept}, holdem))
		if outcome.Head != clean.Audit.Head || !must(Finished(kept)) {
			t.Errorf("from step %d: %s", height, outcome.Verdict)
		}
	}
}

func TestAPlayerIsToldWhyItsMoveIsIllegalAndAskedAgain(t *testing.T) {
	var refusals []error
	moves := []Move{{5}, {}, {1}, {0, 0}, {1, 0}}
	s := table(2, 2)
	s.Room.Seats[1].Player = PlayerFunc(func(_ context.Context, view View, _ Question) (Move, error) {
		refusals = append(refusals, view.Refusal())
		return moves[len(refusals)-1], nil
	})
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) Move {
		move := must(t.Ask(ctx, 1, Choice{Options: []string{"call", "fold"}}))
		must(t.Arrange(ctx, 1, must(t.NewDeck(2))))
		return move
	}))
	if wantReport(t, result.Audit.Report, VerdictComplete, "[]"); fmt.Sprint(result.Audit.Result) != "[1]" || len(refusals) != 5 {
		t.Fatalf("the move was %v, after %v", result.Audit.Result, refusals)
	}
	for i, want := range []error{nil, ErrIllegalMove, ErrIllegalMove, nil, ErrIllegalMove} {
		wantError(t, fmt.Sprint("asking ", i), refusals[i], want)
	}
	if !strings.Contains(refusals[1].Error(), "one of 2 options") {
		t.Errorf("it was told %q", refusals[1])
	}
}

// A silent log has its entries, and is then quiet for ever.
type silent struct {
	Log
	waited time.Duration
}

func (l *silent) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := l.Log.Next(ctx, wait)
	if err != nil {
		l.waited += wait
		return entry, ErrQuiet
	}
	return entry, nil
}

func TestAWatcherIsToldOfSilenceAndThenGivesUp(t *testing.T) {
	_, log := run(t, table(3, 4), openTop)
	for cut, want := range map[int]time.Duration{2: 10 * time.Minute, 8: 2 * time.Minute} {
		l := &silent{Log: new(log[:cut]).Replay()}
		lobby := must(Find(t.Context(), l, Known{}))
		var told []time.Duration
		lobby.OnSilence(func(d time.Duration) { told = append(told, d) })
		outcome, err := Watch(t.Context(), lobby, nil, openTop)
		wantError(t, "watching", err, ErrStalled)
		if outcome.Verdict != VerdictTruncated || l.waited != want || !slices.Equal(told, []time.Duration{time.Minute}) {
			t.Errorf("cut at %d: %s after %v, having told of %v", cut, outcome.Verdict, l.waited, told)
		}
	}
}

// A filling log is nearly full from the second hand on.
type filling struct {
	*MemoryLog
	hands int
}

func (l *filling) NearlyFull() bool {
	l.hands++
	return l.hands > 1
}

func TestASeatThatIsRunningOutOfRoomLeavesBetweenHands(t *testing.T) {
	outcome := playWrapped(t, Config{Seats: 3, Cards: 4}, match(3), func(seat int, log *MemoryLog) Log {
		if seat == 1 {
			return Recorded(&filling{MemoryLog: log}, func(Entry) error { return nil })
		}
		return log
	})[0]
	if wantReport(t, outcome.Report, VerdictComplete, "[1 left]"); len(outcome.Result.Boards) != 3 || outcome.Out[0].Number < 20 {
		t.Errorf("got %v with %v", outcome.Result, outcome.Out)
	}
}

// A guarded log notes the deadline of each message that has one.
type guarded struct {
	*scripted
	deadlines []time.Time
}

func (l *guarded) AppendBefore(ctx context.Context, data []byte, deadline time.Time) error {
	l.deadlines = append(l.deadlines, deadline)
	return l.Append(ctx, data)
}

func TestAMovesDeadlineIsTheFirstMomentForAClaim(t *testing.T) {
	_, log := run(t, table(3, 4), openTop)
	// Two fifths of the limit pass, and then a day, which counts for one more.
	waited := afterFifths(log[:7], 2)
	now := waited[len(waited)-1].Time.Add(24 * time.Hour)
	for seat, want := range map[int]bool{1: true, 2: false} { // seat 2 only ticks
		l := &guarded{scripted: &scripted{entries: append(waited, Entry{Time: now})}}
		_, _ = Play(t.Context(), must(Find(t.Context(), l, Known{})), Seat{Store: seeded(seat)}, openTop)
		wrong := slices.ContainsFunc(l.deadlines, func(d time.Time) bool { return d.Sub(now) != 2*time.Minute/5 })
		if len(l.sent) == 0 || len(l.deadlines) > 0 != want || wrong {
			t.Errorf("seat %d sent %d messages, with the deadlines %v", seat, len(l.sent), l.deadlines)
		}
	}
}

func TestInShowdownModeAHandIsVoidWithoutEveryKey(t *testing.T) {
	s := table(3, 4, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4})
	s.Config.Mode = Showdown
	result, err := protocoltest.Run(t.Context(), s, openTop)
	if wantError(t, "the hand", err, ErrUnrecoverable); len(result.Audit.Out) != 1 || result.Audit.Out[0].Action != Revealing {
		t.Errorf("out: %v", result.Audit.Out)
	}
}

// Seats 0 and 1 drew the stock again by themselves, and so could have stacked it.
func TestACardFromARecoveryIsNotTrustedByASeatThatMissedIt(t *testing.T) {
	for version, want := range map[int]error{1: nil, 2: ErrUnrecoverable} {
		s := table(3, 4)
		s.Config.Version = version
		run(t, s, script(func(ctx context.Context, tb *Table) int {
			stock := must(tb.Shuffle(ctx, 4))
			tb.Withdraw(2)
			hand := must(tb.Deal(ctx, stock[:1], To(0)))[0]
			check(tb.EndHand(ctx, hand...))
			_, asking := tb.Ask(ctx, 0, doing{})
			peeking, passing := tb.Peek(ctx, 1, hand), tb.Pass(ctx, 0, 0, hand)
			_, showing := tb.Show(ctx, 0, hand)
			for _, err := range []error{asking, peeking, passing, showing} {
				if !errors.Is(err, want) {
					t.Errorf("version %d: got %v, want %v", version, err, want)
				}
			}
			return len(must(tb.Open(ctx, must(tb.Reshuffle(ctx, hand)))))
		}))
	}
}
