package relay

import (
	"fmt"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// A position is how far a log has been read: the number and time of the last entry.
// The time tells that entry from another that a damaged relay has put in its place.
type position struct {
	Number uint64
	Time   int64
}

// A received entry is still encrypted. Its size is that of its frame.
type received struct {
	frame.Entry
	body []byte
	size uint64
}

// An inbox holds the entries that have come from the relay and are yet to be read.
type inbox struct {
	queue []received
	// tip is the newest entry that we have: in the queue, or read already, perhaps from the copy.
	tip position
	// wanted says that the reader has used up its own copy, and needs the relay's entries.
	wanted bool
	// asked says that this connection has been asked for entries. It sends the tip
	// first, and matched says that it has, and that the tip is the same as ours.
	asked, matched bool
	// These count the bytes of this connection's entries: those that have arrived, those that
	// have been taken from the queue, and those that the relay knows to have been taken.
	arrived, taken, told uint64
}

func (in *inbox) restart() {
	for i := range in.queue {
		in.queue[i].size = 0
	}
	in.asked, in.matched = false, in.tip.Number == 0
	in.arrived, in.taken, in.told = 0, 0, 0
}

// skipTo notes that the reader has all the entries up to a position.
func (in *inbox) skipTo(p position) {
	for len(in.queue) > 0 && in.queue[0].Number <= p.Number {
		in.pop()
	}
	if p.Number > in.tip.Number {
		in.tip, in.asked, in.matched = p, false, false
	}
}

// request returns what the relay must be told, or nil. A new connection is asked for
// entries only once the queue is empty, so that reconnecting cannot make that grow.
func (in *inbox) request() frame.Head {
	switch {
	case in.wanted && !in.asked && len(in.queue) == 0:
		in.asked = true
		return &frame.Read{Has: in.tip.Number}
	case in.taken-in.told >= frame.TakenEvery:
		in.told = in.taken
		return &frame.Taken{Bytes: in.taken}
	}
	return nil
}

func (in *inbox) add(entry received) error {
	overrun := in.arrived-in.taken >= frame.MaxWindow
	if overrun || entry.Number > in.tip.Number+1 {
		return frame.ErrMalformed
	}
	in.arrived += entry.size
	switch {
	case entry.Number > in.tip.Number && in.matched:
		in.queue, in.tip = append(in.queue, entry), position{entry.Number, entry.Time}
		return nil
	case entry.Number > in.tip.Number:
		return frame.ErrMalformed
	case entry.Number == in.tip.Number && entry.Time != in.tip.Time:
		return fmt.Errorf("%w: its entry %d is not the one that it sent before", ErrDamaged, entry.Number)
	case entry.Number == in.tip.Number:
		in.matched = true
	}
	// This is the tip, or it was on its way when the reader skipped ahead.
	in.taken += entry.size
	return nil
}

func (in *inbox) pop() received {
	entry := in.queue[0]
	in.queue[0] = received{}
	in.queue = in.queue[1:]
	in.taken += entry.size
	return entry
}
