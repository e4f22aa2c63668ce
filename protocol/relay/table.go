package relay

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// A table is one that is stored, or that someone is connected for. The gate's lock guards it.
type table struct {
	id tableID
	// layout is zero unless the table is stored.
	layout   layout
	places   map[placeID]*place
	sessions map[placeID]*session
	// reads is shared by the sessions that have no place.
	reads readBudget
	// barred holds when each sender may log in again, after it was dismissed for a fault.
	barred map[sender]time.Time
	// played is when a player was last connected, and visited when anyone was.
	played, visited time.Time
	// writable ends when the disk fails this table, which then takes no entry until a restart.
	writable    context.Context
	stopWriting context.CancelFunc
}

// A sender is the holder of a place, or else all who have one role and no place, since
// their keys cost nothing.
type sender struct {
	place *place
	role  role
}

// A place is one seat's part of a table. Its budgets outlast any connection.
type place struct {
	writes *rate.Limiter
	reads  readBudget
	// storing makes a place's entries reach the disk one at a time.
	storing sync.Mutex
	written atomic.Int64
	done    atomic.Bool
}

func newTable(id tableID, limits Limits) *table {
	t := &table{
		id: id, places: map[placeID]*place{}, sessions: map[placeID]*session{}, barred: map[sender]time.Time{},
		reads: newReadBudget(limits.ReadRate, limits), played: time.Now(), visited: time.Now(),
	}
	t.writable, t.stopWriting = context.WithCancel(context.Background())
	return t
}

func (t *table) stored() bool { return t.layout != layout{} }

func (t *table) sender(id placeID, role role) sender {
	if p := t.places[id]; p != nil {
		return sender{place: p}
	}
	return sender{role: role}
}

// claim returns the place of that key, taking a free one if it has none. It returns
// nil if all are taken. A place is never given up: the relay cannot see whether its
// holder has a stake.
func (t *table) claim(id placeID, limits Limits) *place {
	const burstSeconds = 4
	if t.places[id] == nil && len(t.places) < t.layout.Places {
		writeRate := float64(limits.WriteRate) / float64(t.layout.Places)
		t.places[id] = &place{
			writes: rate.NewLimiter(rate.Limit(writeRate), max(int(burstSeconds*writeRate), t.layout.Entry)),
			reads:  newReadBudget(max(limits.ReadRate/t.layout.Places, 4*limits.WriteRate), limits),
		}
	}
	return t.places[id]
}

// watchers counts the sessions that no place accounts for. A player who has yet to
// write is counted against a free place, so that watchers cannot keep it out.
func (t *table) watchers() (n int) {
	free := t.layout.Places - len(t.places)
	for id, s := range t.sessions {
		switch {
		case t.places[id] != nil:
		case s.role == player && free > 0:
			free--
		default:
			n++
		}
	}
	return n
}

// done counts the places that will not be back.
func (t *table) done() (n int) {
	for _, p := range t.places {
		if p.done.Load() {
			n++
		}
	}
	return n
}

func (t *table) expired(limits Limits) bool {
	for _, s := range t.sessions {
		if s.role == player {
			return false
		}
	}
	finished := t.done() == t.layout.Places && len(t.sessions) == 0
	return time.Since(t.played) > limits.Idle || finished && time.Since(t.visited) > limits.Linger
}
