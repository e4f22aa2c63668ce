package protocol

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// A Verdict sums up a log.
type Verdict string

// The verdicts. A log gets the first that applies.
const (
	// VerdictCheated means that a seat's own signed messages convict it.
	VerdictCheated Verdict = "cheated"
	// VerdictTruncated means that the log stops early, or lacks a closing signature
	// or, in showdown mode, the keys of a seat that left.
	VerdictTruncated Verdict = "truncated"
	// VerdictTimeouts means complete, but with timeouts, which no log can prove.
	VerdictTimeouts Verdict = "timeouts"
	// VerdictComplete means that every step verifies and the end is signed.
	VerdictComplete Verdict = "complete"
)

// A Report is the public record of a table.
type Report struct {
	Verdict Verdict
	// Head is the hash of the table's history. If two participants' heads differ
	// at the end, the log was forked.
	Head [32]byte
	// Names are the seats' names.
	Names []string
	// Out lists the seats that were put out, in order.
	Out []*Fault
	// Unsigned lists the seats whose closing signature is missing. They are not out.
	Unsigned []int
	// Entries and Bytes count what this participant read.
	Entries int
	Bytes   int64
}

func (t *Table) report(closed bool, unsigned []int) Report {
	c := t.chain
	r := Report{Verdict: VerdictComplete, Head: c.head, Out: t.faults, Unsigned: unsigned, Entries: c.entries, Bytes: c.bytes}
	for _, member := range c.roster {
		r.Names = append(r.Names, member.Name)
	}
	has := func(cause Cause) bool {
		return slices.ContainsFunc(r.Out, func(f *Fault) bool { return f.Cause == cause })
	}
	switch {
	case has(Cheated):
		r.Verdict = VerdictCheated
	case !closed || len(unsigned) > 0 || t.unchecked:
		r.Verdict = VerdictTruncated
	case has(TimedOut):
		r.Verdict = VerdictTimeouts
	}
	return r
}

// close collects signatures on the final head from the seats that played the last
// hand to its end, and erases this seat's secrets. It waits for at most the time
// limit. A spectator also reads all that is there already: an audit must find a
// late signature, and damage after the last one.
func (t *Table) close(ctx context.Context) (unsigned []int, err error) {
	c, due := t.chain, t.hand.in
	if c.me != nil && c.me.behind(c.height) {
		return nil, c.me.short(c.height)
	}
	var silence time.Duration
	for quiet := true; ; {
		var wait time.Duration
		if due.count() > 0 && max(c.waited, silence) < c.limit {
			wait = c.patience()
		} else if c.me != nil {
			break
		}
		if (quiet || c.overdue()) && c.seat != Spectator && due.has(c.seat) {
			if err := c.sayOnce(ctx, wire.Close, c.seat, nil); err != nil {
				return nil, err
			}
		}
		m, err := c.read(ctx, wait)
		quiet = errors.Is(err, ErrQuiet)
		if quiet && wait == 0 || errors.Is(err, errEnded) {
			break
		}
		switch {
		case quiet:
			silence += wait
		case err != nil:
			return nil, err
		case m.Kind == wire.Close && len(m.Body) == 0 && c.authentic(&m):
			due.remove(m.Seat)
		}
	}
	if c.me != nil {
		err = c.me.erase()
	}
	return due.list(), err
}
