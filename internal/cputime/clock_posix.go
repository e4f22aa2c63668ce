//go:build linux || darwin || freebsd

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock names what [Now] reads.
const Clock = "CPU time"

// Now returns the time that all threads have run for, the collector's included.
func Now() time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t); err != nil {
		panic("cputime: reading the process's clock: " + err.Error())
	}
	return time.Duration(t.Nano())
}
