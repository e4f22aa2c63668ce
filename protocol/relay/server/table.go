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
)

// A table is one that this relay has in memory, because someone has asked for it. Its
// methods that take no context and do not lock need the server's lock.
type table struct {
	server *Server
	name   string
	// turn is held to load, write to or delete the table. Its waiters are served in
	// order, so a player who floods cannot keep another from writing.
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
	// Each place has a budget, and the players and the spectators who have none share one each.
	places              map[string]*budget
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
			connections: map[string]*connection{}, places: map[string]*budget{},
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

// unload needs the lock.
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

// take puts a token in a channel, and waits until there is room for it. That makes the channel
// a lock that is fair and can be given up on. The caller unlocks by receiving the token.
func take(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// capacity returns how many keys can take a place.
func (t *table) capacity() int {
	if t.settings.Layout.Places == 0 {
		return protocol.MaxSeats // version 1 set no limit on a plain NATS server
	}
	return int(t.settings.Layout.Places)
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
