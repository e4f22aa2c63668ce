package relay

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"example.com/mentalpoker/internal/secret"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/logfile"
)

// A Log is a table's log on a relay. It is also a [protocol.Holder], a
// [protocol.DeadlineLog], a [protocol.LimitedLog] and a [protocol.BookmarkLog]. Close
// and Behind may be called at any time; the other methods, one at a time.
type Log struct {
	secret.Redacted
	keys    keys
	seatKey seatKey
	canPlay bool
	options Options
	dialer  *dialer
	first   *connection
	link    *link

	// at is how far the log has been read, and read is its number, for Behind.
	at   position
	read atomic.Uint64
	// copyLock lets Close close the copy while another goroutine is in Next.
	copyLock sync.Mutex
	copy     logCopy

	// unchecked says that this player has no place yet, and has not read the table's terms.
	// If they prove not to suit the relay's limits, unsuited says why.
	unchecked bool
	unsuited  error
	// latest is the last entry that was appended, and latestSum the hash of its data.
	latest    *write
	latestSum [32]byte
	// toldDown and toldLow say what OnLink and OnLow were last told.
	toldDown, toldLow bool
}

// Hosted reports whether the relay says that it runs in the process of the table's host.
func (l *Log) Hosted() bool { return l.first.hello.Hosted }

// Address returns the address at which the relay first answered.
func (l *Log) Address() string { return l.first.address }

// Behind reports whether entries are unread that were there when the log was
// opened, or many that came since. A screen can skip its pauses meanwhile.
func (l *Log) Behind() bool {
	const many = 64
	l.link.mu.Lock()
	defer l.link.mu.Unlock()
	return l.read.Load() < l.first.welcome.Last || l.read.Load()+many < l.link.last
}

// Next implements [protocol.Log]. It skips whatever is empty, or was not sealed by a
// player of this table. Entries are pushed, so a short wait costs no round trip. But
// it reports quiet only once it has returned all that the relay had, so through an
// outage it waits, however short the wait that it was given.
//
// It also returns the relay's refusal of an earlier write. To a player who has no place
// yet, it gives ErrLayout or ErrLimit instead of terms on which an honest seat could
// run out of room.
func (l *Log) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	for start := time.Now(); l.unsuited == nil; {
		if err := ctx.Err(); err != nil {
			return protocol.Entry{}, err
		}
		entry, err := l.nextEntry(ctx, wait-time.Since(start))
		if err != nil {
			return entry, err
		}
		l.moveTo(position{l.at.Number + 1, entry.Time.UnixNano()})
		l.unsuited = l.checkTerms(entry)
		if l.unsuited == nil && len(entry.Data) > 0 {
			return entry, nil
		}
	}
	return protocol.Entry{}, l.unsuited
}

func (l *Log) moveTo(p position) {
	l.at = p
	l.read.Store(p.Number)
}

// nextEntry returns junk as an empty entry, which keeps the copy in step with the relay.
func (l *Log) nextEntry(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	l.copyLock.Lock()
	entry, ok := l.copy.replay()
	l.copyLock.Unlock()
	if ok {
		return entry, nil
	}
	next, err := l.receive(ctx, wait)
	if err != nil {
		return entry, err
	}
	entry = l.keys.openEntry(next.Entry, next.body)
	l.copyLock.Lock()
	defer l.copyLock.Unlock()
	l.copy.record(entry)
	return entry, nil
}

func (l *Log) receive(ctx context.Context, wait time.Duration) (received, error) {
	start, k := time.Now(), l.link
	k.mu.Lock()
	defer k.mu.Unlock()
	k.inbox.skipTo(l.at)
	k.inbox.wanted = true
	if !k.inbox.asked {
		k.wake()
	}
	for {
		if up := k.outage == nil && !k.outbox.diskFailed; up == l.toldDown {
			k.mu.Unlock()
			l.tell(up)
			k.mu.Lock()
		}
		left := wait - time.Since(start)
		switch {
		case ctx.Err() != nil:
			return received{}, ctx.Err()
		case k.outbox.refusal != nil:
			return received{}, k.outbox.takeRefusal()
		case len(k.inbox.queue) > 0:
			defer k.wake()
			return k.inbox.pop(), nil
		case k.failure != nil:
			return received{}, k.failure
		case k.outage != nil && time.Since(k.lostAt) >= l.options.GiveUp:
			return received{}, fmt.Errorf("%w; gave up after %v", k.outage, l.options.GiveUp)
		case k.outage != nil:
			left = l.options.GiveUp - time.Since(k.lostAt)
		case left <= 0 && k.caughtUp():
			return received{}, protocol.ErrQuiet
		case left <= 0:
			left = protocol.Forever
		}
		k.await(ctx, left)
	}
}

// tell reports a change in whether the relay serves this table.
func (l *Log) tell(up bool) {
	if up == l.toldDown && l.options.OnLink != nil {
		l.options.OnLink(up)
	}
	l.toldDown = !up
}

func (l *Log) checkTerms(entry protocol.Entry) error {
	if !l.unchecked || entry.Mark != hold.MarkNone {
		return nil
	}
	config, found, err := termsIn(entry, l.options.Known)
	if err != nil {
		return fmt.Errorf("%w (with the groups and arguments of Options.Known)", err)
	}
	if !found {
		return nil
	}
	l.unchecked = false
	return l.keys.suits(l.first.hello, l.first.welcome.Layout, config, l.options.MaxMessage)
}

// A bookmark is stored in a seat's state, as these fields in big-endian order.
type bookmark struct {
	Version uint8
	Table   [32]byte
	At      position
	// Copy is the same position in the copy of the log, or zero if there was none.
	Copy logfile.Cursor
}

const bookmarkVersion = 1

// Bookmark implements [protocol.BookmarkLog].
func (l *Log) Bookmark() []byte {
	l.copyLock.Lock()
	defer l.copyLock.Unlock()
	mark := bookmark{bookmarkVersion, [32]byte([]byte(l.keys.table)), l.at, l.copy.at}
	b, _ := binary.Append(nil, binary.BigEndian, mark) // it has a fixed size
	return b
}

// Seek implements [protocol.BookmarkLog]. It reads nothing that lies before the
// bookmark, either from the copy or from the relay.
func (l *Log) Seek(_ context.Context, b []byte) (bool, error) {
	var mark bookmark
	size, _ := binary.Decode(b, binary.BigEndian, &mark) // a failure leaves the version at zero
	if size != len(b) || mark.Version != bookmarkVersion || string(mark.Table[:]) != l.keys.table {
		return false, nil
	}
	l.link.mu.Lock()
	last := l.link.last
	l.link.mu.Unlock()
	if mark.At.Number < l.at.Number || mark.At.Number > last {
		return false, nil
	}
	if mark.At.Number > l.at.Number {
		l.copyLock.Lock()
		defer l.copyLock.Unlock()
		l.copy.seek(mark.Copy)
		l.moveTo(mark.At)
	}
	return true, nil
}

// Close ends the connection, after giving the relay two seconds to take what has been
// appended. The table stays on the relay.
func (l *Log) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	k := l.link
	k.mu.Lock()
	for len(k.outbox.writes) > 0 && k.outage == nil && k.failure == nil && ctx.Err() == nil {
		k.await(ctx, protocol.Forever)
	}
	k.mu.Unlock()
	k.stop()
	<-k.stopped
	l.copyLock.Lock()
	defer l.copyLock.Unlock()
	l.copy.close()
}
