//go:build !wasm

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// A command is the path of the mentalpoker program.
type command string

// record runs a table, and returns the path of its log.
func (c command) record(t *testing.T, args string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.log")
	if out, err := exec.Command(string(c), append(strings.Fields(args), "--log", path)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args, err, out)
	}
	return path
}

// head returns the head that the command's own audit finds.
func (c command) head(t *testing.T, path string) string {
	t.Helper()
	out, _ := exec.Command(string(c), "audit", "--json", path).Output() // only a complete log exits with 0
	var report struct{ Head string }
	if err := json.Unmarshal(out, &report); err != nil || report.Head == "" {
		t.Fatalf("audit printed %q: %v", out, err)
	}
	return report.Head
}

// edited writes a changed copy of a file, under a name.
func edited(t *testing.T, path, name string, edit func([]byte) []byte) string {
	t.Helper()
	data, err := os.ReadFile(path)
	path = filepath.Join(t.TempDir(), name)
	if err == nil {
		err = os.WriteFile(path, edit(data), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (p page) audit(path string) {
	p.do(chromedp.SetUploadFiles(chromedp.ID("file"), []string{path}))
	p.settle("audit")
}

func TestAudit(t *testing.T) {
	s := newSite(t)
	c := command(build(t, "./cmd/mentalpoker"))
	good := c.record(t, "deal --players 3")
	flipped := edited(t, good, "flipped.log", func(b []byte) []byte { b[len(b)/2] ^= 1; return b })
	cut := edited(t, good, "cut.log", func(b []byte) []byte { return b[:len(b)-1] })

	for _, test := range []struct{ name, log, terms, verdict string }{
		{"deal", good, "3 seats on ristretto255.*Game: deal", "complete"},
		{"flipped", flipped, "Game: deal", "truncated.*is damaged"},
		{"cut", cut, "Game: deal", "truncated"},
		{"cheat", c.record(t, "deal --fault 1:bad-strip"), "Game: deal", "cheated.*Seat 1 cheated"},
		{"timeout", c.record(t, "deal --fault 2:vanish"), "Game: deal", "timeouts.*Seat 2 timed out"},
		{"showdown", c.record(t, "deal --players 2 --deck 9 --group modp2048 --mode showdown"), "modp2048, in showdown mode", "complete"},
		{"holdem", c.record(t, "play holdem --auto --hands 2 --players 3"), "Game: holdem", "complete"},
		{"draw", c.record(t, "play draw --auto --hands 1"), "Game: draw", "complete"},
		{"gin", c.record(t, "play gin --auto --hands 1"), "Game: gin", "complete"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := s.open(t)
			p.do(chromedp.EmulateViewport(360, 740))
			p.audit(test.log)
			p.expect("#verdict", "^Verdict: "+test.verdict+".*Head: "+c.head(t, test.log))
			p.expect("#terms", test.terms)
			p.expectNoOverflow()
			p.screenshot("audit-" + test.name)
		})
	}

	t.Run("the story of a hand of hold'em", func(t *testing.T) {
		p := s.open(t)
		p.audit(c.record(t, "play holdem --auto --hands 1 --players 3"))
		p.expect("#lines", `Seat 1 is Bot 1.*Hand 1: Bot 2 has the button.*Bot 1 posts 10.*wins.*Stacks: \d+ \d+ \d+`)
	})

	t.Run("no log, and then a log", func(t *testing.T) {
		p := s.open(t)
		p.audit(edited(t, good, "notes.txt", func([]byte) []byte { return []byte("These are some notes, and no log.") }))
		p.expect("#verdict", "Cannot audit notes.txt.*does not begin like one")
		p.do(chromedp.SetUploadFiles(chromedp.ID("file"), []string{good}))
		p.await("#verdict.good")
		p.expect("#lines", `Hand 1:.*3 seats got 2 cards each.*Board:( [2-9TJQKA][♣♦♥♠]){5}$`)
	})

	t.Run("markup stays text", func(t *testing.T) {
		log := filepath.Join(t.TempDir(), "names.log")
		const name = "<img src=x><b>bold"
		if out, err := exec.Command("go", "run", "-C", root, "./examples/browser/testdata/namedtable", name, log).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		p := s.open(t)
		p.audit(log)
		p.expect("#lines", name)
		p.expectCount("#audit img, #audit b", 0)
	})
}
