package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

func TestEachSeatWritesAtItsOwnRateOnEveryRelay(t *testing.T) {
	simulate(t, func(w *world) {
		limits := Limits{WriteRate: 64 << 10}
		w.start(Options{Limits: limits})
		w.start(Options{Limits: limits, Listen: other})
		stored := relay.Options{Dir: w.TempDir()}
		invite, flooder := w.create(home, twoSeats, stored)
		absent := w.open(invite, relay.Options{})
		w.add(absent, "seated, and not reading")
		stored.Servers = other
		var flooding sync.WaitGroup
		start := time.Now()
		for _, log := range []*relay.Log{flooder, w.open(invite, stored)} {
			flooding.Go(func() { _ = w.tryAdd(log, numbered(32, 16<<10)...) })
		}
		time.Sleep(5 * time.Second)
		if took := timed(func() { w.add(absent, "unhindered") }); took > roundTrip+10*time.Millisecond {
			w.Errorf("the other seat waits %v", took)
		}
		flooding.Wait()
		// Of 1 MiB, the other may twice fall 256 KiB behind, and 128 KiB is the burst.
		if took := time.Since(start); took < 11*time.Second || took > 20*time.Second {
			w.Errorf("the flood takes %v", took)
		}
	})
}

func TestAnOpenTableSplitsThreeTimesTheWriteRate(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{WriteRate: 64 << 10}})
		invite, flooder := w.create(home, openTable, relay.Options{})
		w.add(w.open(invite, relay.Options{}), "seated, and not reading")
		// Each of 14 places has 13.7 KiB a second. Of 512 KiB, the other may fall 256 KiB
		// behind, and the burst is four seconds' worth.
		if took := timed(func() { w.add(flooder, numbered(32, 16<<10)...) }); took < 13*time.Second || took > 17*time.Second {
			w.Errorf("the flood takes %v", took)
		}
	})
}

// This is about what one seat writes in 250 hands, at far more than its rate.
func TestNobodyWaitsForARateWhileAllKeepUp(t *testing.T) {
	simulate(t, func(w *world) {
		w.network.RoundTrip = time.Millisecond
		w.start(Options{})
		_, logs := w.seat(match{config: protocol.Config{Seats: 3}}, home)
		for _, log := range logs {
			w.add(log, "seated")
		}
		logs[2].Done(w.ctx)
		w.reads(logs[1], "seated", "seated", "seated")
		for _, data := range numbered(150, 16<<10) {
			check(w, logs[0].Append(w.ctx, []byte(data)))
			if took := timed(func() { w.reads(logs[1], data) }); took > w.network.RoundTrip {
				w.Fatalf("an entry takes %v", took)
			}
		}
	})
}

func TestSeatThatIsLongGoneHoldsNobodyBack(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, logs := w.seat(match{config: protocol.Config{Seats: 2, TimeLimit: time.Minute}}, home)
		w.add(logs[1], "seated")
		logs[1].Close()
		for _, slow := range []bool{true, false} {
			if took := timed(func() { w.add(logs[0], numbered(80, 16<<10)...) }); slow != (took > 3*time.Second) {
				w.Errorf("it takes %v", took)
			}
			time.Sleep(goneAfter * time.Minute)
		}
	})
}

func TestEachSeatReadsOnItsOwnBudget(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{ReadRate: 64 << 10}})
		invite, log := w.create(home, twoSeats, relay.Options{})
		entries := numbered(30, 16<<10)
		w.add(log, entries...)
		var watchers sync.WaitGroup
		start := time.Now()
		for range 3 {
			watcher := w.open(invite.Watching(), relay.Options{})
			watchers.Go(func() { w.reads(watcher, entries...) })
		}
		if took := timed(func() { w.reads(log, entries...) }); took > time.Second {
			w.Errorf("the seat waits %v", took)
		}
		watchers.Wait()
		if took := time.Since(start); took < 15*time.Second {
			w.Errorf("the watchers have fetched it all in %v", took)
		}
	})
}

