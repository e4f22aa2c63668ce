package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// A chain is one participant's reading of the log: who is seated, who is out, and
// the head. It knows nothing of cards.
type chain struct {
	log   Log
	limit time.Duration

	head   wire.Head
	height int // the number of chained entries
	roster []wire.Member
	onSeat func(seat int, name string)
	out    []*Fault // by seat

	me   *signer // nil for a spectator
	seat int     // Spectator until seated

	latest time.Time     // of the latest entry
	waited time.Duration // counted since the latest chained entry
	sentAt time.Duration // waited, when this seat last sent something

	entries int
	bytes   int64
}

// read returns the next entry as a message, or the zero one, on no head, if it is junk.
func (c *chain) read(ctx context.Context, wait time.Duration) (wire.Message, error) {
	entry, err := c.log.Next(ctx, wait)
	ended := errors.Is(err, io.EOF)
	switch {
	case (ended || errors.Is(err, ErrQuiet)) && c.me != nil && c.me.behind(c.height):
		return wire.Message{}, c.me.short(c.height)
	case ended:
		return wire.Message{}, fmt.Errorf("%w: %w before step %d", ErrTruncated, errEnded, c.height)
	case err != nil:
		return wire.Message{}, err
	}
	// A gap counts for little, so that an outage of the log times nobody out.
	c.waited += min(max(entry.Time.Sub(c.latest), 0), c.limit/5)
	c.latest = entry.Time
	c.entries++
	c.bytes += int64(len(entry.Data))
	m, _ := wire.Parse(entry.Data)
	return m, nil
}

var errEnded = errors.New("it ends")

// patience is how long to wait before nudging the log. It stays within the
// longest gap that counts, and differs by seat so that one tick serves them all.
func (c *chain) patience() time.Duration {
	if c.seat == Spectator {
		return c.limit / 5
	}
	return c.limit/10 + c.limit/10/MaxSeats*time.Duration(c.seat)
}

// authentic reports whether m is on the present head, and signed by a seat that is not out.
func (c *chain) authentic(m *wire.Message) bool {
	return m.Head == c.head && m.Seat < len(c.roster) && c.out[m.Seat] == nil && m.Verify(c.roster[m.Seat].Key, c.own())
}

func (c *chain) own() []byte {
	if c.me == nil {
		return nil
	}
	return c.me.last.Bytes
}

// advance chains a verified message.
func (c *chain) advance(m *wire.Message) error {
	c.head, c.waited, c.sentAt = m.Next(), 0, 0
	c.height++
	if c.me == nil {
		return nil
	}
	return c.me.follow(c.height, c.head)
}

// say signs and sends a message on the present head.
func (c *chain) say(ctx context.Context, kind wire.Kind, seat int, body []byte) error {
	message, err := c.me.sign(kind, seat, c.height, c.head, body)
	if err != nil {
		return err
	}
	return c.send(ctx, message)
}

func (c *chain) send(ctx context.Context, message []byte) error {
	c.sentAt = c.waited
	return c.log.Append(ctx, message)
}

// overdue reports whether what this seat last sent may be lost. Waiting for a
// quiet log would not do, since others' ticks or junk can keep it busy.
func (c *chain) overdue() bool { return c.waited-c.sentAt >= c.patience() }

// sayOnce is say for a move, of which a seat must never sign two on one head. If
// it has signed one, it sends exactly that again.
func (c *chain) sayOnce(ctx context.Context, kind wire.Kind, seat int, body []byte) error {
	if message := c.me.signed(c.head); message != nil {
		return c.send(ctx, message)
	}
	return c.say(ctx, kind, seat, body)
}

// speaks reports whether this participant may sign at all on the present head.
func (c *chain) speaks() bool {
	return c.seat != Spectator && c.out[c.seat] == nil && !c.me.behind(c.height)
}
