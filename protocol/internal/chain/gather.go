package chain

import (
	"context"
	"errors"
	"time"

	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// ErrFull is exported and explained by package protocol.
var ErrFull = errors.New("the table is full")

// A Request is how a player asks for a seat.
type Request struct {
	Name string
	// After is how many seats must be taken first.
	After int
	// Terms is set for a host, who has yet to read the table's first message. It
	// returns the body of that message.
	Terms func(host wire.Member) []byte
	// Adopt is given the terms that a host then finds in the log. They may be from an
	// earlier run, or another host's.
	Adopt func(wire.Terms) (Terms, error)
}

// FindTerms reads the log up to the message that creates the table. It hands that
// message's terms to adopt, and seats the host.
func (p *Participant) FindTerms(ctx context.Context, adopt func(wire.Terms) (Terms, error)) error {
	for p.height == 0 {
		entry, ok, err := p.next(ctx, time.Second)
		if ok {
			err = p.readCreate(p.note(entry), adopt)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Participant) readCreate(m wire.Message, adopt func(wire.Terms) (Terms, error)) error {
	if m.Kind != wire.Create || m.Seat != 0 || m.Head != (wire.Head{}) {
		return nil
	}
	found, err := wire.ParseTerms(m.Body)
	switch {
	case errors.Is(err, wire.ErrNotTerms):
		return nil
	case err != nil:
		return err
	}
	if !p.signedBy(&m, found.Host.Verifier) {
		return nil
	}
	terms, err := adopt(found)
	if err != nil {
		return err
	}
	p.Terms = terms
	p.admit(&m, found.Host)
	return nil
}

// Gather reads the log until every seat is taken, and takes one if this participant
// has a signer. Whoever loses the race for a seat tries the next.
func (p *Participant) Gather(ctx context.Context, request Request) error {
	for offeredAt := -1; ; {
		if p.signer != nil && p.seat == seats.Spectator {
			p.seat = p.seatOf(p.signer.Public())
		}
		seatless := p.signer != nil && p.seat == seats.Spectator
		switch {
		case p.Open && p.height > 0: // the others ask for their seats while the game runs
			return nil
		case p.height == p.Seats && seatless:
			return ErrFull
		case p.height == p.Seats:
			return nil
		}

		wants := seatless && !p.Behind() && (p.height == 0 || p.height >= request.After)
		wait := p.patience()
		if wants && offeredAt < 0 {
			wait = 0
		} else if wants && offeredAt != p.height {
			// The time already waited counts, or junk could put the offer off for ever.
			wait = min(wait, max(p.backOff()-p.waited, 0))
		}

		heard, err := p.readLobby(ctx, wait, request)
		switch {
		case err != nil:
		case wants && (!heard || offeredAt == p.height && p.overdue()):
			offeredAt = p.height
			err = p.offer(ctx, request)
		case p.signer == nil && !heard:
			err = p.endureSilence(true)
		}
		if err != nil {
			return err
		}
	}
}

func (p *Participant) readLobby(ctx context.Context, wait time.Duration, request Request) (bool, error) {
	entry, ok, err := p.next(ctx, wait)
	if !ok {
		return false, err
	}
	m, seat := p.note(entry), p.height
	if seat == 0 {
		err = p.readCreate(m, request.Adopt)
	} else {
		p.readJoin(&m)
	}
	if err != nil || p.height == seat {
		return true, err
	}
	if p.OnSeat != nil {
		p.OnSeat(seat, p.roster[seat].Name)
	}
	return true, p.followFrom(seat)
}

// backOff is how long the loser of a race waits before it tries the next seat. If
// all tried at once, a crowd of n would write n²/2 offers for everyone to read.
func (p *Participant) backOff() time.Duration {
	const perRival = 10 * time.Millisecond
	luck := p.signer.SecretBytes(p.head, "back off")
	return perRival * time.Duration(p.Seats-p.height) * time.Duration(luck[0]) / 256
}

// offer asks for the next seat. For a host, that creates the table.
func (p *Participant) offer(ctx context.Context, request Request) error {
	member := wire.Member{Key: p.signer.Public(), Name: request.Name}
	kind, body := wire.Join, member.Encode()
	if p.height == 0 {
		kind, body = wire.Create, request.Terms(member)
	}
	message, err := p.signer.signAnswer(kind, p.height, p.height, p.head, body)
	if err != nil {
		return err
	}
	p.sentAt = p.waited
	p.own.answer = message
	return p.log.Append(ctx, message, time.Time{})
}
