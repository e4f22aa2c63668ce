package protocol_test

import (
	"context"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

var rewriteOperations = flag.Bool("rewrite-operations", false, "write testdata/operations-v2.log afresh")

// everyScene plays each scene as a hand, and then a count of none within a move.
var everyScene = script(func(ctx context.Context, t *Table) (results []any) {
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		results = append(results, must(scenes[name].game(ctx, t)))
		check(t.EndHand(ctx))
	}
	hand := must(t.Deal(ctx, must(t.NewDeck(8))[:2], To(1)))[1]
	must(t.Ask(ctx, 1, doing{Prove: func([]int) ([]Count, error) { return []Count{{Cards: hand, Faces: []int{6, 7}}}, nil }}))
	return results
})

// Stored tables depend on every byte of these messages.
func TestAStoredLogOfEveryOperationIsPlayedAgain(t *testing.T) {
	path := filepath.Join("testdata", "operations-v2.log")
	s := sceneTable(Config{})
	played, entries := run(t, s, everyScene)
	if *rewriteOperations {
		check(os.RemoveAll(path))
		file := must(logfile.Create(path))
		for _, entry := range entries {
			check(file.Record(entry))
		}
		check(file.Close())
	}
	stored, err := logfile.Audit(t.Context(), path, s.Config, nil, everyScene)
	if err != nil || stored.Verdict != VerdictComplete || stored.Head != played.Audit.Head {
		t.Errorf("the stored log is %s (%v), with the head %x, and today's has %x", stored.Verdict, err, stored.Head, played.Audit.Head)
	}
}
