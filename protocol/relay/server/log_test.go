package server

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

var _ interface {
	protocol.Holder
	protocol.DeadlineLog
	protocol.LimitedLog
	protocol.BookmarkLog
} = (*relay.Log)(nil)

func TestEntryCostsOneRoundTripAndNobodyWaitsForAnAnswer(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, writer := w.create(home, twoSeats, relay.Options{})
		reader := w.open(invite, relay.Options{})
		w.wantEntries(reader)
		entries := numbered(20, 100)
		sending := timed(func() {
			for _, data := range entries {
				check(w, writer.AppendBefore(w.ctx, []byte(data), time.Now().Add(time.Minute)))
			}
		})
		arriving := timed(func() { w.reads(reader, entries...) })
		asking := timed(func() {
			_, err := reader.Next(w.ctx, 0)
			wantError(w, err, protocol.ErrQuiet)
		})
		if sending != 0 || arriving != roundTrip || asking != 0 {
			w.Errorf("sending takes %v, arriving %v, and seeing that there is no more %v", sending, arriving, asking)
		}
	})
}

// A place remembers only its last write, so one from another process hides the one before.
func TestWritesOfOneKeyAtTwoRelaysAreEachStoredOnce(t *testing.T) {
	simulate(t, func(w *world) {
		w.store.deaf = true // so that a relay is slow to see its own record
		w.start(Options{})
		w.start(Options{Listen: other})
		stored := relay.Options{Dir: w.TempDir()}
		invite, first := w.create(home, twoSeats, stored)
		stored.Servers = other
		second := w.open(invite, stored)
		check(w, first.Append(w.ctx, []byte("first")))
		time.Sleep(10 * time.Millisecond)
		w.add(second, "second")
		check(w, first.Flush(w.ctx))
		w.wantEntries(w.open(invite, relay.Options{}), "first", "second")
	})
}

func TestBacklogIsNeverQuiet(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, writer := w.create(home, twoSeats, relay.Options{})
		entries := numbered(150, 10<<10) // more than the largest window
		w.add(writer, entries...)
		var times [2][]time.Time
		for i, log := range []*relay.Log{writer, w.open(invite.Watching(), relay.Options{})} {
			for n, data := range entries {
				if !log.Behind() && (i == 1 || n == 0) {
					w.Fatalf("reader %d is not behind at %d", i, n)
				}
				entry, err := log.Next(w.ctx, 0)
				if err != nil || string(entry.Data) != data {
					w.Fatalf("reader %d, entry %d: %v", i, n, err)
				}
				times[i] = append(times[i], entry.Time)
			}
			w.wantEntries(log)
			if log.Behind() || !slices.EqualFunc(times[i], times[0], time.Time.Equal) {
				w.Errorf("reader %d is still behind, or has other times", i)
			}
		}
	})
}

func TestCancellingLosesNoEntry(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		w.add(log, "kept")
		for _, wait := range []time.Duration{0, roundTrip / 2} {
			ctx, cancel := context.WithTimeout(w.ctx, wait)
			_, err := log.Next(ctx, protocol.Forever)
			wantError(w, err, context.DeadlineExceeded)
			cancel()
		}
		w.wantEntries(log, "kept")
	})
}

func TestOutageIsReportedAndNeverQuiet(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		invite, impatient := w.create(home, protocol.Config{Seats: 3}, relay.Options{GiveUp: 5 * time.Second})
		w.add(impatient, "before")
		var links []bool
		log := w.open(invite, relay.Options{OnLink: func(up bool) { links = append(links, up) }})
		w.wantEntries(log, "before")
		w.wantEntries(impatient, "before")
		w.start(Options{Listen: other})
		check(w, s.Close())
		time.Sleep(roundTrip)

		_, err := impatient.Next(w.ctx, 0)
		wantError(w, err, relay.ErrUnreachable)
		w.add(w.open(invite, relay.Options{Servers: other}), "during")
		time.AfterFunc(time.Minute, func() { w.start(Options{}) })
		if entry, err := log.Next(w.ctx, 0); err != nil || string(entry.Data) != "during" || !slices.Equal(links, []bool{false, true}) {
			w.Fatalf("got %q, %v, and was told %v", entry.Data, err, links)
		}
	})
}

