package pokertest

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/protocoltest"
)

// Audit checks a log by the rules that parse reads from its terms.
func Audit[M Match](tb testing.TB, log protocol.Log, parse func(protocol.Config) (M, error)) (*Record, error) {
	tb.Helper()
	lobby, err := protocol.Find(tb.Context(), log, protocol.Known{})
	Must(tb, err)
	match, err := parse(lobby.Config())
	Must(tb, err)
	var r Record
	r.Outcome, err = protocol.Watch(tb.Context(), lobby, r.observe, match.Play)
	return &r, err
}

// WriteGolden plays a match, and replaces base.log and base.txt with its log and story.
func WriteGolden(tb testing.TB, base string, match Match, players ...protocol.Player) {
	tb.Helper()
	if err := os.Remove(base + ".log"); !errors.Is(err, fs.ErrNotExist) {
		Must(tb, err)
	}
	file, err := logfile.Create(base + ".log")
	Must(tb, err)
	r := Play(tb, match, protocoltest.Setup{Seed: "golden", Room: protocol.Room{Record: file.Record}}, players...)
	Must(tb, errors.Join(file.Close(), os.WriteFile(base+".txt", []byte(r.Story()), 0o666)))
}

// CheckGolden fails unless base.log audits as complete, and tells the story in base.txt.
func CheckGolden[M Match](tb testing.TB, base string, parse func(protocol.Config) (M, error)) {
	tb.Helper()
	file, err := os.Open(base + ".log")
	Must(tb, err)
	defer func() { Must(tb, file.Close()) }()
	log, err := logfile.NewReader(file)
	Must(tb, err)
	r, err := Audit(tb, log, parse)
	Must(tb, err)
	want, err := os.ReadFile(base + ".txt")
	if Must(tb, err); r.Verdict != protocol.VerdictComplete || r.Story() != string(want) {
		tb.Errorf("old logs no longer read as they did, so the version must change. The verdict is %s, with %v out, after:\n%s", r.Verdict, r.Out, r.Story())
	}
}
