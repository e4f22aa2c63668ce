package server

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// loginTime is how long a client may take to say who it is.
const loginTime = 10 * time.Second

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	c := &connection{server: s, wake: make(chan struct{}, 1), writes: make(chan write, frame.MaxWrites)}
	c.ctx, c.end = context.WithCancelCause(s.ctx)
	defer c.end(nil)
	s.mu.Lock()
	c.address = s.address(s.clientOf(r))
	welcome := s.ctx.Err() == nil && s.addCaller(caller{c, c.address, func() { c.end(nil) }})
	if welcome {
		s.workers.Add(1)
	}
	s.mu.Unlock()
	if !welcome {
		http.Error(w, "too many connections", http.StatusTooManyRequests)
		return
	}
	defer s.workers.Done()
	defer c.leave()

	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		// A page from anywhere may connect. That is safe, as nothing here rests on cookies.
		InsecureSkipVerify: true,
		// Only proxies send WebSocket's own pings, but the relay has to answer each one.
		OnPingReceived: func(ctx context.Context, _ []byte) bool { return c.address.spend(ctx, requestCost) == nil },
	})
	if err != nil {
		return // Accept has answered
	}
	c.socket = socket
	if err := c.login(); err != nil {
		c.end(err)
		c.hangUp()
		return
	}
	c.serve()
}

func (c *connection) login() error {
	s := c.server
	ctx, cancel := context.WithTimeout(c.ctx, loginTime)
	defer cancel()
	hello := &frame.Hello{
		Version: frame.Version, Hosted: s.options.Hosted,
		Payload: uint64(s.payload()), WriteRate: uint64(s.limits.WriteRate), PlaceBytes: uint64(s.limits.PlaceBytes),
	}
	rand.Read(hello.Nonce[:])
	if err := errors.Join(c.address.spend(ctx, loginCost), c.send(hello, nil)); err != nil {
		return err
	}
	c.socket.SetReadLimit(1 << 10)
	head, _, err := c.receive(ctx, &lease{address: c.address}) // it is too short to need that
	if err != nil {
		return err
	}
	login, ok := head.(*frame.Login)
	if !ok {
		return frame.Refuse(frame.Denied, "a client must log in first")
	}
	c.player, err = login.Verify(hello.Nonce)
	if err != nil {
		return err
	}
	c.key, c.run, c.version = hex.EncodeToString(login.Seat[:]), login.Run, int(login.Version)
	c.table = s.use(login.Table())
	if err := c.openTable(login.Request, hello.Nonce); err != nil {
		return err
	}
	welcome, err := c.admit()
	if err != nil {
		return err
	}
	c.socket.SetReadLimit(int64(c.table.largestEntry() + frame.Room))
	return c.send(welcome, nil)
}

// openTable loads the table, and first makes it if the client asks for that and may.
func (c *connection) openTable(request frame.Request, nonce [32]byte) error {
	t, token := c.table, c.server.options.Token
	if err := take(c.ctx, t.turn); err != nil {
		return err
	}
	err := t.load(c.ctx)
	// No table of version 1 is ever made again, so such an invite can only be an old one.
	if errors.Is(err, errNoTable) && request.Create != (frame.Layout{}) && c.player && c.version == frame.Version {
		proof := request.TokenProof(nonce, token)
		if token != "" && subtle.ConstantTimeCompare(proof[:], request.Token[:]) != 1 {
			err = frame.Refuse(frame.Denied, "making a table here needs the relay's token")
		} else {
			err = t.create(c.ctx, request.Create, c.address)
		}
		if err == nil {
			err = t.load(c.ctx)
		}
	}
	<-t.turn
	if err != nil {
		return err
	}
	return t.refresh(c.ctx, 0)
}

// admit adds the connection to its table if there is room for it, as there always is for
// a player who has a place and has kept the rules.
func (c *connection) admit() (*frame.Welcome, error) {
	t := c.table
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if t.failure != nil {
		return nil, t.failure
	}
	if time.Now().Before(t.budget(c.key, c.player).barred) {
		return nil, frame.Refuse(frame.Unavailable, "it was sent what no client sends, and takes no such login for a few seconds")
	}
	before, old := t.countWatchers(), t.connections[c.key]
	t.connections[c.key] = c
	if watchers := t.countWatchers(); watchers > before && c.crowded(watchers) {
		delete(t.connections, c.key)
		if old != nil {
			t.connections[c.key] = old
		}
		return nil, frame.Refuse(frame.OverLimit, "it takes no more spectators, at this table, from your address or at all")
	}
	// A key has one connection, so a client can be back before its dead one is noticed.
	if old != nil && old.run == c.run {
		old.end(nil)
	} else if old != nil {
		old.end(frame.Refuse(frame.Replaced, "another process has connected with its key"))
	}
	c.server.removeCaller(c)
	t.played, t.visited = t.played || c.player, true

	welcome := &frame.Welcome{Layout: t.settings.Layout, Pong: t.pong()}
	welcome.Full = len(t.state.Places) >= t.capacity() && !t.settings.Layout.Open
	if t.settings.Key != nil {
		copy(welcome.Key[:], t.settings.Key.PublicKey().Bytes())
	}
	if account := t.state.Places[c.key]; account != nil {
		welcome.HasPlace, welcome.Written = true, account.Written
	}
	return welcome, nil
}

func (t *table) pong() frame.Pong { return frame.Pong{Last: t.state.Last, Now: t.now().UnixNano()} }

func (c *connection) hasPlace() bool { return c.player && c.table.state.Places[c.key] != nil }

// countWatchers counts the connections that no place accounts for. A player who has yet
// to write is counted against a free place, so that spectators cannot keep it out.
func (t *table) countWatchers() (watchers int) {
	free := t.capacity() - len(t.state.Places)
	for _, c := range t.connections {
		switch {
		case c.hasPlace():
		case c.player && free > 0:
			free--
		default:
			watchers++
		}
	}
	return watchers
}

// crowded reports whether this connection is one too many of those that have no place.
func (c *connection) crowded(atTable int) bool {
	var all, atAddress int
	for _, t := range c.server.tables {
		if len(t.connections) > 0 {
			all += t.countWatchers()
		}
		for _, other := range t.connections {
			if c.address.known() && other.address == c.address && !other.hasPlace() {
				atAddress++
			}
		}
	}
	limits := c.server.limits
	return atTable > limits.TableWatchers || all > limits.Watchers || atAddress > limits.AddressWatchers
}

// leave undoes all that logging in did.
func (c *connection) leave() {
	c.server.mu.Lock()
	c.server.removeCaller(c)
	if c.table != nil && c.table.connections[c.key] == c {
		delete(c.table.connections, c.key)
		c.table.budget(c.key, c.player).left = time.Now()
	}
	c.server.mu.Unlock()
	if c.table != nil {
		c.table.release()
	}
}
