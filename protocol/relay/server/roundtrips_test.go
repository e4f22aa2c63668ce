package server

import (
	"context"
	"errors"
	"fmt"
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

// A stopwatch times what players wait for, in three hands of hold'em at an open table.
//
// In the first, every seat checks or calls to the end, at once. A bet runs from its decision
// until the last seat has it, and a street, at each seat, from the bet that closes the round.
// The other two hands are folded, and only their hole cards are timed, from the result before.
// Between them one player leaves and another sits down, so the third has no prepared deck.
type stopwatch struct {
	seats int
	// dealt is told when each of the first two hands is, and requested is closed once the
	// newcomer has asked for a chair.
	dealt, requested chan struct{}

	mu sync.Mutex
	// decided has when each bet was chosen, and heard how many seats have it.
	decided []time.Time
	heard   []int
	samples map[string][]time.Duration
}

// seat returns one player. Its observer and its moves never run at the same time.
func (s *stopwatch) seat(number int) protocol.Seat {
	var hand, bets int
	var previous time.Time
	poster := &protocol.Poster{}
	sample := func(name string, since time.Time) { s.samples[name] = append(s.samples[name], time.Since(since)) }
	observe := func(_ protocol.View, event protocol.Event) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if _, ended := event.(poker.Result); ended {
			previous = time.Now()
		}
		update, _ := event.(poker.Update)
		if update.Kind == poker.Dealt {
			hand = update.State.Hand
		}
		if update.Kind == poker.Dealt && number == 1 && hand < 3 {
			s.dealt <- struct{}{}
		}
		switch {
		case update.Kind == poker.Dealt && hand == 3:
			sample("new-roster", previous)
		case number == s.seats: // the newcomer only reads the rest
		case update.Kind == poker.Dealt && hand == 2:
			sample("hole-cards", previous)
			if number == 1 {
				must(0, poster.Post(protocol.Post{Kind: protocol.PostLeave}))
			}
		case update.Kind == poker.Turned:
			sample("street", previous)
		case update.Kind == poker.Acted && hand == 1:
			previous = time.Now()
			s.heard[bets]++
			if s.heard[bets] == s.seats {
				sample("bet", s.decided[bets])
			}
			bets++
		}
	}
	move := func(_ context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
		if reveal, ok := question.(poker.Reveal); ok {
			return reveal.Show(), nil
		}
		s.mu.Lock()
		first := hand == 1
		s.decided, s.heard = append(s.decided, time.Now()), append(s.heard, 0)
		s.mu.Unlock()
		if first {
			return poker.Action{Verb: poker.Call}.Move(), nil
		}
		<-s.requested
		return poker.Action{Verb: poker.Fold}.Move(), nil
	}
	return protocol.Seat{Player: protocol.PlayerFunc(move), Observer: observe, Poster: poster}
}

// timeWaits plays the three hands, with each seat's state on disk. It adds to samples, and
// returns the quota that a seat used from the first hand's deal to the second's.
func (w *world) timeWaits(s *Server, address string, seats int, options relay.Options, samples map[string][]time.Duration) (quota float64) {
	// The newcomer can ask only while a chair is free, so there is one more than is ever used.
	variant, rules := holdem.Variant(), poker.Standard(100_000, 3)
	variant.MaxSeats, rules.Start = seats+1, seats
	config := must(variant.Config(rules, protocol.Config{Seats: seats + 1, Open: true}))
	play := func(ctx context.Context, t *protocol.Table) (poker.Standings, error) {
		return variant.Play(ctx, t, rules)
	}
	invite, creator := w.create(address, config, relay.Options{})
	creator.Close()
	watch := &stopwatch{seats: seats, dealt: make(chan struct{}, 2), requested: make(chan struct{}), samples: samples}
	failures := make([]error, seats+1)
	var playing sync.WaitGroup
	sit := func(number int) {
		own, seat := options, watch.seat(number)
		own.Storage = relay.Folder(w.TempDir())
		seat.Store = relay.SeatStore(own.Storage, "state")
		playing.Go(func() {
			log := w.open(invite, own)
			lobby := must(protocol.Host(log, config))
			if number > 0 {
				lobby = must(protocol.Join(w.ctx, log, config))
			}
			_, failures[number] = protocol.Play(w.ctx, lobby, seat, play)
		})
	}
	for number := range seats {
		sit(number)
	}
	<-watch.dealt
	before := mostWritten(s, invite)
	<-watch.dealt
	quota = mostWritten(s, invite) - before
	sit(seats)
	w.eventually("a request for a chair", func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.tables[invite.Table()].state.Places) <= seats {
			return errors.New("there is none")
		}
		return nil
	})
	close(watch.requested)
	playing.Wait()
	check(w, errors.Join(failures...))
	return quota
}

// On the simulated clock computing takes no time, so the waits are exact.
func TestRoundTripsThatPlayersWaitFor(t *testing.T) {
	simulate(t, func(w *world) {
		samples := map[string][]time.Duration{}
		w.timeWaits(w.start(Options{}), home, 6, relay.Options{}, samples)
		for name, most := range map[string]time.Duration{"bet": 1, "street": 1, "hole-cards": 1, "new-roster": 13} {
			if len(samples[name]) < 6 || slices.Max(samples[name]) > most*roundTrip {
				w.Errorf("%s: %v", name, samples[name])
			}
		}
	})
}

// BenchmarkRoundTrips plays b.N tables through a relay on loopback and a delay. It reports
// median waits, divided by the delay. They include all the seats' computing and syncing, on
// this one machine.
func BenchmarkRoundTrips(b *testing.B) {
	const roundTrip = 200 * time.Millisecond
	for _, seats := range []int{2, 6, 10} {
		b.Run(fmt.Sprint(seats, "-seats"), func(b *testing.B) {
			w, samples := &world{TB: b, ctx: b.Context()}, map[string][]time.Duration{}
			s := w.start(Options{Dir: b.TempDir()})
			var quota float64
			for b.Loop() {
				quota = w.timeWaits(s, s.Addr().String(), seats, relay.Options{Dial: delay.Link{Latency: roundTrip / 2}.Dial}, samples)
			}
			for name, waits := range samples {
				slices.Sort(waits)
				b.ReportMetric(float64(waits[len(waits)/2])/float64(roundTrip), name+"-trips")
			}
			b.ReportMetric(quota, "quota-B/hand")
			b.ReportMetric(0, "ns/op")
		})
	}
}
