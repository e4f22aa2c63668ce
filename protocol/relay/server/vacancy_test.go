package server

import (
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// Two chairs give six seats on the relay.
var openTable = protocol.Config{Seats: 2, Open: true, TimeLimit: time.Minute}

// visit has a new key ask for a chair, and vanish.
func (w *world) visit(invite relay.Invite) error {
	log := w.open(invite, relay.Options{})
	defer log.Close()
	return w.tryAdd(log, "a chair, please")
}

func TestComingAndGoingUsesUpNoSeatAndTakesNoPlayers(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		stored := relay.Options{Dir: w.TempDir()}
		away := w.open(invite, stored)
		w.add(host, "silent, and connected")
		w.deposit(away, newRound(2).by(0, "it has played"))
		away.Close()
		for range 5 {
			for range 4 {
				check(w, w.visit(invite))
			}
			wantError(w, w.visit(invite), protocol.ErrFull)
			time.Sleep(goneAfter*time.Minute + time.Second)
		}
		var staying []*relay.Log
		for range 4 {
			staying = append(staying, w.open(invite, relay.Options{}))
			w.add(staying[len(staying)-1], "here to stay")
		}
		wantError(w, w.visit(invite), protocol.ErrFull)
		away = w.open(invite, stored)
		w.add(away, "back")
		w.add(host, "still here")
		away.Close()

		// A seat that is done is free at once, and one that played and vanished is in the end.
		staying[0].Done(w.ctx)
		staying[0].Close()
		w.add(w.open(invite, relay.Options{}), "a latecomer")
		wantError(w, w.visit(invite), protocol.ErrFull)
		time.Sleep(keptFor*time.Minute + time.Second)
		check(w, w.visit(invite))
		records := w.store.records(invite.Table())
		if last := records[len(records)-1]; last.Replaces != records[1].Seat || last.Written <= records[1].Written {
			w.Errorf("it has not taken over that seat and its quota: %+v", last)
		}
	})
}

func TestSeatThatIsSilentAtAnotherRelayIsKept(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{NATS: NATS{URL: "shared"}})
		w.start(Options{NATS: NATS{URL: "shared"}, Listen: other})
		invite, first := w.create(home, openTable, relay.Options{})
		w.add(first, "seated")
		var last *relay.Log
		for range 5 {
			last = w.open(invite, relay.Options{Servers: other})
			w.add(last, "seated")
		}
		time.Sleep(10 * time.Minute)
		wantError(w, w.visit(invite), protocol.ErrFull)
		last.Close()
		time.Sleep(5 * time.Minute)
		check(w, w.visit(invite))
	})
}

func TestDepositOutlivesItsSeatsHolder(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, openTable, relay.Options{})
		r, leaver := newRound(2), w.open(invite, relay.Options{})
		w.add(host, "seated")
		w.deposit(leaver, r.by(1, "b"))
		leaver.Done(w.ctx)
		leaver.Close()
		for range 5 {
			check(w, w.visit(invite))
		}
		w.deposit(host, r.by(0, "a"))
		for range 8 {
			w.next(host)
		}
		w.wantRelease(host, r, "a", "b")
	})
}

func TestClosedTableNeverGivesUpASeat(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, host := w.create(home, twoSeats, relay.Options{})
		w.add(host, "seated")
		check(w, w.visit(invite))
		time.Sleep(time.Hour)
		wantError(w, w.visit(invite), protocol.ErrFull)
	})
}
