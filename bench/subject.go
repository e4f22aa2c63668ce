package bench

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"example.com/mentalpoker/bench/internal/workload"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol"
)

// A subject is a case, and all that has been measured of it.
type subject struct {
	config  protocol.Config
	dropout bool
	script  script
	relay   Relay

	moves                         *workload.Moves
	encrypt, prove, verify, strip series

	phases   []string
	tables   []table
	networks []*networkRuns
}

// networkRuns are the times on one network, by run and then by phase.
type networkRuns struct {
	network                     Network
	modelled, oneCore, measured [][]time.Duration
	measuredCPU                 []time.Duration // by run
}

// A series is the timings of one move.
type series struct {
	calls   int // in each sample
	samples []time.Duration
}

// A table is the figures of one run.
type table struct {
	counts []Counts          // by phase; only the first run has allocations and operations
	hops   []int             // by phase
	cpu    [][]time.Duration // by seat, then by phase
}

func (s *subject) String() string {
	c := s.config
	name := fmt.Sprintf("%s, %d players, %d cards, %s %s, %s, %s", c.Group.Info().Name, c.Seats, c.Cards, c.Mode, c.Game, c.Dealing, c.Argument.Name())
	if s.dropout {
		name += ", with a dropout"
	}
	return name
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
	tasks = append(tasks, &task{name: WholeDeal, subject: s, share: dealShare, run: s.deal})
	if s.relay != nil {
		for _, runs := range s.networks {
			tasks = append(tasks, s.overRelay(runs))
		}
	}
	return tasks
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
	for _, runs := range s.networks {
		runs.modelled = append(runs.modelled, runs.network.replay(m.trace, coreEach))
		if s.relay != nil {
			runs.oneCore = append(runs.oneCore, runs.network.replay(m.trace, oneCore))
		}
	}
	s.phases, s.tables = m.phases, append(s.tables, times)
	return nil
}
