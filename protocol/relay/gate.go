package relay

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A gate stands between a server's clients and JetStream. Permissions alone would
// not do: they limit no rates, and a client that may ask JetStream anything can
// have the answer published on any subject. So a client may publish only to its own
// subjects at the gate, which checks each request and carries it out.
type gate struct {
	limits Limits
	warn   func(string)
	// diskFailed keeps the warning of that to one.
	diskFailed sync.Once
	// token admits the gate's own connections.
	token string
	// ready is closed once the fields below it are set.
	ready    chan struct{}
	server   *server.Server
	conn     *nats.Conn // to JetStream
	streams  jetstream.JetStream
	restored bool // whether there were tables at the start

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	// shelving is held to create or delete a stream. It is taken before mu, which
	// every request needs, and so is never held while the disk works.
	shelving sync.Mutex
	mu       sync.Mutex
	tables   map[tableID]*table
	sessions map[uint64]*session // by client
}

func newGate(limits Limits, warn func(string)) *gate {
	g := &gate{
		limits: limits, warn: warn, token: rand.Text(), ready: make(chan struct{}),
		tables: map[tableID]*table{}, sessions: map[uint64]*session{},
	}
	g.ctx, g.stop = context.WithCancel(context.Background())
	return g
}

func (g *gate) open(s *server.Server) (err error) {
	g.server = s
	if g.conn, err = g.connect(nats.MaxReconnects(-1), nats.ReconnectWait(retryInterval)); err != nil {
		return err
	}
	if g.streams, err = jetstream.New(g.conn, jetstream.WithDefaultTimeout(startTimeout)); err != nil {
		return err
	}
	if err := g.restore(); err != nil {
		return err
	}
	g.restored = len(g.tables) > 0
	close(g.ready)
	g.workers.Go(func() {
		for sleep(g.ctx, min(time.Second, g.limits.Idle/4, g.limits.Linger/4)) == nil {
			g.expire()
		}
	})
	return nil
}

func (g *gate) connect(options ...nats.Option) (*nats.Conn, error) {
	return nats.Connect("", append(options, nats.InProcessServer(g.server), nats.Token(g.token), nats.Timeout(startTimeout),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))...)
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

// A census counts what the gate has. Callers are the sessions of tables that are not stored.
type census struct{ tables, places, done, watchers, callers int }

// census needs the lock.
func (g *gate) census() (c census) {
	for _, t := range g.tables {
		if !t.stored() {
			c.callers += len(t.sessions)
			continue
		}
		c.tables++
		c.places += t.layout.Places
		c.done += t.done()
		c.watchers += t.watchers()
	}
	return c
}

// usage also returns how many places are done.
func (g *gate) usage() (_ Usage, done int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.tables {
		g.prune(t)
	}
	c := g.census()
	return Usage{c.tables, len(g.sessions) - c.callers}, c.done
}
