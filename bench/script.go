package bench

import (
	"context"
	"fmt"
	"sync"

	"example.com/mentalpoker/protocol"
)

// A script is one seat's part in a measured table. It calls enter as each phase
// after PhaseOpen begins.
type script func(ctx context.Context, lobby *protocol.Lobby, seat int, enter func(phase string)) error

// playOn hosts or joins the table on a log, and plays the seat's part.
func (part script) playOn(ctx context.Context, log protocol.Log, config protocol.Config, seat int, enter func(phase string)) (err error) {
	var lobby *protocol.Lobby
	if seat == 0 {
		lobby, err = protocol.Host(log, config)
	} else {
		lobby, err = protocol.Join(ctx, log, config)
	}
	if err != nil {
		return err
	}
	return part(ctx, lobby, seat, enter)
}

// allSeats runs a goroutine for each seat. It returns the first error that one of them
// gives to fail, which also stops the others.
func allSeats(ctx context.Context, seats int, play func(ctx context.Context, seat int, fail func(error))) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	fail := func(err error) {
		if err != nil {
			cancel(err)
		}
	}
	var running sync.WaitGroup
	for seat := range seats {
		running.Go(func() { play(ctx, seat, fail) })
	}
	running.Wait()
	return context.Cause(ctx)
}

// checkHonest keeps a broken group, argument or game from getting a figure. Only the
// leaver, which may be Nobody, is allowed to have left.
func checkHonest(r protocol.Report, leaver int) error {
	for _, fault := range r.Out {
		if fault.Seat != leaver || fault.Cause != protocol.Left {
			return fmt.Errorf("a seat was put out: %w", fault)
		}
	}
	if r.Verdict != protocol.VerdictComplete {
		return fmt.Errorf("the verdict is %s", r.Verdict)
	}
	return nil
}
