package server

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/delay"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A caller checks or calls, and shows its hand, so that every seat sees every street. It
// first thinks for a round trip, as a person would for far longer.
type caller struct {
	thinks time.Duration
	waits  *waits
}

func (c caller) Move(ctx context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
	err := pause(ctx, c.thinks)
	c.waits.decided()
	if reveal, ok := question.(poker.Reveal); ok {
		return reveal.Show(), err
	}
	return poker.Action{Verb: poker.Call}.Move(), err
}

// waits times what players wait for. A bet runs from its decision until the last seat has
// it. A street runs, at each seat, from the bet that closes the round, and hole cards from
// the result of the hand before.
type waits struct {
	mu       sync.Mutex
	decision time.Time
	heard    int
	// previous is when each seat saw the last bet or result.
	previous []time.Time
	samples  map[string][]time.Duration
}

func (w *waits) decided() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.decision = time.Now()
}

func (w *waits) observe(view protocol.View, event protocol.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	sample := func(name string, since time.Time) { w.samples[name] = append(w.samples[name], time.Since(since)) }
	previous := &w.previous[view.Seat()]
	update, _ := event.(poker.Update)
	_, ended := event.(poker.Result)
	switch {
	case ended:
		*previous = time.Now()
	case update.Kind == poker.Acted:
		*previous = time.Now()
		w.heard++
		if w.heard%len(w.previous) == 0 {
			sample("bet", w.decision)
		}
	case update.Kind == poker.Turned:
		sample("street", *previous)
	case update.Kind == poker.Dealt && update.State.Hand > 1:
		sample("hole-cards", *previous)
	}
}

// BenchmarkRoundTrips plays b.N hands of hold'em after a first one, through a relay on
// loopback and a delay, with every seat's state on disk. It reports median waits, divided
// by the delay. They include all the seats' computing and syncing, on this one machine.
func BenchmarkRoundTrips(b *testing.B) {
	const roundTrip = 200 * time.Millisecond
	for _, seats := range []int{2, 6, 10} {
		b.Run(fmt.Sprint(seats, "-seats"), func(b *testing.B) {
			w := &world{TB: b, ctx: b.Context()}
			rules := holdem.Rules(poker.Standard(100_000, b.N+1))
			config := must(rules.Config(protocol.Config{Seats: seats}))
			s := w.start(Options{Dir: b.TempDir()})
			invite := must(relay.NewInvite(s.Addr().String()))
			must(relay.Create(w.ctx, invite, config, relay.Options{})).Close()
			timer := &waits{previous: make([]time.Time, seats), samples: map[string][]time.Duration{}}
			failures := make([]error, seats)
			var playing sync.WaitGroup
			for seat := range seats {
				folder := relay.Folder(b.TempDir())
				log := w.open(invite, relay.Options{Storage: folder, Dial: delay.Link{Latency: roundTrip / 2}.Dial})
				playing.Go(func() {
					lobby := must(protocol.Host(log, config))
					if seat > 0 {
						lobby = must(protocol.Join(w.ctx, log, config))
					}
					own := protocol.Seat{Player: caller{roundTrip, timer}, Observer: timer.observe, Store: relay.SeatStore(folder, "state")}
					_, failures[seat] = protocol.Play(w.ctx, lobby, own, rules.Play)
				})
			}
			playing.Wait()
			check(b, errors.Join(failures...))
			for name, samples := range timer.samples {
				slices.Sort(samples)
				b.ReportMetric(float64(samples[len(samples)/2])/float64(roundTrip), name+"-trips")
			}
			b.ReportMetric(mostWritten(s, invite)/float64(b.N+1), "quota-B/hand")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// mostWritten returns the most quota that any seat of a table has used.
func mostWritten(s *Server, invite relay.Invite) (bytes float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, account := range s.tables[invite.Table()].state.Seats {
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
