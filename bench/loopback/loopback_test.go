package loopback

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/protocol"
)

// ownTempDir gives the test a folder for temporary files, and checks that it ends empty.
func ownTempDir(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	t.Cleanup(func() {
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v (%v)", left, err)
		}
	})
}

// A busy machine can make a table any amount slower, so this checks only the floor.
func TestNoTableBeatsItsRoundTrips(t *testing.T) {
	ownTempDir(t)
	const latency = 5 * time.Millisecond
	cases := []bench.Case{{Players: 3, Deck: 11, Dropout: true}, {Players: 2, Deck: 9, Dealing: protocol.InTurn}}
	report, err := bench.Run(t.Context(), bench.Plan{Cases: cases, Network: &bench.Network{Latency: latency}, Relay: Relay, Runs: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range report.Results {
		measured := r.Networks[0].Measured
		if floor := 2 * latency * time.Duration(r.Deal.Hops); measured.Deal.Median < floor {
			t.Errorf("%s: %d round trips took %v", r.Dealing, r.Deal.Hops, measured.Deal.Median)
		}
		if len(measured.Phases) != len(r.Phases) || measured.FirstCard.Median <= 0 || r.Networks[0].MeasuredCPU.Median <= 0 {
			t.Errorf("%s: %+v", r.Dealing, measured)
		}
	}
}

func TestAnInterruptedRelayLeavesNothing(t *testing.T) {
	ownTempDir(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	config, err := protocol.Config{Seats: 2}.Complete()
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := Relay(ctx, bench.Network{}, config); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, _, err := Relay(t.Context(), bench.Network{Latency: time.Minute}, config); err == nil || !strings.Contains(err.Error(), "up to 500ms") {
		t.Errorf("got %v", err)
	}
}
