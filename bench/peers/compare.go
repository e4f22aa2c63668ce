package main

import (
	"errors"
	"slices"
	"time"

	"example.com/mentalpoker/bench/internal/stats"
	"example.com/mentalpoker/internal/cputime"
)

// A side returns the mean time of n runs of its work.
type side func(n int) (time.Duration, error)

func onCPU(work func() error) side {
	return func(n int) (time.Duration, error) { return cputime.Repeat(cputime.Now, n, work) }
}

// A match is the two sides of a row, with their results already checked.
type match struct {
	ours, peer side
	closers    []func() error
}

// later notes something to undo when the match is over.
func (m *match) later(closer func() error) { m.closers = append(m.closers, closer) }

func (m *match) close() (err error) {
	for _, closer := range slices.Backward(m.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// skipped is the reason why a row cannot be measured on this machine.
type skipped string

func (s skipped) Error() string { return string(s) }

type comparison struct {
	ours, peer       time.Duration
	ratio, low, high float64
}

const (
	leastRounds = 6 // the fewest that give a 95% interval
	// A turn is long enough to include its share of garbage collection.
	turn = 60 * time.Millisecond
)

// compare alternates the sides, so that a change in the machine's load meets both.
func (r row) compare(span time.Duration) (c comparison, err error) {
	m := new(match)
	defer func() { err = errors.Join(err, m.close()) }()
	if err := r.prepare(m); err != nil {
		return c, err
	}
	sides := [2]side{m.ours, m.peer}
	var calls [2]int
	for i, s := range sides {
		warmUp, err := s(1)
		if err != nil {
			return c, err
		}
		calls[i] = cputime.Calls(turn, warmUp)
	}
	var times [2][]time.Duration
	var ratios []float64
	for round, start := 0, time.Now(); round < leastRounds || time.Since(start) < span; round++ {
		for _, i := range []int{round % 2, 1 - round%2} {
			t, err := sides[i](calls[i])
			if err != nil {
				return c, err
			}
			times[i] = append(times[i], t)
		}
		ratios = append(ratios, float64(times[1][round])/float64(times[0][round]))
	}
	c = comparison{ours: stats.Median(times[0]), peer: stats.Median(times[1]), ratio: stats.Median(ratios)}
	c.low, c.high, _ = stats.Interval(ratios)
	return c, nil
}
