package relay

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

// A gate stands between a server's clients and JetStream. Permissions alone would
// not do: they limit no rates, and a client that may ask JetStream anything can
// have the answer published on any subject. So a client may publish only to its own
// subjects at the gate, which checks each request and passes it on.
type gate struct {
	limits Limits
	// token admits the gate's own connection.
	token string
	// ready is closed once the fields below it are set, or the gate is closed.
	ready    chan struct{}
	server   *server.Server
	conn     *nats.Conn
	streams  jetstream.JetStream
	restored bool // whether there were tables at the start

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	// done counts the players who have said so.
	done atomic.Int64

	mu       sync.Mutex
	tables   map[tableID]*table
	sessions map[string]*session // by the start of their subjects
}

// A table is one that is stored, or that someone is connected for.
type table struct {
	id             tableID
	stored         bool
	attended       time.Time // when a player was last connected
	sessions       map[*session]struct{}
	entries, bytes *rate.Limiter
	fetched        map[role]*rate.Limiter
}

func newGate(limits Limits) *gate {
	g := &gate{limits: limits, token: rand.Text(), ready: make(chan struct{}), tables: map[tableID]*table{}, sessions: map[string]*session{}}
	g.ctx, g.stop = context.WithCancel(context.Background())
	return g
}

func (g *gate) open(s *server.Server) (err error) {
	g.server = s
	g.conn, err = nats.Connect("", nats.InProcessServer(s), nats.Token(g.token), nats.Timeout(startTimeout),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryInterval), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if err != nil {
		return err
	}
	if g.streams, err = jetstream.New(g.conn, jetstream.WithDefaultTimeout(startTimeout)); err != nil {
		return err
	}
	if _, err := g.conn.Subscribe(gatePrefix+">", g.receive); err != nil {
		return err
	}
	names := g.streams.StreamNames(g.ctx)
	for name := range names.Name() {
		g.table(tableID(strings.TrimPrefix(name, streamPrefix))).stored, g.restored = true, true
	}
	if names.Err() != nil {
		return names.Err()
	}
	close(g.ready)
	g.workers.Go(func() {
		for sleep(g.ctx, min(time.Second, g.limits.Idle/4)) == nil {
			g.expire()
		}
	})
	return nil
}

func (g *gate) close() {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.workers.Wait()
	if g.conn != nil {
		g.conn.Close()
	}
}

// table needs the lock.
func (g *gate) table(id tableID) *table {
	if g.tables[id] == nil {
		answer := 2 * g.limits.Payload // an entry in JSON
		g.tables[id] = &table{
			fetched: map[role]*rate.Limiter{player: perSecond(g.limits.ReadByteRate, answer), watcher: perSecond(g.limits.ReadByteRate, answer)},
			id:      id, attended: time.Now(), sessions: map[*session]struct{}{},
			entries: perSecond(g.limits.EntryRate, 1), bytes: perSecond(g.limits.ByteRate, g.limits.Payload),
		}
	}
	return g.tables[id]
}

// perSecond allows a burst of a second, or of the largest request.
func perSecond(n, largest int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(n), max(n, largest))
}

// Check implements [server.Authentication].
func (g *gate) Check(client server.ClientAuthentication) bool {
	options := client.GetOpts()
	if subtle.ConstantTimeCompare([]byte(options.Token), []byte(g.token)) == 1 {
		return true
	}
	login, ok := parseLogin(options.Nkey)
	if !ok {
		return false
	}
	role := login.verify(client.GetNonce(), options.Sig)
	if role == stranger {
		return false
	}
	select {
	case <-g.ready:
	case <-g.ctx.Done():
	}
	if !g.admit(login, role, client.GetID()) {
		return false
	}
	requests := login.gate() + string(opGet)
	if role == player {
		requests = login.gate() + "*"
	}
	client.RegisterUser(&server.User{Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{requests}},
		Subscribe: &server.SubjectPermission{Allow: []string{login.inbox() + ".>", login.table().live()}},
	}})
	return true
}

// admit begins a session, if the server and the table have room for it.
func (g *gate) admit(login login, role role, client uint64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	// The server checks every CONNECT, and one connection can send many.
	for _, s := range g.sessions {
		if s.client == client {
			return false
		}
	}
	t := g.table(login.table())
	if old := g.sessions[login.gate()]; old != nil {
		if old.role != role {
			return false
		}
		// A client comes back before its dead connection is noticed.
		_ = g.server.DisconnectClientByID(old.client) // which fails if it was
		g.dismiss(old)
	}
	room := g.limits.Watchers
	if role == player {
		room = g.limits.Players
	}
	g.prune(t)
	members := g.members()
	if t.count(role) >= room || members >= g.limits.Connections || !t.stored && len(g.sessions)-members >= maxCallers {
		return false
	}
	s := newSession(g, t, login, role, client)
	g.sessions[s.subjects], t.sessions[s] = s, struct{}{}
	g.workers.Go(s.serve)
	return true
}

// members counts the sessions of stored tables, and needs the lock. Anyone can make
// up an invite, so the other sessions must not use up the players' room.
func (g *gate) members() (n int) {
	for _, t := range g.tables {
		if t.stored {
			n += len(t.sessions)
		}
	}
	return n
}

func (t *table) count(role role) (n int) {
	for s := range t.sessions {
		if s.role == role {
			n++
		}
	}
	return n
}

// dismiss and prune need the lock.
func (g *gate) dismiss(s *session) {
	s.stop()
	delete(g.sessions, s.subjects)
	delete(s.table.sessions, s)
}

func (g *gate) prune(t *table) {
	for s := range t.sessions {
		if s.role == player {
			t.attended = time.Now()
		}
		if g.server.GetClient(s.client) == nil {
			g.dismiss(s)
		}
	}
}

// receive must not block, since every table's requests pass through it.
func (g *gate) receive(m *nats.Msg) {
	cut := strings.LastIndexByte(m.Subject, '.') + 1
	g.mu.Lock()
	s := g.sessions[m.Subject[:cut]]
	g.mu.Unlock()
	if s != nil {
		s.offer(request{operation(m.Subject[cut:]), m.Reply, m.Data})
	}
}

// reserve counts a table as stored, if there is room.
func (g *gate) reserve(t *table) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	t.stored = t.stored || g.storedTables() < g.limits.Tables
	return t.stored
}

func (g *gate) storedTables() (n int) {
	for _, t := range g.tables {
		if t.stored {
			n++
		}
	}
	return n
}

func (g *gate) usage() Usage {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.tables {
		g.prune(t)
	}
	return Usage{g.storedTables(), g.members()}
}

// expire holds the lock while it deletes, so that no player returns to a table
// that is half gone. It deletes few at a time for the same reason.
func (g *gate) expire() {
	g.mu.Lock()
	defer g.mu.Unlock()
	budget := 8
	for id, t := range g.tables {
		if g.prune(t); t.stored && budget > 0 && t.count(player) == 0 && time.Since(t.attended) > g.limits.Idle {
			err := g.streams.DeleteStream(g.ctx, id.stream())
			t.stored = err != nil && !errors.Is(err, jetstream.ErrStreamNotFound)
			budget--
		}
		if !t.stored && len(t.sessions) == 0 {
			delete(g.tables, id)
		}
	}
}
