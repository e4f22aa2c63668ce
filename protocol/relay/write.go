package relay

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// maxOutbox is how many writes may wait for the relay before another has to wait too.
const maxOutbox = 256

// Append implements [protocol.Log]. It does not wait for the relay: writes are sent in
// order, again after a lost connection, and stored once. If the relay refuses one, a
// later call says so. The first takes a place, or is refused with [protocol.ErrFull].
func (l *Log) Append(ctx context.Context, data []byte) error { return l.append(ctx, data, 0) }

// AppendBefore implements [protocol.DeadlineLog]. If this process reckons that the
// deadline has passed, as after it was suspended, the data does not even leave it
// until the relay has said that there are no new entries.
func (l *Log) AppendBefore(ctx context.Context, data []byte, deadline time.Time) error {
	// The frame has zero for no deadline, and no room for one that is centuries away.
	return l.append(ctx, data, max(int64(deadline.Sub(time.Unix(0, 0))), 1))
}

func (l *Log) append(ctx context.Context, data []byte, deadline int64) error {
	if err := l.mayWrite(len(data)); err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	if sum == l.latestSum && l.latestIsComing() {
		return nil
	}
	w := &write{Write: frame.Write{Action: frame.Append, Seen: l.at.Number, Deadline: deadline}, body: l.keys.seal(data)}
	if err := l.submit(ctx, w); err != nil {
		return err
	}
	l.latest, l.latestSum = w, sum
	return nil
}

// latestIsComing reports whether the seat's last entry is among those that it has yet to read.
// A seat that is behind sends that again, which would cost it quota, and time on its clock.
func (l *Log) latestIsComing() bool {
	l.link.mu.Lock()
	defer l.link.mu.Unlock()
	w := l.latest
	willBeStored := !w.settled && w.Deadline == 0
	return w.Seen < l.at.Number && (willBeStored || l.at.Number < w.storedBy)
}

// Holds implements [protocol.Holder]. A table that version 1 stored has no key for deposits.
func (l *Log) Holds() bool { return l.keys.version > 1 }

// Deposit implements [protocol.Holder]. Like Append, it does not wait for the relay.
func (l *Log) Deposit(ctx context.Context, deposit hold.Deposit) error {
	if err := l.mayWrite(len(deposit.Data)); err != nil {
		return err
	}
	if !l.Holds() {
		return fmt.Errorf("%w: a table of version 1 cannot hold a round, and must be dealt in turn", ErrVersion)
	}
	if len(deposit.Data) > deposit.Ticket.Size {
		return fmt.Errorf("%w: a deposit has %d bytes, and its ticket allows %d", ErrLimit, len(deposit.Data), deposit.Ticket.Size)
	}
	deposit.Data = l.keys.seal(deposit.Data)
	sealed, err := frame.SealDeposit(l.first.welcome.Key[:], l.keys.table, l.dialer.request.Seat[:], deposit)
	if err != nil {
		return fmt.Errorf("encrypting a deposit to the relay's key: %w", err)
	}
	return l.submit(ctx, &write{Write: frame.Write{Action: frame.Deposit}, body: sealed})
}

// mayWrite returns an error if the relay is sure to refuse that much data.
func (l *Log) mayWrite(data int) error {
	welcome, size := l.first.welcome, uint64(l.keys.envelopeSize(data))
	switch {
	case !l.canPlay:
		return ErrWatchOnly
	case welcome.Full && !welcome.HasPlace:
		return fmt.Errorf("%w: other keys hold all of its places on the relay", protocol.ErrFull)
	case size > min(l.first.hello.Payload, frame.MaxPayload):
		return fmt.Errorf("%w: a message needs %d bytes, and the payload limit is %d", ErrLimit, size, l.first.hello.Payload)
	case size > uint64(welcome.Layout.Entry) && welcome.Layout.Entry > 0:
		return fmt.Errorf("%w: a message needs %d bytes, and this table's limit is %d; Options.MaxMessage raises it",
			ErrLimit, size, welcome.Layout.Entry)
	}
	return nil
}

func (l *Log) submit(ctx context.Context, w *write) error {
	if err := l.drainTo(ctx, maxOutbox-1); err != nil {
		return err
	}
	var left, quota uint64
	l.link.update(func() {
		l.link.outbox.add(w)
		left, quota = l.link.outbox.left(), l.link.outbox.quota
	})
	if left < quota/4 && !l.toldLow && l.options.OnLow != nil {
		l.toldLow = true
		l.options.OnLow(int64(left))
	}
	return nil
}

// Flush waits until the relay has answered every write, and returns any refusal. A
// table has no need of it, since a seat learns of its entries by reading them.
func (l *Log) Flush(ctx context.Context) error { return l.drainTo(ctx, 0) }

// drainTo waits until the outbox has no more than so many writes.
func (l *Log) drainTo(ctx context.Context, writes int) error {
	k := l.link
	k.mu.Lock()
	defer k.mu.Unlock()
	for {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case k.outbox.refusal != nil:
			return k.outbox.takeRefusal()
		case k.failure != nil:
			return k.failure
		case len(k.outbox.writes) <= writes:
			return nil
		case k.outage != nil && time.Since(k.lostAt) >= l.options.GiveUp:
			return k.outage
		}
		k.await(ctx, pingEvery)
	}
}

// NearlyFull implements [protocol.LimitedLog]. What is left then is a quarter of the
// place's quota, or room for 32 of the table's largest entries if that is less.
func (l *Log) NearlyFull() bool {
	l.link.mu.Lock()
	defer l.link.mu.Unlock()
	entry := uint64(l.first.welcome.Layout.Entry)
	if entry == 0 {
		entry = l.first.hello.Payload
	}
	return l.link.outbox.left() < min(l.link.outbox.quota/4, 32*entry)
}

// Done says that this player will not be back for more entries, so that neither a host
// nor the table's deletion need wait for it. If that is lost, they wait longer. It also
// removes the copy of the log from the storage.
func (l *Log) Done(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if l.canPlay {
		l.link.update(func() { l.link.outbox.add(&write{Write: frame.Write{Action: frame.Done}}) })
		_ = l.Flush(ctx)
	}
	l.copyLock.Lock()
	defer l.copyLock.Unlock()
	l.copy.close()
	if l.options.Storage != nil {
		// If these fail, a file stays, or a later Open waits for a relay that has gone.
		l.seatKey.Done = true
		_ = l.options.Storage.Remove(l.copyName())
		_ = l.options.Storage.Save(l.keyName(), l.seatKey.encode())
	}
}
