package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
)

func TestExportOwnsUpToAnUnfinishedHandAndAMisleadingName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hands.phh")
	exporter, err := create(cli.Path(path), game.Match{Config: protocol.Config{Game: holdem.Name}})
	pokertest.Must(t, err)
	e := exporter.(*export)
	first, second := &phh.History{Number: 1}, &phh.History{Number: 2}
	e.add(first, phh.ErrUnfinished)
	e.add(second, nil)
	summary, warnings, err := e.Finish()
	pokertest.Must(t, err)
	told := strings.Join(append(warnings, summary), "\n")

	written, err := os.ReadFile(path)
	if want := first.PHHS() + second.PHHS(); err != nil || string(written) != want {
		t.Errorf("the file is %q, %v", written, err)
	}
	for _, want := range []string{"Wrote 2 hands", "has 1 hand that will not replay", "end in .phhs"} {
		if !strings.Contains(told, want) {
			t.Errorf("%q is missing from %q", want, told)
		}
	}
}
