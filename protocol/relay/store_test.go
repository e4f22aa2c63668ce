package relay

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

func TestTablesAndPlacesAreLimited(t *testing.T) {
	t.Parallel()
	for _, limits := range []Limits{{Tables: 1}, {Places: 3}} {
		options := ServerOptions{Dir: t.TempDir(), Limits: limits}
		s := start(t, options)
		invite, log := create(t, s.Addr().String())
		add(t, log, "kept")
		for range 2 { // the counts outlast a restart
			_, err := Create(limited(t), must(NewInvite(s.Addr().String())), twoSeats, Options{})
			wantError(t, err, ErrLimit)
			log.Close()
			log = must(Create(limited(t), invite, twoSeats, Options{Servers: s.Addr().String()}))
			wantEntries(t, log, "kept")
			check(t, s.Close())
			s = start(t, options)
		}
		log.Close()
	}
}

func TestLayoutIsValidAndFinal(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite := must(NewInvite(s.Addr().String()))
	m := newMember(t, s, invite)
	for _, wrong := range []layout{{}, {1, 2000}, {protocol.MaxSeats + 1, 2000}, {2, envelopeSize(0) - 1}, {2, protocol.MaxEntry + 1}} {
		if r := m.ask(t, opCreate, string(marshal(wrong))); r.Error == nil {
			t.Errorf("%+v is accepted", wrong)
		}
	}
	first := layout{2, 2000}
	m.ask(t, opCreate, string(marshal(first)))
	m.ask(t, opCreate, string(marshal(layout{9, 9000})))
	if got := m.ask(t, opAllowance, "").Allowance.Layout; got != first {
		t.Errorf("the layout is %+v", got)
	}
	_, err := Create(limited(t), invite, twoSeats, Options{})
	wantError(t, err, ErrLayout)
}

func TestCreateRefusesATimeLimitThatTheRateCannotMeet(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	_, err := Create(limited(t), must(NewInvite(s.Addr().String())), protocol.Config{Seats: 100, TimeLimit: 10 * time.Second}, Options{})
	if wantError(t, err, ErrLimit); !strings.Contains(err.Error(), "at least 16s") || s.Usage().Tables != 0 {
		t.Errorf("%v, with %+v", err, s.Usage())
	}
}

func TestDamagedPlacesStopTheServer(t *testing.T) {
	t.Parallel()
	for _, stored := range []string{`{"places":999,"entry":2000}`, `{"places":2,"entry":2000}`, `{"places":3,"entry":2000,"entry":"x"}`} {
		options := ServerOptions{Dir: t.TempDir()}
		s := start(t, options)
		invite, _ := createWith(t, s.Addr().String(), protocol.Config{Seats: 3}, Options{})
		for range 3 {
			add(t, join(t, invite, Options{}), "seated")
		}
		config := invite.keys().table.config()
		config.Metadata = map[string]string{layoutKey: stored}
		must(s.gate.streams.UpdateStream(t.Context(), config))
		check(t, s.Close())
		if _, err := Start(options); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", stored, err)
		}
	}
}

func TestEntryThatIsNotStoredIsReportedAndNotCharged(t *testing.T) {
	t.Parallel()
	var warnings atomic.Int32
	s := start(t, ServerOptions{Warn: func(message string) { warnings.Add(int32(strings.Count(message, "Nothing is lost"))) }})
	invite, _ := create(t, s.Addr().String())
	config := invite.keys().table.config()
	config.MaxBytes = 1 // in place of a full disk
	must(s.gate.streams.UpdateStream(t.Context(), config))
	m := newMember(t, s, invite)
	for range 2 {
		if r := m.ask(t, opAdd, m.junk()); r.Error == nil || r.Written != 0 || warnings.Load() != 1 {
			t.Errorf("got %+v, and %d warnings", r, warnings.Load())
		}
	}
}

