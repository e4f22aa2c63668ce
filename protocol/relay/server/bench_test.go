package server

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// mostWritten returns the most quota that any seat of a table has used.
func mostWritten(s *Server, invite relay.Invite) (bytes float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, account := range s.tables[invite.Table()].state.Places {
		bytes = max(bytes, float64(account.Written))
	}
	return bytes
}

// BenchmarkLoad plays six-seat tables at once, of b.N plain deals each, on one relay with
// the default limits. All the seats share the relay's process and cores.
func BenchmarkLoad(b *testing.B) {
	for _, tables := range []int{1, 200} {
		for _, dealing := range []protocol.Dealing{protocol.Together, protocol.InTurn} {
			b.Run(fmt.Sprint(tables, "-tables/", dealing), func(b *testing.B) { benchmarkLoad(b, tables, dealing) })
		}
	}
}

func benchmarkLoad(b *testing.B, tables int, dealing protocol.Dealing) {
	w := &world{TB: b, ctx: b.Context()}
	s := w.start(Options{Dir: b.TempDir()})
	m := newMatch(6, b.N, time.Hour)
	m.config.Dealing = dealing
	invites, logs := make([]relay.Invite, tables), make([][]*relay.Log, tables)
	for i := range logs {
		invites[i], logs[i] = w.seat(m, s.Addr().String())
	}
	reports := make([][]protocol.Report, tables)
	var running sync.WaitGroup
	b.ResetTimer()
	for i := range logs {
		running.Go(func() { reports[i] = w.play(m, logs[i]) })
	}
	running.Wait()
	b.StopTimer()

	// A lost entry would be sent again only after a tenth of the time limit.
	if b.Elapsed() > m.config.TimeLimit/10 {
		b.Error("an entry may have been lost")
	}
	for _, r := range slices.Concat(reports...) {
		if r.Verdict != protocol.VerdictComplete {
			b.Errorf("a table ends as %s", r.Verdict)
		}
	}
	entries := reports[0][0].Entries
	clear(reports) // which leaves the relay, its tables and both ends of its connections
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
	b.ReportMetric(float64(memory.Sys)/1e6, "process-MB")
	b.ReportMetric(float64(tables*b.N)/b.Elapsed().Seconds(), "hands/s")
	b.ReportMetric(float64(tables*entries)/b.Elapsed().Seconds(), "entries/s")
	b.ReportMetric(mostWritten(s, invites[0])/float64(b.N), "quota-B/hand")
}
