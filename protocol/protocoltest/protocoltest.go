// Package protocoltest runs a game on every seat and an auditor, with fixed
// seeds, stacked decks and faulty seats or relays, and checks that they agree.
//
// It plays only on its own in-memory log with a virtual clock, and keeps the
// seats' state to itself, so nothing here can reach a real table.
package protocoltest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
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

	// Seed, unless empty, fixes every secret. With deterministic players, equal
	// setups then give byte-identical logs on any machine.
	Seed string
	// Stack holds, for each call of Table.Shuffle in turn, the faces to put on top
	// of the deck; the rest follow in order. Seat 0 does the stacking, so it must
	// take part in that shuffle. Later shuffles are fair.
	Stack [][]int
	// Faults make seats misbehave.
	Faults []Fault
	// Relay, if not nil, returns what to log in place of each message that a seat
	// sends. Calls do not overlap.
	Relay func(seat int, message []byte) [][]byte
}

// A Result is what each participant ended with.
type Result[R any] struct {
	// Seats has the zero Outcome for a seat that vanished.
	Seats []protocol.Outcome[R]
	Audit protocol.Outcome[R]
}

// ErrDiverged reports participants that disagree. Unless the engine is at fault,
// the game is not deterministic.
var ErrDiverged = errors.New("the participants disagree")

// Run plays the game. It returns ErrDiverged unless the auditor and every seat
// that has not vanished end with the same head, faults, events, error and result,
// which is compared as JSON. Otherwise it returns their common error, if any.
func Run[R any](ctx context.Context, setup Setup, game protocol.Game[R]) (Result[R], error) {
	config, err := setup.Config.Complete()
	if err != nil {
		return Result[R]{}, err
	}
	setup.Config = config
	n := setup.Config.Seats
	for _, fault := range setup.Faults {
		if err := fault.check(n); err != nil {
			return Result[R]{}, err
		}
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	runs := make([]participant[R], n+1)
	var relaying sync.Mutex
	var wg sync.WaitGroup
	for seat, memory := range protocol.Memory(n+1, setup.Room.Record) {
		wg.Go(func() {
			defer memory.Close()
			p := &runs[seat]
			if seat == n {
				p.audit(ctx, memory, setup, game)
			} else {
				p.play(ctx, newLink(memory, &setup, seat, &relaying), game)
			}
			if p.failed() {
				cancel(p.err)
			}
		})
	}
	wg.Wait()

	result := Result[R]{Audit: runs[n].outcome}
	for _, p := range runs[:n] {
		result.Seats = append(result.Seats, p.outcome)
	}
	if err := context.Cause(ctx); err != nil {
		return result, err
	}
	return result, compare(runs[:n], runs[n])
}

type participant[R any] struct {
	outcome protocol.Outcome[R]
	err     error
	events  hash.Hash
}

func (p *participant[R]) failed() bool {
	return p.err != nil && !protocol.FromLog(p.err) && !errors.Is(p.err, protocol.ErrTruncated) && !errors.Is(p.err, errVanished)
}

func (p *participant[R]) listen(next protocol.Observer) protocol.Observer {
	p.events = sha256.New()
	return func(view protocol.View, event protocol.Event) {
		if fmt.Fprintln(p.events, event); next != nil {
			next(view, event)
		}
	}
}

func (p *participant[R]) audit(ctx context.Context, log protocol.Log, setup Setup, game protocol.Game[R]) {
	observer := p.listen(setup.Auditor)
	var lobby *protocol.Lobby
	if lobby, p.err = protocol.Join(ctx, log, setup.Config); p.err == nil {
		p.outcome, p.err = protocol.Watch(ctx, lobby, observer, game)
	}
}

func (p *participant[R]) play(ctx context.Context, l *link, game protocol.Game[R]) {
	seat := l.setup.Room.Seat(l.seat)
	seat.Store = newStore(l.setup.Seed, l.seat)
	observer := seat.Observer
	for p.err = errRestarts; errors.Is(p.err, errRestarts); l.rewind() {
		seat.Observer = p.listen(observer)
		var lobby *protocol.Lobby
		if lobby, p.err = protocol.Host(l, l.setup.Config); l.seat > 0 {
			lobby, p.err = protocol.Join(ctx, l, l.setup.Config)
		}
		if p.err == nil {
			p.outcome, p.err = protocol.Play(ctx, lobby, seat, game)
		}
	}
	if errors.Is(p.err, errVanished) {
		p.outcome = protocol.Outcome[R]{}
	}
}

func (p *participant[R]) summary() (string, error) {
	result, err := json.Marshal(p.outcome.Result)
	return fmt.Sprintf("head %x, out %v, events %x, error %v, result %s",
		p.outcome.Head, p.outcome.Out, p.events.Sum(nil), p.err, result), err
}

func compare[R any](seats []participant[R], auditor participant[R]) error {
	want, err := auditor.summary()
	if err != nil {
		return fmt.Errorf("comparing results: %w", err)
	}
	for seat, p := range seats {
		if got, _ := p.summary(); got != want && !errors.Is(p.err, errVanished) {
			return fmt.Errorf("%w:\nseat %d: %s\nauditor: %s", ErrDiverged, seat, got, want)
		}
	}
	return auditor.err
}
