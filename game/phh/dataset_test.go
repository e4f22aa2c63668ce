package phh_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/internal/outside"
	"example.com/mentalpoker/internal/pokertest"
)

func TestPublishedHands(t *testing.T) {
	for pattern, want := range map[string]map[string]int{
		"pluribus.phhs":       {"match": 4517},
		"single/*.phh":        {"match": 25, "no result": 5},
		"wsop-2023.phhs":      {"match": 28},
		"variants.phhs":       {"match": 1000},
		"handhq-excerpt.phhs": {"match": 6, "no result": 2, "rake": 11, "unknown stack": 1},
	} {
		names, err := filepath.Glob(filepath.Join(outside.Path(t, "phh"), pattern))
		pokertest.Must(t, err)
		got := map[string]int{}
		for _, name := range names {
			data, err := os.ReadFile(name)
			pokertest.Must(t, err)
			for line := range strings.SplitSeq(results(string(data)), "\n") {
				got[kindOf(line)]++
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", pattern, got, want)
		}
	}
}

func kindOf(line string) string {
	for _, kind := range []string{"match", "rake", "unknown stack"} {
		if strings.Contains(line, kind) {
			return kind
		}
	}
	if strings.HasSuffix(line, "]") {
		return "no result"
	}
	return line
}

// BenchmarkReplay reads and replays real hold'em hands, and random ones of each other variant.
func BenchmarkReplay(b *testing.B) {
	data, err := os.ReadFile(outside.Path(b, "phh/pluribus.phhs"))
	pokertest.Must(b, err)
	b.Run("NT", func(b *testing.B) { benchmarkReplay(b, data) })

	data, err = os.ReadFile(outside.Path(b, "phh/variants.phhs"))
	pokertest.Must(b, err)
	hands, err := phh.Parse(bytes.NewReader(data))
	pokertest.Must(b, err)
	files := map[string][]byte{}
	for h, err := range hands {
		pokertest.Must(b, err)
		files[h.Variant] = append(files[h.Variant], h.PHHS()...)
	}
	for _, code := range slices.Sorted(maps.Keys(files)) {
		b.Run(strings.ReplaceAll(code, "/", ""), func(b *testing.B) { benchmarkReplay(b, files[code]) })
	}
}

func benchmarkReplay(b *testing.B, data []byte) {
	b.SetBytes(int64(len(data)))
	replayed := 0
	for b.Loop() {
		hands, err := phh.Parse(bytes.NewReader(data))
		pokertest.Must(b, err)
		for h, err := range hands {
			var outcome phh.Outcome
			if err == nil {
				outcome, err = h.Replay()
			}
			if replayed++; err != nil || outcome.Mismatch != "" {
				b.Fatal(h.Number, err, outcome.Mismatch)
			}
		}
	}
	b.ReportMetric(float64(replayed)/b.Elapsed().Seconds(), "hands/s")
}
