package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/poker/pokertest"
	"example.com/mentalpoker/protocol"
)

func TestExportOwnsUpToGapsAndAMisleadingName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hands.phh")
	e, err := newExport(path, protocol.Config{Game: holdem.Name})
	pokertest.Must(t, err)
	e.add(&phh.History{Number: 1}, phh.ErrInexpressible)
	second, third := &phh.History{Number: 2}, &phh.History{Number: 3}
	e.add(second, nil)
	e.add(third, nil)
	var told strings.Builder
	pokertest.Must(t, e.finish(&story{out: &told, progress: &progress{}}))

	written, err := os.ReadFile(path)
	if want := "# Hand 1 is left out. PHH cannot express it.\n\n" + second.PHHS() + third.PHHS(); err != nil || string(written) != want {
		t.Errorf("the file is %q, %v", written, err)
	}
	for _, want := range []string{"Wrote 2 hands", "leaves out 1 hand", "end in .phhs"} {
		if !strings.Contains(told.String(), want) {
			t.Errorf("%q is missing from %q", want, &told)
		}
	}
}
