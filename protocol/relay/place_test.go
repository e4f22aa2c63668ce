package relay

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
)

// slowTable has two places and entries of up to that size, on limits that Create would refuse.
func slowTable(t *testing.T, limits Limits, entry int) (*Server, Invite) {
	s := start(t, ServerOptions{Limits: limits})
	invite := must(NewInvite(s.Addr().String()))
	newMember(t, s, invite).ask(t, opCreate, string(marshal(layout{2, entry})))
	return s, invite
}

func TestEachPlaceWritesAtItsOwnRate(t *testing.T) {
	t.Parallel()
	s, invite := slowTable(t, Limits{WriteRate: 1}, envelopeSize(0))
	key := newKey()
	flooder := must(logIn(t, s, invite, key))
	flooder.ask(t, opAdd, flooder.junk())
	flooder.wantToWait(t, opAdd, flooder.junk())
	must(logIn(t, s, invite, key)).wantToWait(t, opAdd, flooder.junk())
	if r := newMember(t, s, invite).ask(t, opAdd, flooder.junk()); r.Sequence != 2 {
		t.Errorf("the other place got %+v", r)
	}
}

func TestEachPlaceReadsOnItsOwnBudget(t *testing.T) {
	t.Parallel()
	// A budget is two payloads at once, which is one such entry in JSON, and not two.
	s, invite := slowTable(t, Limits{WriteRate: 1, ReadRate: 1, Payload: 64 << 10}, 60<<10)
	flooder, honest, watching := newMember(t, s, invite), newMember(t, s, invite), newMember(t, s, invite.Watching())
	flooder.ask(t, opAdd, string(make([]byte, 60<<10)))
	honest.ask(t, opAdd, honest.junk())
	for _, m := range []member{flooder, watching, honest} {
		if r := m.ask(t, opGet, `{"seq":1}`); r.Record.Sequence != 1 {
			t.Fatalf("got %+v", r)
		}
		m.wantToWait(t, opGet, `{"seq":1}`)
	}
	// A new key brings no new budget.
	newMember(t, s, invite).wantToWait(t, opGet, `{"seq":1}`)
}

func TestPlacesAndTheirSharesOutlastARestart(t *testing.T) {
	t.Parallel()
	const size, fit = 16 << 10, 8
	options := ServerOptions{Dir: t.TempDir(), Limits: Limits{PlaceBytes: int64(fit * envelopeSize(size))}}
	s := start(t, options)
	var warnings []int64
	flooding, honest := Options{Dir: t.TempDir(), OnLow: func(left int64) { warnings = append(warnings, left) }}, Options{Dir: t.TempDir()}
	invite, flooder := createWith(t, s.Addr().String(), twoSeats, flooding)
	junk := strings.Repeat("x", size)
	for range fit {
		add(t, flooder, junk)
	}
	if len(warnings) != 1 || warnings[0] != int64(envelopeSize(size)) {
		t.Errorf("warned of %v bytes left", warnings)
	}
	for range 2 {
		flooding.Servers, honest.Servers = s.Addr().String(), s.Addr().String()
		flooder.Close()
		flooder = join(t, invite, flooding)
		wantError(t, appendPatiently(t, flooder, "more"), ErrLimit)
		log := join(t, invite, honest)
		add(t, log, "a move")
		log.Close()
		wantError(t, appendPatiently(t, join(t, invite, Options{Servers: honest.Servers}), "a third"), protocol.ErrFull)
		check(t, s.Close())
		s = start(t, options)
		wantError(t, appendPatiently(t, join(t, invite, Options{Servers: s.Addr().String()}), "before the owners"), protocol.ErrFull)
	}
}

func TestLookingTakesNoPlace(t *testing.T) {
	t.Parallel()
	invite, first := create(t, start(t, ServerOptions{}).Addr().String())
	for range 3 {
		wantEntries(t, join(t, invite, Options{}))
	}
	add(t, first, "first")
	add(t, join(t, invite, Options{}), "second")
}

