package report

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/bench"
)

// waiting returns the sections on what players wait for.
func waiting(r bench.Report) []section {
	return []section{roundTrips(r), dropouts(r), networks(sideBySide(r))}
}

// phaseColumns returns the phases that any of the results has, in the order of play.
func phaseColumns(results []bench.Result) []string {
	all := []string{
		bench.PhaseOpen, bench.PhaseShuffle, bench.PhaseCards, bench.PhaseSeal, bench.PhaseHole, bench.PhaseRecover,
		bench.PhaseFlop, bench.PhaseTurn, bench.PhaseRiver, bench.PhaseReveal, bench.PhasePlay, bench.PhaseClose,
	}
	return filter(all, func(name string) bool {
		return slices.ContainsFunc(results, func(r bench.Result) bool { return phaseIndex(r, name) >= 0 })
	})
}

func phaseIndex(r bench.Result, name string) int {
	return slices.IndexFunc(r.Phases, func(c bench.Cost) bool { return c.Name == name })
}

// phaseCells returns a cell for each column, given the cell of the result's phase i.
func phaseCells(r bench.Result, columns []string, cell func(i int) string) (cells []string) {
	for _, name := range columns {
		if i := phaseIndex(r, name); i >= 0 {
			cells = append(cells, cell(i))
		} else {
			cells = append(cells, absent)
		}
	}
	return cells
}

// roundTrips has one row for all groups, arguments and decks, which do not change the count.
func roundTrips(r bench.Report) section {
	results := filter(r.Results, dealt)
	if len(results) == 0 {
		return section{}
	}
	columns := phaseColumns(results)
	t := table{Title: "Round trips on the critical path", Labels: 1}
	t.Head = slices.Concat([]string{"table", "first card"}, columns, []string{"whole deal"})
	for _, same := range partition(results, describeTurns) {
		result, firstCard := same[0], absent
		if result.FirstCardHops > 0 {
			firstCard = whole(result.FirstCardHops)
		}
		cells := phaseCells(result, columns, func(i int) string { return whole(result.Phases[i].Hops) })
		t.Rows = append(t.Rows, slices.Concat([]string{describeTurns(result), firstCard}, cells, []string{whole(result.Deal.Hops)}))
	}
	return section{Title: "What players wait for", Tables: []table{t}, Notes: []string{
		"A round trip is from a seat to the relay and out to the others. First card is from the start of the shuffle until",
		"all have read their cards. Dealing in turn lets the last seat see a card and back out of it; dealing together does not.",
	}}
}

// describeTurns words all that decides who waits for whom.
func describeTurns(r bench.Result) string {
	r.Argument = ""
	if ownGame(r.Setting) {
		return describeSetting(r.Setting) // its length may depend on its deck
	}
	return fmt.Sprintf("%d players, %s", r.Players, describeRules(r.Setting))
}

// A source is one way of finding the times on a network, under its name in each format.
type source struct {
	label, kind, benchmark string
	bench.Waits
	// cpu is all the computing that went into those times.
	cpu bench.Estimate
}

// sourcesOf returns those that have times.
func sourcesOf(r bench.Result, n bench.NetworkTimes) []source {
	return filter([]source{
		{"model", "model", "Model", n.Modelled, r.Deal.CPU},
		{"model, one core", "model-one-core", "ModelOneCore", n.OneCore, r.Deal.CPU},
		{"measured", "measured", "Measured", n.Measured, n.MeasuredCPU},
	}, func(s source) bool { return s.Deal.Runs > 0 })
}

// times lists the source's times under their names for programs.
func (s source) times(r bench.Result) []timing {
	times := []timing{{"first-card", s.FirstCard}}
	for i, time := range s.Phases {
		times = append(times, timing{r.Phases[i].Name, time})
	}
	return append(times, timing{bench.WholeDeal, s.Deal})
}

func networks(r bench.Report) section {
	s := section{Title: "On a network", Notes: []string{
		"This is a model, not a measurement: the real messages and CPU times, replayed with a core for each seat.",
		"It has no loss, jitter, framing or disk.",
	}}
	measured := slices.ContainsFunc(r.Results, func(r bench.Result) bool { return len(r.Networks) > 0 && r.Networks[0].OneCore.Deal.Runs > 0 })
	if measured {
		s.Notes = []string{
			"The model replays the real messages and CPU times with a core for each seat, as players have. Measured is elapsed time",
			"over a real relay and delayed connections, all on one core of this machine, so compare it with the model on one core.",
			"The excess over that is the work of the relay and its clients, which is the difference in CPU; waiting for the disk or",
			"for other programs; and, on a narrow link, the bytes that wrap each entry. * marks under six runs.",
		}
	}
	for _, results := range bySetting(filter(r.Results, dealt)) {
		for i := range results[0].Networks {
			s.Tables = append(s.Tables, networkTable(results, i, measured))
		}
	}
	return s
}

// networkTable gives the times of one setting on one of the report's networks.
func networkTable(results []bench.Result, network int, measured bool) table {
	columns := phaseColumns(results)
	subject := describeNetwork(results[0].Networks[network].Network) + ": " + describeSetting(results[0].Setting)
	t := table{Title: "Model of " + subject, Labels: 1, Head: slices.Concat([]string{"group", "first card"}, columns, []string{"whole deal"})}
	if measured {
		t.Title, t.Labels = "Model and measurement of "+subject, 2
		t.Head = append(slices.Insert(t.Head, 1, "source"), "95% CI", "excess", "CPU")
	}
	for _, result := range results {
		n := result.Networks[network]
		for _, source := range sourcesOf(result, n) {
			cells := phaseCells(result, columns, func(i int) string { return median(source.Phases[i]) })
			row := slices.Concat([]string{printable(result.Group), median(source.FirstCard)}, cells, []string{median(source.Deal)})
			if measured {
				row = append(slices.Insert(row, 1, source.label), spread(source.Deal), excess(source, n), median(source.cpu))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// excess says by how much a measurement exceeds the model that it should match.
func excess(s source, n bench.NetworkTimes) string {
	if s.kind != "measured" {
		return absent
	}
	return fmt.Sprintf("%+.0f%%", 100*(float64(s.Deal.Median)/float64(n.OneCore.Deal.Median)-1))
}
