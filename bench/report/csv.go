package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/bench"
)

const (
	caseColumns    = "group security_bits constant_time code_path game argument mode players deck proof_bytes kind name"
	timeColumns    = "median_ns low_ns high_ns confidence runs"
	costColumns    = "per_seat_ns per_seat_low_ns per_seat_high_ns busiest_seat_ns allocations allocated_bytes powers secret_terms public_terms products hashes decodings bytes messages hops"
	machineColumns = "model_latency_ns model_bandwidth_bits_per_second partial clock cpu os arch go commit"
	dealingColumns = "dealing deposits deposit_bytes"
)

// CSV writes a row for each figure of each case. Its kind is "move", "phase" or,
// for a time on the modelled network, "model". Only a phase has counts.
func CSV(w io.Writer, r bench.Report) error {
	var latency, bandwidth string
	if n := r.Network; n != nil {
		latency, bandwidth = whole(int64(n.Latency)), whole(n.Bandwidth)
	}
	m := r.Machine
	stamp := []string{latency, bandwidth, strconv.FormatBool(r.Partial), m.Clock, inert(m.CPU), m.OS, m.Arch, m.Go, inert(m.Commit)}
	rows := [][]string{strings.Fields(caseColumns + " " + timeColumns + " " + costColumns + " " + machineColumns + " " + dealingColumns)}
	noCost := make([]string, len(strings.Fields(costColumns))+2)
	for _, result := range r.Results {
		add := func(kind, name string, e bench.Estimate, cost []string) {
			if e.Runs == 0 {
				return
			}
			rows = append(rows, slices.Concat([]string{
				inert(result.Group), whole(result.SecurityBits), strconv.FormatBool(result.ConstantTime), inert(result.Path),
				inert(result.Game), inert(result.Argument), result.Mode, whole(result.Players), whole(result.Deck), whole(result.ProofBytes), kind, name,
			}, interval(e), []string{strconv.FormatFloat(e.Confidence, 'f', 4, 64), whole(e.Runs)}, cost[:len(cost)-2], stamp, []string{result.Dealing}, cost[len(cost)-2:]))
		}
		for _, m := range movesOf(result) {
			add("move", m.name, m.time, noCost)
		}
		for _, c := range costsOf(result) {
			add("phase", c.Name, c.CPU, costCells(c))
		}
		add("model", "first-card", result.FirstCard, noCost)
		for _, c := range costsOf(result) {
			add("model", c.Name, c.Modelled, noCost)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func interval(e bench.Estimate) []string {
	return []string{whole(int64(e.Median)), whole(int64(e.Low)), whole(int64(e.High))}
}

func costCells(c bench.Cost) []string {
	cells, o := interval(c.PerSeat), c.Operations
	for _, n := range []int64{
		int64(c.Busiest.Median), c.Allocations, c.AllocatedBytes,
		o.Powers, o.SecretTerms, o.PublicTerms, o.Products, o.Hashes, o.Decodings, c.Bytes, c.Messages, int64(c.Hops), c.Deposits, c.DepositBytes,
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
