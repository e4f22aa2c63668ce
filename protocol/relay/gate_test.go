package relay

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/protocol"
)

// A member is a client that has an invite, and follows none of the rules.
type member struct {
	*nats.Conn
	login   login
	denials chan error
}

func newMember(t *testing.T, s *Server, invite Invite) member {
	k := invite.keys()
	m := member{login: newLogin(k), denials: make(chan error, 100)}
	m.Conn = connect(t, s.Addr().String(), append(m.login.options(k.own), nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		m.denials <- err
	}))...)
	return m
}

func (m member) wantDenied(t *testing.T, subject string, err error) {
	t.Helper()
	check(t, err)
	select {
	case err := <-m.denials:
		if !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), subject) {
			t.Fatalf("%s: %v", subject, err)
		}
	case <-time.After(generous):
		t.Fatalf("%s is allowed", subject)
	}
}

// ask also shows that the gate has dealt with the member's earlier requests.
func (m member) ask(t *testing.T, op operation, body string) (r reply) {
	t.Helper()
	answer, err := m.Request(m.login.gate()+string(op), []byte(body), generous)
	check(t, err)
	check(t, json.Unmarshal(answer.Data, &r))
	return r
}

func TestStrangerCannotLogIn(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	k := invite.keys()
	l := newLogin(k)
	for name, options := range map[string][]nats.Option{
		"nothing":     nil,
		"a token":     {nats.Token("a token")},
		"another key": l.options(must(NewInvite("a:1")).keys().own),
		"a replay":    {nats.Nkey(l.encode(), func([]byte) ([]byte, error) { return ed25519.Sign(k.own, l.challenge(nil)), nil })},
	} {
		if _, err := nats.Connect(s.Addr().String(), append(options, nats.Timeout(generous))...); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWatcherCannotPassForAPlayer(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	// Naming its own key as the players' only leads to another table.
	k := invite.Watching().keys()
	if (login{player: k.watcher, watcher: k.watcher}).table() == k.table {
		t.Error("the table does not depend on the players' key")
	}
	// Nor can it take over a player's session, if it learns the name.
	playing := newMember(t, s, invite)
	_, err := nats.Connect(s.Addr().String(), append(playing.login.options(k.own), nats.Timeout(generous))...)
	wantError(t, err, nats.ErrAuthorization)

	m := newMember(t, s, invite.Watching())
	for _, subject := range []string{m.login.gate() + string(opAdd), m.login.gate() + string(opCreate), m.login.gate() + string(opDone), playing.login.gate() + string(opAdd)} {
		m.wantDenied(t, subject, m.PublishRequest(subject, m.NewInbox(), k.seal(nil)))
	}
	wantError(t, join(t, invite.Watching(), Options{}).Append(t.Context(), nil), ErrWatchOnly)
	_, err = Create(t.Context(), invite.Watching(), twoSeats, Options{})
	wantError(t, err, ErrWatchOnly)
	wantEntries(t, log)
}

func TestPlayerReachesOnlyTheGate(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	otherInvite, _ := create(t, s.Addr().String())
	add(t, log, "kept")
	m, other := newMember(t, s, invite), newMember(t, s, otherInvite)
	own, theirs := m.login.table(), other.login.table()
	for _, subject := range []string{
		"$JS.API.STREAM.DELETE." + own.stream(), "$JS.API.STREAM.PURGE." + own.stream(), "$JS.API.STREAM.UPDATE." + own.stream(),
		"$JS.API.STREAM.MSG.DELETE." + own.stream(), "$JS.API.STREAM.NAMES", "$SYS.REQ.SERVER.PING", own.subject(opAdd), own.live(),
		theirs.subject(opAdd), theirs.subject(opGet), theirs.live(), other.login.gate() + string(opGet), other.login.inbox() + ".x",
	} {
		m.wantDenied(t, subject, m.PublishRequest(subject, m.NewInbox(), []byte("{}")))
	}
	for _, subject := range []string{">", "mentalpoker.*.live", theirs.live(), gatePrefix + ">", other.login.inbox() + ".>", "$JS.EVENT.>"} {
		_, err := m.SubscribeSync(subject)
		m.wantDenied(t, subject, err)
	}
	wantEntries(t, join(t, invite, Options{}), "kept")
}

func TestGatePassesOnNothingButTheRequest(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	add(t, log, "kept")
	m := newMember(t, s, invite)
	table, gate := m.login.table(), m.login.gate()

	// An answer must not go where the member may not publish.
	elsewhere := must(s.gate.conn.SubscribeSync("elsewhere"))
	check(t, s.gate.conn.Flush())
	for _, reply := range []string{"elsewhere", table.subject(opAdd), "$JS.API.STREAM.DELETE." + table.stream()} {
		check(t, m.PublishRequest(gate+string(opGet), reply, []byte(`{"seq":1}`)))
	}
	check(t, m.PublishRequest(gate+"unknown", m.NewInbox(), nil))
	m.ask(t, opGet, `{"seq":1}`)
	if _, err := elsewhere.NextMsg(freshFor); !errors.Is(err, nats.ErrTimeout) {
		t.Errorf("an answer escaped: %v", err)
	}

	rollup := &nats.Msg{Subject: gate + string(opAdd), Data: invite.keys().seal([]byte("plain")), Header: nats.Header{"Nats-Rollup": {"all"}}}
	must(m.RequestMsg(rollup, generous))
	wantEntries(t, log, "kept", "plain")
	if log.last != 2 {
		t.Errorf("the stream has %d entries", log.last)
	}

	// The terms of a new stream are the relay's.
	fresh := newMember(t, s, must(NewInvite("a:1")))
	name := fresh.login.table().stream()
	fresh.ask(t, opCreate, `{"name":"`+name+`","max_msgs":1,"sources":[{"name":"`+table.stream()+`"}]}`)
	if config := must(s.gate.streams.Stream(t.Context(), name)).CachedInfo().Config; config.Sources != nil || config.MaxMsgs > 0 {
		t.Errorf("the stream is %+v", config)
	}
}

func TestTableAndByteLimits(t *testing.T) {
	t.Parallel()
	options := ServerOptions{Dir: t.TempDir(), Limits: Limits{Tables: 1, TableBytes: 3000}}
	s := start(t, options)
	invite, log := create(t, s.Addr().String())
	add(t, log, "first", "second")
	wantError(t, log.Append(t.Context(), []byte("third")), ErrLimit)
	for range 2 { // the count outlasts a restart
		_, err := Create(limited(t), must(NewInvite(s.Addr().String())), twoSeats, Options{})
		wantError(t, err, ErrLimit)
		again, err := Create(limited(t), invite, twoSeats, Options{Servers: s.Addr().String()})
		check(t, err)
		wantEntries(t, again, "first", "second")
		again.Close()
		log.Close()
		check(t, s.Close())
		s = start(t, options)
	}
}

func TestConnectionLimits(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Limits: Limits{Connections: 6, Players: 2, Watchers: 1}})
	invite, first := create(t, s.Addr().String())
	for _, invite := range []Invite{invite.Watching(), invite} {
		join(t, invite, Options{})
		_, err := Open(limited(t), invite, Options{})
		wantError(t, err, ErrLimit)
	}
	first.Close()
	eventually(t, "a free place", func() bool { return s.Usage().Connections == 2 })
	m := newMember(t, s, invite)
	// A session that comes back replaces itself, even at a full table.
	connect(t, s.Addr().String(), append(m.login.options(invite.keys().own), nats.NoReconnect())...)

	small := start(t, ServerOptions{Limits: Limits{Connections: 1}})
	invite, _ = create(t, small.Addr().String())
	_, err := Open(limited(t), invite, Options{})
	wantError(t, err, ErrLimit)
}

