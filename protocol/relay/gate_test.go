package relay

import (
	"crypto/ed25519"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func TestWatcherCannotPassForAPlayer(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	// Naming its own key as the players' only leads to another table.
	k := invite.Watching().keys()
	if (login{player: k.watcher, watcher: k.watcher}).table() == k.table {
		t.Error("the table does not depend on the players' key")
	}
	m := newMember(t, s, invite.Watching())
	for _, subject := range []string{m.subject(opAdd), m.subject(opCreate), m.subject(opDone), log.link.subject(opAdd)} {
		m.wantDenied(t, subject, m.PublishRequest(subject, m.NewInbox(), k.seal(nil)))
	}
	wantError(t, join(t, invite.Watching(), Options{}).Append(t.Context(), nil), ErrWatchOnly)
	_, err := Create(t.Context(), invite.Watching(), twoSeats, Options{})
	wantError(t, err, ErrWatchOnly)
	wantEntries(t, log)
}

func TestPlayerReachesOnlyTheGate(t *testing.T) {
	t.Parallel()
	var warnings atomic.Int32
	s := start(t, ServerOptions{Warn: func(string) { warnings.Add(1) }})
	invite, log := create(t, s.Addr().String())
	otherInvite, _ := create(t, s.Addr().String())
	add(t, log, "kept")
	m, other := newMember(t, s, invite), newMember(t, s, otherInvite)
	own, theirs := m.login.table(), other.login.table()
	for _, subject := range []string{
		"$JS.API.STREAM.DELETE." + own.stream(), "$JS.API.STREAM.PURGE." + own.stream(), "$JS.API.STREAM.UPDATE." + own.stream(),
		"$JS.API.STREAM.MSG.DELETE." + own.stream(), "$JS.API.STREAM.NAMES", "$SYS.REQ.SERVER.PING", own.add(m.login.placeID()), own.live(),
		log.link.subject(opAdd), log.link.login.inbox() + "x", theirs.add("x"), theirs.get(), theirs.live(), other.subject(opGet),
	} {
		m.wantDenied(t, subject, m.PublishRequest(subject, m.NewInbox(), []byte("{}")))
	}
	for _, subject := range []string{">", "mentalpoker.*.live", theirs.live(), gatePrefix + ">", log.link.login.inbox() + ">", "$JS.EVENT.>"} {
		_, err := m.SubscribeSync(subject)
		m.wantDenied(t, subject, err)
	}
	if wantEntries(t, join(t, invite, Options{}), "kept"); warnings.Load() > 0 {
		t.Errorf("a client put %d lines on the operator's screen", warnings.Load())
	}
}

func TestGatePassesOnNothingButTheRequest(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	add(t, log, "kept")
	m := newMember(t, s, invite)
	must(m.RequestMsg(&nats.Msg{Subject: m.subject(opAdd), Data: m.keys.seal([]byte("plain")), Header: nats.Header{"Nats-Rollup": {"all"}}}, generous))
	wantEntries(t, log, "kept", "plain")
	if r := m.ask(t, opGet, `{"seq":1,"next_by_subj":"`+m.keys.table.add(m.login.placeID())+`"}`); r.Record.Sequence != 1 {
		t.Errorf("a search found %+v", r)
	}

	// The terms of a new stream are the relay's.
	fresh := newMember(t, s, must(NewInvite("a:1")))
	name := fresh.login.table().stream()
	fresh.ask(t, opCreate, `{"places":2,"entry":2000,"name":"`+name+`","max_msgs":1,"sources":[{"name":"`+m.keys.table.stream()+`"}]}`)
	if config := must(s.gate.streams.Stream(t.Context(), name)).CachedInfo().Config; config.Sources != nil || config.MaxMsgs > 0 {
		t.Errorf("the stream is %+v", config)
	}
}

func TestRequestThatNoLogMakesCostsTheConnection(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	table, largest := log.keys.table, log.link.allowance.Layout.Entry
	for name, c := range map[string]struct {
		op     operation
		reply  string
		size   int
		header nats.Header
	}{
		"an answer to JetStream": {op: opAllowance, reply: table.add("x")},
		"an answer to a rival":   {op: opAllowance, reply: log.link.login.inbox() + "x"},
		"a long request":         {op: opGet, size: shortRequest},
		"long headers":           {op: opGet, header: nats.Header{"a": {strings.Repeat("a", shortRequest)}}},
		"a long entry":           {op: opAdd, size: largest + 1},
		"a short entry":          {op: opAdd, size: envelopeSize(0) - 1},
	} {
		m := newMember(t, s, invite)
		if c.reply == "" {
			c.reply = m.NewInbox()
		}
		check(t, m.PublishMsg(&nats.Msg{Subject: m.subject(c.op), Reply: c.reply, Data: make([]byte, c.size), Header: c.header}))
		eventually(t, name+" ends the connection", m.IsClosed)
		moveBars(s, -time.Hour)
	}
	if wantEntries(t, log); log.last != 0 {
		t.Errorf("%d entries were stored", log.last)
	}
}

// moveBars makes every bar end that much later.
func moveBars(s *Server, d time.Duration) {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	for _, table := range s.gate.tables {
		for sender, end := range table.barred {
			table.barred[sender] = end.Add(d)
		}
	}
}

func TestFaultBarsItsSenderAndNoOtherPlace(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	honest, flooder := newKey(), newKey()
	m := must(logIn(t, s, invite, honest))
	m.ask(t, opAdd, m.junk())
	m = must(logIn(t, s, invite, flooder))
	m.ask(t, opAdd, m.junk())
	for _, m := range []member{m, newMember(t, s, invite)} {
		check(t, m.PublishRequest(m.subject(opGet), "elsewhere", nil))
		eventually(t, "the connection ends", m.IsClosed)
	}
	moveBars(s, time.Hour)
	for _, key := range []ed25519.PrivateKey{flooder, newKey()} {
		_, err := logIn(t, s, invite, key)
		wantError(t, err, nats.ErrAuthorization)
	}
	_, err := logIn(t, s, invite.Watching(), flooder)
	wantError(t, err, nats.ErrAuthorization)
	must(logIn(t, s, invite, honest))
	newMember(t, s, invite.Watching())
	moveBars(s, -2*time.Hour)
	must(logIn(t, s, invite, flooder))
}

func TestRunningAheadOfTheAnswersCostsTheConnection(t *testing.T) {
	t.Parallel()
	s, invite := slowTable(t, Limits{WriteRate: 1, ReadRate: 1, Payload: MinPayload}, envelopeSize(0))
	for op, n := range map[operation]int{opAdd: 2 + maxResends, opGet: 3 * maxWindow} {
		m := newMember(t, s, invite)
		m.ask(t, opAdd, m.junk()) // after which the next must wait
		body := map[operation]string{opAdd: m.junk(), opGet: "{}"}[op]
		for range n {
			_ = m.PublishRequest(m.subject(op), m.NewInbox(), []byte(body))
		}
		eventually(t, "the connection ends", m.IsClosed)
	}
}

func TestEachClientHasItsOwnWayToTheGate(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	m := newMember(t, s, invite)
	m.ask(t, opAllowance, "")
	s.gate.mu.Lock()
	conn := s.gate.sessions[must(m.GetClientID())].conn
	s.gate.mu.Unlock()
	conn.Close() // as the server does when a flood overruns it
	eventually(t, "the flooder is disconnected", m.IsClosed)
	add(t, log, "unhindered")
	wantEntries(t, log, "unhindered")
}

func TestAcknowledgedEntryIsOnDisk(t *testing.T) {
	if !must(ServerOptions{}.settings(DefaultLimits())).SyncAlways {
		t.Error("the store is not synced")
	}
}

func TestEntrySentWhileAnotherWaitsIsDropped(t *testing.T) {
	s := newSession(newGate(DefaultLimits(), nil), &table{layout: layout{2, 2000}}, newLogin(goldenInvite.keys(), goldenPlace), player, 1)
	for n := range 1 + maxResends {
		if !s.offer(opAdd, &nats.Msg{Reply: s.inbox + "x", Data: make([]byte, 2000)}) || len(s.queue) != 1 {
			t.Fatalf("entry %d is refused, or %d wait", n, len(s.queue))
		}
	}
}

// Otherwise what an ended session still hears would remove its successor.
func TestEndedSessionHearsNothing(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	key := newKey()
	first := must(must(logIn(t, s, invite, key)).GetClientID())
	s.gate.mu.Lock()
	ended := s.gate.sessions[first]
	s.gate.mu.Unlock()
	must(logIn(t, s, invite, key))
	ended.receive(&nats.Msg{})
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	if ended.table.sessions[ended.placeID] == nil || len(ended.table.barred) > 0 {
		t.Error("the successor is gone, or barred")
	}
}

// Many long answers at once would overrun a connection that all tables shared, and be lost.
func TestFetchUsesNoSharedConnection(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, log := create(t, s.Addr().String())
	add(t, log, "kept")
	s.gate.conn.Close()
	wantEntries(t, join(t, invite, Options{}), "kept")
}
