package server

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// A round is a ticket and the keys that it awaits.
type round struct {
	ticket hold.Ticket
	keys   []ed25519.PrivateKey
}

func newRound(seats int) round {
	r := round{ticket: hold.Ticket{Tag: public(newKey()), Size: 200}}
	for range seats {
		key := newKey()
		r.keys, r.ticket.Keys = append(r.keys, key), append(r.ticket.Keys, key.Public().(ed25519.PublicKey))
	}
	return r
}

func (r round) by(seat int, data string) hold.Deposit {
	return hold.NewDeposit(r.ticket, r.keys[seat], []byte(data))
}

func (w *world) tryDeposit(log *relay.Log, d hold.Deposit) error {
	if err := log.Deposit(w.ctx, d); err != nil {
		return err
	}
	return log.Flush(w.ctx)
}

func (w *world) deposit(log *relay.Log, d hold.Deposit) {
	w.Helper()
	check(w, w.tryDeposit(log, d))
}

func (w *world) wantReceipts(log *relay.Log, r round, seats ...int) {
	w.Helper()
	for _, seat := range seats {
		want := hold.Receipt{Ticket: r.ticket.ID(), Key: r.ticket.Keys[seat]}.Encode()
		if entry := w.next(log); entry.Mark != hold.MarkReceipt || !bytes.Equal(entry.Data, want) {
			w.Fatalf("got %.40q with mark %d, not the receipt of seat %d", entry.Data, entry.Mark, seat)
		}
	}
}

func (w *world) wantRelease(log *relay.Log, r round, deposits ...string) {
	w.Helper()
	want := hold.Release{Ticket: r.ticket.ID()}
	for _, data := range deposits {
		want.Deposits = append(want.Deposits, []byte(data))
	}
	if entry := w.next(log); entry.Mark != hold.MarkRelease || !bytes.Equal(entry.Data, want.Encode()) {
		w.Fatalf("got %.90q with mark %d, not the release", entry.Data, entry.Mark)
	}
}

func TestDepositsAreShownOnlyAllAtOnce(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		w.start(Options{Listen: other})
		invite, logs := w.seat(match{config: protocol.Config{Seats: 3}}, home, other)
		r, stored := newRound(3), relay.Options{Dir: w.TempDir()}
		watcher, keeper := w.open(invite.Watching(), relay.Options{}), w.open(invite, stored)
		w.network.Overhear()
		w.deposit(logs[2], r.by(2, "third"))
		w.deposit(logs[2], r.by(2, "a second try"))
		w.deposit(logs[1], r.by(1, "second"))
		w.wantReceipts(watcher, r, 2, 1)
		w.wantEntries(watcher)
		_, down := w.network.Overhear()
		envelopes := w.store.records(invite.Table())
		for _, record := range envelopes {
			if _, envelope, _ := parseDeposit(record); bytes.Contains(down, envelope[:40]) || bytes.Contains(record.Data, []byte("third")) {
				w.Fatal("a deposit is sent before the release, or the relay can read it")
			}
		}

		check(w, s.Close())
		w.start(Options{})
		w.deposit(logs[0], r.by(0, "first"))
		w.wantReceipts(watcher, r, 0)
		w.wantRelease(watcher, r, "first", "second", "third")
		if _, down := w.network.Overhear(); !bytes.Contains(down, envelopes[0].Data[100:140]) {
			w.Error("the search above would not have found an envelope")
		}
		for seat, log := range logs {
			w.deposit(log, r.by(seat, "again"))
		}
		w.wantEntries(watcher)

		// The second time, it reads its own copy.
		for _, log := range []*relay.Log{keeper, nil} {
			if log == nil {
				log = w.open(invite, stored)
			}
			w.wantReceipts(log, r, 2, 1, 0)
			w.wantRelease(log, r, "first", "second", "third")
			log.Close()
		}
	})
}

func TestNothingComesBetweenTheLastReceiptAndTheRelease(t *testing.T) {
	for name, claims := range map[string]bool{"a claim at another relay": true, "silence": false} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				crashing := w.start(Options{})
				w.start(Options{Listen: other})
				_, logs := w.seat(match{config: twoSeats}, home, other)
				r := newRound(2)
				w.deposit(logs[1], r.by(1, "b"))
				w.store.with(func() {
					w.store.meddle = func(r store.Record) (bool, error) {
						if r.Mark == hold.MarkRelease {
							return false, errNoAnswer
						}
						return true, nil
					}
				})
				check(w, logs[0].Deposit(w.ctx, r.by(0, "a")))
				time.Sleep(roundTrip)
				check(w, crashing.Close())
				w.store.with(func() { w.store.meddle = nil })
				var after []string
				if claims {
					after = []string{"claim"}
					w.add(logs[1], "claim")
				}
				w.wantReceipts(logs[1], r, 1, 0)
				w.wantRelease(logs[1], r, "a", "b")
				w.wantEntries(logs[1], after...)
			})
		})
	}
}

