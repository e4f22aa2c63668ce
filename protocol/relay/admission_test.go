package relay

import (
	"testing"

	"example.com/mentalpoker/protocol"
)

// crowd connects with an invite until the relay refuses, and returns how many it took.
func crowd(t *testing.T, invite Invite) int {
	t.Helper()
	for n := range 10 {
		log, err := Open(limited(t), invite, Options{})
		if err != nil {
			wantError(t, err, ErrLimit)
			return n
		}
		t.Cleanup(log.Close)
	}
	t.Fatal("there is no limit")
	return 0
}

func TestPlaceAlwaysHasAConnection(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Watchers: 3, TableWatchers: 2}})
	own := Options{Dir: t.TempDir()}
	invite, honest := createWith(t, s.Addr().String(), protocol.Config{Seats: 3}, own)
	add(t, honest, "seated")
	honest.Close()
	other, _ := create(t, s.Addr().String())
	// The table's limit stops the first and the server's the second. Neither keeps players from the free places.
	if got := [...]int{crowd(t, invite.Watching()), crowd(t, other.Watching()), crowd(t, invite)}; got != [...]int{2, 1, 2} {
		t.Fatalf("admitted %v", got)
	}
	add(t, join(t, invite, own), "back")
}

func TestPlayersBeyondThePlacesAreWatchers(t *testing.T) {
	t.Parallel()
	invite, _ := create(t, start(t, ServerOptions{Limits: Limits{TableWatchers: 1}}).Addr().String())
	if players, watchers := crowd(t, invite), crowd(t, invite.Watching()); players != 2 || watchers != 0 {
		t.Errorf("admitted %d more players, and %d watchers", players, watchers)
	}
}

func TestKeyHasOneConnection(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	key := newKey()
	first := must(logIn(t, s, invite, key))
	second := must(logIn(t, s, invite, key))
	eventually(t, "the first is closed", first.IsClosed)
	if r := second.ask(t, opAdd, second.junk()); r.Sequence != 1 {
		t.Errorf("the second got %+v", r)
	}
}

func TestDismissedLogReconnects(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	check(t, s.nats.DisconnectClientByID(must(log.link.conn.GetClientID())))
	add(t, join(t, invite, Options{}), "meanwhile")
	wantEntries(t, log, "meanwhile")
}

func TestMadeUpInvitesTakeNoPlayersRoom(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Watchers: 1}})
	invite, _ := create(t, s.Addr().String())
	for range maxCallers {
		newMember(t, s, must(NewInvite("a:1")))
	}
	_, err := Open(limited(t), must(NewInvite(s.Addr().String())), Options{})
	wantError(t, err, ErrLimit)
	join(t, invite, Options{})
	join(t, invite.Watching(), Options{})
}

func TestCallerDoesNotStayOnAsAWatcher(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite := must(NewInvite("a:1"))
	early, host := newMember(t, s, invite.Watching()), newMember(t, s, invite)
	host.ask(t, opCreate, `{"places":2,"entry":2000}`)
	eventually(t, "the caller is dismissed", early.IsClosed)
}

func TestEveryPlaceOfTheLargestTableConnects(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, host := createWith(t, s.Addr().String(), protocol.Config{Seats: protocol.MaxSeats}, Options{})
	for range protocol.MaxSeats - 1 + s.gate.limits.TableWatchers {
		newMember(t, s, invite)
	}
	_, err := Open(limited(t), invite, Options{})
	wantError(t, err, ErrLimit)
	add(t, host, "seated")
}

func TestPlaceIsAdmittedWhileTheWatchersAreOverTheirLimit(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	own := Options{Dir: t.TempDir()}
	invite, honest := createWith(t, s.Addr().String(), twoSeats, own)
	add(t, honest, "seated")
	honest.Close()
	join(t, invite.Watching(), Options{})
	s.gate.mu.Lock()
	s.gate.limits.Watchers = 0
	s.gate.mu.Unlock()
	join(t, invite, own)
}

func TestCallerWhoGoesLeavesTheOthersCounted(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite := must(NewInvite("a:1"))
	newMember(t, s, invite)
	newMember(t, s, invite).Close()
	eventually(t, "one caller is left", func() bool {
		s.Usage()
		s.gate.mu.Lock()
		defer s.gate.mu.Unlock()
		return len(s.gate.sessions) == 1 && s.gate.census().callers == 1
	})
}

func TestClosedGateAdmitsNobody(t *testing.T) {
	g := newGate(DefaultLimits(), nil)
	if g.close(); g.admit(newLogin(goldenInvite.keys(), goldenPlace), player, 1) != nil {
		t.Error("a session began")
	}
}
