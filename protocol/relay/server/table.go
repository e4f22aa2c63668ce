package server

import (
	"context"
	"errors"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

const (
	// A table keeps about so many bytes of its latest records in memory, so that those
	// who are reading along cost the store nothing.
	recentBytes = 48 << 10
	// saveEvery bounds the records that must be read to load a table after a crash.
	saveEvery = 256
	// storeTime is how long a request is tried again, as while a cluster chooses a leader.
	storeTime = 20 * time.Second
)

// A table is one that this relay has in memory, because someone has asked for it.
type table struct {
	server *Server
	name   string
	// turn is held to load, write to or delete the table. Its waiters are served in
	// order, so a seat that floods cannot keep another from writing.
	turn chan struct{}
	// applied tells the holder of the turn that there is a new record.
	applied chan struct{}
	// These are fixed once the table is loaded.
	settings store.Settings
	loaded   time.Time

	// The server's lock guards the rest. The table stays in memory while it has users.
	users int
	// unfollow is nil until the table is loaded.
	unfollow func()
	// failure, once set, is why the table cannot be served.
	failure error
	state   state
	// saved is the last record of the state that is in the store, and synced is when the
	// store was last asked for more.
	saved  uint64
	synced time.Time
	// skew is how far the store's clock is ahead of ours.
	skew time.Duration

	recent     []store.Record
	recentSize int
	// size counts the bytes of the records since the table was loaded.
	size int

	connections map[string]*connection // by key
	// Each seat has a budget, and all who have no seat use one for their role.
	seats               map[string]*budget
	newcomers, watchers *budget
	// played and visited say that a player, or anyone, has been here since the last sweep.
	played, visited bool
}

// use returns the table of a name, which may not be loaded. The caller must call release.
func (s *Server) use(name string) *table {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tables[name]
	if t == nil {
		t = &table{
			server: s, name: name, turn: make(chan struct{}, 1), applied: make(chan struct{}, 1), state: newState(),
			connections: map[string]*connection{}, seats: map[string]*budget{},
		}
		t.watchers = newBudget(s.limits.ReadRate)
		t.newcomers = &budget{reads: t.watchers.reads, fetching: t.watchers.fetching}
		s.tables[name] = t
	}
	t.users++
	return t
}

// release leaves a loaded table for the next sweep, so that reconnecting renews no budget.
func (t *table) release() {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	t.users--
	if t.users == 0 && (t.unfollow == nil || t.failure != nil) {
		t.unload()
	}
}

// unload needs the lock. So do the other methods that wait for nothing, unless they take it.
func (t *table) unload() {
	if t.unfollow != nil {
		t.unfollow()
		t.unfollow = nil
	}
	// Damage in a folder lasts until a restart. A cluster may mend it, so there we look again.
	if t.failure == nil || errors.Is(t.failure, errNoTable) || t.server.shared() {
		delete(t.server.tables, t.name)
	}
}

// take waits for a turn, which the caller gives back by receiving from it.
func take(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// capacity returns how many keys can take a seat.
func (t *table) capacity() int {
	if t.settings.Layout.Seats == 0 {
		return protocol.MaxSeats // version 1 set no limit on a plain NATS server
	}
	return int(t.settings.Layout.Seats)
}

// largestEntry returns the size of the largest envelope that the table takes.
func (t *table) largestEntry() int {
	payload := t.server.payload()
	if entry := int(t.settings.Layout.Entry); entry > 0 {
		return min(entry, payload)
	}
	return payload
}

func (s *Server) payload() int { return min(s.limits.Payload, s.store.Payload()) }

// now returns the time on the log's clock.
func (t *table) now() time.Time {
	if now := time.Now().Add(t.skew); now.After(t.state.Time) {
		return now
	}
	return t.state.Time
}

// apply takes in a record if it is the next one, and wakes those who wait for it.
func (t *table) apply(r store.Record) {
	if r.Number != t.state.Last+1 {
		return
	}
	t.state.apply(r, t.settings.Layout.TimeLimit)
	t.charge(r)
	t.recent, t.recentSize = append(t.recent, r), t.recentSize+len(r.Data)
	for len(t.recent) > 1 && t.recentSize-len(t.recent[0].Data) >= recentBytes {
		t.recentSize -= len(t.recent[0].Data)
		t.recent[0] = store.Record{}
		t.recent = t.recent[1:]
	}
	signal(t.applied)
	for _, c := range t.connections {
		signal(c.wake)
	}
}

// fail ends the table's connections, and refuses new ones.
func (t *table) fail(why error) {
	t.failure = why
	for _, c := range t.connections {
		c.end(why)
	}
}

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

// refresh makes sure that the state is no older than that. It also writes a release
// that a relay died before writing.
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

// write stores records until decide, which is called under the lock, returns none. It
// never relies on the store's answer to know what was stored: it reads the table, and
// decides again. So neither a lost answer nor another relay's record can make it fail.
func (t *table) write(ctx context.Context, decide func() (*store.Record, error)) error {
	if err := take(ctx, t.turn); err != nil {
		return err
	}
	defer func() { <-t.turn }()
	// From here on the work is the table's, and goes on even if the client has gone.
	ctx = t.server.ctx
	var before uint64
	for progress := time.Now(); ; {
		last, r, err := t.nextRecord(decide)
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

func (t *table) nextRecord(decide func() (*store.Record, error)) (last uint64, _ *store.Record, _ error) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if t.failure != nil {
		return 0, nil, t.failure
	}
	if release, due := t.state.release(); due {
		return t.state.Last, &release, nil
	}
	r, err := decide()
	return t.state.Last, r, err
}

// await reports whether a record is heard live, soon. It takes the lock.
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