func TestSeatsAndTheirQuotasOutlastARestart(t *testing.T) {
	simulate(t, func(w *world) {
		options := Options{Limits: Limits{PlaceBytes: 160 << 10}}
		s := w.start(options)
		var warnings []int64
		stored := relay.Options{Dir: w.TempDir(), OnLow: func(left int64) { warnings = append(warnings, left) }}
		invite, log := w.create(home, twoSeats, stored)
		onlooker, second := w.open(invite, relay.Options{}), w.open(invite, relay.Options{})
		w.add(log, numbered(7, 16<<10)...)
		if log.NearlyFull() || warnings != nil {
			w.Fatal("it is warned too soon")
		}
		w.add(log, numbered(2, 16<<10)...)
		if !log.NearlyFull() || len(warnings) != 1 {
			w.Fatalf("it is warned of %v", warnings)
		}
		w.add(second, "looking took no seat")
		log.Close()
		check(w, s.Close())
		w.store.with(func() { delete(w.store.notes, stateNote(invite.Table())) }) // as after a crash

		w.start(options)
		log = w.open(invite, stored)
		if !log.NearlyFull() {
			w.Error("it has forgotten what it wrote")
		}
		wantError(w, w.tryAdd(log, numbered(1, 16<<10)...), relay.ErrLimit)
		w.add(log, "a short one fits")
		w.add(second, numbered(1, 16<<10)...)
		wantError(w, w.tryAdd(onlooker, "too late"), protocol.ErrFull)
		w.reads(onlooker, numbered(7, 16<<10)...)
		wantError(w, w.open(invite, relay.Options{}).Append(w.ctx, []byte("known at once")), protocol.ErrFull)
	})
}

func TestTableClosesInOrderWhenQuotasRunOut(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{PlaceBytes: 140 << 10}})
		m := newMatch(2, 1000, time.Minute)
		_, logs := w.seat(m, home)
		for _, r := range w.play(m, logs) {
			if r.Verdict == protocol.VerdictTruncated || r.Verdict == protocol.VerdictTimeouts || len(r.Out) == 0 || r.Bytes < 100<<10 {
				w.Errorf("%s after %d bytes, with %v out", r.Verdict, r.Bytes, r.Out)
			}
		}
	})
}

// The waiting seat ticks 1,600 times, which would take four times its quota.
func TestWaitingCostsASeatNothing(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{PlaceBytes: 140 << 10}})
		invite, log := w.create(home, protocol.Config{Seats: 2, TimeLimit: time.Second}, relay.Options{})
		w.add(log, "seated")
		for range 1600 {
			time.Sleep(time.Second / 10)
			check(w, log.Append(w.ctx, make([]byte, 130)))
		}
		check(w, log.Flush(w.ctx))
		if records := w.store.records(invite.Table()); len(records) != 1601 || records[1600].Written != records[0].Written {
			w.Errorf("%d entries cost %d bytes", len(records), records[len(records)-1].Written)
		}
	})
}

func TestOnlyWhatCouldBeATickIsFree(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{WaitBytes: int64(2 * len(rawEnvelope))}})
		invite, log := w.create(home, protocol.Config{Seats: 2, TimeLimit: time.Minute}, relay.Options{})
		var written uint64
		for i, step := range []struct {
			after time.Duration
			size  int
			free  bool
		}{{0, 1, false}, {6 * time.Second, 1, true}, {time.Second, 1, false}, {6 * time.Second, 300, false}, {6 * time.Second, 1, true}, {6 * time.Second, 1, false}} {
			time.Sleep(step.after)
			w.add(log, strings.Repeat("x", step.size))
			r := w.store.records(invite.Table())[i]
			if step.free != (r.Written == written) {
				w.Errorf("entry %d costs %d", i, r.Written-written)
			}
			written = r.Written
		}
	})
}

// In the middle of a hand, seat 1 stops playing and floods, and seat 2 crashes. Seat 2
// returns only when the flooder has every spare connection and has written all that it may.
func TestFlooderHurtsOnlyItself(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{PlaceBytes: 1 << 20, TableWatchers: 8}})
		m := newMatch(3, 2, time.Minute)
		invite, host := w.create(home, m.config, relay.Options{})
		sit := func(seat int, dir string, until int) (protocol.Report, error) {
			ctx, crash := context.WithCancel(w.ctx)
			defer crash()
			own := m
			own.observe = atStep(seat, until, crash)
			log := w.open(invite, relay.Options{Dir: dir})
			defer log.Close()
			return own.playSeat(ctx, seat, log, relay.SeatStore(relay.Folder(dir), "seat"))
		}
		spent, dirs := make(chan struct{}), []string{w.TempDir(), w.TempDir()}
		var reports [2]protocol.Report
		var failures [3]error
		var seats sync.WaitGroup
		seats.Go(func() {
			defer close(spent)
			_, _ = sit(1, dirs[0], 9)
			for failures[2] == nil {
				_, failures[2] = w.tryOpen(invite, relay.Options{})
			}
			flooder := w.open(invite, relay.Options{Dir: dirs[0]})
			if errors.Is(failures[2], relay.ErrLimit) && errors.Is(w.tryAdd(flooder, numbered(70, 16<<10)...), relay.ErrLimit) {
				failures[2] = nil
			}
		})
		seats.Go(func() { reports[0], failures[0] = m.playSeat(w.ctx, 0, host, nil) })
		seats.Go(func() {
			_, _ = sit(2, dirs[1], 9)
			<-spent
			reports[1], failures[1] = sit(2, dirs[1], -1)
		})
		seats.Wait()
		check(w, errors.Join(failures[:]...))
		for _, r := range reports {
			if r.Verdict != protocol.VerdictTimeouts || len(r.Out) != 1 || r.Out[0].Seat != 1 || r.Head != reports[0].Head {
				w.Errorf("%s after %d bytes, with %v out", r.Verdict, r.Bytes, r.Out)
			}
		}
	})
}

