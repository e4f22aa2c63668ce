// Package report writes a [bench.Report] for people and for programs. Names of
// groups, arguments and games stay text in every format, whatever they contain.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// JSON writes the whole report as one object.
func JSON(w io.Writer, r bench.Report) error {
	if r.Results == nil {
		r.Results = []bench.Result{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// A timing is a time and the name of what took it.
type timing struct {
	name string
	time bench.Estimate
}

// movesOf returns the single operations of a result.
func movesOf(r bench.Result) []timing {
	return []timing{{"encrypt", r.Encrypt}, {"prove", r.Prove}, {"verify", r.Verify}, {"strip", r.Strip}}
}

// costsOf returns a result's phases and then their sum, if a hand was finished.
func costsOf(r bench.Result) []bench.Cost {
	if !dealt(r) {
		return nil
	}
	return append(slices.Clip(r.Phases), r.Deal)
}

// phaseName is the name for people. In the formats for programs the sum is just "deal".
func phaseName(c bench.Cost) string {
	if c.Name == bench.WholeDeal {
		return "whole deal"
	}
	return c.Name
}

func dealt(r bench.Result) bool { return r.Deal.CPU.Runs > 0 }

// partition groups results by a key, in order of first appearance.
func partition[T any, K comparable](results []T, key func(T) K) (parts [][]T) {
	index := map[K]int{}
	for _, r := range results {
		i, ok := index[key(r)]
		if !ok {
			i, index[key(r)], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[i] = append(parts[i], r)
	}
	return parts
}

// sideBySide moves whatever is being compared from each result's setting to the name of
// its group, so that the rivals meet in one table and one plot. It returns a copy.
func sideBySide(r bench.Report) bench.Report {
	bothDealings := len(partition(filter(r.Results, proved), func(r bench.Result) string { return r.Dealing })) > 1
	// One group's rows stay next to each other.
	r.Results = slices.Concat(byGroup(withArguments(r).Results)...)
	for i := range r.Results {
		result := &r.Results[i]
		if bothDealings && proved(*result) {
			result.Group, result.Dealing = result.Group+" / "+result.Dealing, ""
		}
		if result.Dropout {
			result.Group, result.Dropout = result.Group+" / dropout", false
		}
	}
	return r
}

// withArguments is sideBySide for the arguments alone. It returns a copy.
func withArguments(r bench.Report) bench.Report {
	r.Results = slices.Clone(r.Results)
	if len(partition(r.Results, func(r bench.Result) string { return r.Argument })) < 2 {
		return r
	}
	for i, result := range r.Results {
		r.Results[i].Group, r.Results[i].Argument = result.Group+" / "+result.Argument, ""
	}
	return r
}

func proved(r bench.Result) bool { return r.Mode == protocol.Proved.String() }

func bySetting(results []bench.Result) [][]bench.Result {
	return partition(results, func(r bench.Result) bench.Setting { return r.Setting })
}

func filter[T any](results []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(results), func(r T) bool { return !keep(r) })
}

// printable keeps a name from moving the cursor or breaking a line.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, name)
}

func describeMachine(m bench.Machine) string {
	return fmt.Sprintf("%s, %s/%s, %s, commit %s", m.CPU, m.OS, m.Arch, m.Go, m.Commit)
}

func describeSetting(s bench.Setting) string {
	return fmt.Sprintf("%d players, %d cards, %s", s.Players, s.Deck, describeRules(s))
}

// describeRules words all of a setting but its sizes.
func describeRules(s bench.Setting) string {
	rules := s.Mode + " mode"
	if s.Mode == protocol.Proved.String() && s.Argument != "" {
		rules = "proved with " + printable(s.Argument)
	}
	if s.Dealing != "" {
		rules += ", dealt " + strings.ReplaceAll(s.Dealing, "-", " ")
	}
	if s.Dropout {
		rules += ", with a dropout"
	}
	if ownGame(s) {
		rules += ", playing " + printable(s.Game)
	}
	return rules
}

func ownGame(s bench.Setting) bool { return s.Game != game.DealName }

func describeNetwork(n bench.Network) string {
	return fmt.Sprintf("%v each way between seat and relay, %s", n.Latency, describeBandwidth(n.Bandwidth))
}

func describeBandwidth(bits int64) string {
	if bits == 0 {
		return "unlimited bandwidth"
	}
	return scaled(float64(bits), "bit/s", "kbit/s", "Mbit/s", "Gbit/s")
}

// scaled gives three significant digits in the fitting unit, of units 1,000 apart.
func scaled(v float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v, units = v/1000, units[1:]
	}
	if v >= 999.5 {
		return fmt.Sprintf("%.0f %s", v, units[0])
	}
	return fmt.Sprintf("%.3g %s", v, units[0])
}

func nanoseconds(v float64) string    { return scaled(v, "ns", "µs", "ms", "s") }
func byteSize(v float64) string       { return scaled(v, "B", "kB", "MB", "GB") }
func whole[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

const absent = "–"

func median(e bench.Estimate) string {
	if e.Runs == 0 {
		return absent
	}
	return nanoseconds(float64(e.Median))
}

// thin reports whether an estimate has too few runs for a 95% interval.
func thin(e bench.Estimate) bool { return e.Runs > 0 && e.Confidence < 0.95 }

// starred is median for a figure whose interval is not shown beside it.
func starred(e bench.Estimate) string {
	if thin(e) {
		return median(e) + "*"
	}
	return median(e)
}

// spread gives the farther end of the interval, and a star if it is thin.
func spread(e bench.Estimate) string {
	if e.Runs < 2 {
		return absent
	}
	far := max(e.High-e.Median, e.Median-e.Low)
	s := fmt.Sprintf("±%.0f%%", math.Ceil(100*float64(far)/float64(max(e.Median, time.Nanosecond))))
	if thin(e) {
		s += "*"
	}
	return s
}
