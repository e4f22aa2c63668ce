package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/mentalpoker/bench"
)

// A table is laid out alike as text and as HTML.
type table struct {
	Title string
	Head  []string
	Rows  [][]string
	// The first Labels columns are words, and the rest are figures.
	Labels int
}

// A section is tables of one kind, and the notes that explain them.
type section struct {
	Title  string
	Tables []table
	Notes  []string
}

func summary(r bench.Report) section {
	s := section{Title: "Side by side"}
	anyThin := false
	for _, results := range bySetting(r.Results) {
		t := table{Title: describeSetting(results[0].Setting), Labels: 4, Head: []string{
			"group", "security", "const. time", "code path", "encrypt", "prove", "verify", "strip", "runs", "proof", "whole deal", "95% CI", "runs", "bytes",
		}}
		for _, result := range results {
			constant, proof, bytes := "no", absent, absent
			if result.ConstantTime {
				constant = "yes"
			}
			if result.ProofBytes > 0 {
				proof = byteSize(float64(result.ProofBytes))
			}
			if dealt(result) {
				bytes = byteSize(float64(result.Deal.Bytes))
			}
			row := []string{printable(result.Group), whole(result.SecurityBits) + " bits", constant, printable(result.Path)}
			moveRuns := result.Encrypt.Runs
			for _, m := range movesOf(result) {
				row, anyThin = append(row, starred(m.time)), anyThin || thin(m.time)
				if m.time.Runs > 0 {
					moveRuns = min(moveRuns, m.time.Runs)
				}
			}
			deal := result.Deal.CPU
			t.Rows = append(t.Rows, append(row, whole(moveRuns), proof, median(deal), spread(deal), whole(deal.Runs), bytes))
			anyThin = anyThin || thin(deal)
		}
		s.Tables = append(s.Tables, t)
	}
	played := "two cards each, and a board of five dealt with them"
	if r.Streets {
		played = "two cards each, and a board of five dealt street by street"
	}
	if games := len(filter(r.Results, func(r bench.Result) bool { return ownGame(r.Setting) })); games == len(r.Results) {
		played = "the whole game that is named"
	} else if games > 0 {
		played += ", unless a game is named"
	}
	s.Notes = []string{
		fmt.Sprintf("Medians of %s on one core. Encrypt, prove (a shuffle), verify and strip are one seat's move, and proof is a shuffle's.", r.Machine.Clock),
		fmt.Sprintf("A whole deal sums all seats, from opening to closing: %s.", played),
		"Moves and deals are timed apart, so each has its own count of runs. That of the moves is the least among them.",
	}
	if anyThin {
		s.Notes = append(s.Notes, "* marks under six runs, too few for a 95% interval; their range stands in. A larger budget gives more.")
	}
	return s
}

// ranking returns the groups of the first setting that finished a deal, fastest first.
func ranking(r bench.Report) []bench.Result {
	settings := bySetting(filter(r.Results, dealt))
	if len(settings) == 0 {
		return nil
	}
	slices.SortStableFunc(settings[0], func(a, b bench.Result) int { return cmp.Compare(a.Deal.CPU.Median, b.Deal.CPU.Median) })
	return settings[0]
}

// advice names the fastest group at each level of security. It keeps to one way of
// dealing, since that is not to be chosen for speed.
func advice(r bench.Report) (lines []string) {
	ranked := ranking(withArguments(r))
	if len(ranked) < 2 {
		return nil
	}
	covered := -1
	for _, best := range ranked {
		if best.SecurityBits <= covered {
			continue
		}
		line := fmt.Sprintf("Fastest for up to %d-bit security: %s", best.SecurityBits, printable(best.Group))
		if !best.ConstantTime {
			line += ", which is not constant-time"
			if i := slices.IndexFunc(ranked, func(r bench.Result) bool { return r.ConstantTime && r.SecurityBits > covered }); i >= 0 {
				line += fmt.Sprintf(" (%s is, at %d bits)", printable(ranked[i].Group), ranked[i].SecurityBits)
			}
		}
		covered, lines = best.SecurityBits, append(lines, line+".")
	}
	return lines
}

// dropouts gives the cost of each recovery.
func dropouts(r bench.Report) section {
	s := section{Title: "Recovering from a dropout", Notes: []string{
		"The last seat leaves before the flop, and the others draw the stock again. CPU sums their time. A seat that",
		"falls silent costs the time limit as well. Seals go with the old stock, so each later street must make its own.",
	}}
	for _, results := range bySetting(filter(withArguments(r).Results, func(r bench.Result) bool { return r.Dropout && dealt(r) })) {
		t := table{Title: "Recovery: " + describeSetting(results[0].Setting), Labels: 1, Head: []string{
			"group", "CPU", "95% CI", "busiest seat", "bytes", "round trips",
		}}
		for _, result := range results {
			for _, c := range result.Phases {
				if c.Name == bench.PhaseRecover {
					t.Rows = append(t.Rows, []string{
						printable(result.Group), median(c.CPU), spread(c.CPU), median(c.Busiest), byteSize(float64(c.Bytes)), whole(c.Hops),
					})
				}
			}
		}
		s.Tables = append(s.Tables, t)
	}
	return s
}

func phases(r bench.Report) section {
	s := section{Title: "Phase by phase", Notes: []string{
		"CPU, allocations and operations sum all seats. Per seat is their mean, and busiest the most that one took.",
		"Powers are single exponentiations. Secret and public terms are those of constant-time and variable-time",
		"multi-exponentiations. A held round's messages are its receipts and its release. Hops are round trips on the critical path.",
	}}
	for _, result := range filter(r.Results, dealt) {
		t := table{Title: printable(result.Group) + ": " + describeSetting(result.Setting), Labels: 1, Head: []string{
			"phase", "CPU", "95% CI", "per seat", "busiest", "allocs", "allocated",
			"powers", "secret", "public", "hashes", "decodings", "bytes", "msgs", "hops",
		}}
		for _, c := range costsOf(result) {
			o := c.Operations
			t.Rows = append(t.Rows, []string{
				phaseName(c), median(c.CPU), spread(c.CPU), median(c.PerSeat), median(c.Busiest),
				whole(c.Allocations), byteSize(float64(c.AllocatedBytes)),
				whole(o.Powers), whole(o.SecretTerms), whole(o.PublicTerms), whole(o.Hashes), whole(o.Decodings),
				byteSize(float64(c.Bytes)), whole(c.Messages), whole(c.Hops),
			})
		}
		s.Tables = append(s.Tables, t)
	}
	return s
}
