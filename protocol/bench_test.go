package protocol_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/internal/cputime"
	. "example.com/mentalpoker/protocol"
)

// BenchmarkOperation reports one seat's mean CPU time for each operation, on a
// whole shuffled deck in ristretto255.
func BenchmarkOperation(b *testing.B) {
	hand := func(ctx context.Context, t *Table, stock Pile) Pile { return must(t.Deal(ctx, stock, To(0)))[0] }
	for _, op := range []struct {
		name    string
		prepare func(context.Context, *Table, Pile) Pile
		run     func(context.Context, *Table, Pile)
	}{
		{"Reshuffle", nil, func(ctx context.Context, t *Table, p Pile) { must(t.Reshuffle(ctx, p)) }},
		{"Deal", nil, func(ctx context.Context, t *Table, p Pile) { must(t.Deal(ctx, p, RoundRobin)) }},
		{"Open", nil, func(ctx context.Context, t *Table, p Pile) { must(t.Open(ctx, p)) }},
		{"Peek", nil, func(ctx context.Context, t *Table, p Pile) { check(t.Peek(ctx, 0, p)) }},
		{"Mix", nil, func(ctx context.Context, t *Table, p Pile) { must(t.Mix(ctx, 0, p)) }},
		{"Release", nil, func(ctx context.Context, t *Table, p Pile) { check(t.Release(ctx, 0, p)) }},
		{"Pass", hand, func(ctx context.Context, t *Table, p Pile) { check(t.Pass(ctx, 0, 1, p)) }},
		{"Show", hand, func(ctx context.Context, t *Table, p Pile) { must(t.Show(ctx, 0, p)) }},
		{"DrawFive", nil, func(ctx context.Context, t *Table, p Pile) {
			for range 5 {
				must(t.Deal(ctx, p.Take(1), To(0)))
			}
		}},
		{"Recover", nil, func(ctx context.Context, t *Table, p Pile) {
			t.Withdraw(0)
			must(t.Open(ctx, p[:1]))
		}},
	} {
		for _, size := range [][2]int{{2, 5}, {2, 52}, {2, 520}, {2, 5200}, {10, 52}, {10, 520}, {100, 52}} {
			b.Run(fmt.Sprintf("%s/seats=%d/cards=%d", op.name, size[0], size[1]), func(b *testing.B) {
				defer cputime.UseCores(1)()
				var spent time.Duration
				for b.Loop() {
					spent += timeInTable(b, Config{Seats: size[0], Cards: size[1]}, op.prepare, op.run)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(spent.Microseconds())/float64(b.N*size[0]), "µs/seat")
			})
		}
	}
}

// timeInTable returns the CPU time that all seats spend in run.
func timeInTable(b *testing.B, config Config, prepare func(context.Context, *Table, Pile) Pile, run func(context.Context, *Table, Pile)) time.Duration {
	var start, end time.Duration
	var ready, done sync.WaitGroup
	ready.Add(config.Seats)
	done.Add(config.Seats)
	started, ended := sync.OnceFunc(func() { start = cputime.Now() }), sync.OnceFunc(func() { end = cputime.Now() })
	must(Local(b.Context(), config, Room{}, script(func(ctx context.Context, t *Table) int {
		stock := must(t.Shuffle(ctx, config.Cards))
		if prepare != nil {
			stock = prepare(ctx, t, stock)
		}
		ready.Done()
		ready.Wait()
		started()
		run(ctx, t, stock)
		done.Done()
		done.Wait()
		ended()
		return 0
	})))
	return end - start
}