func TestTableExpiresOnceItsPlayersAreGone(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Idle: 100 * time.Millisecond}})
	_, attended := create(t, s.Addr().String())
	add(t, attended, "kept")
	invite, left := create(t, s.Addr().String())
	watching := join(t, invite.Watching(), Options{})
	left.Close()
	_, err := watching.Next(limited(t), protocol.Forever)
	wantError(t, err, ErrNoTable)
	wantEntries(t, attended, "kept")
	watching.Close()
	eventually(t, "the table is forgotten", func() bool {
		s.gate.mu.Lock()
		defer s.gate.mu.Unlock()
		return slices.Equal(slices.Collect(maps.Keys(s.gate.tables)), []tableID{attended.keys.table})
	})
}

func TestFinishedTableGoesSooner(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Linger: time.Hour}})
	// tablesAfter pretends that everyone who has gone did so that long ago.
	tablesAfter := func(connections int, d time.Duration) int {
		eventually(t, "they have gone", func() bool { return s.Usage().Connections == connections })
		s.gate.mu.Lock()
		for _, table := range s.gate.tables {
			table.visited = time.Now().Add(-d)
		}
		s.gate.mu.Unlock()
		s.gate.expire()
		return s.Usage().Tables
	}
	away := Options{Dir: t.TempDir()}
	invite, second := createWith(t, s.Addr().String(), twoSeats, away)
	first, placeless := join(t, invite, Options{}), join(t, invite, Options{})
	add(t, first, "first")
	add(t, second, "second")
	for _, log := range []*Log{first, first, placeless} {
		log.Done(t.Context())
	}
	first.Close()
	second.Close()
	placeless.Close()
	if tablesAfter(0, 2*time.Hour) != 1 {
		t.Fatal("one place spoke for the other")
	}
	watching := join(t, invite.Watching(), Options{})
	second = join(t, invite, away)
	second.Done(t.Context())
	if second.Close(); tablesAfter(1, 2*time.Hour) != 1 {
		t.Fatal("it went under a watcher")
	}
	watching.Close()
	if soon, late := tablesAfter(0, time.Minute), tablesAfter(0, 2*time.Hour); soon != 1 || late != 0 {
		t.Errorf("%d tables after a minute, and %d after two hours", soon, late)
	}
}

func TestDrainWaitsForClientsAndForPlayersWhoAreAway(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Hosted: true})
	waits := func(places int) {
		t.Helper()
		brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		wantError(t, s.Drain(brief, places), context.DeadlineExceeded)
	}
	own := Options{Dir: t.TempDir()}
	invite, log := createWith(t, s.Addr().String(), twoSeats, own)
	add(t, log, "seated")
	waits(0)
	log.Close()
	check(t, s.Drain(limited(t), 0))
	waits(1)
	back := join(t, invite, own)
	back.Done(t.Context())
	back.Close()
	check(t, s.Drain(limited(t), 1))
}

func TestIdleTimeCountsFromTheLastPlayer(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	s.gate.mu.Lock()
	s.gate.tables[invite.keys().table].played = time.Time{}
	s.gate.mu.Unlock()
	log.Close()
	eventually(t, "the player has gone", func() bool { return s.Usage().Connections == 0 })
	if s.gate.expire(); s.Usage().Tables != 1 {
		t.Error("the table went with its player")
	}
}

func TestTableWithAPlayerNeverExpires(t *testing.T) {
	attended := table{layout: layout{2, 2000}, sessions: map[placeID]*session{"a": {role: player}}}
	if attended.expired(DefaultLimits()) {
		t.Error("it expired")
	}
}

func TestTableIsCountedIfItsCreatorHasGone(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	gone := &session{table: newTable(goldenInvite.keys().table, s.gate.limits)}
	if r := s.gate.create(gone, layout{2, 2000}); r.Error != nil || s.Usage().Tables != 1 {
		t.Errorf("%+v, with %+v", r, s.Usage())
	}
}
