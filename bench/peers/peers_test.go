package main

import (
	"strings"
	"testing"
)

// Preparing a row compares the results, and a deal checks itself as it runs.
func TestBothSidesOfEveryRowAreCorrect(t *testing.T) {
	for _, r := range rows() {
		if strings.HasSuffix(r.name, "purego") {
			continue // needs a second build
		}
		t.Run(r.name, func(t *testing.T) {
			m, err := r.prepare()
			if err != nil {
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