func TestSilentLossOfTheLineIsNoticed(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		var links []bool
		_, log := w.create(home, twoSeats, relay.Options{OnLink: func(up bool) { links = append(links, up) }})
		w.network.Lose(true)
		check(w, log.Append(w.ctx, []byte("sent into the void")))
		time.AfterFunc(20*time.Second, func() { w.network.Lose(false) })
		if took := timed(func() { w.reads(log, "sent into the void") }); took > 32*time.Second || !slices.Equal(links, []bool{false, true}) {
			w.Errorf("it took %v, and was told %v", took, links)
		}
	})
}

// The line is cut before the writes arrive, and then before their answers do.
func TestWritesOutliveAConnectionInOrderAndOnce(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		for _, after := range []time.Duration{roundTrip / 4, roundTrip * 3 / 4} {
			w.wantEntries(log)
			entries := numbered(50, 10)
			for _, data := range entries {
				check(w, log.Append(w.ctx, []byte(data)))
			}
			time.Sleep(after)
			w.network.Cut()
			if took := timed(func() { w.reads(log, entries...) }); took > 5*roundTrip {
				w.Errorf("they are back only after %v", took)
			}
		}
		w.wantEntries(log)
	})
}

func TestWriteWhoseFateIsUnknownIsStoredOnce(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		tries := 0
		w.store.with(func() {
			w.store.deaf = true
			w.store.meddle = func(store.Record) (bool, error) {
				tries++
				return tries%3 == 0, errNoAnswer
			}
		})
		w.add(log, "a", "b", "c")
		w.wantEntries(log, "a", "b", "c")
	})
}

func TestStoreThatIsAwayIsAnOutage(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		var links []bool
		invite, log := w.create(home, twoSeats, relay.Options{OnLink: func(up bool) { links = append(links, up) }})
		w.store.with(func() { w.store.down = true })
		time.AfterFunc(time.Minute, func() { w.store.with(func() { w.store.down = false }) })
		check(w, log.Append(w.ctx, []byte("patient")))
		if took := timed(func() { _, _ = log.Next(w.ctx, 10*time.Second) }); took < 59*time.Second || !slices.Equal(links, []bool{false, true}) {
			w.Errorf("it returns after %v, and was told %v", took, links)
		}
		check(w, log.Flush(w.ctx))
		w.wantEntries(w.open(invite, relay.Options{}), "patient")
	})
}

func TestLateMoveIsDroppedOnlyIfSomethingIsUnread(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, log := w.create(home, twoSeats, relay.Options{})
		rival := w.open(invite, relay.Options{})
		move := func(data string, deadline time.Time) {
			check(w, log.AppendBefore(w.ctx, []byte(data), deadline))
			check(w, log.Flush(w.ctx))
		}
		w.add(rival, "unread")
		move("in time", time.Now().Add(time.Second))
		move("in time by centuries", time.Now().AddDate(900, 0, 0))
		move("late", time.Now())
		move("late by centuries", time.Time{})
		w.wantEntries(log, "unread", "in time", "in time by centuries")
		move("late, but nobody has claimed", time.Now().Add(-time.Hour))
		w.wantEntries(log, "late, but nobody has claimed")

		// This one leaves in time, and is delayed on its way.
		deadline := time.Now().Add(time.Second)
		w.store.with(func() {
			w.store.meddle = func(r store.Record) (bool, error) {
				if r.Counter > 2 && time.Now().Before(deadline) {
					return false, errNoAnswer
				}
				return true, nil
			}
		})
		w.add(rival, "claim")
		move("overtaken", deadline)
		w.wantEntries(log, "claim")
	})
}

// While a laptop sleeps, its timers stand still and only its wall clock moves on.
func TestSuspendedSeatDoesNotPutALateMoveOnTheWire(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		var slept atomic.Int64
		now := func() time.Time { return time.Now().Round(0).Add(time.Duration(slept.Load())) }
		invite, log := w.create(home, twoSeats, relay.Options{Now: now})
		rival := w.open(invite, relay.Options{})
		w.wantEntries(log)
		check(w, rival.Append(w.ctx, []byte("claim")))
		time.Sleep(roundTrip * 3 / 4) // the claim is stored, and has not reached the seat
		slept.Store(int64(time.Hour))
		w.network.Overhear()
		check(w, log.AppendBefore(w.ctx, make([]byte, 4000), time.Now().Add(time.Minute)))
		w.wantEntries(log, "claim")
		if up, _ := w.network.Overhear(); len(up) >= 4000 {
			w.Errorf("%d bytes were sent", len(up))
		}
	})
}

