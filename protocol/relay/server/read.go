package server

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// One fetch is of at most maxFetch records, and of fewer if they could exceed fetchBytes.
const maxFetch, fetchBytes = 32, 128 << 10

func (c *connection) startReading(has uint64) error {
	t := c.table
	if err := c.payForRequest(requestCost); err != nil {
		return err
	}
	if err := t.refresh(c.ctx, 0); err != nil {
		return err
	}
	c.server.mu.Lock()
	last := t.state.Last
	if has <= last {
		c.next = max(has, 1)
	}
	c.server.mu.Unlock()
	signal(c.wake)
	if has <= last {
		return nil
	}
	// A client may lie, so its word is not enough to stop serving the others.
	c.server.warnOnce("a client of table %s says that it has read more entries than the table has now, so the table may be damaged", t.name)
	return frame.Refuse(frame.Damaged, "it has only %d entries, and %d have been read from it", last, has)
}

func (c *connection) noteTaken(bytes uint64) error {
	t := c.table
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if bytes > c.sent || bytes < c.taken+frame.TakenEvery {
		return errMisbehaved
	}
	c.taken = bytes
	if c.hasPlace() && c.next > t.state.Last {
		b := t.placeBudget(c.key)
		b.read = max(b.read, t.size-int(c.sent-c.taken))
	}
	signal(c.wake)
	return nil
}

// sendEntries sends the next few entries, or waits until there may be some. It fetches
// only what the client has room for, so a client that stops reading holds nothing here.
func (c *connection) sendEntries() error {
	t := c.table
	c.server.mu.Lock()
	first, last, room := c.next, t.state.Last, c.room()
	c.server.mu.Unlock()
	if first == 0 || first > last || room <= 0 {
		select {
		case <-c.wake:
		case <-c.ctx.Done():
		}
		return nil
	}
	l := &lease{address: c.address}
	defer l.end()
	fit := 1 + min(room, fetchBytes)/t.largestEntry()
	records, err := c.records(first, min(last-first+1, maxFetch, uint64(fit)), l)
	if err != nil {
		return err
	}
	for _, r := range records {
		body, err := c.entryBody(r, l)
		if err != nil {
			return err
		}
		message := frame.Encode(&frame.Entry{Number: r.Number, Time: r.Time.UnixNano(), Mark: r.Mark}, body)
		if !c.countSent(r.Number, len(message)) {
			return nil
		}
		if err := errors.Join(c.address.spend(c.ctx, len(message)), c.sendWithin(silenceTime, message)); err != nil {
			return err
		}
	}
	return nil
}

// room returns how many more bytes the client's window has.
func (c *connection) room() int { return int(frame.ReadWindow(c.taken)) - int(c.sent-c.taken) }

// countSent reports false if the client has no room, or has meanwhile asked for another entry.
func (c *connection) countSent(number uint64, size int) bool {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if c.next != number || c.room() <= 0 {
		return false
	}
	c.next, c.sent = number+1, c.sent+uint64(size)
	return true
}

// records returns at least one record and at most count, from memory if it can. The
// reader pays for what the store has to fetch, or it could queue up work that every
// other table would wait behind.
func (c *connection) records(first, count uint64, l *lease) ([]store.Record, error) {
	t := c.table
	c.server.mu.Lock()
	var records []store.Record
	if len(t.recent) > 0 && first >= t.recent[0].Number {
		records = append(records, t.recent[first-t.recent[0].Number:][:count]...)
	}
	b := t.budget(c.key, c.player)
	c.server.mu.Unlock()
	if records != nil {
		return records, nil
	}

	// The size of a record is not known until it is here.
	if err := l.cover(c.ctx, t.largestEntry()); err != nil {
		return nil, err
	}
	if err := take(c.ctx, b.fetching); err != nil {
		return nil, err
	}
	defer func() { <-b.fetching }()
	records, err := t.fetch(c.ctx, first, count)
	if err != nil {
		return nil, t.setAside(err)
	}
	// A deposit is sent as a short receipt, so the address too pays for what was fetched.
	cost := 0
	for _, r := range records {
		cost += leastWrite + len(r.Data)
	}
	return records, errors.Join(spend(c.ctx, b.reads, cost), c.address.spend(c.ctx, cost))
}

// entryBody returns what readers may see of a record. A deposit's envelope leaves the
// relay only here, and only for a release that is stored.
func (c *connection) entryBody(r store.Record, l *lease) ([]byte, error) {
	if r.Mark == hold.MarkNone {
		return r.Data, l.cover(c.ctx, len(r.Data))
	}
	if head, _, ok := parseDeposit(r); ok {
		return hold.Receipt{Ticket: head.Ticket, Key: head.Key[:]}.Encode(), nil
	}
	damaged := fmt.Errorf("%w: entry %d is malformed", store.ErrDamaged, r.Number)
	if r.Mark != hold.MarkRelease {
		return nil, c.table.setAside(damaged)
	}
	var release hold.Release
	var size uint32
	var total int
	for _, number := range parseRelease(r) {
		if number == 0 || number >= r.Number {
			return nil, c.table.setAside(damaged)
		}
		deposits, err := c.records(number, 1, l)
		if err != nil {
			return nil, err
		}
		head, envelope, ok := parseDeposit(deposits[0])
		if !ok {
			return nil, c.table.setAside(damaged)
		}
		total += len(envelope)
		if err := l.cover(c.ctx, total); err != nil {
			return nil, err
		}
		size, release.Ticket, release.Deposits = head.Size, head.Ticket, append(release.Deposits, envelope)
	}
	return frame.EncodeRelease(size, release), nil
}
