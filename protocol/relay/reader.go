package relay

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/protocol"
)

const (
	// freshFor is how long the relay's word that the log ends here stays good. After
	// that, silence may mean that the connection, or this process, has stalled.
	freshFor = 250 * time.Millisecond
	// pollInterval bounds how long a lost live entry or a dead link goes unnoticed.
	pollInterval  = 2 * time.Second
	retryInterval = 200 * time.Millisecond

	liveBuffer = 256
)

// A reader returns a table's records in order. They arrive live, and whatever is
// missed is fetched by its number.
type reader struct {
	link   *link
	onLink func(up bool)
	giveUp time.Duration

	subscription *nats.Subscription
	live         chan *nats.Msg
	// queue holds, in order, the records after position that are at hand.
	queue    []record
	position atomic.Uint64
	// last is the highest number known to exist, and history was that at the start.
	last, history uint64
	window        uint64
	confirmed     moment
	downSince     time.Time // zero while the relay answers
	// refusing says that the relay could not store an entry, and has delivered none since.
	refusing bool
	toldDown bool
}

// A moment is when something was learnt from the relay.
type moment struct {
	time time.Time
	// losses counts the events in which live entries can go missing.
	losses uint64
}

// start prepares to read the records after that position.
func (r *reader) start(ctx context.Context, position uint64) (err error) {
	r.position.Store(position)
	r.live, r.window = make(chan *nats.Msg, liveBuffer), 1
	if r.subscription, err = r.link.conn.ChanSubscribe(r.link.table.live(), r.live); err == nil {
		err = persist(ctx, func() error { return r.probe(ctx) })
	}
	r.history = r.last
	return err
}

// rewind goes back to read the records after that position.
func (r *reader) rewind(position uint64) {
	r.position.Store(position)
	r.queue = nil
}

func (r *reader) behind() bool { return r.position.Load() < r.history || len(r.live) > liveBuffer/4 }

// next reports quiet only on the relay's recent word that there is no more.
func (r *reader) next(ctx context.Context, wait time.Duration) (record, error) {
	start := time.Now()
	for probed := false; ; {
		if err := ctx.Err(); err != nil {
			return record{}, err
		}
		next, ok := r.pop()
		r.refusing = r.refusing && !ok
		if r.tell(); ok {
			return next, nil
		}
		var err error
		switch left := wait - time.Since(start); {
		case r.position.Load() < r.last:
			probed, err = false, r.weather(ctx, r.fetch(ctx))
		case left <= 0 && (probed || r.current(freshFor)):
			return record{}, protocol.ErrQuiet
		case left <= 0 || !r.current(pollInterval):
			err = r.probe(ctx)
			probed, err = err == nil, r.weather(ctx, err)
		default:
			probed = false
			r.listen(ctx, min(left, retryInterval))
		}
		if err != nil {
			return record{}, err
		}
	}
}

// pop returns the next record, if it is at hand.
func (r *reader) pop() (next record, ok bool) {
	for len(r.queue) == 0 && len(r.live) > 0 {
		r.hear(<-r.live)
	}
	if len(r.queue) == 0 {
		return record{}, false
	}
	next, r.queue[0], r.queue = r.queue[0], record{}, r.queue[1:]
	r.position.Store(next.Sequence)
	return next, true
}

// take notes that a record exists, and keeps it if it is the one that is due.
func (r *reader) take(next record) {
	r.last = max(r.last, next.Sequence)
	if next.Sequence == r.position.Load()+uint64(len(r.queue))+1 {
		r.queue = append(r.queue, next)
	}
}

func (r *reader) hear(m *nats.Msg) {
	sequence, badNumber := strconv.ParseUint(m.Header.Get(nats.JSSequence), 10, 64)
	stored, badTime := time.Parse(time.RFC3339Nano, m.Header.Get(nats.JSTimeStamp))
	if badNumber == nil && badTime == nil {
		r.take(record{sequence, stored, m.Data})
	}
}

func (r *reader) listen(ctx context.Context, wait time.Duration) {
	select {
	case m := <-r.live:
		r.hear(m)
	case <-time.After(wait):
	case <-ctx.Done():
	}
}

func (r *reader) now() moment {
	dropped, _ := r.subscription.Dropped() // it fails only once closed, as every request then does
	// The wall clock, unlike the monotonic one, runs on while a laptop sleeps.
	return moment{time.Now().Round(0), r.link.conn.Stats().Reconnects + uint64(dropped)}
}

// confirm notes the relay's word on where the log ends, in answer to a request made
// at that moment. It dates from the answer, or on a distant relay it would never be
// fresh, unless the answer was so late that this process may have stalled.
func (r *reader) confirm(asked moment) {
	if r.confirmed = asked; time.Since(asked.time) < pollInterval {
		r.confirmed.time = time.Now().Round(0)
	}
}

// current reports whether the relay has said where the log ends within that time,
// and every entry since then should have come live.
func (r *reader) current(within time.Duration) bool {
	now := r.now()
	return now.time.Sub(r.confirmed.time).Abs() < within && now.losses == r.confirmed.losses && r.link.conn.IsConnected()
}

// weather turns the failure of a request into a pause, for as long as an outage may last.
func (r *reader) weather(ctx context.Context, err error) error {
	down := errors.Is(err, ErrUnreachable) && !r.link.conn.IsClosed()
	if err != nil && !down {
		return err
	}
	if !down {
		r.downSince = time.Time{}
		r.tell()
		return nil
	}
	r.confirmed = moment{}
	if r.downSince.IsZero() {
		r.downSince = time.Now()
		r.tell()
	} else if time.Since(r.downSince) > r.giveUp {
		return fmt.Errorf("%w; gave up after %v", err, r.giveUp)
	}
	return sleep(ctx, retryInterval)
}

// tell reports a change in whether the relay serves this table.
func (r *reader) tell() {
	down := r.refusing || !r.downSince.IsZero()
	if down != r.toldDown && r.onLink != nil {
		r.onLink(!down)
	}
	r.toldDown = down
}
