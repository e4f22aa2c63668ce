package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/protocol"
)

// A Log is a [protocol.Log] on a relay. Close and Behind may be called at any time;
// the other methods, one at a time.
type Log struct {
	reader
	keys    keys
	canPlay bool
	options Options
	copy    *logCopy

	// unvetted says that this player may yet take a place, on terms that it has not
	// seen. If they prove not to suit its allowance, unsuited says why.
	unvetted bool
	unsuited error
	// unanswered says that an Append since the last quiet may have been lost.
	unanswered bool
	warned     bool
	stored     receipt
}

// A receipt is for the last entry that the relay acknowledged.
type receipt struct {
	data []byte
	// position is how far the log had been read, and sequence where the entry went.
	position, sequence uint64
}

// Operator says who runs the relay.
func (l *Log) Operator() Operator { return l.link.operator }

// Address returns the address at which the relay answered.
func (l *Log) Address() string { return l.link.address }

// Behind reports whether entries are unread that were there when the log was
// opened, or many that came since. A screen can skip its pauses meanwhile.
func (l *Log) Behind() bool { return l.copy.replaying() || l.behind() }

// Done says that this player will not be back for more entries, so that neither
// [Server.Drain] nor the table's deletion need wait for it. If that is lost, they wait
// longer. It also removes the copy of the log from [Options.Dir].
func (l *Log) Done(ctx context.Context) {
	if l.canPlay && l.link.operator != Foreign {
		_, _ = l.link.request(ctx, opDone, nil)
	}
	l.copy.drop()
}

// Close ends the connection. The table stays on the relay.
func (l *Log) Close() {
	l.link.conn.Close()
	l.copy.close()
}

// Append implements [protocol.Log]. On a [Server] the first entry takes a place, or
// fails with [protocol.ErrFull]. It never sends twice: if the relay does not answer,
// the seat must read on and see that it is still its turn. It drops a resend that is
// made while reading on, if the relay has the first and Next is yet to return it.
func (l *Log) Append(ctx context.Context, data []byte) error {
	if !l.canPlay {
		return ErrWatchOnly
	}
	if err := l.link.fits(len(data)); err != nil {
		return err
	}
	if l.isNeedlessResend(data) {
		return nil
	}
	before := l.now()
	ack, err := l.link.request(ctx, opAdd, l.keys.seal(data))
	switch {
	case errors.Is(err, errNotStored): // resending sooner would not help
		l.refusing = true
		return nil
	case errors.Is(err, ErrUnreachable):
		l.confirmed, l.unanswered = moment{}, true
		return nil
	case err != nil:
		return err
	}
	l.refusing = false
	l.last, l.stored = max(l.last, ack.Sequence), receipt{bytes.Clone(data), l.position.Load(), ack.Sequence}
	l.confirm(before)
	if share := l.link.allowance.PlaceBytes; ack.Written > share-share/4 && !l.warned && l.options.OnLow != nil {
		l.warned = true
		l.options.OnLow(share - ack.Written)
	}
	return nil
}

// isNeedlessResend reports whether the seat is reading its way to this very entry. It
// would pay for a second copy, and wait for its rate again while its clock ran.
func (l *Log) isNeedlessResend(data []byte) bool {
	position, stored := l.position.Load(), l.stored
	return stored.position < position && position < stored.sequence && stored.sequence <= l.last && bytes.Equal(data, stored.data)
}

// Next implements [protocol.Log]. It skips whatever is empty, or was not sealed by a
// player of this table. Through an outage it waits, however short the wait that it
// was given. After an Append that got no answer it cuts one wait short, so that the
// seat soon resends.
//
// To a player who has no place yet, it gives ErrLayout or ErrLimit instead of terms
// on which an honest seat could run out of room.
func (l *Log) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	if l.unanswered {
		wait = min(wait, freshFor)
	}
	for start := time.Now(); l.unsuited == nil; {
		entry, err := l.read(ctx, wait-time.Since(start))
		if err != nil {
			l.unanswered = l.unanswered && !errors.Is(err, protocol.ErrQuiet)
			return entry, err
		}
		if l.unsuited = l.vet(entry); l.unsuited == nil && len(entry.Data) > 0 {
			return entry, nil
		}
	}
	return protocol.Entry{}, l.unsuited
}

// read returns an envelope that does not open as an empty entry.
func (l *Log) read(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	if l.copy.replaying() {
		entry, err := l.copy.replay(ctx)
		if err == nil || ctx.Err() != nil {
			return entry, err
		}
		l.rewind(l.copy.abandon())
	}
	next, err := l.next(ctx, wait)
	if err != nil {
		return protocol.Entry{}, err
	}
	data, _ := l.keys.open(next.Data)
	entry := protocol.Entry{Time: next.Time, Data: data}
	l.copy.record(entry)
	return entry, nil
}

func (l *Log) vet(entry protocol.Entry) error {
	if !l.unvetted {
		return nil
	}
	config, found, err := termsIn(entry, l.options.Known)
	if err != nil {
		return fmt.Errorf("%w (with the groups and arguments of Options.Known)", err)
	} else if !found {
		return nil
	}
	l.unvetted = false
	if err := l.link.allowance.suits(config, l.options.MaxMessage); err != nil {
		return err
	}
	return l.link.carries(config, l.options.MaxMessage)
}
