package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/bench/internal/chart"
)

// SVG writes the main plot: the groups and arguments of the first setting, by the
// time and the bytes of a whole deal.
func SVG(w io.Writer, r bench.Report) error {
	p := newPlotter(sideBySide(r))
	if len(p.results) == 0 {
		return errors.New("no deal was finished, so there is nothing to plot")
	}
	_, err := io.WriteString(w, p.sideBySide())
	return err
}

// A plotter draws the cases that finished a deal, with one colour for each group.
type plotter struct {
	machine bench.Machine
	streets bool
	results []bench.Result
	first   []bench.Result // those of the first setting, fastest first
	colours map[string]string
}

func newPlotter(r bench.Report) plotter {
	p := plotter{machine: r.Machine, streets: r.Streets, results: filter(r.Results, dealt), colours: map[string]string{}}
	for i, results := range byGroup(p.results) {
		p.colours[results[0].Group] = chart.Colour(i)
	}
	p.first = ranking(r)
	return p
}

func byGroup(results []bench.Result) [][]bench.Result {
	return partition(results, func(r bench.Result) string { return r.Group })
}

const whiskerKey = "A whisker is the 95% interval of the median or, with under six runs, their range."

func value(e bench.Estimate) chart.Value {
	return chart.Value{Mid: float64(e.Median), Low: float64(e.Low), High: float64(e.High)}
}

func (p plotter) bars(title string, panels ...chart.Panel) string {
	var rows []chart.Row
	for _, r := range p.first {
		note := fmt.Sprintf("%d bits", r.SecurityBits)
		if r.ConstantTime {
			note += ", constant-time"
		}
		rows = append(rows, chart.Row{Label: printable(r.Group), Note: note, Colour: p.colours[r.Group]})
	}
	code := ""
	if path := p.first[0].Path; path != "" {
		code = fmt.Sprintf(" The first row ran on %s.", printable(path))
	}
	subtitle := fmt.Sprintf("Median %s on one core of %s, %s.%s Less is better.", p.machine.Clock, p.machine.CPU, p.machine.Go, code)
	return chart.Bars(chart.Heading{Title: title + ": " + describeSetting(p.first[0].Setting), Subtitle: subtitle, Key: whiskerKey}, rows, panels...)
}

func (p plotter) sideBySide() string {
	times, sizes := chart.Panel{Title: "Time, summed over all seats", Format: nanoseconds}, chart.Panel{Title: "Bytes in the log", Format: byteSize}
	for _, r := range p.first {
		times.Values = append(times.Values, value(r.Deal.CPU))
		sizes.Values = append(sizes.Values, chart.Value{Mid: float64(r.Deal.Bytes)})
	}
	if p.streets && !ownGame(p.first[0].Setting) {
		return p.bars("A whole deal, street by street", times, sizes)
	}
	return p.bars("A whole deal", times, sizes)
}

func (p plotter) moves() string {
	var panels []chart.Panel
	for i, m := range movesOf(p.first[0]) {
		panel := chart.Panel{Title: m.name, Format: nanoseconds}
		for _, r := range p.first {
			panel.Values = append(panel.Values, value(movesOf(r)[i].time))
		}
		if m.time.Runs > 0 {
			panels = append(panels, panel)
		}
	}
	return p.bars("One seat's moves", panels...)
}

func (p plotter) lines(h chart.Heading, x chart.Axis, results []bench.Result, at func(bench.Result) float64) string {
	var all []chart.Series
	for _, results := range byGroup(results) {
		s := chart.Series{Label: printable(results[0].Group), Colour: p.colours[results[0].Group]}
		for _, r := range results {
			s.Points = append(s.Points, chart.Point{X: at(r), Y: value(r.Deal.CPU)})
		}
		slices.SortFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		all = append(all, s)
	}
	h.Key = whiskerKey
	return chart.Lines(h, x, chart.Axis{Title: "Time of a whole deal, summed over all seats", Format: nanoseconds}, all)
}

