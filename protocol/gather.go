package protocol

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// admit gives the next seat to the sender of a verified Create or Join.
func (c *chain) admit(m *wire.Message, member wire.Member) error {
	if c.roster = append(c.roster, member); c.onSeat != nil {
		c.onSeat(m.Seat, member.Name)
	}
	return c.advance(m)
}

// gather reads the log until every seat is taken, and takes one if this
// participant has a signer. Whoever loses the race for a seat tries the next.
func (l *Lobby) gather(ctx context.Context, seat Seat) error {
	c := l.chain
	for offeredAt := -1; ; {
		if c.me != nil && c.seat == Spectator {
			c.seat = c.seatOf(c.me.public())
		}
		if c.height == l.config.Seats {
			if c.me != nil && c.seat == Spectator {
				return ErrFull
			}
			return nil
		}
		wants := c.me != nil && c.seat == Spectator && !c.me.behind(c.height) && (c.height == 0 || c.height >= seat.After)
		wait := c.patience()
		if wants && offeredAt < 0 {
			wait = 0
		} else if wants && offeredAt != c.height {
			wait = min(wait, max(l.backOff()-c.waited, 0)) // or junk could put it off for ever
		}
		m, err := c.read(ctx, wait)
		quiet := errors.Is(err, ErrQuiet)
		if quiet {
			err = nil
		} else if err == nil {
			err = l.consider(&m)
		}
		if err == nil && wants && (quiet || offeredAt == c.height && c.overdue()) {
			offeredAt, err = c.height, l.offer(ctx, seat.Name)
		}
		if err != nil {
			return err
		}
	}
}

// backOff is how long the loser of a race waits before it tries the next seat. If
// all tried at once, a crowd of n would write n²/2 offers for everyone to read.
func (l *Lobby) backOff() time.Duration {
	const perRival = 10 * time.Millisecond
	c := l.chain
	luck := c.me.secretBytes(c.head, "back off", 0)
	return perRival * time.Duration(l.config.Seats-c.height) * time.Duration(luck[0]) / 256
}

// seatOf returns Spectator for a key that has no seat.
func (c *chain) seatOf(key []byte) int {
	return slices.IndexFunc(c.roster, func(m wire.Member) bool { return slices.Equal(m.Key, key) })
}

func (l *Lobby) offer(ctx context.Context, name string) error {
	c := l.chain
	member := wire.Member{Key: c.me.public(), Name: name}
	if c.height > 0 {
		return c.sayOnce(ctx, wire.Join, c.height, member.Encode())
	}
	return c.sayOnce(ctx, wire.Create, 0, l.ownTerms(member).Encode())
}

func (l *Lobby) ownTerms(host wire.Member) wire.Terms {
	return l.config.terms(l.chain.me.secretBytes(wire.Head{}, "table id", 0), host)
}

// consider admits the sender of m if it is due the next seat.
func (l *Lobby) consider(m *wire.Message) error {
	c := l.chain
	if c.height == 0 { // only a host begins without the first message
		terms, err := parseCreate(m, c.own())
		if errors.Is(err, wire.ErrNotTerms) {
			return nil
		}
		if err != nil || !slices.Equal(m.Body, l.ownTerms(wire.Member{Key: c.me.public(), Name: terms.Host.Name}).Encode()) {
			return ErrOccupied
		}
		return c.admit(m, terms.Host)
	}
	if m.Kind != wire.Join || m.Head != c.head || m.Seat != c.height {
		return nil
	}
	if member, err := wire.ParseMember(m.Body); err == nil && c.seatOf(member.Key) < 0 && m.Verify(member.Key, c.own()) {
		return c.admit(m, member)
	}
	return nil
}
