package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// All that the gate must remember is in a table's stream, and so is as durable as its
// entries: the layout in its metadata, and each place in the entries that it wrote.
const (
	layoutKey     = "mentalpoker-layout"
	writtenHeader = "Mentalpoker-Written"
)

func refusal(code jetstream.ErrorCode, reason string) reply {
	return reply{Error: &jetstream.APIError{Code: http.StatusBadRequest, ErrorCode: code, Description: reason}}
}

// restore runs before any client is admitted.
func (g *gate) restore() error {
	names := g.streams.StreamNames(g.ctx)
	for name := range names.Name() {
		t := newTable(tableID(strings.TrimPrefix(name, streamPrefix)), g.limits)
		if err := g.restoreTable(t); err != nil {
			return fmt.Errorf("the stored table %s: %w", name, err)
		}
		g.tables[t.id] = t
	}
	return names.Err()
}

func (g *gate) restoreTable(t *table) error {
	stream, err := g.streams.Stream(g.ctx, t.id.stream())
	if err != nil {
		return err
	}
	info, err := stream.Info(g.ctx, jetstream.WithSubjectFilter(t.id.add(anyPlace)))
	if err != nil {
		return err
	}
	if json.Unmarshal([]byte(info.Config.Metadata[layoutKey]), &t.layout) != nil || !t.layout.valid() || len(info.State.Subjects) > t.layout.Places {
		return errors.New("its places are damaged")
	}
	for subject := range info.State.Subjects {
		last, err := stream.GetLastMsgForSubject(g.ctx, subject)
		if err != nil {
			return err
		}
		written, err := strconv.ParseInt(last.Header.Get(writtenHeader), 10, 64)
		if err != nil {
			return err
		}
		t.claim(placeID(strings.TrimPrefix(subject, t.id.add(""))), g.limits).written.Store(written)
	}
	return nil
}

// create stores a session's table. One that is there already keeps its layout.
func (g *gate) create(s *session, asked layout) reply {
	g.shelving.Lock()
	defer g.shelving.Unlock()
	t := s.table
	g.mu.Lock()
	stored, c := t.stored(), g.census()
	g.mu.Unlock()
	switch {
	case stored:
		return reply{}
	case !asked.valid():
		return refusal(codeOverLimit, "no table has that many places, or entries of that size")
	case c.tables >= g.limits.Tables:
		return refusal(codeOverLimit, fmt.Sprintf("it holds %d tables already", c.tables))
	case c.places+asked.Places > g.limits.Places:
		return refusal(codeOverLimit, fmt.Sprintf("its tables have %d of its %d places already", c.places, g.limits.Places))
	}
	config := t.id.config()
	config.Metadata = map[string]string{layoutKey: string(marshal(asked))}
	if _, err := g.streams.CreateStream(g.ctx, config); err != nil {
		return refusal(codeOverLimit, "it cannot store a new table, as if its disk were full")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tables[t.id] == nil { // the session has ended meanwhile
		g.tables[t.id] = t
	}
	t = g.tables[t.id]
	t.layout = asked
	for _, other := range t.sessions {
		if other != s {
			g.dismiss(other) // it was admitted as a caller, and may return as a watcher
		}
	}
	return reply{}
}

// store waits for the disk, so that a flood builds no queue for others to wait behind.
func (g *gate) store(t *table, id placeID, p *place, envelope []byte) (r reply, err error) {
	p.storing.Lock()
	defer p.storing.Unlock()
	size := int64(len(envelope))
	if p.written.Load()+size > g.limits.PlaceBytes {
		return refusal(codeOverLimit, fmt.Sprintf("this seat has written all of its %d bytes", g.limits.PlaceBytes)), nil
	}
	// JetStream never answers for an entry that its disk has failed.
	ctx, cancel := context.WithCancel(t.writable)
	defer cancel()
	defer context.AfterFunc(g.ctx, cancel)()
	// An entry whose fate is unknown stays counted.
	written := p.written.Add(size)
	answer, err := ask(ctx, g.conn, &nats.Msg{Subject: t.id.add(id), Data: envelope, Header: nats.Header{writtenHeader: {strconv.FormatInt(written, 10)}}})
	if err == nil {
		err = json.Unmarshal(answer, &r)
	}
	if r.Error != nil || err != nil && t.writable.Err() != nil {
		g.diskFailed.Do(func() {
			g.warn("a table cannot be written. Nothing is lost, and its seats will wait: free some space, and then restart")
		})
		// JetStream's own words would hold this machine's paths.
		failure := &jetstream.APIError{Code: http.StatusServiceUnavailable, ErrorCode: codeStoreFailed, Description: "it cannot store an entry"}
		return reply{Error: failure, Written: p.written.Add(-size)}, nil
	}
	r.Written = written
	return r, err
}

// unwritable refuses a table's entries from now on, and those that are waiting.
func (g *gate) unwritable(id tableID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t := g.tables[id]; t != nil {
		t.stopWriting()
	}
}

// ask returns JetStream's answer.
func ask(ctx context.Context, conn *nats.Conn, m *nats.Msg) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	answer, err := conn.RequestMsgWithContext(ctx, m)
	if err != nil {
		return nil, err
	}
	return answer.Data, nil
}

// expire deletes the tables whose time is up. Each is forgotten first, so that no
// player returns to a table that is half gone.
func (g *gate) expire() {
	g.shelving.Lock()
	defer g.shelving.Unlock()
	var expired []tableID
	g.mu.Lock()
	for id, t := range g.tables {
		if g.prune(t); t.expired(g.limits) {
			for _, s := range t.sessions {
				g.dismiss(s)
			}
			delete(g.tables, id)
			expired = append(expired, id)
		}
	}
	g.mu.Unlock()
	for _, id := range expired {
		_ = g.streams.DeleteStream(g.ctx, id.stream()) // the server warns of a failure, and the next start finds the table again
	}
}
