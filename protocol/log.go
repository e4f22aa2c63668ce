package protocol

import (
	"context"
	"errors"
	"math"
	"time"
)

// MaxEntry bounds the data of an entry. The largest move in a built-in group fits.
const MaxEntry = 32 << 20

// Forever is the wait of a seat that is only keeping an eye on the log while its
// [Player] decides.
const Forever time.Duration = math.MaxInt64

var (
	// ErrQuiet is a [Log]'s answer when no entry came in time.
	ErrQuiet = errors.New("no new entry")
	// ErrTruncated reports a log that ends, or is damaged, before its table closes.
	ErrTruncated = errors.New("the log is incomplete")
)

// An Entry is one record of a log. Nobody may change its data.
type Entry struct {
	// Time is when the log took the entry. Only differences matter.
	Time time.Time
	Data []byte
}

// A Log is one participant's connection to a table's single ordered log. It is
// trusted for order, time and delivery, never for secrecy or integrity. A table
// calls one method at a time. A log that strangers can write to must limit their
// rate: a seat reads every entry before it moves.
type Log interface {
	// Append submits data. It may be lost or logged twice.
	Append(ctx context.Context, data []byte) error
	// Next returns the entry after the last that it returned, starting from the
	// first. If none comes within wait, which may be zero, it returns ErrQuiet.
	// A log that can never grow returns io.EOF, or ErrTruncated if it is damaged.
	// If ctx ends first, no entry is lost.
	Next(ctx context.Context, wait time.Duration) (Entry, error)
}

// Recorded returns a log that gives record each entry as it is read, such as to
// write a file. If record fails, reading does, so a seat stops and can resume.
func Recorded(log Log, record func(Entry) error) Log { return recorded{log, record} }

type recorded struct {
	Log
	record func(Entry) error
}

func (r recorded) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := r.Log.Next(ctx, wait)
	if err == nil {
		err = r.record(entry)
	}
	return entry, err
}
