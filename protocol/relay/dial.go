package relay

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

const (
	// A newcomer waits only briefly for an address that may be mistyped. Once the
	// relay is known to be there, a slow line gets longer.
	firstDialTimeout, dialTimeout = 4 * time.Second, 10 * time.Second
	loginTimeout                  = 30 * time.Second
	// headStart is how long the favourite address has before the others are tried too.
	headStart = 300 * time.Millisecond
)

// A connection is one WebSocket to the relay, and what the relay said at its start.
type connection struct {
	socket  *websocket.Conn
	address string
	hello   frame.Hello
	welcome frame.Welcome
	// asked is when the login was sent.
	asked time.Time
}

func (c *connection) send(ctx context.Context, message []byte) error {
	return c.socket.Write(ctx, websocket.MessageBinary, message)
}

// receive returns the next frame and its size, or a refusal as an error.
func (c *connection) receive(ctx context.Context) (head frame.Head, body []byte, size int, err error) {
	_, message, err := c.socket.Read(ctx)
	if err == nil {
		head, body, err = frame.Decode(message)
	}
	if errors.Is(err, ErrVersion) {
		return nil, nil, 0, err
	}
	if err != nil {
		return nil, nil, 0, unreachable(c.address, err)
	}
	if refused, ok := head.(*frame.Refusal); ok {
		return nil, nil, 0, refusal(refused.Code, body)
	}
	return head, body, len(message), nil
}

// expect receives a frame that must be of one kind.
func expect[T any](ctx context.Context, c *connection) (head T, err error) {
	received, _, _, err := c.receive(ctx)
	if err != nil {
		return head, err
	}
	wanted, ok := any(received).(*T)
	if !ok {
		return head, unreachable(c.address, frame.ErrMalformed)
	}
	return *wanted, nil
}

// close does not wait, because a browser would wait for the other end to agree.
func (c *connection) close() { go func() { _ = c.socket.CloseNow() }() }

func unreachable(address string, cause error) error {
	return fmt.Errorf("%w at %s: %s", ErrUnreachable, address, printable(cause.Error()))
}

// A dialer connects to a relay and logs in, as often as need be, one call at a time.
type dialer struct {
	keys      keys
	seat      ed25519.PrivateKey
	request   frame.Request
	addresses []string
	options   Options
	// pin names the relay's key. If the invite did not, the first login does.
	pin pin
	// create holds the terms of the table to make, until it has been made.
	create *protocol.Config

	// favourite is the index of the address to try first, or -1. home is the address
	// of the last login, and answered says that a relay has ever said hello.
	favourite int
	home      string
	answered  bool
}

// connect returns ErrUnreachable for any failure that may pass.
func (d *dialer) connect(ctx context.Context) (*connection, error) {
	c, index, err := d.race(ctx)
	if err == nil {
		d.answered = true
		err = d.login(ctx, c)
	}
	if err == nil {
		d.favourite, d.home, d.create = index, c.address, nil
		return c, nil
	}
	if c != nil {
		c.close()
		d.favourite = (index + 1) % len(d.addresses)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A host's other addresses may lead to some other machine from here, so only the
	// one that had the table is believed when it refuses for good.
	if d.home != "" && (c == nil || c.address != d.home) && !errors.Is(err, ErrUnreachable) {
		return nil, unreachable(d.home, err)
	}
	return nil, err
}

// race returns a connection to the first address at which a relay says hello.
func (d *dialer) race(ctx context.Context) (winner *connection, index int, err error) {
	timeout := firstDialTimeout
	if d.answered {
		timeout = dialTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	type result struct {
		index int
		c     *connection
		err   error
	}
	results := make(chan result)
	for i, address := range d.addresses {
		var delay time.Duration
		if d.favourite >= 0 && i != d.favourite {
			delay = headStart
		}
		go func() {
			c, err := d.call(ctx, address, delay)
			results <- result{i, c, err}
		}()
	}
	for range d.addresses {
		switch r := <-results; {
		case r.err == nil && winner == nil:
			winner, index = r.c, r.index
			cancel()
		case r.err == nil:
			r.c.close()
		case err == nil || errors.Is(r.err, ErrVersion):
			err = r.err
		}
	}
	switch {
	case winner != nil:
		return winner, index, nil
	case ctx.Err() != nil && !errors.Is(err, ErrVersion):
		return nil, 0, unreachable(strings.Join(d.addresses, ", "), errors.New("no answer"))
	}
	return nil, 0, err
}

func (d *dialer) call(ctx context.Context, address string, delay time.Duration) (*connection, error) {
	if err := pause(ctx, delay); err != nil {
		return nil, unreachable(address, err)
	}
	socket, err := dialSocket(ctx, address, d.options)
	if err != nil {
		return nil, err
	}
	c := &connection{socket: socket, address: address}
	c.hello, err = expect[frame.Hello](ctx, c)
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (d *dialer) login(ctx context.Context, c *connection) (err error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	request := d.request
	if d.create != nil {
		request.Create = d.keys.layoutFor(*d.create, d.options.MaxMessage)
		request.Token = request.TokenProof(c.hello.Nonce, d.options.Token)
		if err := d.keys.suits(c.hello, request.Create, *d.create, d.options.MaxMessage); err != nil {
			return err
		}
	}
	c.asked = d.options.Now()
	if err := c.send(ctx, frame.Encode(request.Sign(c.hello.Nonce, d.keys.own, d.seat), nil)); err != nil {
		return unreachable(c.address, err)
	}
	c.welcome, err = expect[frame.Welcome](ctx, c)
	if err != nil {
		return err
	}
	if d.pin != (pin{}) && d.pin != pinOf(c.welcome.Key) {
		return fmt.Errorf("%w: what answers at %s does not have the key that the invite names", ErrDenied, c.address)
	}
	d.pin = pinOf(c.welcome.Key)
	c.socket.SetReadLimit(frame.MaxPayload + frame.Room)
	if d.create != nil { // a table that was there already keeps its layout
		return d.keys.suits(c.hello, c.welcome.Layout, *d.create, d.options.MaxMessage)
	}
	return nil
}

// retryDelay grows to about a second. It varies, so that all the clients of a relay
// that restarts do not come back at the same instant.
func retryDelay(attempt int) time.Duration {
	delay := 50 * time.Millisecond << min(attempt, 4)
	return delay/2 + rand.N(delay)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
