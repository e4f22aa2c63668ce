package relay

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// flood does all that a seat can through the gate: it takes every connection that it
// is given, and has each write and fetch as fast as it is answered. It closes spent
// once its place is refused more, and returns when ctx ends.
func flood(ctx context.Context, t *testing.T, s *Server, invite Invite, dir string, spent chan<- struct{}) {
	own := must(logIn(t, s, invite, must(loadPlaceKey(filepath.Join(dir, invite.Table()+".place")))))
	var running sync.WaitGroup
	defer running.Wait()
	repeat := func(m member, op operation, body []byte, refused func()) {
		running.Go(func() {
			for ctx.Err() == nil && !m.IsClosed() {
				var r reply
				if answer, err := m.RequestWithContext(ctx, m.subject(op), body); err == nil && json.Unmarshal(answer.Data, &r) == nil && r.Error != nil {
					refused()
					_ = sleep(ctx, retryInterval)
				}
			}
		})
	}
	junk := own.keys.seal(make([]byte, 16<<10))
	for {
		m, err := logIn(t, s, invite, newKey())
		if err != nil {
			break
		}
		repeat(m, opAdd, junk, func() {})
		repeat(m, opGet, []byte("{}"), func() {})
	}
	repeat(own, opGet, []byte("{}"), func() {})
	repeat(own, opAdd, junk, sync.OnceFunc(func() { close(spent) }))
}

// In the middle of a hand, seat 1 stops playing and floods, and seat 2 crashes. Seat 2
// returns only when the flooder has every spare connection and has written all that it
// may. The limits are the defaults, but for a share that takes seconds to fill, not
// minutes, and a rate of fetching that leaves a loaded machine time for the seats.
func TestFlooderHurtsOnlyItself(t *testing.T) {
	if t.Parallel(); testing.Short() {
		t.Skip("waits out a time limit")
	}
	s := start(t, ServerOptions{Limits: Limits{PlaceBytes: 400 << 10, ReadRate: 1 << 20}})
	m := newMatch(3, 2, 20*time.Second)
	invite, host := createWith(t, s.Addr().String(), m.config, Options{})
	ctx := limited(t)
	// sit plays a seat, from its start or its stored state, until it has seen that step.
	sit := func(seat int, dir string, until int) (outcome, error) {
		ctx, crash := context.WithCancel(ctx)
		defer crash()
		store := must(logfile.OpenState(filepath.Join(dir, "seat")))
		defer func() { _ = store.Close() }()
		log, err := Open(ctx, invite, Options{Dir: dir})
		if err != nil {
			return outcome{}, err
		}
		defer log.Close()
		return protocol.Play(ctx, must(m.lobby(ctx, seat, log)), protocol.Seat{After: seat, Store: store, Observer: func(_ protocol.View, event protocol.Event) {
			if step, ok := event.(protocol.Step); ok && step.Number == until {
				crash()
			}
		}}, m.deal.Play)
	}
	const lastShuffle = 8 // after three joins, three confirmations and the other two
	flooding, stop := context.WithCancel(ctx)
	spent, dirs := make(chan struct{}), []string{t.TempDir(), t.TempDir()}
	var outcomes [2]outcome
	var failures [2]error
	var seats, flooder sync.WaitGroup
	flooder.Go(func() {
		_, _ = sit(1, dirs[0], lastShuffle)
		flood(flooding, t, s, invite, dirs[0], spent)
	})
	seats.Go(func() { outcomes[0], failures[0] = m.playSeat(ctx, 0, host) })
	seats.Go(func() {
		_, _ = sit(2, dirs[1], lastShuffle)
		select {
		case <-spent:
			outcomes[1], failures[1] = sit(2, dirs[1], -1)
		case <-ctx.Done():
			failures[1] = errors.New("the flooder was never refused")
		}
	})
	seats.Wait()
	stop()
	flooder.Wait()
	check(t, errors.Join(failures[:]...))
	for _, o := range outcomes {
		if o.Verdict != protocol.VerdictTimeouts || len(o.Out) != 1 || o.Out[0].Seat != 1 || o.Head != outcomes[0].Head || o.Bytes < 300<<10 {
			t.Errorf("%s after %d bytes, with %v out", o.Verdict, o.Bytes, o.Out)
		}
	}
}
