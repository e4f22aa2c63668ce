package protocol_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

var update = flag.Bool("update", false, "write golden files that are missing")

// The state is seat 1's. Its checkpoint has a fault, and a deck that is being prepared.
// These files must open in every later release, so never write them again.
func TestAGoldenCheckpointResumes(t *testing.T) {
	const base = "testdata/checkpoint-v2"
	game := match(3)
	if _, err := os.Stat(base + ".log"); *update && errors.Is(err, os.ErrNotExist) {
		c := playCareer(t, 3, 2, game)
		file := must(logfile.Create(base + ".log"))
		for _, entry := range c.log {
			check(file.Record(entry))
		}
		check(errors.Join(file.Close(), os.WriteFile(base+".state", withSideChain(c), 0o666)))
	}

	var log recording
	reader := must(logfile.NewReader(bytes.NewReader(must(os.ReadFile(base + ".log")))))
	for entry, err := reader.Next(t.Context(), 0); !errors.Is(err, io.EOF); entry, err = reader.Next(t.Context(), 0) {
		log = append(log, must(entry, err))
	}
	c := career[tally]{game: game, outcome: must(audit(log, game))}
	outcome, notes, err := c.resume(log.Replay(), &store{state: must(os.ReadFile(base + ".state"))})
	c.wantSameEnd(t, outcome, err)
	if wantReport(t, outcome.Report, VerdictTimeouts, "[2 timed-out]"); fmt.Sprint(notes) != "[hand 2 hand 3]" {
		t.Errorf("the seat heard %v", notes)
	}
}
