// Package protocoltest runs a game on every seat and an auditor, with fixed
// seeds, stacked decks and faulty seats or relays, and checks that they agree.
//
// It plays only on its own in-memory log with a virtual clock, and keeps the
// seats' state to itself, so nothing here can reach a real table.
package protocoltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/protocol"
)

// A Setup describes a run. Only Config.Seats is required.
type Setup struct {
	Config protocol.Config
	// Room is as for [protocol.Local], but its seats' stores are not used.
	Room protocol.Room
	// Auditor observes as a spectator.
	Auditor protocol.Observer
	// Knowledge, if not nil, follows the run, and then says who could name which card.
	Knowledge *Knowledge

	// Seed, unless empty, fixes every secret. With deterministic players, equal
	// setups then give byte-identical logs on any machine.
	Seed string
	// Stack holds, for each call of Table.Shuffle in turn, the faces to put on top
	// of the deck; the rest follow in order. Seat 0 does the stacking, so it must
	// take part in that shuffle. Later shuffles are fair.
	Stack [][]int
	// Faults make seats misbehave.
	Faults []Fault
	// Dislikes says which faces a seat with the [Veto] fault backs out of.
	Dislikes func(face int) bool
	// Relay, if not nil, returns what to log in place of each message that a seat
	// sends. Calls do not overlap.
	Relay func(seat int, message []byte) [][]byte
}

func (s Setup) check() error {
	if len(s.Room.Seats) > s.Config.Seats {
		return fmt.Errorf("%d players for %d seats", len(s.Room.Seats), s.Config.Seats)
	}
	for _, fault := range s.Faults {
		if err := fault.check(s.Config.Seats); err != nil {
			return err
		}
		if fault.Kind == Veto && s.Dislikes == nil {
			return errors.New("the veto fault needs Setup.Dislikes")
		}
	}
	return nil
}

// A Result is what each participant ended with.
type Result[R any] struct {
	// Seats has the zero Outcome for a seat that vanished.
	Seats []protocol.Outcome[R]
	Audit protocol.Outcome[R]

	unused []Fault
}

var (
	// ErrDiverged reports participants that disagree. Unless the engine is at fault,
	// the game is not deterministic.
	ErrDiverged = errors.New("the participants disagree")
	// ErrUnused reports a fault or a stacked deck that never took effect, so that
	// the run tested less than was meant. Its result is still whole.
	ErrUnused = errors.New("part of the setup had no effect")
)

// Run plays the game. It returns ErrDiverged unless the auditor and every seat
// that has not vanished end with the same head, faults, events, error and result,
// which is compared as JSON. Otherwise it returns their common error, or else
// ErrUnused or nil.
func Run[R any](ctx context.Context, setup Setup, game protocol.Game[R]) (Result[R], error) {
	config, err := setup.Config.Complete()
	if err != nil {
		return Result[R]{}, err
	}
	setup.Config = config
	n := setup.Config.Seats
	if err := setup.check(); err != nil {
		return Result[R]{}, err
	}

	if setup.Knowledge != nil {
		setup.Knowledge.begin(config)
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	runs := make([]participant[R], n+1)
	links := make([]*link, n)
	var relaying sync.Mutex
	var heard chronicle
	var wg sync.WaitGroup
	for seat, memory := range protocol.Memory(n+1, setup.Room.Record) {
		wg.Go(func() {
			defer memory.Close()
			p := &runs[seat]
			if p.heard = &heard; seat == n {
				p.audit(ctx, memory, setup, game)
			} else {
				links[seat] = newLink(memory, &setup, seat, &relaying)
				p.play(ctx, links[seat], game)
			}
			if p.failed() {
				cancel(p.err)
			}
		})
	}
	wg.Wait()

	result := Result[R]{Audit: runs[n].outcome}
	for seat, p := range runs[:n] {
		result.Seats, result.unused = append(result.Seats, p.outcome), append(result.unused, links[seat].faults...)
	}
	return result, cmp.Or(heard.dispute, context.Cause(ctx), compare(runs[:n], runs[n]), checkUsed(links))
}

func checkUsed(links []*link) error {
	for _, l := range links {
		if i := slices.IndexFunc(l.faults, func(f Fault) bool { return f.Kind != Veto }); i >= 0 {
			f := l.faults[i]
			return fmt.Errorf("%w: seat %d sent %d messages, and had no chance for %s after %d", ErrUnused, f.Seat, l.sent, f.Kind, f.After)
		}
	}
	if l := links[0]; l.stacked < len(l.setup.Stack) {
		return fmt.Errorf("%w: seat 0 stacked %d of %d decks", ErrUnused, l.stacked, len(l.setup.Stack))
	}
	return nil
}

// EachDropout runs the setup once for each message that the seat sends after it has
// joined and before it closes, with the seat vanishing instead of sending that one.
// It stops at the first error of a run or of check, and says which run that was.
func EachDropout[R any](ctx context.Context, setup Setup, seat int, game protocol.Game[R], check func(Result[R]) error) error {
	others := setup.Faults
	for after := 1; ; after++ {
		dropout := Fault{Seat: seat, Kind: Vanish, After: after}
		setup.Faults = slices.Concat(others, []Fault{dropout})
		result, err := Run(ctx, setup, game)
		// The seat had no more to send, or only its closing signature.
		past := slices.Contains(result.unused, dropout) || slices.Contains(result.Audit.Unsigned, seat)
		if past && (err == nil || errors.Is(err, ErrUnused)) {
			return nil
		}
		if err == nil {
			err = check(result)
		}
		if err != nil {
			return fmt.Errorf("with seat %d vanishing after message %d: %w", seat, after, err)
		}
	}
}
