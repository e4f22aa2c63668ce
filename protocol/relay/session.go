package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

// shortRequest is enough for any request but an entry.
const shortRequest = 1024

type request struct {
	op    operation
	reply string
	body  []byte
}

// A session serves one connection's requests in order. It waits for one at a time,
// so a player who floods a table gets no more turns than the others.
type session struct {
	gate            *gate
	table           *table
	role            role
	client          uint64
	subjects, inbox string

	ctx   context.Context
	stop  context.CancelFunc
	queue chan request
	reads *rate.Limiter
}

func newSession(g *gate, t *table, login login, role role, client uint64) *session {
	s := &session{
		gate: g, table: t, role: role, client: client, subjects: login.gate(), inbox: login.inbox() + ".",
		queue: make(chan request, 2*maxWindow), reads: perSecond(g.limits.ReadRate, 1),
	}
	s.ctx, s.stop = context.WithCancel(g.ctx)
	return s
}

// offer drops a request whose answer would go to someone else, or that a client
// which waits for its answers would not have sent yet.
func (s *session) offer(r request) {
	if !strings.HasPrefix(r.reply, s.inbox) || len(r.body) > shortRequest && len(s.queue) > 0 {
		return
	}
	select {
	case s.queue <- r:
	default:
	}
}

func (s *session) serve() {
	for {
		select {
		case r := <-s.queue:
			_ = s.pass(r) // the client sees a failure as no answer, and asks again
		case <-s.ctx.Done():
			return
		}
	}
}

// pass hands a request to JetStream, which answers the client. Headers, which can
// be orders to JetStream, are left behind.
func (s *session) pass(r request) (err error) {
	t, limits := s.table, s.gate.limits
	if r.op == opAdd {
		err = errors.Join(t.entries.Wait(s.ctx), t.bytes.WaitN(s.ctx, len(r.body)))
	} else {
		err = s.reads.Wait(s.ctx)
	}
	switch {
	case err != nil:
		return err
	case r.op == opAdd:
	case r.op == opGet && len(r.body) <= shortRequest:
		return s.fetch(r)
	case r.op == opDone:
		s.gate.done.Add(1)
		return s.gate.conn.Publish(r.reply, []byte("{}"))
	case r.op != opCreate:
		return nil
	case s.gate.reserve(t):
		// The terms of the stream are the relay's, whatever the client asked for.
		if r.body, err = json.Marshal(t.id.config(limits.TableBytes, 0, 1)); err != nil {
			return err
		}
	default:
		return s.refuse(r, fmt.Sprintf("it holds %d tables already", limits.Tables))
	}
	return s.gate.conn.PublishRequest(t.id.subject(r.op), r.reply, r.body)
}

// fetch waits for the answer and charges for its size. Otherwise a reader could
// queue up work that every other table would wait behind.
func (s *session) fetch(r request) error {
	conn, subject := s.gate.conn, s.table.id.subject(opGet)
	ctx, cancel := context.WithTimeout(s.ctx, maxPatience)
	defer cancel()
	answer, err := conn.RequestWithContext(ctx, subject, r.body)
	if err != nil {
		return err
	}
	if err := s.table.fetched[s.role].WaitN(s.ctx, len(answer.Data)); err != nil {
		return err
	}
	if int64(len(answer.Data)) > conn.MaxPayload() { // which only JetStream itself may exceed
		return conn.PublishRequest(subject, r.reply, r.body)
	}
	return conn.Publish(r.reply, answer.Data)
}

func (s *session) refuse(r request, reason string) error {
	body, err := json.Marshal(reply{Error: &jetstream.APIError{Code: http.StatusBadRequest, ErrorCode: codeMaxStreams, Description: reason}})
	if err != nil {
		return err
	}
	return s.gate.conn.Publish(r.reply, body)
}
