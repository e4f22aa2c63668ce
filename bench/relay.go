package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol"
)

// A Relay makes one new table on a real relay, and connects each seat to it over a link
// like the given network's. Stop must end all that it started, since whatever is left
// running would be charged to the next case.
type Relay func(ctx context.Context, network Network, config protocol.Config) (logs []protocol.Log, stop func() error, err error)

// overRelay returns the task that times the subject's table on one real network.
func (s *subject) overRelay(runs *networkRuns) *task {
	name := fmt.Sprintf("relay at %v", runs.network.Latency)
	return &task{name: name, subject: s, share: dealShare, run: func(ctx context.Context, _ func(string)) error {
		// The clock is real here, and a slow group must not be timed out.
		config := s.config
		config.TimeLimit = time.Hour
		logs, stop, err := s.relay(ctx, runs.network, config)
		if err != nil {
			return err
		}
		runtime.GC() // so that the table does not pay for starting the relay
		before := cputime.Now()
		times, err := s.timePhases(ctx, logs, config)
		cpu := cputime.Now() - before
		if err := errors.Join(err, stop()); err != nil {
			return err
		}
		runs.measured = append(runs.measured, times)
		runs.measuredCPU = append(runs.measuredCPU, cpu)
		return nil
	}}
}

// timePhases plays a table, and returns how much later the last seat ends each phase
// than the one before.
func (s *subject) timePhases(ctx context.Context, logs []protocol.Log, config protocol.Config) ([]time.Duration, error) {
	var mu sync.Mutex
	ends := make([]time.Duration, len(s.phases))
	start := time.Now()
	err := allSeats(ctx, config.Seats, func(ctx context.Context, seat int, fail func(error)) {
		phase := 0
		endPhase := func(string) {
			mu.Lock()
			defer mu.Unlock()
			ends[phase] = time.Since(start)
			phase++
		}
		fail(s.script.playOn(ctx, logs[seat], config, seat, endPhase))
		endPhase("")
	})
	return lengths(ends), err
}
