package server

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// A write is a client's request to store something.
type write struct {
	frame.Write
	body  []byte
	lease *lease
}

// queue costs the client its connection if the write is one that no client makes: a
// spectator's, one of a wrong size, or one far ahead of the answers.
func (c *connection) queue(w write) error {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	wrongSize := w.Action == frame.Append && (len(w.body) < frame.EnvelopeSize(c.version, 0) || len(w.body) > c.table.largestEntry())
	farAhead := c.waiting == frame.MaxWrites || c.waitingBytes >= frame.MaxWriteBytes
	if !c.player || w.Counter == 0 || w.Action > frame.Done || wrongSize || farAhead {
		w.lease.end()
		return errMisbehaved
	}
	c.waiting, c.waitingBytes = c.waiting+1, c.waitingBytes+len(w.body)
	c.writes <- w
	return nil
}

// storeNext stores and answers one write. If it cannot tell whether that was stored, it
// ends the connection, so that no later write overtakes it; the client then sends it again.
func (c *connection) storeNext() error {
	var w write
	select {
	case w = <-c.writes:
	case <-c.ctx.Done():
		return nil
	}
	s, t := c.server, c.table
	err := c.store(w)
	w.lease.end()
	if errors.Is(err, store.ErrDisk) {
		s.warnOnce("a table cannot be written. Nothing is lost, and its players will wait: free some space, and then restart")
		err = frame.Refuse(frame.NotStored, "it cannot store an entry")
	}
	if errors.Is(err, store.ErrFull) {
		err = frame.Refuse(frame.OverLimit, "the table's log is full")
	}
	refused, isRefusal := errors.AsType[frame.Refused](err)
	if err != nil && !isRefusal {
		return err
	}

	s.mu.Lock()
	c.waiting, c.waitingBytes = c.waiting-1, c.waitingBytes-len(w.body)
	ack := &frame.Ack{Counter: w.Counter, Code: refused.Code, Last: t.state.Last}
	if account := t.state.Places[c.key]; account != nil {
		ack.Written = account.Written
	}
	saveNow := t.state.Last >= t.saved+saveEvery
	s.mu.Unlock()
	err = c.send(ack, []byte(refused.Reason))
	if saveNow {
		_ = t.save(c.ctx) // without it, loading just has more to read
	}
	return err
}

func (c *connection) store(w write) error {
	t := c.table
	if err := c.payForRequest(writeCost + len(w.body)); err != nil {
		return err
	}
	c.server.mu.Lock()
	b, unhindered := t.placeBudget(c.key), t.othersKeepUp(c.key)
	c.server.mu.Unlock()
	// A write is charged once it is stored, so this waits until the earlier ones are paid for.
	if b != nil && !unhindered {
		if err := b.writes.WaitN(c.ctx, 0); err != nil {
			return err
		}
	}
	if w.Action == frame.Done {
		return c.noteDone(b)
	}
	var deposit *depositHead
	if w.Action == frame.Deposit {
		var err error
		deposit, w.body, err = c.openDeposit(w.body)
		if err != nil {
			return err
		}
	}
	vacant, err := c.findVacancy()
	if err != nil {
		return err
	}
	err = t.write(c.ctx, func() (*store.Record, error) { return c.decide(w, deposit, vacant) })
	if vacant != nil {
		c.forgetDone(vacant.key)
	}
	return err
}

// noteDone stores a note only for a key that has a place, so that the notes are bounded.
func (c *connection) noteDone(place *budget) error {
	if place == nil {
		return nil
	}
	c.server.mu.Lock()
	place.read = math.MaxInt // it has all that it wants, so it never holds the others back
	c.server.mu.Unlock()
	return c.server.store.SaveNote(c.ctx, doneNote(c.table.name, c.key), nil)
}

