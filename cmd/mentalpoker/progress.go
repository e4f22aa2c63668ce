package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// A progress is a bar on standard error. It appears only on a terminal, and only
// once the work has gone on long enough to wonder about.
type progress struct {
	enabled, visible bool
	due              time.Time
}

func newProgress() *progress {
	return &progress{enabled: isTerminal(os.Stderr), due: time.Now().Add(400 * time.Millisecond)}
}

func (p *progress) show(fraction float64, label string) {
	if !p.enabled || time.Now().Before(p.due) {
		return
	}
	const width = 24
	fraction = min(max(fraction, 0), 1)
	full := int(fraction * width)
	fmt.Fprintf(os.Stderr, "\r%s%s %3.0f%% %.45s\x1b[K", strings.Repeat("█", full), strings.Repeat("░", width-full), 100*fraction, label)
	p.visible, p.due = true, time.Now().Add(50*time.Millisecond)
}

// makeRoom clears the bar if standard output is about to be written over it.
func (p *progress) makeRoom() {
	if p.visible && isTerminal(os.Stdout) {
		p.clear()
	}
}

// clear removes the bar.
func (p *progress) clear() {
	if p.visible {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.visible = false
	}
}
