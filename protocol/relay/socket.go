//go:build !js

package relay

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
)

func dialSocket(ctx context.Context, address string, options Options) (*websocket.Conn, error) {
	dial := options.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	var isNATS atomic.Bool
	transport := &http.Transport{
		TLSClientConfig: options.TLS, MaxResponseHeaderBytes: 64 << 10, TLSHandshakeTimeout: dialTimeout,
		// The transport would go on dialling after its request has ended, so this uses ctx.
		DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return &natsSpotter{Conn: conn, spoken: make(chan struct{}), found: &isNATS}, nil
		},
	}
	defer transport.CloseIdleConnections()
	// A redirect is not authenticated, so it must not send us to another machine.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: transport, CheckRedirect: stay}
	socket, response, err := websocket.Dial(ctx, socketURL(address, options.TLS != nil), &websocket.DialOptions{HTTPClient: client})
	switch {
	case err == nil:
		return socket, nil
	case isNATS.Load():
		return nil, fmt.Errorf("%w: %s is a NATS server or a relay of version 1: %s", ErrVersion, address, upgradeStep)
	case response != nil && response.StatusCode == http.StatusBadRequest && options.TLS == nil:
		// That is how a relay with a certificate answers plain HTTP. Invites of version 1
		// did not have to say that it has one.
		options.TLS = &tls.Config{}
		return dialSocket(ctx, address, options)
	case response != nil:
		return nil, unreachable(address, fmt.Errorf("it answers with HTTP status %d, not as a relay", response.StatusCode))
	}
	// The innermost cause says the most, and the outer ones only repeat the address.
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return nil, unreachable(address, err)
}

// A natsSpotter notices the greeting of a NATS server, which is what answers at the
// address in a version 1 invite until its operator upgrades. It reads nothing until we
// have spoken, or net/http would print that greeting on standard error.
type natsSpotter struct {
	net.Conn
	found  *atomic.Bool
	spoken chan struct{}
	once   sync.Once
	heard  bool
}

func (s *natsSpotter) speak() { s.once.Do(func() { close(s.spoken) }) }

func (s *natsSpotter) Write(b []byte) (int, error) {
	s.speak()
	return s.Conn.Write(b)
}

func (s *natsSpotter) Close() error {
	s.speak()
	return s.Conn.Close()
}

func (s *natsSpotter) Read(b []byte) (int, error) {
	<-s.spoken
	n, err := s.Conn.Read(b)
	if !s.heard {
		s.heard = true
		s.found.Store(bytes.HasPrefix(b[:n], []byte("INFO {")))
	}
	return n, err
}
