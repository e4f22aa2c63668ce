package server

import (
	"time"

	"golang.org/x/time/rate"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

const (
	// maxLag is how many bytes a seat may be behind in reading, and still count as keeping up.
	maxLag = 256 << 10
	// leastWrite is what the shortest entry counts as towards a seat's rate, since every
	// entry costs its readers a signature check.
	leastWrite = 1 << 10
	// barTime keeps a flooder from going on with a new connection.
	barTime = 5 * time.Second
	// goneAfter is how many time limits it takes to be sure that the table has timed a seat out.
	goneAfter = 2
)

// A budget is what one seat may read and write, or else all who have one role and no
// seat, since their keys cost nothing. It outlasts any connection.
type budget struct {
	reads *rate.Limiter
	// fetching is held from asking for records until they are paid for. Their size is not
	// known beforehand, so otherwise all who use a budget could overdraw it at once.
	fetching chan struct{}
	// writes is nil without a seat.
	writes *rate.Limiter
	// read is how much of the table's size the seat is known to have read.
	read int
	// left is when it last left this relay, or else when the table was loaded.
	left time.Time
	// barred is when it may log in again, after it sent what no client would.
	barred time.Time
}

func newBudget(readRate int) *budget {
	return &budget{reads: rate.NewLimiter(rate.Limit(readRate), readRate), fetching: make(chan struct{}, 1)}
}

// seatCount returns how many seats the table's rates are split among.
func (t *table) seatCount() int { return max(int(t.settings.Layout.Seats), len(t.state.Seats), 2) }

// seatBudget returns nil unless the key has a seat.
func (t *table) seatBudget(key string) *budget {
	if t.seats[key] == nil && t.state.Seats[key] != nil {
		const burstSeconds = 4
		limits := t.server.limits
		writeRate := float64(limits.WriteRate) / float64(t.seatCount())
		b := newBudget(max(limits.ReadRate/t.seatCount(), 4*limits.WriteRate))
		b.writes = rate.NewLimiter(rate.Limit(writeRate), max(int(burstSeconds*writeRate), t.largestEntry()+leastWrite))
		b.left = t.loaded
		t.seats[key] = b
	}
	return t.seats[key]
}

func (t *table) budget(key string, player bool) *budget {
	if !player {
		return t.watchers
	}
	if b := t.seatBudget(key); b != nil {
		return b
	}
	return t.newcomers
}

// othersKeepUp reports whether a game is on, and all seats but this one are known to have
// read nearly everything, or have been gone long enough to be timed out. The harm of a
// flood is that a seat falls behind while its clock runs, so until one does, no writer
// need wait, however fast bots play.
func (t *table) othersKeepUp(key string) bool {
	layout := t.settings.Layout
	for other := range t.state.Seats {
		if other == key || t.size-t.seatBudget(other).read <= maxLag {
			continue
		}
		if layout.TimeLimit == 0 || t.absence(other)/goneAfter <= layout.TimeLimit {
			return false
		}
	}
	return len(t.state.Seats) == t.seatCount() || layout.Open && len(t.state.Seats) > 1
}

// absence returns how long a seat has not been at this relay, or written at any.
func (t *table) absence(key string) time.Duration {
	if t.connections[key] != nil {
		return 0
	}
	return min(time.Since(t.seatBudget(key).left), t.now().Sub(t.state.Seats[key].Time))
}

// charge counts a record towards its seat's rate. It is called whichever relay took the
// record, so a seat gains nothing by writing through several.
func (t *table) charge(r store.Record) {
	t.size += len(r.Data)
	if r.Mark == hold.MarkRelease {
		return
	}
	if old := t.seats[r.Replaces]; old != nil { // so a new key brings no new burst
		delete(t.seats, r.Replaces)
		t.seats[r.Seat], old.barred = old, time.Time{}
	}
	b := t.seatBudget(r.Seat)
	// A seat reads everything before it writes. This is how we know that at another relay.
	b.read = t.size
	if !t.othersKeepUp(r.Seat) {
		b.writes.ReserveN(time.Now(), min(max(len(r.Data), leastWrite), b.writes.Burst()))
	}
}