func TestRoundsAtOnceOnTwoRelaysAreEachReleasedOnce(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		w.start(Options{Listen: other})
		_, logs := w.seat(match{config: protocol.Config{Seats: 4}}, home, other)
		const rounds = 10
		for range rounds {
			r := newRound(4)
			for seat, log := range logs {
				check(w, log.Deposit(w.ctx, r.by(seat, "x")))
				check(w, log.Append(w.ctx, []byte("noise")))
			}
		}
		receipts, releases := map[hold.ID]int{}, 0
		for range rounds * 8 {
			entry := w.next(logs[0])
			if receipt, _ := hold.ParseReceipt(entry.Data); entry.Mark == hold.MarkReceipt {
				receipts[receipt.Ticket]++
				if receipts[receipt.Ticket] == 4 && w.next(logs[0]).Mark == hold.MarkRelease {
					releases++
				}
			}
		}
		w.wantEntries(logs[0])
		if releases != rounds {
			w.Errorf("%d releases follow their last receipts", releases)
		}
	})
}

func TestDepositThatIsNotAuthenticOrTooLargeGetsNoReceipt(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		table, seat, r := rawTable{newKey(), newKey()}, newKey(), newRound(2)
		c, name, own := w.rawPlayer(table, seat), table.request(seat).Table(), public(seat)
		seal := func(d hold.Deposit) []byte { return must(frame.SealDeposit(c.welcome.Key[:], name, own[:], d)) }
		good := r.by(0, string(rawEnvelope))
		forged, stranger, someoneElse := good, hold.NewDeposit(r.ticket, newKey(), rawEnvelope), public(newKey())
		forged.Key = r.ticket.Keys[1]
		for what, refused := range map[string]struct {
			body []byte
			code frame.Code
		}{
			"junk":                       {rawEnvelope, frame.Denied},
			"nothing":                    {nil, frame.Denied},
			"another key's":              {seal(forged), frame.Denied},
			"one that is not awaited":    {seal(stranger), frame.Denied},
			"overheard at another table": {must(frame.SealDeposit(c.welcome.Key[:], "other", own[:], good)), frame.Denied},
			"overheard at this table":    {must(frame.SealDeposit(c.welcome.Key[:], name, someoneElse[:], good)), frame.Denied},
			"too large":                  {seal(r.by(0, string(rawEnvelope)+"x")), frame.OverLimit},
			"for too many keys":          {seal(newRound(3).by(0, "")), frame.OverLimit},
		} {
			if code := c.write(frame.Deposit, refused.body); code != refused.code {
				w.Errorf("%s gets code %d", what, code)
			}
		}
		if c.write(frame.Deposit, seal(good)) != frame.OK || c.write(frame.Deposit, seal(r.by(1, ""))) != frame.Denied {
			w.Error("a seat makes no deposit, or two under one ticket")
		}
		if records := w.store.records(name); len(records) != 1 || records[0].Written < uint64(len(rawEnvelope)) {
			w.Errorf("the log is %+v", records)
		}

		_, log := w.create(home, twoSeats, relay.Options{})
		wantError(w, log.Deposit(w.ctx, r.by(0, string(make([]byte, 201)))), relay.ErrLimit)
		forged.Data = nil
		wantError(w, w.tryDeposit(log, forged), relay.ErrDenied)
	})
}

func TestDepositThatDoesNotDecryptCannotLoseTheOthers(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		invite, logs := w.seat(match{config: twoSeats}, home)
		r := newRound(2)
		w.store.with(func() {
			w.store.meddle = func(record store.Record) (bool, error) {
				if len(w.store.tables[invite.Table()].records) == 0 {
					record.Data[len(record.Data)-100] ^= 1
				}
				return true, nil
			}
		})
		w.deposit(logs[0], r.by(0, "junk"))
		w.deposit(logs[1], r.by(1, "sound"))
		w.deposit(logs[0], r.by(0, "a second try"))
		w.wantReceipts(logs[1], r, 0, 1)
		w.wantRelease(logs[1], r, "", "sound")
		w.wantEntries(logs[1])
	})
}

func TestWriterCannotForgeAMark(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		_, log := w.create(home, twoSeats, relay.Options{})
		r := newRound(2)
		forgeries := []string{
			string(hold.Receipt{Ticket: r.ticket.ID(), Key: r.ticket.Keys[0]}.Encode()),
			string(hold.Release{Ticket: r.ticket.ID(), Deposits: [][]byte{{1}, {2}}}.Encode()),
		}
		w.add(log, forgeries...)
		w.wantEntries(log, forgeries...)
	})
}

