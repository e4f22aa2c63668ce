package main

import (
	"flag"
	"slices"
	"strings"
	"testing"
)

var withRust = flag.Bool("rust", false, "also test the rows that need cargo")

func isRust(r row) bool {
	return strings.HasPrefix(r.name, "ziffle/") || strings.HasPrefix(r.name, "dalek/")
}

func TestWithoutCargoTheRustRowsAreSkippedAndSaySo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	selected := slices.DeleteFunc(rows(), func(r row) bool { return !isRust(r) })
	var out strings.Builder
	if err := report(&out, selected, 0); err != nil {
		t.Fatal(err)
	}
	if len(selected) == 0 || strings.Count(out.String(), "skipped: cargo is not installed\n") != len(selected) {
		t.Errorf("for %d rows:\n%s", len(selected), &out)
	}
}

// Preparing a row compares the results, and a deal checks itself as it runs.
func TestBothSidesOfEveryRowAreCorrect(t *testing.T) {
	for _, r := range rows() {
		if strings.HasSuffix(r.name, "purego") || strings.HasSuffix(r.name, "avx2") {
			continue // needs another process of the program
		}
		t.Run(r.name, func(t *testing.T) {
			if isRust(r) && !*withRust {
				t.Skip("builds the Rust peers: ask for it with -rust")
			}
			m := new(match)
			defer func() {
				if err := m.close(); err != nil {
					t.Error(err)
				}
			}()
			if err := r.prepare(m); err != nil {
				t.Fatal(err)
			}
			for _, s := range []side{m.ours, m.peer} {
				if _, err := s(1); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestKyberRefusesAFalseStrip(t *testing.T) {
	table, err := seatKyber()
	if err != nil {
		t.Fatal(err)
	}
	cheat, checker := table[0], table[1]
	shuffled, err := cheat.makeShuffle(0)
	if err != nil || checker.acceptShuffle(1, 0, shuffled) != nil {
		t.Fatal("an honest shuffle failed", err)
	}
	cheat.secret = cheat.Scalar().One()
	stripped, err := cheat.makeStrip(0)
	if err != nil {
		t.Fatal(err)
	}
	if checker.acceptStrip(1, 0, stripped) == nil {
		t.Error("shares under another key were accepted")
	}
}