// A rate of one a second is too slow for any load on the machine to blur.
func TestRatesAreLimited(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		limits Limits
		op     operation
		body   string
	}{
		"entries": {Limits{EntryRate: 1}, opAdd, "x"},
		"bytes":   {Limits{ByteRate: 1000, Payload: 16 << 10}, opAdd, strings.Repeat("x", 1000)},
		"reads":   {Limits{ReadRate: 1}, opGet, `{"seq":1}`},
	} {
		s := start(t, ServerOptions{Limits: c.limits})
		invite, _ := create(t, s.Addr().String())
		m := newMember(t, s, invite)
		answers := must(m.SubscribeSync(m.NewInbox()))
		begun := time.Now()
		for range 100 {
			check(t, m.PublishRequest(m.login.gate()+string(c.op), answers.Subject, []byte(c.body)))
		}
		must(answers.NextMsg(generous))
		time.Sleep(time.Second)
		if served, _, _ := answers.Pending(); served > 17+int(time.Since(begun).Seconds()) {
			t.Errorf("%s: %d were served", name, served)
		}
	}
}

func TestFloodStarvesNoSeat(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	m := newMatch(3, 1, generous)
	invite, logs := m.seat(t, s.Addr().String())
	flooder, junk := newMember(t, s, invite), invite.keys().seal([]byte("junk"))
	ctx, stop := context.WithCancel(limited(t))
	defer stop()
	go func() {
		for sleep(ctx, time.Millisecond) == nil {
			_ = flooder.PublishRequest(flooder.login.gate()+string(opAdd), flooder.login.inbox()+".x", junk)
		}
	}()
	eventually(t, "a flood", func() bool { return logs[0].probe(ctx) == nil && logs[0].last > 50 })
	outcomes, err := m.play(ctx, logs)
	check(t, err)
	agree(t, outcomes)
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

func TestDrainWaitsForClientsAndForPlayersWhoAreAway(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{Hosted: true})
	waits := func(players int) {
		t.Helper()
		brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		wantError(t, s.Drain(brief, players), context.DeadlineExceeded)
	}
	invite, log := create(t, s.Addr().String())
	waits(0)
	log.Close()
	check(t, s.Drain(limited(t), 0))
	waits(1)
	back := join(t, invite, Options{})
	back.Done(t.Context())
	back.Close()
	check(t, s.Drain(limited(t), 1))
}
