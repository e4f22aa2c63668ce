package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// auditMatch fails unless the log is closed and verifies, and returns who is out.
func auditMatch(t *testing.T, m match, log *protocoltest.Recording) []*protocol.Fault {
	t.Helper()
	lobby, err := protocol.Find(t.Context(), log.Replay(), protocol.Known{})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := protocol.Watch(t.Context(), lobby, nil, m.play)
	if err != nil || outcome.Verdict != protocol.VerdictComplete {
		t.Fatalf("%s: %v", outcome.Verdict, err)
	}
	return outcome.Out
}

func TestPlayClosesItsLogWhenStopped(t *testing.T) {
	for _, name := range []string{"holdem", "draw", "gin"} {
		for _, keys := range []string{"\x03", "qy", ""} {
			command := playCommand{matchFlags{Game: name, Group: "ristretto255"}, outputFlags{Auto: keys == "", JSON: keys == ""}}
			m, err := command.match()
			if err != nil {
				t.Fatal(err)
			}
			var log protocoltest.Recording
			if command.Auto {
				interrupted, cancel := context.WithCancel(t.Context())
				cancel()
				err = command.playAuto(interrupted, m, log.Record)
			} else {
				err = command.playOnScreen(t.Context(), m, log.Record, tea.WithInput(strings.NewReader(keys)), tea.WithOutput(io.Discard))
			}
			if keys == "qy" && err != nil || keys != "qy" && !errors.Is(err, context.Canceled) {
				t.Errorf("%s, %q: %v", name, keys, err)
			}
			// The user goes first, and so cannot win by leaving.
			if out := auditMatch(t, m, &log); len(out) == 0 || !command.Auto && out[0].Seat != userSeat {
				t.Errorf("%s, %q: out are %v", name, keys, out)
			}
		}
	}
}
