package relay

import (
	"slices"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// A write is an entry or a deposit on its way to the relay.
type write struct {
	frame.Write
	body []byte
	// doubted is when our own clock first said that its deadline had passed.
	doubted time.Time
	// settled says that it has left the outbox. If it was stored, it is among the
	// log's first storedBy entries.
	settled  bool
	storedBy uint64
}

// An outbox holds the writes that the relay has not answered, in order. The relay
// knows each by its counter and stores it once, so all can be sent again.
type outbox struct {
	writes  []*write
	counter uint64
	// sent is how many of them are on this connection.
	sent int
	// written is how much of its quota the seat has used, by the relay's count.
	written, quota uint64
	// refusal is why the relay refused a write, until the caller has been told.
	refusal error
	// diskFailed says that the relay could not store the last write.
	diskFailed bool
}

func (out *outbox) restart(c *connection) {
	out.sent, out.diskFailed = 0, false
	out.written, out.quota = c.welcome.Written, c.hello.PlaceBytes
}

func (out *outbox) add(w *write) {
	out.counter++
	w.Counter = out.counter
	out.writes = append(out.writes, w)
}

func totalSize(writes []*write) (size uint64) {
	for _, w := range writes {
		size += uint64(len(w.body))
	}
	return size
}

// left returns how much of its quota the seat will have once the outbox is empty.
func (out *outbox) left() uint64 {
	return out.quota - min(out.quota, out.written+totalSize(out.writes))
}

// due returns the next write to send, if the relay has room for it.
func (out *outbox) due() *write {
	if out.sent == len(out.writes) || out.sent == frame.MaxWrites || totalSize(out.writes[:out.sent]) >= frame.MaxWriteBytes {
		return nil
	}
	return out.writes[out.sent]
}

// send returns the frame of the write that is due.
func (out *outbox) send(w *write) []byte {
	out.sent++
	return frame.Encode(&w.Write, w.body)
}

// drop gives up the write that is due.
func (out *outbox) drop() { out.remove(out.sent) }

func (out *outbox) remove(index int) {
	out.writes[index].settled, out.writes[index].body = true, nil
	out.writes = slices.Delete(out.writes, index, index+1)
}

func (out *outbox) acknowledge(ack frame.Ack, reason []byte) error {
	if out.sent == 0 || out.writes[0].Counter != ack.Counter {
		return frame.ErrMalformed
	}
	switch ack.Code {
	case frame.OK:
		out.writes[0].storedBy = ack.Last
	case frame.Dropped, frame.NotStored: // the seat reads on, and sends it again if it must
	default:
		out.refusal = refusal(ack.Code, reason)
	}
	out.written, out.diskFailed = ack.Written, ack.Code == frame.NotStored
	out.remove(0)
	out.sent--
	return nil
}

// takeRefusal returns a refusal once, so that whoever is refused a place can still watch.
func (out *outbox) takeRefusal() error {
	err := out.refusal
	out.refusal = nil
	return err
}