func TestResendOfAnEntryThatIsYetToBeReadCostsNothing(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, log := w.create(home, twoSeats, relay.Options{})
		w.add(w.open(invite, relay.Options{}), "junk", "more junk")
		w.add(log, "move")
		w.reads(log, "junk")
		w.add(log, "move")
		w.wantEntries(log, "more junk", "move")
		w.add(log, "move")
		w.wantEntries(log, "move")
	})
}

func TestCloseDeliversWhatWasAppended(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, log := w.create(home, twoSeats, relay.Options{})
		check(w, log.Append(w.ctx, []byte("last words")))
		log.Close()
		w.wantEntries(w.open(invite, relay.Options{}), "last words")
		if _, err := log.Next(w.ctx, 0); err == nil || errors.Is(err, protocol.ErrQuiet) {
			w.Errorf("a closed log gives %v", err)
		}
	})
}

func TestOnlyAReturningSeatWaitsForItsHost(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		returning, newcomer, finished := relay.Options{Dir: w.TempDir()}, relay.Options{Dir: w.TempDir()}, relay.Options{Dir: w.TempDir()}
		invite, log := w.create(home, twoSeats, returning)
		w.add(log, "seated")
		log.Close()
		w.open(invite, finished).Done(w.ctx)
		check(w, s.Close())
		for _, options := range []relay.Options{newcomer, newcomer, finished, {}} {
			if took := timed(func() { _ = w.refuses(invite, options, relay.ErrUnreachable) }); took > time.Second {
				w.Errorf("it takes %v", took)
			}
		}
		returning.GiveUp = time.Minute
		if took := timed(func() { _ = w.refuses(invite, returning, relay.ErrUnreachable) }); took < time.Minute {
			w.Errorf("it gives up after %v", took)
		}
		var links []bool
		returning.OnLink = func(up bool) { links = append(links, up) }
		time.AfterFunc(30*time.Second, func() { w.start(Options{}) })
		w.wantEntries(w.open(invite, returning), "seated")
		if !slices.Equal(links, []bool{false, true}) {
			w.Errorf("it is told %v", links)
		}
	})
}

func TestOutageLongerThanTheLimitTimesNobodyOut(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		m := newMatch(3, 2, time.Minute)
		m.observe = atStep(0, 9, func() {
			_ = s.Close()
			time.AfterFunc(5*time.Minute, func() { w.start(Options{}) })
		})
		invite, logs := w.seat(m, home)
		if took := timed(func() { w.playAndAgree(m, invite, logs) }); took < 5*time.Minute {
			w.Errorf("there was no outage in %v", took)
		}
	})
}

func TestSeatThatNeverReturnsIsTimedOut(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		m := newMatch(3, 2, time.Minute)
		_, logs := w.seat(m, home)
		crashing, crash := context.WithCancel(w.ctx)
		m.observe = atStep(2, 9, crash)
		go func() { _, _ = m.playSeat(crashing, 2, logs[2], nil) }()
		for _, r := range w.play(m, logs[:2]) {
			if r.Verdict != protocol.VerdictTimeouts || len(r.Out) != 1 || r.Out[0].Seat != 2 {
				w.Errorf("%s, with %v out", r.Verdict, r.Out)
			}
		}
	})
}

func TestSeatsOnTwoRelaysPlayOnWhenOneStops(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		second := w.start(Options{Listen: other})
		m := newMatch(4, 2, time.Minute)
		m.observe = atStep(0, 20, func() { _ = second.Close() })
		invite, host := w.create(home, m.config, relay.Options{})
		logs := []*relay.Log{host}
		for range 3 {
			logs = append(logs, w.open(invite, relay.Options{Servers: other + "," + home}))
		}
		w.playAndAgree(m, invite, logs)
	})
}
