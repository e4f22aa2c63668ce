package relay

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// shortRequest is enough for any request, with its subjects, but for an envelope in it.
	shortRequest = 1024
	// requestCost is what any request takes from a budget for reading, besides its answer.
	requestCost = 2048
	// maxResends is how often a client may send an entry while its last one waits.
	maxResends = 8
)

type request struct {
	op    operation
	reply string
	body  []byte
}

// A session serves one client's requests, one at a time. It hears and answers them on
// a connection of its own. On a shared one, what a flooder sent before it was dismissed
// would crowd out the requests of others, and one that read no answers would stall them.
type session struct {
	gate            *gate
	table           *table
	placeID         placeID
	role            role
	client          uint64
	subjects, inbox string

	ctx  context.Context
	stop context.CancelFunc
	// listening says whether conn could be opened.
	listening chan error
	conn      *nats.Conn
	queue     chan request
	// adding counts the entries that have come since one was last answered.
	adding atomic.Int32
}

func newSession(g *gate, t *table, login login, role role, client uint64) *session {
	s := &session{
		gate: g, table: t, placeID: login.placeID(), role: role, client: client, subjects: login.gate(), inbox: login.inbox(),
		listening: make(chan error, 1), queue: make(chan request, 2*maxWindow),
	}
	s.ctx, s.stop = context.WithCancel(g.ctx)
	return s
}

// receive charges each request to the client, or else costs it its connection.
func (s *session) receive(m *nats.Msg) {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	if s.ctx.Err() == nil && !s.offer(operation(strings.TrimPrefix(m.Subject, s.subjects)), m) {
		s.table.barred[s.table.sender(s.placeID, s.role)] = time.Now().Add(barTime)
		s.gate.dismiss(s)
	}
}

// offer reports false for a request that no [Log] makes: one whose answer would go
// to someone else, of a wrong size, or far ahead of the answers. It needs the gate's lock.
func (s *session) offer(op operation, m *nats.Msg) bool {
	least, most := 0, 0
	if op == opAdd {
		least, most = envelopeSize(0), s.table.layout.Entry
	}
	// The size includes headers, which can be orders to JetStream, and are left behind.
	if !strings.HasPrefix(m.Reply, s.inbox) || m.Size() > most+shortRequest || op == opAdd && (len(m.Data) < least || len(m.Data) > most) {
		return false
	}
	if op == opAdd {
		if n := s.adding.Add(1); n > 1 {
			return n <= 1+maxResends
		}
	}
	select {
	case s.queue <- request{op, m.Reply, m.Data}:
		return true
	default:
		return false
	}
}

func (s *session) serve() {
	var err error
	// If this connection is lost, to a flood of the client's own, the client must log in again.
	if s.conn, err = s.gate.connect(nats.NoReconnect(), nats.ClosedHandler(func(*nats.Conn) { s.disconnect() })); err == nil {
		defer s.conn.Close()
		_, err = s.conn.Subscribe(s.subjects+"*", s.receive)
	}
	if err == nil {
		err = s.conn.FlushTimeout(startTimeout)
	}
	for s.listening <- err; err == nil && s.ctx.Err() == nil; {
		select {
		case r := <-s.queue:
			_ = s.answer(r) // the client sees a failure as no answer, and asks again
		case <-s.ctx.Done():
		}
	}
}

func (s *session) disconnect() {
	_ = s.gate.server.DisconnectClientByID(s.client) // which fails if it has gone
}

// standing returns the session's place, which may be nil, and the budget that it reads on.
func (s *session) standing() (*place, readBudget, layout) {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	if p := s.table.places[s.placeID]; p != nil {
		return p, p.reads, s.table.layout
	}
	return nil, s.table.reads, s.table.layout
}

func (s *session) answer(r request) (err error) {
	g := s.gate
	p, reads, current := s.standing()
	if err := reads.WaitN(s.ctx, requestCost); err != nil {
		return err
	}
	var answer reply
	switch r.op {
	case opGet:
		return s.fetch(r, reads)
	case opAdd:
		if answer, err = s.add(r.body); err != nil {
			return err
		}
	case opCreate:
		var asked layout
		_ = json.Unmarshal(r.body, &asked) // what it leaves out is not valid
		answer = g.create(s, asked)
	case opAllowance:
		if answer.Allowance = (allowance{current, g.limits.WriteRate, g.limits.PlaceBytes}); p != nil {
			answer.Written = p.written.Load()
		}
	case opDone:
		if p != nil {
			p.done.Store(true)
		}
	}
	return s.conn.Publish(r.reply, marshal(answer))
}

func (s *session) add(envelope []byte) (reply, error) {
	defer s.adding.Store(0)
	g := s.gate
	g.mu.Lock()
	p := s.table.claim(s.placeID, g.limits)
	g.mu.Unlock()
	if p == nil {
		return refusal(codeNoPlace, "every place is taken"), nil
	}
	if err := p.writes.WaitN(s.ctx, len(envelope)); err != nil {
		return reply{}, err
	}
	return g.store(s.table, s.placeID, p, envelope)
}

// fetch waits for the answer and charges for its size. Otherwise a reader could
// queue up work that every other table would wait behind.
func (s *session) fetch(r request, reads readBudget) error {
	var asked getRequest
	if err := json.Unmarshal(r.body, &asked); err != nil {
		return err
	}
	// JetStream also takes searches, so only the number is passed on.
	query := &nats.Msg{Subject: s.table.id.get(), Data: marshal(s.table.id.query(asked.Sequence))}
	// Answers can be long, and many at once would overrun the gate's own connection.
	answer, err := reads.spend(s.ctx, func() ([]byte, error) { return ask(s.ctx, s.conn, query) })
	if err != nil {
		return err
	}
	if int64(len(answer)) > s.conn.MaxPayload() { // which only JetStream itself may exceed
		return s.conn.PublishRequest(query.Subject, r.reply, query.Data)
	}
	return s.conn.Publish(r.reply, answer)
}
