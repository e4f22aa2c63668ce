package protocol

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/chain"
)

// A Verdict sums up a log.
type Verdict string

// The verdicts. A log gets the first that applies.
const (
	// VerdictCheated means that a seat's own signed messages convict it.
	VerdictCheated Verdict = "cheated"
	// VerdictTruncated means that the log is cut off or damaged. In version 1 it also
	// means that a closing signature is missing or, in showdown mode, the keys of a
	// seat that left.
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
	// at the end, the log was forked, and [Compare] says where.
	Head [32]byte
	// Names are the seats' names.
	Names []string
	// Out lists the seats that were put out, in order.
	Out []*Fault
	// Timeouts lists every timeout, including those of seats that came back afterwards.
	Timeouts []*Fault
	// Unsigned lists the seats whose closing signature is missing. They are timed out
	// for that, unless the log is cut off first, and the game's result stands.
	Unsigned []int
	// Entries and Bytes count what this participant read.
	Entries int
	Bytes   int64
}

// An ending is how the closing round went.
type ending struct {
	// cut says that it was not played to its end.
	cut      bool
	unsigned []int
}

// close collects signatures on the final head from the seats that played the last hand
// to its end, and from any that gave the order to end. It then erases this seat's secrets.
func (r *referee) close(ctx context.Context) ending {
	first := r.Number()
	outcomes, unsigned, err := r.chain.Close(ctx, r.table.dealer.InHand)
	if signer := r.chain.Signer(); err == nil && signer != nil {
		err = signer.Erase()
	}
	if err != nil {
		r.failure = err
		return ending{cut: true}
	}
	// The game is over, so a seat that sulks can no longer change its result.
	for i, outcome := range outcomes {
		if outcome.Result != chain.Answered {
			r.expel(&Fault{Step{Number: first + i, Seat: outcome.Seat, Action: Closing}, TimedOut, errNoMove})
		}
	}
	return ending{cut: len(outcomes) == 0 && !unsigned.Empty(), unsigned: unsigned.List()}
}

func (r *referee) report(end ending) Report {
	t := r.table
	report := Report{Verdict: VerdictComplete, Head: r.chain.Head(), Names: View{t}.Names(), Out: slices.Clone(r.faults), Timeouts: r.timeouts, Unsigned: end.unsigned}
	report.Entries, report.Bytes = r.chain.Counts()

	// Version 1 lets a hand stand that such a seat's keys were needed to check.
	leftWithKeys := func(f *Fault) bool { return f.Cause == Left && t.dealer.KeptKeys.Has(f.Seat) }
	switch {
	case slices.ContainsFunc(r.faults, func(f *Fault) bool { return f.Cause == Cheated }):
		report.Verdict = VerdictCheated
	case end.cut || t.config.Version == 1 && slices.ContainsFunc(r.faults, leftWithKeys):
		report.Verdict = VerdictTruncated
	case len(r.timeouts) > 0:
		report.Verdict = VerdictTimeouts
	}
	return report
}
