package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"example.com/mentalpoker/bench"
)

// Benchstat writes every run in Go's benchmark format. The parts of a name are
// keys, so `benchstat -col /group` puts the groups side by side.
func Benchstat(w io.Writer, r bench.Report) error {
	var b strings.Builder
	m := r.Machine
	fmt.Fprintf(&b, "goos: %s\ngoarch: %s\ncpu: %s\nclock: %s\n", m.OS, m.Arch, m.CPU, m.Clock)
	// As configuration lines, these would stop benchstat from comparing two builds.
	fmt.Fprintf(&b, "# %s, commit %s\n", m.Go, m.Commit)
	if r.Partial {
		fmt.Fprintln(&b, "#", partialNote)
	}
	for _, result := range r.Results {
		keys := fmt.Sprintf("group=%s/game=%s/argument=%s/mode=%s/players=%d/deck=%d/dealing=%s/dropout=%t",
			key(result.Group), key(result.Game), key(result.Argument), result.Mode, result.Players, result.Deck, result.Dealing, result.Dropout)
		runs := func(kind, name string, e bench.Estimate, counts string) {
			for _, t := range e.Samples {
				fmt.Fprintf(&b, "Benchmark%s/step=%s/%s 1 %d ns/op%s\n", kind, name, keys, t, counts)
				counts = "" // they come from one run
			}
		}
		for _, m := range movesOf(result) {
			runs("Move", m.name, m.time, "")
		}
		for _, c := range costsOf(result) {
			runs("Phase", c.Name, c.CPU, fmt.Sprintf(" %d B/op %d allocs/op %d log-B/op %d msgs/op %d hops/op",
				c.AllocatedBytes, c.Allocations, c.Bytes, c.Messages, c.Hops))
		}
		for _, n := range result.Networks {
			network := fmt.Sprintf("/latency=%v/bandwidth=%d", n.Latency, n.Bandwidth)
			runs("Measured", "cpu"+network, n.MeasuredCPU, "")
			for _, source := range sourcesOf(result, n) {
				for _, wait := range source.times(result) {
					runs(source.benchmark, wait.name+network, wait.time, "")
				}
			}
		}
	}
	for _, unit := range []string{"B/op", "allocs/op", "log-B/op", "msgs/op", "hops/op"} {
		fmt.Fprintf(&b, "Unit %s assume=exact\n", unit)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// key makes a name one part of a benchmark's name.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '/' || unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, printable(name))
}