func TestUnfinishedTicketsAreBoundedAndCannotStallALiveRound(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		invite, logs := w.seat(match{config: protocol.Config{Seats: 2, TimeLimit: time.Minute}}, home)
		live := newRound(2)
		w.deposit(logs[0], live.by(0, "a"))
		flood := func() {
			for range maxHeld + 5 {
				check(w, logs[0].Deposit(w.ctx, newRound(2).by(0, "never finished")))
			}
			check(w, logs[0].Flush(w.ctx))
		}
		tick := func(times int) {
			for range times {
				time.Sleep(6 * time.Second)
				w.add(logs[1], "tick")
			}
		}
		tick(15)
		// In an outage the table's clock all but stands still, so the round is still on after it.
		time.Sleep(time.Hour)
		flood()
		w.deposit(logs[1], live.by(1, "b"))
		records := w.store.records(invite.Table())
		if len(records) != 15+maxHeld+2 || records[len(records)-1].Mark != hold.MarkRelease {
			w.Fatalf("there are %d records, and the live round is not released", len(records))
		}

		// Once they are old, they make room, so an honest seat can lose any number of rounds.
		tick(30)
		young := uint64(len(w.store.records(invite.Table())))
		flood()
		s.mu.Lock()
		defer s.mu.Unlock()
		waiting := s.tables[invite.Table()].state.Held
		if len(waiting) != maxHeld || slices.ContainsFunc(waiting, func(h held) bool { return h.Number <= young }) {
			w.Errorf("%d deposits are held, or old ones", len(waiting))
		}
	})
}

func TestInvitePinsTheRelaysKey(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		invite := must(relay.NewInvite(home))
		early := must(relay.ParseInvite(invite.Reveal()))
		must(relay.Create(w.ctx, invite, twoSeats, w.dialing(relay.Options{}))).Close()
		pinned := must(relay.ParseInvite(invite.Reveal()))
		w.open(pinned, relay.Options{}).Close()
		w.open(early, relay.Options{}).Close()

		// Someone on the path answers in the relay's place, with a key of its own.
		check(w, s.Close())
		w.store = &memory{tables: map[string]*memoryTable{}, notes: map[string]memoryNote{}}
		w.start(Options{})
		must(relay.Create(w.ctx, early, twoSeats, w.dialing(relay.Options{}))).Close()
		_ = w.refuses(pinned, relay.Options{}, relay.ErrDenied)
	})
}

// The relay forks the table once the hole cards are dealt, and each side times the
// other out. Even with one side's help, it has only what those seats could see.
func TestForkShowsInTheHeadsAndLeaksNoCard(t *testing.T) {
	simulate(t, func(w *world) {
		const seats = 4
		relays := []*Server{w.start(Options{}), w.start(Options{Listen: other})}
		m := newMatch(seats, 1, time.Minute)
		invite, logs := w.seat(m, home, other)
		var dealt, running sync.WaitGroup
		dealt.Add(seats)
		forked := make(chan struct{})
		play := func(ctx context.Context, table *protocol.Table) ([]protocol.Pile, error) {
			stock := must(table.Shuffle(ctx, m.config.Cards))
			hands := must(table.Deal(ctx, stock.Take(2*seats), protocol.RoundRobin))
			dealt.Done()
			<-forked
			_, err := table.Open(ctx, stock.Take(5))
			return hands, err
		}
		outcomes := make([]protocol.Outcome[[]protocol.Pile], seats)
		for seat, log := range logs {
			running.Go(func() {
				lobby := must(protocol.Host(log, m.config))
				if seat > 0 {
					lobby = must(protocol.Join(w.ctx, log, m.config))
				}
				outcomes[seat] = must(protocol.Play(w.ctx, lobby, protocol.Seat{After: seat}, play))
			})
		}
		dealt.Wait()
		check(w, relays[1].Close())
		fork := &memoryTable{records: w.store.records(invite.Table())}
		fork.settings, _, _ = w.store.Describe(w.ctx, invite.Table())
		w.store = &memory{tables: map[string]*memoryTable{invite.Table(): fork}, notes: map[string]memoryNote{}}
		w.start(Options{Listen: other})
		close(forked)
		running.Wait()

		for seat, o := range outcomes {
			if o.Verdict != protocol.VerdictTimeouts || o.Head != outcomes[seat^2].Head || o.Head == outcomes[seat^1].Head {
				w.Errorf("seat %d: %s on %x, with %v out", seat, o.Verdict, o.Head, o.Out)
			}
			for holder, hand := range o.Result {
				faces := o.View.Faces(hand)
				if hidden := slices.Equal(faces, []int{protocol.Unknown, protocol.Unknown}); hidden == (holder == seat) {
					w.Errorf("seat %d sees %v of seat %d's hand", seat, faces, holder)
				}
			}
		}
	})
}
