package server

import (
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

var openTable = protocol.Config{Seats: 2, Open: true, TimeLimit: time.Minute}

// openPlaces is how many places those two chairs have.
const openPlaces = 14

// visit has a new key ask for a chair, and vanish.
func (w *world) visit(invite relay.Invite) error {
	log := w.open(invite, relay.Options{})
	defer log.Close()
	return w.tryAdd(log, "a chair, please")
}

// squat has new keys take every place that they can, and stay connected.
func (w *world) squat(invite relay.Invite) (seated []*relay.Log) {
	for {
		log := w.open(invite, relay.Options{})
		if err := w.tryAdd(log, "here to stay"); err != nil {
			wantError(w, err, protocol.ErrFull)
			log.Close()
			return seated
		}
		seated = append(seated, log)
	}
}

// Whoever lost its place could not write, and so could never again play its chips.
func TestNobodyTakesThePlaceOfAPlayerWhoIsAway(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		hosts, guests := relay.Options{Dir: w.TempDir()}, relay.Options{Dir: w.TempDir()}
		invite, host := w.create(home, openTable, hosts)
		guest := w.open(invite, guests)
		w.add(host, "it has only opened the table")
		w.deposit(guest, newRound(2).by(0, "it has played"))
		host.Close()
		guest.Close()
		w.squat(invite)
		time.Sleep(time.Hour)
		w.squat(invite)
		w.add(w.open(invite, hosts), "back")
		w.add(w.open(invite, guests), "back")
	})
}

func TestComingAndLeavingUsesUpNoPlace(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		w.add(host, "silent, and connected")
		for range 3 {
			guests := w.squat(invite)
			if len(guests) != openPlaces-1 {
				w.Fatalf("there is room for %d guests", len(guests))
			}
			for _, guest := range guests {
				guest.Done(w.ctx)
			}
			wantError(w, w.visit(invite), protocol.ErrFull) // they are still connected
			for _, guest := range guests {
				guest.Close()
			}
		}
		check(w, w.visit(invite))
		records := w.store.records(invite.Table())
		if last := records[len(records)-1]; last.Replaces == "" || last.Written != 4*records[1].Written {
			w.Errorf("it has not taken over a place and its quota: %+v", last)
		}
		w.add(host, "still here")
	})
}

func TestPlaceThatWritesAfterItWasDoneIsKept(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		w.add(host, "seated")
		host.Done(w.ctx)
		w.add(host, "on second thoughts")
		host.Close()
		if guests := w.squat(invite); len(guests) != openPlaces-1 {
			w.Errorf("there is room for %d guests", len(guests))
		}
	})
}

func TestPlaceAtAnotherRelayIsKeptUntilItIsDone(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{NATS: NATS{URL: "shared"}})
		w.start(Options{NATS: NATS{URL: "shared"}, Listen: other})
		invite, silent := w.create(home, openTable, relay.Options{Servers: other})
		w.add(silent, "seated")
		w.squat(invite)
		time.Sleep(10 * time.Minute)
		wantError(w, w.visit(invite), protocol.ErrFull)
		silent.Done(w.ctx)
		check(w, w.visit(invite))
	})
}

// The newcomer's deposit is one that the table has, so nothing is stored.
func TestWriteThatIsNotStoredLeavesThePlaceFree(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		deposit := newRound(2).by(0, "a")
		w.deposit(host, deposit)
		w.squat(invite)
		host.Done(w.ctx)
		host.Close()
		w.deposit(w.open(invite, relay.Options{}), deposit)
		check(w, w.visit(invite))
	})
}

func TestDepositOutlivesItsPlacesHolder(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		r, leaver := newRound(2), w.open(invite, relay.Options{})
		w.add(host, "seated")
		w.deposit(leaver, r.by(1, "b"))
		leaver.Done(w.ctx)
		leaver.Close()
		for range openPlaces - 1 {
			check(w, w.visit(invite))
		}
		w.deposit(host, r.by(0, "a"))
		for range openPlaces + 2 {
			w.next(host)
		}
		w.wantRelease(host, r, "a", "b")
	})
}

func TestClosedTableNeverGivesUpAPlace(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, twoSeats, relay.Options{})
		w.add(host, "seated")
		check(w, w.visit(invite))
		time.Sleep(time.Hour)
		wantError(w, w.visit(invite), protocol.ErrFull)
	})
}

func TestNewcomersWhoRaceForOnePlaceDoNotShareIt(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		w.add(host, "seated")
		w.squat(invite)
		host.Done(w.ctx)
		host.Close()
		// While the store is down, both find the place free.
		racers := []*relay.Log{w.open(invite, relay.Options{}), w.open(invite, relay.Options{})}
		w.store.with(func() { w.store.down = true })
		for _, log := range racers {
			check(w, log.Append(w.ctx, []byte("a chair, please")))
		}
		time.Sleep(2 * roundTrip)
		w.store.with(func() { w.store.down = false })
		time.Sleep(time.Minute)
		if records := w.store.records(invite.Table()); len(records) != openPlaces+1 {
			w.Errorf("there are %d records", len(records))
		}
	})
}
