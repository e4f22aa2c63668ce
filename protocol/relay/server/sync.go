package server

import (
	"context"
	"errors"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// storeTime is how long a write is tried again, as while a cluster chooses a leader.
const storeTime = 20 * time.Second

// hear takes in a record that any relay has just stored.
func (t *table) hear(ctx context.Context, r store.Record) {
	t.server.mu.Lock()
	missed := r.Number > t.state.Last+1
	if r.Number == t.state.Last+1 {
		t.skew = time.Until(r.Time)
	}
	t.apply(r)
	t.server.mu.Unlock()
	if missed {
		_ = t.sync(ctx) // if this fails, the next ping asks again
	}
}

// sync reads whatever the store has and the state does not.
func (t *table) sync(ctx context.Context) error {
	for {
		t.server.mu.Lock()
		next, asked := t.state.Last+1, time.Now()
		t.server.mu.Unlock()
		r, err := t.server.store.Get(ctx, t.name, next)
		atEnd := errors.Is(err, store.ErrMissing)
		if err != nil && !atEnd {
			return t.setAside(err)
		}
		t.server.mu.Lock()
		if atEnd {
			t.synced = asked
		} else {
			t.apply(r)
		}
		t.server.mu.Unlock()
		if atEnd {
			return nil
		}
	}
}

// refresh asks the store for new records, unless it did so within that time. It also writes
// any release that is due, in case a relay died just after the last deposit.
func (t *table) refresh(ctx context.Context, age time.Duration) error {
	t.server.mu.Lock()
	fresh := time.Since(t.synced) < age
	t.server.mu.Unlock()
	if fresh {
		return nil
	}
	if err := t.sync(ctx); err != nil {
		return err
	}
	t.server.mu.Lock()
	due := t.state.complete() != nil
	t.server.mu.Unlock()
	if due {
		_ = t.write(ctx, func() (*store.Record, error) { return nil, nil }) // a table that cannot be written can still be read
	}
	return nil
}

// write stores the record that decide returns, if any, and each release that is due. Unless
// the store confirms the record, it reads the table and calls decide again, under the lock.
// So neither a lost answer nor another relay's record can make it fail.
func (t *table) write(ctx context.Context, decide func() (*store.Record, error)) error {
	if err := take(ctx, t.turn); err != nil {
		return err
	}
	defer func() { <-t.turn }()
	// From here on the work is the table's, and goes on even if the client has gone.
	ctx = t.server.ctx
	var before, confirmed uint64
	for progress := time.Now(); ; {
		last, r, err := t.nextRecord(decide, confirmed)
		if r == nil {
			return err
		}
		if last != before {
			before, progress = last, time.Now()
		}
		err = t.server.store.Append(ctx, t.name, last, *r)
		if errors.Is(err, store.ErrDisk) || errors.Is(err, store.ErrFull) {
			return err
		}
		if err == nil && r.Mark != hold.MarkRelease {
			confirmed = last + 1
		}
		// In a conflict the other record is on its way to us, as ours is after a success.
		if t.await(last+1, err == nil) {
			continue
		}
		err = errors.Join(err, t.sync(ctx), ctx.Err())
		if err != nil && (time.Since(progress) > storeTime || ctx.Err() != nil) {
			return err
		}
		if err != nil && !errors.Is(err, store.ErrConflict) {
			_ = pause(ctx, 100*time.Millisecond) // if ctx has ended, the next try fails
		}
	}
}

// nextRecord returns what write must store next, if anything. Confirmed is the number of
// decide's record, or 0 until the store has confirmed one.
func (t *table) nextRecord(decide func() (*store.Record, error), confirmed uint64) (last uint64, _ *store.Record, _ error) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if t.failure != nil {
		return 0, nil, t.failure
	}
	if release, due := t.state.release(); due {
		return t.state.Last, &release, nil
	}
	// Decide would repeat the record, if its key has since written at another relay.
	if confirmed != 0 && t.state.Last >= confirmed {
		return t.state.Last, nil, nil
	}
	r, err := decide()
	return t.state.Last, r, err
}

// await waits briefly for the store to announce a record, which saves asking for it. It
// waits longer if the record is certain to be stored.
func (t *table) await(number uint64, certain bool) bool {
	patience := 5 * time.Millisecond
	if certain {
		patience = 200 * time.Millisecond
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for {
		t.server.mu.Lock()
		heard := t.state.Last >= number
		t.server.mu.Unlock()
		if heard {
			return true
		}
		select {
		case <-t.applied:
		case <-timer.C:
			return false
		}
	}
}
