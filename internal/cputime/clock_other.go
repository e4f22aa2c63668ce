//go:build !(linux || darwin || freebsd)

package cputime

import "time"

// Clock names what [Now] reads.
const Clock = "elapsed time"

// Now returns elapsed time, since this system has no fine clock of CPU time. On
// one idle core the two agree.
func Now() time.Duration { return Wall() }
