package session

import (
	"context"
	"errors"
	"time"

	"example.com/mentalpoker/protocol"
)

// close ends a host's duties, and removes its table if there is nothing to resume.
func (h *host) close(ctx context.Context) (err error) {
	if h.ending != nil {
		h.drain(ctx, *h.ending)
		// If the wait is interrupted, the same plan serves the end of the table again.
		h.discard = ctx.Err() == nil
	}
	if h.server != nil {
		err = h.server.Close()
	}
	if h.discard {
		err = errors.Join(err, h.clear())
	}
	return err
}

// drain keeps the host's own relay up until everyone has read the end. A guest who is
// away has the table's time limit to return.
func (h *host) drain(ctx context.Context, report protocol.Report) {
	// The longest wait is for someone who neither reads on nor goes.
	const noticeAfter, longest = 3 * time.Second, time.Minute
	if h.server == nil {
		return
	}
	t := h.table
	notice := time.AfterFunc(noticeAfter, func() { t.options.notify(Progress, "Waiting for the others to read the end of the table.") })
	defer notice.Stop()

	// A guest that timed out or cheated may never say that it is done.
	readers := len(report.Names)
	for _, fault := range report.Out {
		if fault.Seat > h.plan.Bots && fault.Cause != protocol.Left {
			readers--
		}
	}
	forPresent, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	forAbsent, cancel := context.WithTimeout(forPresent, t.Match.Config.TimeLimit)
	defer cancel()
	if h.server.Drain(forAbsent, readers) != nil {
		_ = h.server.Drain(forPresent, 0) // The host goes either way.
	}
}

// clear removes the booking first, so that a crash leaves no half of a table to resume.
func (h *host) clear() error {
	storage := h.table.options.Storage
	if err := storage.Remove(bookingName); err != nil {
		return err
	}
	return storage.Clear(hostedFolder)
}
