//go:build unix

package terminal

import (
	"os/signal"

	"golang.org/x/sys/unix"
)

// canSuspend reports whether a shell is there to bring the program back after
// Ctrl-Z. Such a shell gives each job a process group of its own. In the group of
// the session's leader, as under "ssh -t" or "tmux new", the system discards the
// signal to stop, and Bubble Tea would wait for ever to be continued.
func canSuspend() bool {
	session, sessionErr := unix.Getsid(0)
	group, groupErr := unix.Getpgid(0)
	return sessionErr == nil && groupErr == nil && group != session && !signal.Ignored(unix.SIGTSTP)
}
