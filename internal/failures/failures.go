// Package failures lets a test check that a conformance suite fails when it should.
package failures

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Of returns what check reports, in place of failing t.
func Of(t testing.TB, check func(testing.TB)) string {
	c := &collector{TB: t}
	var wg sync.WaitGroup
	wg.Go(func() { check(c) }) // on a goroutine that Fatalf can end
	wg.Wait()
	return c.text.String()
}

type collector struct {
	testing.TB
	mu   sync.Mutex
	text strings.Builder
}

func (c *collector) Errorf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(&c.text, format+"\n", args...)
}

func (c *collector) Fatalf(format string, args ...any) {
	c.Errorf(format, args...)
	runtime.Goexit()
}
