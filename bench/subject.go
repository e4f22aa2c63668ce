package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"example.com/mentalpoker/bench/internal/workload"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol"
)

// A subject is a case, and all that has been measured of it.
type subject struct {
	config  protocol.Config
	script  script
	network *Network

	moves                         *workload.Moves
	encrypt, prove, verify, strip series

	phases []string
	tables []table
}

// A series is the timings of one move.
type series struct {
	calls   int // in each sample
	samples []time.Duration
}

// A table is the figures of one run.
type table struct {
	counts   []Counts          // by phase; only the first run has allocations and operations
	hops     []int             // by phase
	cpu      [][]time.Duration // by seat, then by phase
	modelled []time.Duration   // by phase
}

func (s *subject) String() string {
	c := s.config
	return fmt.Sprintf("%s, %d players, %d cards, %s %s, %s, %s", c.Group.Info().Name, c.Seats, c.Cards, c.Mode, c.Game, c.Dealing, c.Argument.Name())
}

func (s *subject) begun() bool { return len(s.encrypt.samples) > 0 }

func (s *subject) tasks() []*task {
	proved := s.config.Mode == protocol.Proved
	foreign := min(holeCards*(s.config.Seats-1)+boardCards, s.config.Cards)
	tasks := []*task{
		s.move("encrypt", &s.encrypt, func() error { _, err := s.moves.Encrypt(); return err }),
		s.move("strip", &s.strip, func() error { s.moves.Strip(foreign, proved); return nil }),
	}
	if proved {
		tasks = append(tasks,
			s.move("prove", &s.prove, func() error { s.moves.Shuffle(); return nil }),
			s.move("verify", &s.verify, func() error { return s.moves.Verify() }))
	}
	return append(tasks, &task{name: WholeDeal, subject: s, share: dealShare, run: s.deal})
}

// dealShare is a deal's claim on the budget, where a single move has 1.
const dealShare = 20

// sampleSpan is long enough to hide the cost of reading the clock and of cold caches.
const sampleSpan = 10 * time.Millisecond

func (s *subject) move(name string, into *series, work func() error) *task {
	return &task{name: name, subject: s, share: 1, prepare: s.prepareMoves, run: func(context.Context, func(string)) error {
		t, err := cputime.Repeat(cputime.Now, max(into.calls, 1), work)
		if err == nil && into.calls == 0 {
			if into.calls = cputime.Calls(sampleSpan, t); into.calls > 1 {
				t, err = cputime.Repeat(cputime.Now, into.calls, work)
			}
		}
		if err == nil {
			into.samples = append(into.samples, t)
		}
		return err
	}}
}

func (s *subject) prepareMoves() (err error) {
	if s.moves == nil {
		s.moves, err = workload.New(s.config.Group, s.config.Argument, s.config.Cards)
	}
	return err
}

func (s *subject) deal(ctx context.Context, moved func(phase string)) error {
	m := newMeter(s.config.Seats, len(s.tables) == 0, moved)
	runtime.GC() // so that no hand pays for another's garbage
	if err := m.play(ctx, s.config, s.script); err != nil {
		return err
	}
	times := table{counts: m.counts, hops: m.hops()}
	for range m.seats {
		times.cpu = append(times.cpu, make([]time.Duration, len(m.phases)))
	}
	for _, e := range m.events {
		times.cpu[e.seat][e.phase] += e.cpu
	}
	if s.network != nil {
		times.modelled = s.network.replay(m.trace, true)
	}
	s.phases, s.tables = m.phases, append(s.tables, times)
	return nil
}

func (s *subject) result() Result {
	info := s.config.Group.Info()
	r := Result{
		Group: info.Name, SecurityBits: info.SecurityBits, ConstantTime: info.ConstantTime, Path: info.Path,
		Setting: Setting{s.config.Game, s.config.Argument.Name(), s.config.Mode.String(), s.config.Dealing.String(), s.config.Seats, s.config.Cards},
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
	if shuffle := slices.Index(s.phases, PhaseShuffle); shuffle >= 0 {
		r.FirstCard = s.cost("", shuffle, max(slices.Index(s.phases, PhaseHole), shuffle+1)+1).Modelled
	}
	return r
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
	var total, mean, busiest, modelled []time.Duration
	bySeat := make([][]time.Duration, seats)
	for _, h := range s.timedTables() {
		cpu := make([]time.Duration, seats)
		for seat := range seats {
			cpu[seat] = sum(h.cpu[seat][from:to])
			bySeat[seat] = append(bySeat[seat], cpu[seat])
		}
		total, mean = append(total, sum(cpu)), append(mean, sum(cpu)/time.Duration(seats))
		busiest = append(busiest, slices.Max(cpu))
		if s.network != nil {
			modelled = append(modelled, sum(h.modelled[from:to]))
		}
	}
	c.CPU, c.PerSeat, c.Busiest, c.Modelled = estimate(total), estimate(mean), estimate(busiest), estimate(modelled)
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

// timedTables leaves out the first run, which ran cold and was slowed by counting,
// if the rest still give a 95% interval.
func (s *subject) timedTables() []table {
	if len(s.tables) > 6 {
		return s.tables[1:]
	}
	return s.tables
}

func sum(times []time.Duration) (total time.Duration) {
	for _, t := range times {
		total += t
	}
	return total
}
