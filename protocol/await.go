package protocol

import (
	"context"
	"errors"
	"sync"

	"example.com/mentalpoker/protocol/internal/wire"
)

// A draft is a message that is not yet signed.
type draft struct {
	kind wire.Kind
	body []byte
}

// A composer makes this seat's move.
type composer struct {
	compose func(ctx context.Context) (draft, error)
	// slow says that a person may be deciding, so the log must be watched meanwhile.
	slow bool
}

// await returns the entry that ends the awaited seat's turn: its move, or another
// seat's claim that it has timed out. The caller judges it and advances the chain.
func (c *chain) await(ctx context.Context, seat int, mover composer) (wire.Message, error) {
	if seat == c.seat && c.speaks() {
		return c.takeTurn(ctx, mover)
	}
	for claimed := false; ; {
		m, err := c.read(ctx, c.patience())
		quiet := errors.Is(err, ErrQuiet)
		switch {
		case err != nil && !quiet:
			return m, err
		case c.decides(&m, seat):
			return m, nil
		case !c.speaks():
			continue
		case c.waited >= c.limit && (quiet || !claimed || c.overdue()):
			claimed, err = true, c.say(ctx, wire.Claim, c.seat, nil)
		case quiet:
			err = c.say(ctx, wire.Tick, c.seat, nil)
		}
		if err != nil {
			return m, err
		}
	}
}

// decides reports whether m ends the awaited seat's turn. Whatever does not is
// skipped, and nobody is blamed: the log may repeat or misplace any message.
func (c *chain) decides(m *wire.Message, awaited int) bool {
	switch m.Kind {
	case wire.Tick, wire.Close:
		return false
	case wire.Claim:
		return m.Seat != awaited && len(m.Body) == 0 && c.waited >= c.limit && c.authentic(m)
	default:
		return m.Seat == awaited && c.authentic(m)
	}
}

// takeTurn reads the log to its end before composing a move and again before
// signing it, because a strip that comes too late can still be read.
func (c *chain) takeTurn(ctx context.Context, mover composer) (wire.Message, error) {
	var move draft
	composed, sent := c.me.signed(c.head) != nil, false
	for {
		wait := c.patience()
		if !sent {
			wait = 0
		}
		m, err := c.read(ctx, wait)
		quiet := errors.Is(err, ErrQuiet)
		switch {
		case !quiet && (err != nil || c.decides(&m, c.seat)):
			return m, err
		case !quiet && (!sent || !c.overdue()):
		case composed:
			sent, err = true, c.sayOnce(ctx, move.kind, c.seat, move.body)
		case mover.slow:
			if move, m, err = c.composeWatching(ctx, mover); m.Bytes != nil {
				return m, nil
			}
			composed = true
		default:
			move, err = mover.compose(ctx)
			composed = true
		}
		if err != nil {
			return m, err
		}
	}
}

// composeWatching cancels the composer if the turn ends, or the log fails, first.
func (c *chain) composeWatching(ctx context.Context, mover composer) (move draft, ending wire.Message, err error) {
	watching, stop := context.WithCancel(ctx)
	var logErr error
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer stop()
		for watching.Err() == nil {
			m, err := c.read(watching, Forever)
			if err == nil && c.decides(&m, c.seat) {
				ending = m
				return
			}
			if err != nil && !errors.Is(err, ErrQuiet) && watching.Err() == nil {
				logErr = err
				return
			}
		}
	})
	move, err = mover.compose(watching)
	stop()
	watcher.Wait()
	if logErr != nil {
		err = logErr
	}
	return move, ending, err
}
