// Package timing looks for running times that depend on a secret, by the method of
// Reparaz, Balasch and Verbauwhede's dudect: time the work on a fixed secret and on
// random ones, in random order, and compare the two classes with Welch's t-test.
//
// It can show a leak, but never that there is none. Its tests apply it to the
// engine, on demand; docs/bench.md has the commands.
package timing

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"example.com/mentalpoker/internal/cputime"
)

// Threshold is the customary bound on |t|. Chance exceeds it about once in 100,000 tests.
const Threshold = 4.5

// A Subject returns one run of the work, on the fixed secret or on a random one.
// It is not timed itself, and should allocate alike for both.
type Subject func(fixed bool) (work func())

// A Result compares the two classes.
type Result struct {
	// T is positive if the fixed secret is the slower.
	T       float64
	Samples int
	Median  time.Duration
	// Resolution is roughly the least difference of means that would have been flagged.
	Resolution time.Duration
}

// Leaks reports whether the classes differ by more than chance explains.
func (r Result) Leaks() bool { return math.Abs(r.T) > Threshold }

func (r Result) String() string {
	return fmt.Sprintf("t = %+.1f over %d runs of %v, resolving %v", r.T, r.Samples, r.Median, r.Resolution)
}

type sample struct {
	fixed bool
	time  time.Duration
}

// A batch is prepared whole before any of it runs, so that making a secret leaves
// nothing in the caches for the run that uses it.
const batchSize = 32

// Measure times the subject for about the given span, and for at least two batches.
func Measure(subject Subject, span time.Duration) Result {
	defer cputime.UseCores(1)()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	clock := chooseClock(subject)
	var samples []sample
	var collected time.Time
	for start := time.Now(); len(samples) < 2*batchSize || time.Since(start) < span; {
		if time.Since(collected) > 20*time.Millisecond {
			runtime.GC() // between batches, never inside a run
			collected = time.Now()
		}
		samples = append(samples, runBatch(subject, clock)...)
	}
	return compare(samples)
}

// chooseClock returns CPU time for long runs, most of which other processes would
// interrupt. For short ones the monotonic clock is finer and cheaper to read.
func chooseClock(subject Subject) func() time.Duration {
	subject(false)() // builds any lazy tables
	run, start := subject(false), cputime.Now()
	if run(); cputime.Now()-start > 200*time.Microsecond {
		return cputime.Now
	}
	return cputime.Wall
}

func runBatch(subject Subject, clock func() time.Duration) []sample {
	batch, work := make([]sample, batchSize), make([]func(), batchSize)
	for i, rank := range rand.Perm(batchSize) {
		batch[i].fixed = rank%2 == 0
		work[i] = subject(batch[i].fixed)
	}
	for i, run := range work {
		start := clock()
		run()
		batch[i].time = clock() - start
	}
	return batch
}

// compare returns the largest t among the whole sample and its faster parts.
// Interruptions only ever add time, so a small leak shows best without the tail.
func compare(samples []sample) Result {
	times := make([]time.Duration, len(samples))
	for i, s := range samples {
		times[i] = s.time
	}
	slices.Sort(times)
	r := Result{Samples: len(samples), Median: times[len(times)/2]}
	for _, percentile := range []int{100, 99, 90, 75, 50} {
		var fixed, random moments
		for _, s := range samples {
			switch {
			case s.time > times[(len(times)-1)*percentile/100]:
			case s.fixed:
				fixed.add(float64(s.time))
			default:
				random.add(float64(s.time))
			}
		}
		if fixed.n < leastInClass || random.n < leastInClass {
			continue
		}
		// A nanosecond is the clock's finest step, and keeps equal times from dividing by zero.
		standardError := max(math.Sqrt(fixed.varianceOfMean()+random.varianceOfMean()), 1/math.Sqrt(fixed.n+random.n))
		if t := (fixed.mean - random.mean) / standardError; math.Abs(t) > math.Abs(r.T) {
			r.T = t
		}
		if percentile >= 75 { // a harder cut hides part of any shift, so it promises too much
			r.Resolution = time.Duration(math.Ceil(Threshold * standardError))
		}
	}
	return r
}

// leastInClass keeps t close to normally distributed.
const leastInClass = 12

// moments accumulates a mean and variance by Welford's method.
type moments struct{ n, mean, squares float64 }

func (m *moments) add(x float64) {
	delta := x - m.mean
	m.n++
	m.mean += delta / m.n
	m.squares += delta * (x - m.mean)
}

func (m *moments) varianceOfMean() float64 { return m.squares / (m.n - 1) / m.n }
