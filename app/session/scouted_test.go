package session

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

// A slowLog's one read outlasts its context.
type slowLog struct {
	protocol.Log
	begun chan struct{}
	ended atomic.Bool
}

func (l *slowLog) Next(ctx context.Context, _ time.Duration) (protocol.Entry, error) {
	close(l.begun)
	<-ctx.Done()
	time.Sleep(20 * time.Millisecond)
	l.ended.Store(true)
	return protocol.Entry{}, ctx.Err()
}

func TestStoppingAScoutWaitsForItsRead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // One core has no scout.
	log := &slowLog{begun: make(chan struct{})}
	_, stop := withScout(t.Context(), log, func(ctx context.Context, log protocol.Log) { _, _ = log.Next(ctx, 0) })
	<-log.begun
	if stop(); !log.ended.Load() {
		t.Error("the log is still being read")
	}
}
