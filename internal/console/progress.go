package console

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// A Progress is a bar on standard error. It appears only on a terminal, and only
// once the work has gone on long enough to wonder about. The zero Progress never appears.
type Progress struct {
	enabled, visible bool
	due              time.Time
}

// NewProgress returns a bar for work that begins now.
func NewProgress() *Progress {
	return &Progress{enabled: IsTerminal(os.Stderr), due: time.Now().Add(400 * time.Millisecond)}
}

// Due reports whether Show would draw anything now.
func (p *Progress) Due() bool { return p.enabled && !time.Now().Before(p.due) }

// Show draws the bar, at most twenty times a second.
func (p *Progress) Show(fraction float64, label string) {
	if !p.Due() {
		return
	}
	const width = 24
	fraction = min(max(fraction, 0), 1)
	full := int(fraction * width)
	fmt.Fprintf(os.Stderr, "\r%s%s %3.0f%% %.45s\x1b[K", strings.Repeat("█", full), strings.Repeat("░", width-full), 100*fraction, label)
	p.visible, p.due = true, time.Now().Add(50*time.Millisecond)
}

// MakeRoom clears the bar if standard output is about to be written over it.
func (p *Progress) MakeRoom() {
	if p.visible && IsTerminal(os.Stdout) {
		p.Clear()
	}
}

// Clear removes the bar.
func (p *Progress) Clear() {
	if p.visible {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.visible = false
	}
}
