package server

import (
	"time"

	"golang.org/x/time/rate"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

const (
	// maxLag is how many bytes a player may be behind in reading, and still count as keeping up.
	maxLag = 256 << 10
	// leastWrite is what the shortest entry counts as towards a place's rate, since every
	// entry costs its readers a signature check.
	leastWrite = 1 << 10
	// barTime keeps a flooder from going on with a new connection.
	barTime = 5 * time.Second
	// goneAfter is how many time limits it takes to be sure that the table has timed a player out.
	goneAfter = 2
)

// A budget is how fast one place may read and write. It outlasts any connection. Those
// who have no place share a budget, or each new key would bring a new one.
type budget struct {
	reads *rate.Limiter
	// fetching is held from asking for records until they are paid for. Their size is not
	// known beforehand, so otherwise all who use a budget could overdraw it at once.
	fetching chan struct{}
	// writes is nil without a place.
	writes *rate.Limiter
	// read is how many bytes of the table's size its holder is known to have read.
	read int
	// left is when its holder last left this relay, or else when the table was loaded.
	left time.Time
	// barred is when its holder may log in again, after breaking the relay's protocol.
	barred time.Time
}

func newBudget(readRate int) *budget {
	return &budget{reads: rate.NewLimiter(rate.Limit(readRate), readRate), fetching: make(chan struct{}, 1)}
}

// placeCount returns how many places the table's rates are split among.
func (t *table) placeCount() int { return max(int(t.settings.Layout.Places), len(t.state.Places), 2) }

// placeBudget returns nil unless the key has a place.
func (t *table) placeBudget(key string) *budget {
	if t.places[key] == nil && t.state.Places[key] != nil {
		const burstSeconds = 4
		limits := t.server.limits
		writeRate := float64(t.settings.Layout.TableRate(uint64(limits.WriteRate))) / float64(t.placeCount())
		b := newBudget(max(limits.ReadRate/t.placeCount(), 4*limits.WriteRate))
		b.writes = rate.NewLimiter(rate.Limit(writeRate), max(int(burstSeconds*writeRate), t.largestEntry()+leastWrite))
		b.left = t.loaded
		t.places[key] = b
	}
	return t.places[key]
}

func (t *table) budget(key string, player bool) *budget {
	if !player {
		return t.watchers
	}
	if b := t.placeBudget(key); b != nil {
		return b
	}
	return t.newcomers
}

// othersKeepUp reports whether the table has its players, and each but this one has read
// nearly everything or has been gone for long enough to be timed out. A flood does harm
// only by making a player fall behind while its clock runs. Until one does, no writer need
// wait, however fast bots play.
func (t *table) othersKeepUp(key string) bool {
	layout := t.settings.Layout
	for other := range t.state.Places {
		if other == key || t.size-t.placeBudget(other).read <= maxLag {
			continue
		}
		if layout.TimeLimit == 0 || t.absence(other)/goneAfter <= layout.TimeLimit {
			return false
		}
	}
	return len(t.state.Places) == t.placeCount() || layout.Open && len(t.state.Places) > 1
}

// absence returns how long a player has neither been at this relay nor written at any.
func (t *table) absence(key string) time.Duration {
	if t.connections[key] != nil {
		return 0
	}
	return min(time.Since(t.placeBudget(key).left), t.now().Sub(t.state.Places[key].Time))
}

// charge counts a record towards its place's rate. It is called whichever relay took the
// record, so a player gains nothing by writing through several.
func (t *table) charge(r store.Record) {
	t.size += len(r.Data)
	if r.Mark == hold.MarkRelease {
		return
	}
	if old := t.places[r.Replaces]; old != nil { // so a new key brings no new burst
		delete(t.places, r.Replaces)
		t.places[r.Seat], old.barred = old, time.Time{}
	}
	b := t.placeBudget(r.Seat)
	// A player reads everything before it writes, so this also shows how far one at another relay has read.
	b.read = t.size
	if !t.othersKeepUp(r.Seat) {
		b.writes.ReserveN(time.Now(), min(max(len(r.Data), leastWrite), b.writes.Burst()))
	}
}
