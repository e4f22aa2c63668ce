package protocoltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"example.com/mentalpoker/protocol"
)

// A chronicle holds each event as the first participant to reach it heard it.
type chronicle struct {
	mu      sync.Mutex
	events  []account
	dispute error // over the earliest event that differs
	at      int
}

// An account is one participant's version of something.
type account struct {
	seat int
	text string
}

func (a account) String() string {
	if a.seat == protocol.Spectator {
		return "the auditor: " + a.text
	}
	return fmt.Sprintf("seat %d: %s", a.seat, a.text)
}

func diverged(what string, a, b account) error {
	return fmt.Errorf("%w on %s\n%v\n%v", ErrDiverged, what, a, b)
}

func (c *chronicle) note(i, seat int, event string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	heard := account{seat, event}
	if i == len(c.events) {
		c.events = append(c.events, heard)
	} else if event != c.events[i].text && (c.dispute == nil || i < c.at) {
		c.dispute, c.at = diverged(fmt.Sprint("event ", i), c.events[i], heard), i
	}
}

// ending returns p's error, number of events, head, faults and result.
func (p *participant[R]) ending() ([]string, error) {
	result, err := json.Marshal(p.outcome.Result)
	return []string{fmt.Sprint(p.err), fmt.Sprint(p.events), fmt.Sprintf("%x", p.outcome.Head), fmt.Sprint(p.outcome.Out), string(result)}, err
}

// compare returns the auditor's error if every seat that is still there ended as it did.
func compare[R any](seats []participant[R], auditor participant[R]) error {
	want, err := auditor.ending()
	if err != nil {
		return fmt.Errorf("comparing results: %w", err)
	}
	for seat, p := range seats {
		got, _ := p.ending()
		for i, part := range []string{"the error", "the number of events", "the head", "the faults", "the result"} {
			if got[i] != want[i] && !errors.Is(p.err, errVanished) {
				return diverged(part, account{seat, got[i]}, account{protocol.Spectator, want[i]})
			}
		}
	}
	return auditor.err
}