// openDeposit authenticates a deposit, and returns its record's data. The envelope in
// that stays closed to the relay, which checks only its size.
func (c *connection) openDeposit(sealed []byte) (*depositHead, []byte, error) {
	t := c.table
	if t.settings.Key == nil {
		return nil, nil, frame.Refuse(frame.Denied, "a table of version 1 takes no deposits")
	}
	seatKey, _ := hex.DecodeString(c.key) // the login encoded it
	d, err := frame.OpenDeposit(t.settings.Key, t.name, seatKey, sealed)
	if err != nil {
		return nil, nil, frame.Refuse(frame.Denied, "a deposit is not authentic: %v", err)
	}
	keys, largest := len(d.Ticket.Keys), min(frame.EnvelopeSize(c.version, d.Ticket.Size), t.largestEntry())
	switch {
	case keys > t.capacity() || keys*largest > frame.MaxPayload:
		return nil, nil, frame.Refuse(frame.OverLimit, "a ticket for %d deposits of %d bytes is too large for this table", keys, d.Ticket.Size)
	case len(d.Data) > largest:
		return nil, nil, frame.Refuse(frame.OverLimit, "a deposit is larger than its ticket allows")
	}
	head := &depositHead{d.Ticket.ID(), [32]byte(d.Key), uint16(d.Ticket.Index(d.Key)), uint16(keys), uint32(d.Ticket.Size)}
	data, err := binary.Append(nil, binary.BigEndian, head)
	return head, append(data, d.Data...), err
}

// decide returns the record for a write, or nil if the table has it already.
func (c *connection) decide(w write, deposit *depositHead, vacant *vacancy) (*store.Record, error) {
	t, limits := c.table, c.server.limits
	place, now := t.state.Places[c.key], t.now()
	var replaces string
	switch {
	case place != nil:
	case len(t.state.Places) < t.capacity():
		place = &account{Time: now}
	case !t.settings.Layout.Open:
		return nil, errNoPlace
	case vacant == nil || t.state.Places[vacant.key] != vacant.account || t.connections[vacant.key] != nil:
		return nil, frame.Refuse(frame.Dropped, "another key has just taken the place that was free")
	default:
		place, replaces = &account{Written: vacant.account.Written, Waited: vacant.account.Waited, Time: now}, vacant.key
	}
	if place.Run == c.run && place.Counter >= w.Counter || deposit != nil && t.state.has(*deposit) {
		return nil, nil
	}
	if w.Deadline != 0 && t.state.Last > w.Seen && !now.Before(time.Unix(0, w.Deadline)) {
		return nil, frame.Refuse(frame.Dropped, "its deadline has passed")
	}

	r := &store.Record{Seat: c.key, Written: place.Written, Waited: place.Waited, Run: c.run, Counter: w.Counter, Replaces: replaces, Data: w.body}
	size := uint64(len(w.body))
	switch {
	case deposit == nil && c.couldBeTick(size, now.Sub(place.Time)) && r.Waited+size <= uint64(limits.WaitBytes):
		r.Waited += size
	case r.Written+size <= uint64(limits.PlaceBytes):
		r.Written += size
	default:
		return nil, frame.Refuse(frame.OverLimit, "this place has written all of its %d bytes", limits.PlaceBytes)
	}
	if deposit != nil {
		forgets, err := t.state.roomFor(c.key, *deposit, t.settings.Layout.TimeLimit)
		if err != nil {
			return nil, err
		}
		r.Mark, r.Forgets = hold.MarkReceipt, forgets
	}
	return r, nil
}

// couldBeTick reports whether an entry is as short as a tick, and comes after a long enough
// silence. A seat that waits ticks after a tenth of the time limit; half of that allows for
// an uneven network. Version 1 did not tell the relay its time limit, which is then zero.
func (c *connection) couldBeTick(size uint64, silence time.Duration) bool {
	return size == uint64(frame.EnvelopeSize(c.version, 0)) && silence >= c.table.settings.Layout.TimeLimit/20
}