// againstLatency returns a plot of the first setting for each bandwidth that has several
// latencies above zero.
func (p plotter) againstLatency() (plots []string) {
	byBandwidth := func(r bench.Result) [][]bench.NetworkTimes {
		delayed := filter(r.Networks, func(n bench.NetworkTimes) bool { return n.Latency > 0 })
		slices.SortStableFunc(delayed, func(a, b bench.NetworkTimes) int { return cmp.Compare(a.Latency, b.Latency) })
		return partition(delayed, func(n bench.NetworkTimes) int64 { return n.Bandwidth })
	}
	for i, networks := range byBandwidth(p.first[0]) {
		if len(networks) < 2 {
			continue
		}
		var all []chart.Series
		for _, r := range p.first {
			model := chart.Series{Label: printable(r.Group), Colour: p.colours[r.Group]}
			measured := chart.Series{Label: model.Label + ", measured", Colour: model.Colour, Dashed: true}
			for _, n := range byBandwidth(r)[i] {
				model.Points = append(model.Points, chart.Point{X: float64(n.Latency), Y: value(n.Modelled.Deal)})
				if n.Measured.Deal.Runs > 0 {
					measured.Points = append(measured.Points, chart.Point{X: float64(n.Latency), Y: value(n.Measured.Deal)})
				}
			}
			all = append(all, model, measured)
		}
		all = filter(all, func(s chart.Series) bool { return len(s.Points) > 0 })
		plots = append(plots, chart.Lines(chart.Heading{
			Title:    "Growth with latency: " + describeSetting(p.first[0].Setting),
			Subtitle: "Solid lines are the model, with " + describeBandwidth(networks[0].Bandwidth) + ". Both axes are logarithmic.",
			Key:      whiskerKey,
		}, chart.Axis{Title: "Latency, each way", Format: nanoseconds}, chart.Axis{Title: "Elapsed time of a whole deal", Format: nanoseconds}, all))
	}
	return plots
}

func (p plotter) timeAgainstBytes() string {
	h := chart.Heading{Title: "Time against bytes: " + describeSetting(p.first[0].Setting), Subtitle: "Both axes are logarithmic. The lower left is best."}
	return p.lines(h, chart.Axis{Title: "Bytes in the log", Format: byteSize}, p.first, func(r bench.Result) float64 { return float64(r.Deal.Bytes) })
}

// A dimension is a size that a sweep can vary.
type dimension struct {
	name  string
	field func(*bench.Setting) *int
	rest  func(bench.Setting) string
}

func dimensions() []dimension {
	return []dimension{
		{"players", func(s *bench.Setting) *int { return &s.Players }, func(s bench.Setting) string { return whole(s.Deck) + " cards" }},
		{"deck size", func(s *bench.Setting) *int { return &s.Deck }, func(s bench.Setting) string { return whole(s.Players) + " players" }},
	}
}

// growth returns a plot for each run of settings that differ in d alone.
func (p plotter) growth(d dimension) (plots []string) {
	size := func(r bench.Result) float64 { return float64(*d.field(&r.Setting)) }
	for _, results := range partition(p.results, func(r bench.Result) bench.Setting {
		*d.field(&r.Setting) = 0
		return r.Setting
	}) {
		x := chart.Axis{Title: d.name, Format: func(v float64) string { return whole(int(v)) }}
		for _, same := range partition(results, size) {
			x.Ticks = append(x.Ticks, size(same[0]))
		}
		if len(x.Ticks) == 2 { // a third shows that the axis is logarithmic
			if middle := math.Round(math.Sqrt(x.Ticks[0] * x.Ticks[1])); !slices.Contains(x.Ticks, middle) {
				x.Ticks = append(x.Ticks, middle)
			}
		}
		if s := results[0].Setting; len(x.Ticks) > 1 {
			plots = append(plots, p.lines(chart.Heading{
				Title:    fmt.Sprintf("Growth with %s: %s, %s", d.name, d.rest(s), describeRules(s)),
				Subtitle: "Both axes are logarithmic, so the slope is the exponent of growth.",
			}, x, results, size))
		}
	}
	return plots
}
