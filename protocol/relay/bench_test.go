package relay

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

// samples are durations, from any goroutine.
type samples struct {
	mu  sync.Mutex
	all []time.Duration
}

func (s *samples) add(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, d)
}

func (s *samples) report(b *testing.B, name string) {
	slices.Sort(s.all)
	b.ReportMetric(s.all[len(s.all)/2].Seconds()*1e3, name+"-p50-ms")
	b.ReportMetric(s.all[len(s.all)*99/100].Seconds()*1e3, name+"-p99-ms")
}

// timeHoleCards measures from the step before a hand, as seat 0 accepts it, until
// the last seat has accepted the last strip of the deal.
func timeHoleCards(m *match, took *samples) {
	seats := m.config.Seats
	var mu sync.Mutex
	begun, dealt := map[int]time.Time{}, map[int]int{}
	m.observe = func(seat int, _ protocol.View, event protocol.Event) {
		step, ok := event.(protocol.Step)
		since := step.Number + 1 - 2*seats            // the joins and confirmations come first
		if !ok || since < 0 || since%(2*seats) != 0 { // a hand is a shuffle and a strip by each seat
			return
		}
		mu.Lock()
		defer mu.Unlock()
		hand := since / (2 * seats)
		if seat == 0 {
			begun[hand] = time.Now()
		}
		if dealt[hand]++; dealt[hand] == seats && hand > 0 {
			took.add(time.Since(begun[hand-1]))
		}
	}
}

// BenchmarkHoleCards plays one six-seat table on loopback. Hands that follow with no
// pause would meet the limits on writing, so they are lifted.
func BenchmarkHoleCards(b *testing.B) {
	m := newMatch(6, b.N, generous)
	var took samples
	timeHoleCards(&m, &took)
	_, logs := m.seat(b, start(b, ServerOptions{Limits: Limits{WriteRate: 1 << 30, PlaceBytes: 1 << 40}}).Addr().String())
	b.ResetTimer()
	outcomes, err := m.play(b.Context(), logs)
	check(b, err)
	agree(b, outcomes)
	took.report(b, "hole-cards")
}

// BenchmarkLoad plays 200 six-seat tables at once, of b.N hands each, on one relay
// with the default limits. All 1,200 seats share the relay's process and cores.
func BenchmarkLoad(b *testing.B) {
	const tables = 200
	address := start(b, ServerOptions{}).Addr().String()
	var took samples
	matches, logs := make([]match, tables), make([][]*Log, tables)
	for i := range tables {
		matches[i] = newMatch(6, b.N, 10*time.Minute)
		timeHoleCards(&matches[i], &took)
		_, logs[i] = matches[i].seat(b, address)
	}
	ctx, cancel := context.WithTimeout(b.Context(), time.Duration(b.N)*10*time.Minute)
	defer cancel()
	outcomes, failures := make([][]outcome, tables), make([]error, tables)
	var running sync.WaitGroup
	b.ResetTimer()
	for i := range tables {
		running.Go(func() { outcomes[i], failures[i] = matches[i].play(ctx, logs[i]) })
	}
	running.Wait()
	b.StopTimer()

	entries := 0
	for i := range tables {
		check(b, failures[i])
		agree(b, outcomes[i])
		entries += outcomes[i][0].Entries
	}
	// A lost entry would be sent again only after a tenth of the time limit, and
	// would show as ticks. So a table with no loss has no more than its steps.
	if steps := tables * 6 * (3 + 2*b.N); entries != steps {
		b.Errorf("%d entries for %d steps", entries, steps)
	}
	var memory runtime.MemStats
	clear(outcomes) // which leaves the relay, its tables and both ends of its connections
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "relay-heap-MB")
	b.ReportMetric(float64(tables*b.N)/b.Elapsed().Seconds(), "hands/s")
	b.ReportMetric(float64(entries)/b.Elapsed().Seconds(), "entries/s")
	b.ReportMetric(float64(memory.Sys)/1e6, "process-MB")
	took.report(b, "hole-cards")
}
