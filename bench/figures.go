package bench

import (
	"cmp"
	"slices"
	"time"

	"example.com/mentalpoker/protocol"
)

// result sums up the subject's runs, however few of them were made.
func (s *subject) result() Result {
	info := s.config.Group.Info()
	r := Result{
		Group: info.Name, SecurityBits: info.SecurityBits, ConstantTime: info.ConstantTime, Path: info.Path,
		Setting: Setting{
			Game: s.config.Game, Argument: s.config.Argument.Name(), Mode: s.config.Mode.String(), Dealing: s.config.Dealing.String(),
			Players: s.config.Seats, Deck: s.config.Cards, Dropout: s.dropout,
		},
		Encrypt: estimate(s.encrypt.samples), Strip: estimate(s.strip.samples),
		Prove: estimate(s.prove.samples), Verify: estimate(s.verify.samples),
	}
	if s.config.Mode == protocol.Proved {
		r.ProofBytes = s.moves.ProofSize()
	}
	if len(s.tables) == 0 {
		return r
	}
	r.Deal = s.cost(WholeDeal, 0, len(s.phases))
	for i, name := range s.phases {
		r.Phases = append(r.Phases, s.cost(name, i, i+1))
	}
	if from, to, ok := s.toFirstCard(); ok {
		first := s.cost("", from, to)
		r.FirstCard, r.FirstCardHops = first.Modelled, first.Hops
	}
	for _, runs := range s.networks {
		r.Networks = append(r.Networks, NetworkTimes{
			Network:  runs.network,
			Modelled: s.waits(warm(runs.modelled)), OneCore: s.waits(warm(runs.oneCore)), Measured: s.waits(runs.measured),
			MeasuredCPU: estimate(runs.measuredCPU),
		})
	}
	return r
}

// toFirstCard returns the range of phases from the shuffle to the private cards. A
// user's game has none.
func (s *subject) toFirstCard() (from, to int, ok bool) {
	from = slices.Index(s.phases, PhaseShuffle)
	to = max(slices.Index(s.phases, PhaseCards), slices.Index(s.phases, PhaseHole)) + 1
	return from, to, from >= 0
}

func (s *subject) waits(runs [][]time.Duration) Waits {
	if len(runs) == 0 {
		return Waits{}
	}
	w := Waits{Deal: span(runs, 0, len(s.phases))}
	for i := range s.phases {
		w.Phases = append(w.Phases, span(runs, i, i+1))
	}
	if from, to, ok := s.toFirstCard(); ok {
		w.FirstCard = span(runs, from, to)
	}
	return w
}

// span estimates the time of a range of phases, from the time of each in each run.
func span(runs [][]time.Duration, from, to int) Estimate {
	var samples []time.Duration
	for _, phases := range runs {
		samples = append(samples, sum(phases[from:to]))
	}
	return estimate(samples)
}

// cost sums the phases from one index up to, but excluding, another.
func (s *subject) cost(name string, from, to int) Cost {
	c, seats := Cost{Name: name}, s.config.Seats
	typical := s.typicalTable()
	for phase := from; phase < to; phase++ {
		counts, first := typical.counts[phase], s.tables[0].counts[phase]
		counts.Allocations, counts.AllocatedBytes, counts.Operations = first.Allocations, first.AllocatedBytes, first.Operations
		c.add(counts)
		c.Hops += typical.hops[phase]
	}
	var total, mean, busiest []time.Duration
	bySeat := make([][]time.Duration, seats)
	for _, h := range warm(s.tables) {
		cpu := make([]time.Duration, seats)
		for seat := range seats {
			cpu[seat] = sum(h.cpu[seat][from:to])
			bySeat[seat] = append(bySeat[seat], cpu[seat])
		}
		total, mean = append(total, sum(cpu)), append(mean, sum(cpu)/time.Duration(seats))
		busiest = append(busiest, slices.Max(cpu))
	}
	c.CPU, c.PerSeat, c.Busiest = estimate(total), estimate(mean), estimate(busiest)
	if len(s.networks) > 0 {
		c.Modelled = span(warm(s.networks[0].modelled), from, to)
	}
	for _, samples := range bySeat {
		c.Seats = append(c.Seats, estimate(samples))
	}
	return c
}

// typicalTable returns the run with the median log, since a game's length may
// depend on its cards.
func (s *subject) typicalTable() table {
	size := func(t table) (bytes int64) {
		for _, c := range t.counts {
			bytes += c.Bytes
		}
		return bytes
	}
	return slices.SortedFunc(slices.Values(s.tables), func(a, b table) int { return cmp.Compare(size(a), size(b)) })[len(s.tables)/2]
}

// warm leaves out the first run, which ran cold and was slowed by counting,
// if the rest still give a 95% interval.
func warm[T any](runs []T) []T {
	if len(runs) > enoughRuns {
		return runs[1:]
	}
	return runs
}

func sum(times []time.Duration) (total time.Duration) {
	for _, t := range times {
		total += t
	}
	return total
}
