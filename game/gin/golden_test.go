package gin_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

var update = flag.Bool("update", false, "write the golden log and its story again")

const goldenLog, goldenStory = "testdata/v1.log", "testdata/v1.txt"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeGoldenLog(t *testing.T) {
	t.Helper()
	if err := os.Remove(goldenLog); !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	file, err := logfile.Create(goldenLog)
	must(t, err)
	tb := table{match: gin.Match{Target: gin.UsualTarget, Hands: 2}, players: [...]protocol.Player{gin.Bot{}, gin.Bot{}}}
	tb.setup.Room.Record = file.Record
	tb.run(t)
	must(t, file.Close())
}

// If this fails, old logs no longer read as they did, and the version must change.
func TestGoldenLog(t *testing.T) {
	if *update {
		writeGoldenLog(t)
	}
	file, err := os.Open(goldenLog)
	must(t, err)
	defer func() { must(t, file.Close()) }()
	log, err := logfile.NewReader(file)
	must(t, err)
	lobby, err := protocol.Find(t.Context(), log, protocol.Known{})
	must(t, err)
	match, err := gin.Parse(lobby.Config())
	must(t, err)

	var story strings.Builder
	outcome, err := protocol.Watch(t.Context(), lobby, func(_ protocol.View, event protocol.Event) {
		if _, isStep := event.(protocol.Step); !isStep {
			fmt.Fprintln(&story, event)
		}
	}, match.Play)
	if err != nil || outcome.Verdict != protocol.VerdictComplete {
		t.Fatalf("%s, with %v out: %v", outcome.Verdict, outcome.Out, err)
	}
	if *update {
		must(t, os.WriteFile(goldenStory, []byte(story.String()), 0o666))
	}
	want, err := os.ReadFile(goldenStory)
	if must(t, err); story.String() != string(want) {
		t.Errorf("the log now reads:\n%s", &story)
	}
}
