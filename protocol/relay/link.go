package relay

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	pingEvery = 2 * time.Second
	// A connection counts as lost when the relay has been silent for a link's patience.
	// That doubles each time it runs out, so that a long frame gets through a slow line.
	minPatience, maxPatience = 4 * pingEvery, time.Minute
)

// A link keeps a connection to the relay open in the background. It fills the inbox,
// and sends what is in the outbox, again after a lost connection if need be.
type link struct {
	now      func() time.Time
	stop     context.CancelFunc
	stopped  chan struct{}
	patience time.Duration

	mu sync.Mutex
	// changed is closed and replaced whenever a field below changes.
	changed chan struct{}
	inbox   inbox
	outbox  outbox
	// last is the number of entries that the relay is known to have.
	last  uint64
	clock logClock
	// pinged is when the ping that has no answer yet was sent, if there is one.
	pinged time.Time
	// heard is when the latest frame came.
	heard time.Time
	// outage says why there is no connection, and lostAt since when.
	outage error
	lostAt time.Time
	// failure, once set, has ended the link.
	failure error
}

// A logClock is the time that the relay last gave for the log's clock, and when we asked for it.
type logClock struct {
	time  int64
	asked time.Time
}

// elapsed goes by the monotonic clock or the wall clock, whichever shows more. The first
// stops while a laptop sleeps, and the second can be set back.
func elapsed(since, now time.Time) time.Duration {
	return max(now.Sub(since), now.Round(0).Sub(since.Round(0)))
}

// reached reports whether the log's clock may have reached a time. It errs towards yes.
func (c logClock) reached(deadline int64, now time.Time) bool {
	return !time.Unix(0, c.time).Add(elapsed(c.asked, now)).Before(time.Unix(0, deadline))
}

func startLink(d *dialer, first *connection, now func() time.Time) *link {
	ctx, stop := context.WithCancel(context.Background())
	l := &link{now: now, stop: stop, stopped: make(chan struct{}), changed: make(chan struct{}), patience: minPatience}
	l.begin(first)
	go func() {
		defer close(l.stopped)
		err := l.run(ctx, d, first)
		l.update(func() { l.failure = err })
	}()
	return l
}

// update changes the link's fields, and wakes all who wait on them.
func (l *link) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	l.wake()
}

func (l *link) wake() {
	close(l.changed)
	l.changed = make(chan struct{})
}

// await gives up the lock until something changes, the time is up, or ctx ends.
func (l *link) await(ctx context.Context, atMost time.Duration) {
	changed := l.changed
	l.mu.Unlock()
	defer l.mu.Lock()
	timer := time.NewTimer(atMost)
	defer timer.Stop()
	select {
	case <-changed:
	case <-timer.C:
	case <-ctx.Done():
	}
}

// run returns why the link has ended.
func (l *link) run(ctx context.Context, d *dialer, c *connection) error {
	for attempt := 0; ; {
		start := time.Now()
		err := l.serve(ctx, c)
		// Only a connection that lasted earns an immediate retry, or a relay that
		// hangs up at once would have us dial without a pause.
		if time.Since(start) > pingEvery {
			attempt = 0
		}
		for ; err != nil; attempt++ {
			if ctx.Err() != nil {
				return net.ErrClosed
			}
			if !errors.Is(err, ErrUnreachable) && !errors.Is(err, ErrLimit) {
				return err
			}
			l.update(func() { l.lose(err) })
			if attempt > 0 {
				_ = pause(ctx, retryDelay(attempt)) // if ctx has ended, connecting fails too
			}
			c, err = d.connect(ctx)
		}
		l.update(func() { l.begin(c) })
	}
}

func (l *link) lose(cause error) {
	if l.outage == nil {
		l.lostAt = time.Now()
	}
	l.outage = cause
}

// begin starts afresh on a new connection.
func (l *link) begin(c *connection) {
	l.outage, l.pinged, l.heard = nil, time.Time{}, l.now()
	l.last, l.clock = c.welcome.Last, logClock{c.welcome.Now, c.asked}
	l.inbox.restart()
	l.outbox.restart(c)
}

// serve uses a connection until it fails.
func (l *link) serve(ctx context.Context, c *connection) error {
	ctx, cancel := context.WithCancel(ctx)
	var sender sync.WaitGroup
	// A failure to send ends nothing by itself: the relay may have said why it hung up.
	sender.Go(func() { l.send(ctx, c) })
	defer sender.Wait()
	defer cancel()
	defer c.close()
	for {
		limited, stop := context.WithTimeout(ctx, l.patience)
		head, body, size, err := c.receive(limited)
		if limited.Err() != nil {
			l.patience = min(2*l.patience, maxPatience)
		}
		stop()
		if err == nil {
			l.update(func() { err = l.hear(head, body, size) })
		}
		if errors.Is(err, frame.ErrMalformed) {
			return unreachable(c.address, err)
		}
		if err != nil {
			return err
		}
	}
}

func (l *link) hear(head frame.Head, body []byte, size int) error {
	l.heard = l.now()
	switch head := head.(type) {
	case *frame.Entry:
		l.last = max(l.last, head.Number)
		return l.inbox.add(received{*head, body, uint64(size)})
	case *frame.Ack:
		l.last = max(l.last, head.Last)
		return l.outbox.acknowledge(*head, body)
	case *frame.Pong:
		if !l.pinged.IsZero() {
			l.last, l.clock, l.pinged = max(l.last, head.Last), logClock{head.Now, l.pinged}, time.Time{}
			return nil
		}
	}
	return frame.ErrMalformed
}

func (l *link) send(ctx context.Context, c *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ctx.Err() == nil {
		message := l.nextFrame()
		if message == nil {
			l.await(ctx, pingEvery/2)
			continue
		}
		l.mu.Unlock()
		err := c.send(ctx, message)
		l.mu.Lock()
		if err != nil {
			return
		}
	}
}

// nextFrame returns what is due to be sent, or nil.
func (l *link) nextFrame() []byte {
	if head := l.inbox.request(); head != nil {
		return frame.Encode(head, nil)
	}
	now := l.now()
	needPong := elapsed(l.clock.asked, now) >= pingEvery
	for w := l.outbox.due(); w != nil; w = l.outbox.due() {
		if w.Deadline == 0 || !l.clock.reached(w.Deadline, now) {
			return l.outbox.send(w)
		}
		// The others could read a late move even though it no longer counts, and so could
		// the relay's operator, if it has an invite. So this one stays here, unless the
		// relay says, in answer to a new question, that nothing has happened meanwhile.
		if l.last > w.Seen {
			l.outbox.drop()
			l.wake()
			continue
		}
		if w.doubted.IsZero() {
			w.doubted = now
		}
		if !l.clock.asked.Before(w.doubted) && elapsed(l.clock.asked, now) < minPatience {
			return l.outbox.send(w)
		}
		needPong = true
		break
	}
	if needPong && l.pinged.IsZero() {
		l.pinged = now
		return frame.Encode(&frame.Ping{}, nil)
	}
	return nil
}

// caughtUp reports whether the reader has had every entry that the relay is known to
// have, and any new one would have come.
func (l *link) caughtUp() bool {
	return l.outage == nil && l.inbox.matched && l.inbox.tip.Number >= l.last && elapsed(l.heard, l.now()) < minPatience
}
