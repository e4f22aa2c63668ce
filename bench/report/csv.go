package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/bench"
)

// New columns go at the end, so that a program may rely on a column's position.
const (
	caseColumns    = "group security_bits constant_time code_path game argument mode players deck proof_bytes kind name"
	timeColumns    = "median_ns low_ns high_ns confidence runs"
	costColumns    = "per_seat_ns per_seat_low_ns per_seat_high_ns busiest_seat_ns allocations allocated_bytes powers secret_terms public_terms products hashes decodings bytes messages hops"
	machineColumns = "model_latency_ns model_bandwidth_bits_per_second partial clock cpu os arch go commit"
	dealingColumns = "dealing dropout deposits deposit_bytes"
)

// A figure is one row of a case.
type figure struct {
	kind, name string
	time       bench.Estimate
	cost       *bench.Cost    // only for a phase
	network    *bench.Network // nil if the report has none
}

// CSV writes a row for each figure of each case. Its kind is "move", "phase" or, for a
// time on a network, "model", "model-one-core" or "measured". Only a phase has counts.
func CSV(w io.Writer, r bench.Report) error {
	rows := [][]string{strings.Fields(strings.Join([]string{caseColumns, timeColumns, costColumns, machineColumns, dealingColumns}, " "))}
	for _, result := range r.Results {
		var figures []figure
		for _, m := range movesOf(result) {
			figures = append(figures, figure{"move", m.name, m.time, nil, r.Network})
		}
		for _, c := range costsOf(result) {
			figures = append(figures, figure{"phase", c.Name, c.CPU, &c, r.Network})
		}
		for _, n := range result.Networks {
			for _, source := range sourcesOf(result, n) {
				for _, wait := range source.times(result) {
					figures = append(figures, figure{source.kind, wait.name, wait.time, nil, &n.Network})
				}
			}
			figures = append(figures, figure{"measured", "cpu", n.MeasuredCPU, nil, &n.Network})
		}
		for _, f := range figures {
			if f.time.Runs > 0 {
				rows = append(rows, f.row(r, result))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (f figure) row(r bench.Report, result bench.Result) []string {
	cost, deposits, network := make([]string, len(strings.Fields(costColumns))), make([]string, 2), make([]string, 2)
	if f.cost != nil {
		cost, deposits = costCells(*f.cost), []string{whole(f.cost.Deposits), whole(f.cost.DepositBytes)}
	}
	if f.network != nil {
		network = []string{whole(int64(f.network.Latency)), whole(f.network.Bandwidth)}
	}
	m := r.Machine
	return slices.Concat(
		[]string{inert(result.Group), whole(result.SecurityBits), strconv.FormatBool(result.ConstantTime), inert(result.Path)},
		[]string{inert(result.Game), inert(result.Argument), result.Mode, whole(result.Players), whole(result.Deck), whole(result.ProofBytes), f.kind, f.name},
		interval(f.time), []string{strconv.FormatFloat(f.time.Confidence, 'f', 4, 64), whole(f.time.Runs)},
		cost, network, []string{strconv.FormatBool(r.Partial), m.Clock, inert(m.CPU), m.OS, m.Arch, m.Go, inert(m.Commit)},
		[]string{result.Dealing, strconv.FormatBool(result.Dropout)}, deposits,
	)
}

func interval(e bench.Estimate) []string {
	return []string{whole(int64(e.Median)), whole(int64(e.Low)), whole(int64(e.High))}
}

func costCells(c bench.Cost) []string {
	cells, o := interval(c.PerSeat), c.Operations
	for _, n := range []int64{
		int64(c.Busiest.Median), c.Allocations, c.AllocatedBytes,
		o.Powers, o.SecretTerms, o.PublicTerms, o.Products, o.Hashes, o.Decodings, c.Bytes, c.Messages, int64(c.Hops),
	} {
		cells = append(cells, whole(n))
	}
	return cells
}

// inert keeps a spreadsheet from taking a name for a formula.
func inert(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}
