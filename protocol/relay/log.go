package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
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
	// One round trip fetches up to maxWindow entries, or about windowBytes.
	maxWindow, windowBytes = 64, 1 << 20
)

// A Log is a [protocol.Log] on a relay. Entries arrive live, and whatever is missed
// is fetched by its number. Close and Behind may be called at any time; the
// other methods, one at a time.
type Log struct {
	link    *link
	keys    keys
	canPlay bool
	onLink  func(up bool)
	giveUp  time.Duration

	subscription *nats.Subscription
	live         chan *nats.Msg
	// queue holds, in order, the records after position that are at hand.
	queue    []record
	position atomic.Uint64
	// last is the highest number known to exist, and history was that at the start.
	last, history uint64
	window        uint64
	confirmed     moment
	// unanswered says that an Append since the last quiet may have been lost.
	unanswered bool
	downSince  time.Time // zero while the relay answers
}

// A moment is when something was learnt from the relay.
type moment struct {
	time time.Time
	// losses counts the events in which live entries can go missing.
	losses uint64
}

func newLog(link *link, k keys, canPlay bool, options Options) (l *Log, err error) {
	l = &Log{
		link: link, keys: k, canPlay: canPlay, onLink: options.OnLink, giveUp: cmp.Or(options.GiveUp, 10*time.Minute),
		live: make(chan *nats.Msg, liveBuffer), window: 1,
	}
	l.subscription, err = link.conn.ChanSubscribe(k.table.live(), l.live)
	return l, err
}

// Operator says who runs the relay.
func (l *Log) Operator() Operator { return l.link.operator }

// Address returns the address at which the relay answered.
func (l *Log) Address() string { return l.link.address }

// Behind reports whether entries are unread that were there when the log was
// opened, or many that came since. A screen can skip its pauses meanwhile.
func (l *Log) Behind() bool { return l.position.Load() < l.history || len(l.live) > liveBuffer/4 }

// Done tells a host's relay that this player will not be back for more entries, so
// that [Server.Drain] need not wait for it. If that is lost, the host waits longer.
func (l *Log) Done(ctx context.Context) {
	if l.canPlay && l.link.operator == Host {
		_, _ = l.link.request(ctx, opDone, nil)
	}
}

// Close ends the connection. The table stays on the relay.
func (l *Log) Close() { l.link.conn.Close() }

// Append implements [protocol.Log]. It never sends twice: if the relay does not
// answer, the seat must read on and see that it is still its turn.
func (l *Log) Append(ctx context.Context, data []byte) error {
	if !l.canPlay {
		return ErrWatchOnly
	}
	if err := l.link.fits(len(data)); err != nil {
		return err
	}
	before := l.now()
	ack, err := l.link.request(ctx, opAdd, l.keys.seal(data))
	if err == nil {
		l.last = max(l.last, ack.Sequence)
		l.confirm(before)
	} else if errors.Is(err, ErrUnreachable) {
		l.confirmed, l.unanswered, err = moment{}, true, nil
	}
	return err
}

// Next implements [protocol.Log]. It skips whatever a player of this table did not
// seal. It reports quiet only on the relay's recent word that there is no more, so
// through an outage it waits, however short the wait that it was given. After an
// Append that got no answer it cuts one wait short, so that the seat soon resends.
func (l *Log) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	start := time.Now()
	if l.unanswered {
		wait = min(wait, freshFor)
	}
	for probed := false; ; {
		if err := ctx.Err(); err != nil {
			return protocol.Entry{}, err
		}
		if entry, ok := l.pop(); ok {
			return entry, nil
		}
		var err error
		switch left := wait - time.Since(start); {
		case l.position.Load() < l.last:
			probed, err = false, l.weather(ctx, l.fetch(ctx))
		case left <= 0 && (probed || l.current(freshFor)):
			l.unanswered = false
			return protocol.Entry{}, protocol.ErrQuiet
		case left <= 0 || !l.current(pollInterval):
			err = l.probe(ctx)
			probed, err = err == nil, l.weather(ctx, err)
		default:
			probed = false
			l.listen(ctx, min(left, retryInterval))
		}
		if err != nil {
			return protocol.Entry{}, err
		}
	}
}

// pop returns the next entry, if it is at hand.
func (l *Log) pop() (protocol.Entry, bool) {
	for {
		for len(l.queue) == 0 && len(l.live) > 0 {
			l.hear(<-l.live)
		}
		if len(l.queue) == 0 {
			return protocol.Entry{}, false
		}
		next := l.queue[0]
		l.queue[0], l.queue = record{}, l.queue[1:]
		l.position.Store(next.Sequence)
		if data, ok := l.keys.open(next.Data); ok {
			return protocol.Entry{Time: next.Time, Data: data}, true
		}
	}
}

