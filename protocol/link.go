package protocol

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/chain"
)

// A link is a [Log] as the chain uses it, with whichever optional methods it has.
type link struct {
	log Log
	// idleWait is how long a table that waits for a post stays silent.
	idleWait time.Duration
	// onEntry, if set, sees each entry that is read.
	onEntry func(Entry)
}

var errCannotHold = fmt.Errorf("%w: it deals together, and this log cannot hold a round; "+
	"a Log that wraps a protocol.Holder needs an Unwrap method", ErrTerms)

// ability returns the log, or else the first that it wraps, that has the methods of T.
func ability[T any](log Log) (found T, ok bool) {
	for {
		found, ok = log.(T)
		wrapper, wraps := log.(interface{ Unwrap() Log })
		if ok || !wraps {
			return found, ok
		}
		log = wrapper.Unwrap()
	}
}

func (l *link) holds() bool {
	holder, ok := ability[Holder](l.log)
	return ok && holder.Holds()
}

func (l *link) nearlyFull() bool {
	limited, ok := ability[LimitedLog](l.log)
	return ok && limited.NearlyFull()
}

func (l *link) Next(ctx context.Context, wait time.Duration) (chain.Entry, bool, error) {
	if _, virtual := ability[*MemoryLog](l.log); wait == chain.Idle && !virtual {
		wait = l.idleWait // only a virtual clock needs to know that the wait has no end
	}
	entry, err := l.log.Next(ctx, wait)
	switch {
	case errors.Is(err, ErrQuiet):
		return chain.Entry{}, false, nil
	case err != nil:
		return chain.Entry{}, false, err
	case l.onEntry != nil:
		l.onEntry(entry)
	}
	return chain.Entry(entry), true, nil
}

func (l *link) Append(ctx context.Context, message []byte, deadline time.Time) error {
	if guarded, ok := ability[DeadlineLog](l.log); ok && !deadline.IsZero() {
		return guarded.AppendBefore(ctx, message, deadline)
	}
	return l.log.Append(ctx, message)
}

func (l *link) Deposit(ctx context.Context, deposit hold.Deposit) error {
	if !l.holds() {
		return errCannotHold
	}
	holder, _ := ability[Holder](l.log)
	return holder.Deposit(ctx, deposit)
}

// Bookmark and Seek never look inside a wrapper, which may need to see every entry.
func (l *link) Bookmark() []byte {
	if log, ok := l.log.(BookmarkLog); ok {
		return log.Bookmark()
	}
	return nil
}

func (l *link) Seek(ctx context.Context, bookmark []byte) (bool, error) {
	if log, ok := l.log.(BookmarkLog); ok {
		return log.Seek(ctx, bookmark)
	}
	return false, nil
}
