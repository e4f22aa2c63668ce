package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A withholding log shows every receipt, but no release.
type withholding struct {
	Holder
	ticks int
}

func (l *withholding) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := l.Holder.Next(ctx, wait)
	if isRelease(entry) {
		entry.Mark, entry.Data = hold.MarkNone, nil
	}
	if ofKind(wire.Tick)(entry) {
		l.ticks++
	}
	if l.ticks > 100 {
		return entry, errors.New("the seat is still waiting")
	}
	return entry, err
}

func TestSeatsGiveUpOnAReleaseThatNeverComes(t *testing.T) {
	roll := func(ctx context.Context, t *Table) ([]int, error) { return t.Roll(ctx, 1, 6) }
	stores := []*store{seeded(0), seeded(1)}
	_, errs, log := playTapped(t, Config{Seats: 2, Cards: 2}, roll, func(seat int, log *tapped, s *Seat) {
		log.Holder, s.Store = &withholding{Holder: log.Holder}, stores[seat]
	})
	for _, err := range errs {
		wantError(t, "with no release", err, ErrTruncated)
	}

	// If the release comes after all, however late, a seat that resumes reads on to it.
	release := log[slices.IndexFunc(log, isRelease)]
	late := followedBy(slices.DeleteFunc(log, isRelease), release)
	outcome, err := Play(t.Context(), must(Find(t.Context(), late.Replay(), Known{})), Seat{Store: stores[1]}, roll)
	if err != nil || len(outcome.Result) != 1 {
		t.Errorf("resumed to %v, with %v", outcome.Result, err)
	}
}

// Otherwise two players who are there would wait for ever on two who are not.
func TestSeatsThatAreAwayTimeOutTheLastWhoWerePlaying(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) []int {
		must(t.NextHand(ctx, Break{}))
		for _, seat := range []int{2, 3, 0, 1} {
			_, _ = t.Ask(ctx, seat, doing{}) // each is timed out
		}
		check(t.EndHand(ctx))
		return must(t.NextHand(ctx, Break{}))
	})
	outcomes, errs, _ := playTapped(t, Config{Seats: 4, Cards: 2, Open: true}, game, func(seat int, log *tapped, s *Seat) {
		log.onAppend = func(m wire.Message) error {
			if m.Kind == wire.Move {
				return nil
			}
			return log.write(m.Bytes)
		}
		if seat < 2 { // it goes for good once the other two are away
			s.Observer = func(_ View, event Event) {
				if fault, ok := event.(*Fault); ok && fault.Seat == 3 {
					log.left = 1
				}
			}
		}
	})
	if got := fmt.Sprint(outcomes[2].Result, errs[2:]); got != "[2 3] [<nil> <nil>]" {
		t.Errorf("got %s", got)
	}
}
