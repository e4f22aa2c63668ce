package protocol

import (
	"context"
	"errors"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/chain"
)

// MaxEntry bounds the data of an entry. The largest move in a built-in group fits.
const MaxEntry = 32 << 20

// Forever is the wait of a seat that is only keeping an eye on the log while its
// [Player] decides.
const Forever = chain.Forever

var (
	// ErrQuiet is a [Log]'s answer when no entry came in time.
	ErrQuiet = errors.New("no new entry")
	// ErrTruncated reports a log that ends, or is damaged, before its table closes.
	ErrTruncated = chain.ErrTruncated
	// ErrStalled is an ErrTruncated for a participant that can only read, once nobody
	// has written for twice the time limit, or before the table is full for ten times
	// the limit. Running it again follows the table from the start.
	ErrStalled = chain.ErrStalled
)

// An Entry is one record of a log. Nobody may change its data.
type Entry struct {
	// Time is when the log took the entry. Only differences matter.
	Time time.Time
	Data []byte
	// Mark is set by the log itself, as the time is. No writer can choose it.
	Mark Mark
}

// A Mark says who made an entry: a participant, or a [Holder] itself.
type Mark = hold.Mark

// A Log is one participant's connection to a table's single ordered log. It is
// trusted for order, time and delivery, never for secrecy or integrity. A table
// calls one method at a time. A log that strangers can write to must limit their
// rate: a seat reads every entry before it moves.
//
// A log may also be a [Holder], a [DeadlineLog], a [LimitedLog] or a [BookmarkLog].
// One that wraps another keeps the first three by having a method Unwrap() Log.
type Log interface {
	// Append submits data. It may be lost or logged twice.
	Append(ctx context.Context, data []byte) error
	// Next returns the entry after the last that it returned, starting from the
	// first. If none comes within wait, which may be zero, it returns ErrQuiet.
	// A log that can never grow returns io.EOF, or ErrTruncated if it is damaged.
	// If ctx ends first, no entry is lost.
	Next(ctx context.Context, wait time.Duration) (Entry, error)
}

// A Holder is a [Log] that can hold a round, as package hold describes. Only on such
// a log can seats open a card all at once, so that none can see it and then back out.
type Holder interface {
	Log
	// Holds reports whether this log can hold rounds after all. One that cannot is
	// taken for a plain Log.
	Holds() bool
	// Deposit submits a deposit. Like an entry it may be lost, and sending it again
	// is harmless: the first one from a key stands.
	Deposit(ctx context.Context, deposit hold.Deposit) error
}

// A DeadlineLog is a [Log] that can drop a move which comes too late. That matters
// because the others could read a late move even though it no longer counts. With
// this guard, Next need not ask a server whether there are entries on their way.
type DeadlineLog interface {
	Log
	// AppendBefore is Append, except that the data is dropped if the log's clock has
	// reached the deadline and the log has entries that Next has not returned.
	AppendBefore(ctx context.Context, data []byte, deadline time.Time) error
}

// A BookmarkLog is a [Log] that can skip what an earlier run has read, so that a
// seat comes back to a long table as quickly as to a short one.
type BookmarkLog interface {
	Log
	// Bookmark returns the position after the last entry that Next returned.
	Bookmark() []byte
	// Seek makes Next go on from a bookmark, which is at or past its position. If it
	// cannot use the bookmark, it returns false and changes nothing.
	Seek(ctx context.Context, bookmark []byte) (bool, error)
}

// A LimitedLog is a [Log] that takes only so much from each seat.
type LimitedLog interface {
	Log
	// NearlyFull reports whether this seat has room for little more than one hand. The
	// seat then leaves as the next hand begins, so that the table still closes in order.
	NearlyFull() bool
}

// Recorded returns a log that gives record each entry as it is read, such as to
// write a file. If record fails, reading does, so a seat stops and can resume.
func Recorded(log Log, record func(Entry) error) Log { return recorded{log, record} }

type recorded struct {
	Log
	record func(Entry) error
}

func (r recorded) Unwrap() Log { return r.Log }

func (r recorded) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := r.Log.Next(ctx, wait)
	if err == nil {
		err = r.record(entry)
	}
	return entry, err
}
