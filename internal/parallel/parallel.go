// Package parallel spreads pure computations over the available cores. Results
// never depend on how the work was split.
package parallel

import (
	"runtime"
	"sync"
)

// lanes is the batch width of the vector kernels; a cut elsewhere wastes lanes.
const lanes = 8

// Parts returns how many goroutines n items deserve, if each needs at least
// grain of them to be worth starting.
func Parts(n, grain int) int {
	if n < 2*grain {
		return 1
	}
	return min(n/grain, (n+lanes-1)/lanes, runtime.GOMAXPROCS(0))
}

// Split cuts [0, n) into the given number of ranges and runs work on each.
func Split(n, parts int, work func(part, from, to int)) {
	batches := (n + lanes - 1) / lanes
	cut := func(part int) int { return min(n, batches*part/parts*lanes) }
	var wg sync.WaitGroup
	for part := 1; part < parts; part++ {
		wg.Go(func() { work(part, cut(part), cut(part+1)) })
	}
	work(0, 0, cut(1))
	wg.Wait()
}

// Start begins work on another core if it is heavy enough to be worth one, and
// otherwise leaves it to wait, which must be called once.
func Start(heavy bool, work func()) (wait func()) {
	if !heavy || runtime.GOMAXPROCS(0) == 1 {
		return work
	}
	var wg sync.WaitGroup
	wg.Go(work)
	return wg.Wait
}
