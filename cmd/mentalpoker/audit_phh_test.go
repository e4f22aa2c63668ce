package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
)

func TestExportOwnsUpToAnUnfinishedHandAndAMisleadingName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hands.phh")
	e, err := newExport(path, protocol.Config{Game: holdem.Name})
	pokertest.Must(t, err)
	first, second := &phh.History{Number: 1}, &phh.History{Number: 2}
	e.add(first, phh.ErrUnfinished)
	e.add(second, nil)
	var told strings.Builder
	pokertest.Must(t, e.finish(&story{out: &told, progress: &cli.Progress{}}))

	written, err := os.ReadFile(path)
	if want := first.PHHS() + second.PHHS(); err != nil || string(written) != want {
		t.Errorf("the file is %q, %v", written, err)
	}
	for _, want := range []string{"Wrote 2 hands", "has 1 hand that will not replay", "end in .phhs"} {
		if !strings.Contains(told.String(), want) {
			t.Errorf("%q is missing from %q", want, &told)
		}
	}
}
