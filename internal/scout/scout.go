// Package scout lets one reader of a recorded log use every core.
//
// A log can only be read in order, because each entry's meaning depends on those before
// it. But nearly every check passes. So a second reader, the scout, runs ahead: it hands
// each check to a worker, and goes on as if it had passed. The real reader, the follower,
// comes to the same checks in the same order, and finds them done.
//
// Once a check has failed, the scout is on a wrong path. The follower then dismisses it,
// and does that check and all the rest itself. So the scout changes no result.
package scout

import (
	"bytes"
	"context"
)

// leadPerWorker is how many notes a scout may be ahead, which bounds its memory.
const leadPerWorker = 32

// A Role is a reader's part: the scout's or the follower's. The nil Role does all
// its work itself. A Role is for one goroutine.
type Role struct {
	notes chan *note
	// checks is nil for the follower.
	checks chan<- func()

	dismissed <-chan struct{}
	dismiss   context.CancelFunc
}

// A Log is a log whose reader has a role.
type Log interface{ Role() *Role }

// A note is the outcome of one piece of work on some bytes of the log.
type note struct {
	about []byte
	// done is closed once value is set, which it is not for a check that failed.
	done  chan struct{}
	value any
}

// Start runs read as the scout, with some workers, and returns the follower's role.
// They all stop when ctx ends, which it must once the follower is finished.
func Start(ctx context.Context, workers int, read func(context.Context, *Role)) *Role {
	ctx, dismiss := context.WithCancel(ctx)
	notes, checks := make(chan *note, workers*leadPerWorker), make(chan func(), workers*leadPerWorker)
	for range workers {
		go func() {
			for check := range checks {
				check()
			}
		}()
	}
	go func() {
		defer close(notes)
		defer close(checks)
		// On a wrong path a game may meet what no real deal has, such as two aces of spades.
		// If a panic has any other cause, the follower will come to it too.
		defer func() { _ = recover() }()
		read(ctx, &Role{notes: notes, checks: checks, dismissed: ctx.Done()})
	}()
	return &Role{notes: notes, dismissed: ctx.Done(), dismiss: dismiss}
}

// Check returns the result of check, which is expected to be good. It may run on another
// goroutine, later, so it must read only what never changes.
func Check[T comparable](r *Role, about []byte, good T, check func() T) T {
	switch {
	case r == nil:
	case r.checks != nil:
		n := r.leave(about)
		r.checks <- func() {
			defer close(n.done)
			if check() == good {
				n.value = true
			}
		}
		return good
	case r.take(about) == true:
		return good
	}
	return check()
}

// Share returns the result of work, which the scout needs at once. The follower gets the
// same value, so neither may change it.
func Share[T any](r *Role, about []byte, work func() (T, error)) (T, error) {
	switch {
	case r == nil:
	case r.checks != nil:
		value, err := work()
		n := r.leave(about)
		defer close(n.done)
		if err == nil {
			n.value = value
		}
		return value, err
	default:
		if value, ok := r.take(about).(T); ok {
			return value, nil
		}
	}
	return work()
}

// leave adds a note, when there is room for one.
func (r *Role) leave(about []byte) *note {
	n := &note{about: about, done: make(chan struct{})}
	select {
	case r.notes <- n:
	case <-r.dismissed:
	}
	return n
}

// take returns the value of the next note, or nil if the scout can no longer be believed.
func (r *Role) take(about []byte) any {
	select {
	case <-r.dismissed:
		return nil
	default:
	}
	if n, ok := <-r.notes; ok && bytes.Equal(n.about, about) {
		if <-n.done; n.value != nil {
			return n.value
		}
	}
	r.dismiss()
	return nil
}
