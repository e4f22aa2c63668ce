// Package console has what the built-in commands share: their common flags, their progress
// bar, and the wording of their output.
package console

import (
	"context"
	"os/signal"
	"syscall"
)

// UntilSignal returns a context that also ends when the process is told to stop, or
// its terminal closes. Ctrl-C ends the context of every command already.
func UntilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	const hangUp = syscall.Signal(1) // This is SIGHUP, which has no name in js/wasm.
	return signal.NotifyContext(ctx, syscall.SIGTERM, hangUp)
}