func TestRelaysOnOneStoreCountTablesAndSeatsTogether(t *testing.T) {
	simulate(t, func(w *world) {
		limits := Limits{Tables: 3, Places: 10}
		w.start(Options{Limits: limits})
		w.start(Options{Limits: limits, Listen: other})
		invite, _ := w.create(home, protocol.Config{Seats: 6}, relay.Options{})
		_, _, err := w.tryCreate(other, protocol.Config{Seats: 5}, relay.Options{})
		wantError(w, err, relay.ErrLimit)
		w.create(other, twoSeats, relay.Options{})
		var racing sync.WaitGroup
		for _, address := range []string{home, other, home, other} {
			racing.Go(func() { _, _, _ = w.tryCreate(address, twoSeats, relay.Options{}) })
		}
		racing.Wait()
		_, _, _ = w.tryCreate(home, twoSeats, relay.Options{}) // in case they all gave way
		_, _, err = w.tryCreate(other, twoSeats, relay.Options{})
		wantError(w, err, relay.ErrLimit)
		if tables := must(w.store.Tables(w.ctx)); len(tables) != 3 {
			w.Errorf("%d tables are stored", len(tables))
		}
		_, err = w.keep(relay.Create(w.ctx, invite, protocol.Config{Seats: 6}, w.dialing(relay.Options{})))
		check(w, err)
	})
}

func TestHostCannotShortChangeAJoiner(t *testing.T) {
	for name, told := range map[string]protocol.Config{
		"spare seats": {Seats: 3}, "large entries": {Seats: 2, Cards: 300}, "costly ticks": {Seats: 2, TimeLimit: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.start(Options{})
				invite, _ := w.create(home, told, relay.Options{})
				_, err := relay.Create(w.ctx, invite, twoSeats, w.dialing(relay.Options{}))
				wantError(w, err, relay.ErrLayout)

				// A host's own log would notice, so this one takes its seat first.
				stored := relay.Options{Dir: w.TempDir()}
				w.add(w.open(invite, stored), "junk")
				ctx, cancel := context.WithTimeout(w.ctx, time.Second)
				defer cancel()
				_, _ = newMatch(2, 1, time.Minute).playSeat(ctx, 0, w.open(invite, stored), nil)
				_, err = protocol.Find(w.ctx, w.open(invite, relay.Options{}), protocol.Known{})
				wantError(w, err, relay.ErrLayout)
				_, err = protocol.Find(w.ctx, w.open(invite.Watching(), relay.Options{}), protocol.Known{})
				check(w, err)
			})
		})
	}
}

