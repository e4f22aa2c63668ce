package holdem_test

import (
	"errors"
	"flag"
	"os"
	"testing"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/internal/pokertest"
)

var update = flag.Bool("update", false, "write the golden log and its story, if they are missing")

// The second hand's deck is prepared on a side chain during the first. The files must open
// in every later release, so they are written only if they are missing.
func TestGoldenLogWithSideChains(t *testing.T) {
	const base = "testdata/together-v2"
	if _, err := os.Stat(base + ".log"); *update && errors.Is(err, os.ErrNotExist) {
		pokertest.WriteGolden(t, base, rules(2), pokertest.Scripts("", "", "fold")...)
	}
	pokertest.CheckGolden(t, base, holdem.Parse)
}
