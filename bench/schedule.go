package bench

import (
	"context"
	"fmt"
	"time"
)

// A task takes one sample of a subject each time that it is run.
type task struct {
	name    string
	subject *subject
	share   int           // of the budget, relative to other tasks
	cost    time.Duration // of its first run
	prepare func() error  // may be nil
	run     func(ctx context.Context, moved func(phase string)) error
}

// A scheduler interleaves the runs of all tasks, so that a change in the machine's
// load or clock speed meets every case alike.
type scheduler struct {
	tasks    []*task
	runs     int
	budget   time.Duration
	progress func(fraction float64, doing string)
}

// enoughRuns is the fewest that give a 95% interval for a median.
const enoughRuns = 6

// firstPass is the progress bar's share for the runs whose lengths are not yet known.
const firstPass = 0.5

func (s *scheduler) run(ctx context.Context) error {
	deadline := time.Now().Add(s.budget)
	for i, t := range s.tasks {
		var err error
		if t.cost, err = s.once(ctx, t, firstPass*float64(i)/float64(len(s.tasks))); err != nil {
			return err
		}
	}
	// However long the slow cases took, the quick ones still deserve an interval.
	left := max(time.Until(deadline), s.budget/5)
	deadline = time.Now().Add(left)
	repeats := allot(s.tasks, left, s.runs-1)
	var planned, done time.Duration
	rounds := 0
	for i, n := range repeats {
		planned, rounds = planned+time.Duration(n)*s.tasks[i].cost, max(rounds, n)
	}
	for round := range rounds {
		for i, t := range s.tasks {
			if !due(round, rounds, repeats[i]) || time.Until(deadline) < t.cost {
				continue
			}
			if _, err := s.once(ctx, t, firstPass+(1-firstPass)*float64(done)/float64(planned)); err != nil {
				return err
			}
			done += t.cost
		}
	}
	return nil
}

// once runs a task, and returns how long it would take to run it again.
func (s *scheduler) once(ctx context.Context, t *task, fraction float64) (time.Duration, error) {
	show := func(step string) {
		if s.progress != nil {
			s.progress(fraction, step+": "+t.subject.String())
		}
	}
	show(t.name)
	err := ctx.Err()
	if err == nil && t.prepare != nil {
		err = t.prepare()
	}
	start := time.Now()
	if err == nil {
		err = t.run(ctx, show)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", t.subject, err)
	}
	return max(time.Since(start), 1), nil
}

// allot shares time out among the tasks, and returns how many more runs each gets.
// What a task cannot use goes to the others.
func allot(tasks []*task, left time.Duration, most int) []int {
	runs := make([]int, len(tasks))
	for {
		next := -1
		spent := func(i int) time.Duration {
			share := tasks[i].share
			if runs[i]+1 < enoughRuns {
				// Otherwise a quick deal would get all its runs, and its moves no interval.
				share = dealShare
			}
			return time.Duration(runs[i]+1) * tasks[i].cost / time.Duration(share)
		}
		for i, t := range tasks {
			if runs[i] < most && t.cost <= left && (next < 0 || spent(i) < spent(next)) {
				next = i
			}
		}
		if next < 0 {
			return runs
		}
		runs[next]++
		left -= tasks[next].cost
	}
}

// due spreads n runs evenly over the rounds, centred so that none waits for the last.
func due(round, rounds, n int) bool {
	return ((round+1)*n+rounds/2)/rounds > (round*n+rounds/2)/rounds
}
