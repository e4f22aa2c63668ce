package protocol_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"example.com/mentalpoker/internal/cputime"
	. "example.com/mentalpoker/protocol"
)

// BenchmarkBeyondCards reports one seat's mean CPU time for each operation of several seats,
// at a table of six where each holds eight cards of 52.
func BenchmarkBeyondCards(b *testing.B) {
	const seats = 6
	hands := func(p Pile) (piles []Pile) { return slices.Collect(slices.Chunk(p[:8*seats], 8)) }
	deal := func(ctx context.Context, t *Table, stock Pile) Pile {
		must(t.Deal(ctx, stock[:8*seats], func(i int, _ []int) int { return i / 8 }))
		return stock
	}
	passLeft := func(ctx context.Context, t *Table, p Pile) {
		check(t.PassAll(ctx, hands(p), func(from int) int { return (from + 1) % seats }))
	}
	for _, op := range []struct {
		name string
		run  func(context.Context, *Table, Pile)
	}{
		{"Shuffle", func(ctx context.Context, t *Table, _ Pile) { must(t.Shuffle(ctx, 52)) }},
		{"Roll", func(ctx context.Context, t *Table, _ Pile) { must(t.Roll(ctx, 30, 6)) }},
		{"RollHidden", func(ctx context.Context, t *Table, _ Pile) {
			must(t.RollHidden(ctx, slices.Repeat([]int{5}, seats), 6))
		}},
		{"RollHiddenMost", func(ctx context.Context, t *Table, _ Pile) {
			must(t.RollHidden(ctx, slices.Repeat([]int{MaxCards / seats}, seats), 6))
		}},
		{"CountHand", func(ctx context.Context, t *Table, p Pile) { must(t.Count(ctx, p[:8], firstTwelve)) }},
		{"CountBallot", func(ctx context.Context, t *Table, p Pile) {
			must(t.Count(ctx, Pile{p[0], p[8], p[16], p[24], p[32], p[40]}, firstTwelve[:seats]))
		}},
		{"PassAll", passLeft},
		{"PeekAll", func(ctx context.Context, t *Table, p Pile) {
			check(t.PeekAll(ctx, slices.Repeat([]Pile{p[48:]}, seats)))
		}},
	} {
		b.Run(op.name, func(b *testing.B) {
			defer cputime.UseCores(1)()
			var spent time.Duration
			for b.Loop() {
				spent += timeInTable(b, Config{Seats: seats, Cards: 52}, deal, op.run)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(spent.Microseconds())/float64(b.N*seats), "µs/seat")
		})
	}
}
