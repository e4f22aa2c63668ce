package session

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/protocol"
)

// withScout returns a recorded log for one reader, ahead of whom read runs on the other
// cores. Call stop when that reader is finished. The log is not read after it returns.
func withScout(ctx context.Context, log protocol.Log, read func(context.Context, protocol.Log)) (_ protocol.Log, stop func()) {
	cores := runtime.GOMAXPROCS(0)
	if cores == 1 {
		return log, func() {}
	}
	ctx, dismiss := context.WithCancel(ctx)
	var mu sync.Mutex
	ahead, behind := &branch{Log: log, mu: &mu}, &branch{Log: log, mu: &mu}
	ahead.other, behind.other = behind, ahead
	behind.role = scout.Start(ctx, cores, func(ctx context.Context, role *scout.Role) {
		ahead.role = role
		defer ahead.stop()
		read(ctx, ahead)
	})
	return behind, func() {
		dismiss()
		behind.stop() // which waits for any read that has begun
	}
}

// A branch is one of two readers of a log that can be read only once. Whichever comes
// to an entry first keeps it for the other.
type branch struct {
	protocol.Log
	role *scout.Role

	// mu is shared by both, and guards the log and the fields below.
	mu      *sync.Mutex
	other   *branch
	kept    []reading
	stopped bool
}

// A reading is what one call of Next gave.
type reading struct {
	entry protocol.Entry
	err   error
}

// Role implements [scout.Log].
func (b *branch) Role() *scout.Role { return b.role }

// Next implements [protocol.Log]. Both readers meet each of the log's errors, but
// neither meets the end of the other's context.
func (b *branch) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return protocol.Entry{}, err
	}
	if len(b.kept) > 0 {
		first := b.kept[0]
		b.kept[0], b.kept = reading{}, b.kept[1:]
		return first.entry, first.err
	}
	entry, err := b.Log.Next(ctx, wait)
	cancelled := err != nil && errors.Is(err, ctx.Err())
	if !cancelled && !b.other.stopped {
		b.other.kept = append(b.other.kept, reading{entry, err})
	}
	return entry, err
}

func (b *branch) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.kept, b.stopped = nil, true
}
