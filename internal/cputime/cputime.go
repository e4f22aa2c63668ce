// Package cputime reads how much processor time this process has used.
package cputime

import (
	"runtime"
	"time"
)

// UseCores limits the process to n cores until restore is called.
func UseCores(n int) (restore func()) {
	before := runtime.GOMAXPROCS(n)
	return func() { runtime.GOMAXPROCS(before) }
}

// Repeat returns the mean time of n calls of work, on the given clock. It
// collects garbage first, so that work pays for its own and for nobody else's.
func Repeat(clock func() time.Duration, n int, work func() error) (time.Duration, error) {
	runtime.GC()
	start := clock()
	for range n {
		if err := work(); err != nil {
			return 0, err
		}
	}
	return (clock() - start) / time.Duration(n), nil
}

// Calls returns how many calls of the given length fill a span, and at least 1.
func Calls(span, each time.Duration) int { return int(max(span/max(each, time.Microsecond), 1)) }

// Wall is the monotonic clock, in the form of [Now].
func Wall() time.Duration { return time.Since(epoch) }

var epoch = time.Now()