// take notes that a record exists, and keeps it if it is the one that is due.
func (l *Log) take(r record) {
	l.last = max(l.last, r.Sequence)
	if r.Sequence == l.position.Load()+uint64(len(l.queue))+1 {
		l.queue = append(l.queue, r)
	}
}

func (l *Log) hear(m *nats.Msg) {
	sequence, badNumber := strconv.ParseUint(m.Header.Get(nats.JSSequence), 10, 64)
	stored, badTime := time.Parse(time.RFC3339Nano, m.Header.Get(nats.JSTimeStamp))
	if badNumber == nil && badTime == nil {
		l.take(record{sequence, stored, m.Data})
	}
}

func (l *Log) listen(ctx context.Context, wait time.Duration) {
	select {
	case m := <-l.live:
		l.hear(m)
	case <-time.After(wait):
	case <-ctx.Done():
	}
}

func (l *Log) now() moment {
	dropped, _ := l.subscription.Dropped() // it fails only once closed, as every request then does
	// The wall clock, unlike the monotonic one, runs on while a laptop sleeps.
	return moment{time.Now().Round(0), l.link.conn.Stats().Reconnects + uint64(dropped)}
}

// confirm notes the relay's word on where the log ends, in answer to a request made
// at that moment. It dates from the answer, or on a distant relay it would never be
// fresh, unless the answer was so late that this process may have stalled.
func (l *Log) confirm(asked moment) {
	if l.confirmed = asked; time.Since(asked.time) < pollInterval {
		l.confirmed.time = time.Now().Round(0)
	}
}

// current reports whether the relay has said where the log ends within that time,
// and every entry since then should have come live.
func (l *Log) current(within time.Duration) bool {
	now := l.now()
	return now.time.Sub(l.confirmed.time).Abs() < within && now.losses == l.confirmed.losses && l.link.conn.IsConnected()
}

// probe asks where the log ends. Once there is nothing to catch up on, it asks for
// the entry after the end, since that answer is short.
func (l *Log) probe(ctx context.Context) error {
	before := l.now()
	if l.last > 0 {
		if _, err := l.link.get(ctx, getRequest{Sequence: l.last + 1}); errors.Is(err, errNoEntry) {
			l.confirm(before)
			return nil
		} else if err != nil {
			return err
		}
	}
	last, err := l.link.get(ctx, getRequest{LastOf: l.keys.table.subject(opAdd)})
	if err != nil && !errors.Is(err, errNoEntry) {
		return err
	}
	l.take(last)
	l.confirm(before)
	return nil
}

// fetch gets the next few entries that are known to exist, in one round trip.
func (l *Log) fetch(ctx context.Context) error {
	first := l.position.Load() + 1
	records := make([]record, min(l.window, l.last-first+1))
	failures := make([]error, len(records))
	var requests sync.WaitGroup
	for i := range records {
		requests.Go(func() { records[i], failures[i] = l.link.get(ctx, getRequest{Sequence: first + uint64(i)}) })
	}
	requests.Wait()
	largest := 1
	for _, r := range records {
		l.take(r)
		largest = max(largest, len(r.Data))
	}
	if l.window = min(2*l.window, maxWindow, uint64(1+windowBytes/largest)); errors.Join(failures...) != nil {
		l.window = 1
	}
	switch err := failures[0]; {
	case len(l.queue) > 0:
		return nil
	case err == nil || errors.Is(err, errNoEntry):
		return l.missing(ctx, first)
	default:
		return err
	}
}

// missing tells an entry that is gone from one that was announced and never stored.
func (l *Log) missing(ctx context.Context, sequence uint64) error {
	l.last = 0
	err := l.probe(ctx)
	if l.last = max(l.last, sequence-1); err != nil || l.last < sequence || len(l.queue) > 0 {
		return err
	}
	r, err := l.link.get(ctx, getRequest{Sequence: sequence})
	if l.take(r); len(l.queue) == 0 && (err == nil || errors.Is(err, errNoEntry)) {
		return fmt.Errorf("%w: entry %d has expired or was removed", ErrNoTable, sequence)
	}
	return err
}

// weather turns the failure of a request into a pause, for as long as an outage may last.
func (l *Log) weather(ctx context.Context, err error) error {
	down := errors.Is(err, ErrUnreachable) && !l.link.conn.IsClosed()
	if err != nil && !down {
		return err
	}
	if changed := down == l.downSince.IsZero(); changed && l.onLink != nil {
		l.onLink(!down)
	}
	if !down {
		l.downSince = time.Time{}
		return nil
	}
	l.confirmed = moment{}
	if l.downSince.IsZero() {
		l.downSince = time.Now()
	} else if time.Since(l.downSince) > l.giveUp {
		return fmt.Errorf("%w; gave up after %v", err, l.giveUp)
	}
	return sleep(ctx, retryInterval)
}
