package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	// silenceTime is how long a client may send nothing, or leave one frame unread.
	silenceTime = time.Minute
	// maxFarewells is how many clients the relay waits for at once, while they read a refusal.
	maxFarewells = 256
)

// A connection serves one client. One goroutine receives its frames, one stores its
// writes, and one sends it entries, so that none of these waits for another.
type connection struct {
	server  *Server
	socket  *websocket.Conn
	address *address
	// end stops the connection. If the cause is a [frame.Refused], the client is told it.
	ctx context.Context
	end context.CancelCauseFunc

	// These are fixed by the login. The key is the client's own, and version is its invite's.
	table   *table
	key     string
	run     uint64
	version int
	player  bool

	writes chan write
	// wake tells the sender of entries that it may have more to send.
	wake chan struct{}

	// The server's lock guards the rest. These count the writes that have no answer yet.
	waiting, waitingBytes int
	// next is the number of the next entry to send, or zero until the client asks.
	next uint64
	// These count the bytes of the entries that were sent, and that the client has taken.
	sent, taken uint64
}

func (c *connection) send(head frame.Head, body []byte) error {
	return c.sendWithin(silenceTime, frame.Encode(head, body))
}

// sendWithin does not use the connection's context, whose end would close the socket
// before the client could be told why.
func (c *connection) sendWithin(limit time.Duration, message []byte) error {
	ctx, cancel := context.WithTimeout(c.server.ctx, limit)
	defer cancel()
	return c.socket.Write(ctx, websocket.MessageBinary, message)
}

var errMisbehaved = frame.Refuse(frame.Denied, "it was sent what no client sends")

// receive returns the next frame, after taking the lease if that is large.
func (c *connection) receive(ctx context.Context, l *lease) (frame.Head, []byte, error) {
	message, err := c.read(ctx, l)
	if errors.Is(err, websocket.ErrMessageTooBig) {
		return nil, nil, errMisbehaved
	}
	if err != nil {
		return nil, nil, err
	}
	head, body, err := frame.Decode(message)
	if err != nil {
		return nil, nil, errMisbehaved
	}
	return head, body, nil
}

func (c *connection) read(ctx context.Context, l *lease) ([]byte, error) {
	_, socket, err := c.socket.Reader(ctx)
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(socket, largeFrame+1))
	if err != nil || len(message) <= largeFrame {
		return message, err
	}
	if err := l.cover(c.ctx, len(message)); err != nil {
		return nil, err
	}
	return io.ReadAll(io.MultiReader(bytes.NewReader(message), socket))
}

func (c *connection) serve() {
	var workers sync.WaitGroup
	for _, step := range []func() error{c.answerNext, c.storeNext, c.sendEntries} {
		workers.Go(func() {
			var err error
			for err == nil && c.ctx.Err() == nil {
				err = step()
			}
			c.end(err)
		})
	}
	<-c.ctx.Done()
	if errors.Is(context.Cause(c.ctx), errMisbehaved) {
		c.server.mu.Lock()
		c.table.budget(c.key, c.player).barred = time.Now().Add(barTime)
		c.server.mu.Unlock()
	}
	c.hangUp()
	workers.Wait()
	for len(c.writes) > 0 {
		(<-c.writes).lease.end()
	}
}

// hangUp closes the socket, after telling the client of any refusal.
func (c *connection) hangUp() {
	defer func() { _ = c.socket.CloseNow() }() // it may be closed already
	refused, ok := errors.AsType[frame.Refused](context.Cause(c.ctx))
	if !ok || c.sendWithin(time.Second, frame.Encode(&frame.Refusal{Code: refused.Code}, []byte(refused.Reason))) != nil {
		return
	}
	// Closing at once can lose the refusal, so this waits a few seconds for the client to agree.
	select {
	case c.server.farewells <- struct{}{}:
		_ = c.socket.Close(websocket.StatusNormalClosure, "")
		<-c.server.farewells
	default:
	}
}

// answerNext deals with one frame from the client.
func (c *connection) answerNext() error {
	ctx, cancel := context.WithTimeout(c.server.ctx, silenceTime)
	defer cancel()
	l := &lease{address: c.address}
	head, body, err := c.receive(ctx, l)
	if w, isWrite := head.(*frame.Write); isWrite {
		return c.queue(write{*w, body, l})
	}
	l.end()
	if err != nil {
		return err
	}
	if len(body) > 0 {
		return errMisbehaved
	}
	switch head := head.(type) {
	case *frame.Taken:
		return c.noteTaken(head.Bytes)
	case *frame.Read:
		return c.startReading(head.Has)
	case *frame.Ping:
		return c.answerPing()
	}
	return errMisbehaved
}

// payForRequest charges the client's budget and its address.
func (c *connection) payForRequest(cost int) error {
	c.server.mu.Lock()
	b := c.table.budget(c.key, c.player)
	c.server.mu.Unlock()
	return errors.Join(spend(c.ctx, b.reads, requestCost), c.address.spend(c.ctx, cost))
}

// answerPing asks the store now and then, so a client hears within seconds of an entry
// that this relay has missed, and is never told "nothing new" while the store is away.
func (c *connection) answerPing() error {
	if err := c.payForRequest(requestCost); err != nil {
		return err
	}
	if err := c.table.refresh(c.ctx, time.Second); err != nil {
		return err
	}
	c.server.mu.Lock()
	pong := c.table.pong()
	c.server.mu.Unlock()
	return c.send(&pong, nil)
}