func TestTermsThatTheLimitsCannotMeetAreRefused(t *testing.T) {
	simulate(t, func(w *world) {
		for i, each := range []struct {
			limits Limits
			config protocol.Config
			says   string
		}{
			{Limits{WriteRate: 1 << 10}, protocol.Config{Seats: 6}, "needs a time limit of at least"},
			{Limits{PlaceBytes: 32 << 10}, twoSeats, "too few for moves"},
			{Limits{Payload: 16 << 10}, protocol.Config{Seats: 2, Group: must(catalog.Lookup("modp2048"))}, "modp2048 is too large"},
		} {
			address := fmt.Sprint("limited:", i+1)
			w.start(Options{Limits: each.limits, Listen: address})
			_, _, err := w.tryCreate(address, each.config, relay.Options{})
			if !errors.Is(err, relay.ErrLimit) || !strings.Contains(err.Error(), each.says) || len(must(w.store.Tables(w.ctx))) > 0 {
				w.Errorf("%+v: %v", each.limits, err)
			}
		}
		w.start(Options{Listen: "usual:1"})
		if _, _, err := w.tryCreate("usual:1", protocol.Config{Seats: 6, Open: true, TimeLimit: time.Second}, relay.Options{}); err != nil {
			w.Errorf("spare places cost an open table its shortest time limit: %v", err)
		}
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		wantError(w, log.Append(w.ctx, make([]byte, 20<<10)), relay.ErrLimit)
		_, log = w.create(home, twoSeats, relay.Options{MaxMessage: 900 << 10})
		wantError(w, log.Append(w.ctx, make([]byte, 1<<20)), relay.ErrLimit)
		w.add(log, numbered(1, 900<<10)...)
		w.wantEntries(log, numbered(1, 900<<10)...)

		for _, layout := range []frame.Layout{{Places: 1, Entry: 999}, {Places: 257, Entry: 999}, {Places: 2, Entry: 1}, {Places: 2, Entry: 999, TimeLimit: -1}} {
			c, table, seat := w.dial(), rawTable{newKey(), newKey()}, newKey()
			request := table.request(seat)
			request.Create = layout
			if c.login(request.Sign(c.nonce, table.player, seat)) != frame.OverLimit {
				w.Errorf("%+v is accepted", layout)
			}
		}
	})
}

func TestFullStoreIsALimit(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		w.store.with(func() { w.store.meddle = func(store.Record) (bool, error) { return false, store.ErrFull } })
		check(w, log.Append(w.ctx, []byte("refused later")))
		_, err := log.Next(w.ctx, time.Minute)
		wantError(w, err, relay.ErrLimit)
		w.wantEntries(log)
	})
}

func TestTableExpiresOnceItsPlayersAreGoneFromEveryRelay(t *testing.T) {
	simulate(t, func(w *world) {
		limits := Limits{Idle: 4 * time.Minute, Tables: 1}
		s := w.start(Options{Limits: limits, NATS: NATS{URL: "shared"}})
		w.start(Options{Limits: limits, NATS: NATS{URL: "shared"}, Listen: other})
		invite, player := w.create(other, twoSeats, relay.Options{})
		watcher := w.open(invite.Watching(), relay.Options{Servers: home})
		time.Sleep(10 * time.Minute)
		player.Close()
		time.Sleep(4 * time.Minute)
		w.wantEntries(watcher)
		_, err := watcher.Next(w.ctx, 2*time.Minute)
		wantError(w, err, relay.ErrNoTable)
		_ = w.refuses(invite, relay.Options{}, relay.ErrNoTable)
		time.Sleep(time.Minute)
		w.store.with(func() {
			if len(w.store.notes) > 0 {
				w.Errorf("these are left: %v", w.store.notes)
			}
		})
		s.mu.Lock()
		inMemory := len(s.tables)
		s.mu.Unlock()
		if inMemory > 0 {
			w.Error("it is still in memory")
		}
		w.create(home, twoSeats, relay.Options{})
	})
}

func TestRestartBeginsTheIdleTimeAgain(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		invite, log := w.create(home, twoSeats, relay.Options{})
		log.Close()
		check(w, s.Close())
		time.Sleep(48 * time.Hour)
		w.start(Options{})
		time.Sleep(23 * time.Hour)
		w.open(invite, relay.Options{})
	})
}

func TestFinishedTableGoesSoonerAndDrainWaitsForIt(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{Limits: Limits{Linger: 2 * time.Minute}})
		stored := relay.Options{Dir: w.TempDir()}
		invite, first := w.create(home, twoSeats, relay.Options{})
		second := w.open(invite, stored)
		drained := func() bool {
			ctx, cancel := context.WithTimeout(w.ctx, time.Second)
			defer cancel()
			return s.Drain(ctx, 2) == nil
		}
		for _, log := range []*relay.Log{first, second} {
			w.add(log, "seated")
		}
		first.Done(w.ctx)
		first.Done(w.ctx)
		first.Close()
		second.Close()
		time.Sleep(time.Hour)
		if drained() {
			w.Error("it does not wait for the seat that is away")
		}
		second = w.open(invite, stored)
		watcher := w.open(invite.Watching(), relay.Options{})
		second.Done(w.ctx)
		second.Close()
		time.Sleep(10 * time.Minute)
		if usage := s.Usage(); drained() || usage != (Usage{Tables: 1, Connections: 1}) {
			w.Errorf("it does not wait for the watcher: %+v", usage)
		}
		watcher.Close()
		if !drained() {
			w.Error("it waits for nobody")
		}
		time.Sleep(4 * time.Minute)
		_ = w.refuses(invite, relay.Options{}, relay.ErrNoTable)
	})
}