func TestPlaceKeyIsPrivateAndNeverReplaced(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir()}
	invite, _ := createWith(t, start(t, ServerOptions{}).Addr().String(), twoSeats, options)
	path := filepath.Join(options.Dir, invite.Table()+".place")
	if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 && os.PathSeparator == '/' {
		t.Errorf("its mode is %v", mode)
	}
	check(t, os.WriteFile(path, []byte("short"), 0o600))
	if _, err := Open(limited(t), invite, options); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestHostCannotShortChangeAJoiner(t *testing.T) {
	t.Parallel()
	config := must(twoSeats.Complete())
	fair := layoutFor(config, 0)
	for name, c := range map[string]struct {
		limits Limits
		layout layout
		want   error
	}{
		"fair":            {Limits{}, fair, nil},
		"spare places":    {Limits{}, layout{3, fair.Entry}, ErrLayout},
		"small entries":   {Limits{}, layout{2, envelopeSize(0)}, ErrLayout},
		"large entries":   {Limits{}, layout{2, 1 << 20}, ErrLayout},
		"a slow relay":    {Limits{WriteRate: 1000}, fair, ErrLimit},
		"a small payload": {Limits{Payload: MinPayload}, fair, ErrLimit},
		"a small share":   {Limits{PlaceBytes: 100_000}, fair, ErrLimit},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, ServerOptions{Limits: c.limits})
			invite := must(NewInvite(s.Addr().String()))
			host := newMember(t, s, invite)
			host.ask(t, opCreate, string(marshal(c.layout)))
			host.ask(t, opAdd, host.junk())
			host.ask(t, opAdd, string(host.keys.seal(opening(t, config))))
			joiner := join(t, invite, Options{})
			_, err := protocol.Find(limited(t), joiner, protocol.Known{})
			if wantError(t, err, c.want); err != nil {
				_, err = joiner.Next(limited(t), 0)
				wantError(t, err, c.want)
			}
			must(protocol.Find(limited(t), join(t, invite.Watching(), Options{}), protocol.Known{}))
			// One who has a place already is let back.
			seated := Options{Dir: t.TempDir()}
			log := join(t, invite, seated)
			add(t, log, "a join")
			log.Close()
			must(protocol.Find(limited(t), join(t, invite, seated), protocol.Known{}))
		})
	}
}

// firstEntry is a log that keeps what is first appended, and then fails.
type firstEntry struct{ data []byte }

func (f *firstEntry) Append(_ context.Context, data []byte) error {
	f.data = data
	return context.Canceled
}

func (*firstEntry) Next(context.Context, time.Duration) (protocol.Entry, error) {
	return protocol.Entry{}, protocol.ErrQuiet
}

// opening returns the message with which a host would open that table.
func opening(t *testing.T, config protocol.Config) []byte {
	var log firstEntry
	_, err := match{config: config}.playSeat(t.Context(), 0, &log)
	wantError(t, err, context.Canceled)
	return log.data
}

type renamed struct{ group.Group }

func (r renamed) Info() group.Info {
	info := r.Group.Info()
	info.Name = "a group of our own"
	return info
}

func TestJoinerMustKnowTheGroupToCheckItsRoom(t *testing.T) {
	t.Parallel()
	own := renamed{must(catalog.Lookup("ristretto255"))}
	config, known := protocol.Config{Seats: 2, Group: own}, protocol.Known{Groups: []group.Group{own}}
	invite, host := createWith(t, start(t, ServerOptions{}).Addr().String(), config, Options{})
	add(t, host, string(opening(t, config)))
	must(protocol.Find(limited(t), host, known))
	must(protocol.Find(limited(t), join(t, invite, Options{Known: known}), known))
	if _, err := protocol.Find(limited(t), join(t, invite, Options{}), known); err == nil || !strings.Contains(err.Error(), "Options.Known") {
		t.Errorf("got %v", err)
	}
}

func TestWatchersOfATableFetchOneAtATime(t *testing.T) {
	t.Parallel()
	s, invite := slowTable(t, Limits{}, envelopeSize(0))
	seated, watching := newMember(t, s, invite), newMember(t, s, invite.Watching())
	seated.ask(t, opAdd, seated.junk())
	s.gate.mu.Lock()
	turn := s.gate.tables[seated.keys.table].reads.turn
	s.gate.mu.Unlock()
	turn <- struct{}{} // as another watcher's fetch does
	watching.wantToWait(t, opGet, "{}")
	seated.ask(t, opGet, "{}")
	<-turn
	if r := watching.ask(t, opGet, "{}"); r.Record.Sequence != 1 {
		t.Errorf("got %+v", r)
	}
}
