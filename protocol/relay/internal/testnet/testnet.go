// Package testnet is a network for tests and benchmarks: one that is slow, that can be cut
// or overheard, and that can stay in memory, so that testing/synctest controls its time.
package testnet

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// A Network carries connections to its own listeners. If it has none, it carries them to
// real ones, as a delaying proxy would. The zero Network has no delay.
type Network struct {
	// RoundTrip is the time there and back.
	RoundTrip time.Duration

	mu        sync.Mutex
	listeners map[string]*listener
	ends      []net.Conn
	// Each has what clients have sent, or been sent, since Overhear was last called.
	up, down  []byte
	recording bool
	losing    bool
}

type listener struct {
	network *Network
	address string
	conns   chan net.Conn
	closed  chan struct{}
}

// Listen returns a listener in memory, at any address.
func (n *Network) Listen(address string) net.Listener {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.listeners == nil {
		n.listeners = map[string]*listener{}
	}
	n.listeners[address] = &listener{n, address, make(chan net.Conn), make(chan struct{})}
	return n.listeners[address]
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{} }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	close(l.closed)
	return nil
}

// Dial connects from this machine's own address.
func (n *Network) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return n.From("127.0.0.1")(ctx, network, address)
}

// From returns a function that dials listeners in memory as if from that IP address.
func (n *Network) From(ip string) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		far, err := n.reach(ctx, network, address, ip)
		if err != nil {
			return nil, err
		}
		client, near := net.Pipe()
		n.mu.Lock()
		n.ends = append(n.ends, near, far)
		n.mu.Unlock()
		go n.carry(near, far, &n.up)
		go n.carry(far, near, &n.down)
		return client, nil
	}
}

func (n *Network) reach(ctx context.Context, network, address, from string) (net.Conn, error) {
	n.mu.Lock()
	l, inMemory := n.listeners[address], n.listeners != nil
	n.mu.Unlock()
	if !inMemory {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	if l != nil {
		far, accepted := net.Pipe()
		select {
		case l.conns <- remote{accepted, netip.MustParseAddr(from)}:
			return far, nil
		case <-l.closed:
		}
	}
	return nil, errors.New("connection refused")
}

type remote struct {
	net.Conn
	ip netip.Addr
}

func (r remote) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(netip.AddrPortFrom(r.ip, 1)) }

// carry delays each piece by half the round trip, without holding up those behind it.
func (n *Network) carry(from, to net.Conn, overheard *[]byte) {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 256)
	go func() {
		for p := range pieces {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // once this fails, the rest is thrown away
		}
		_ = to.Close()
	}()
	defer close(pieces)
	for buffer := make([]byte, 32<<10); ; {
		size, err := from.Read(buffer)
		if err != nil {
			return
		}
		n.mu.Lock()
		if n.recording {
			*overheard = append(*overheard, buffer[:size]...)
		}
		lost := n.losing
		n.mu.Unlock()
		if !lost {
			pieces <- piece{slices.Clone(buffer[:size]), time.Now().Add(n.RoundTrip / 2)}
		}
	}
}

// Overhear returns what clients have sent and been sent since it was last called.
func (n *Network) Overhear() (up, down []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	up, down = n.up, n.down
	n.up, n.down, n.recording = nil, nil, true
	return up, down
}

// Lose sets whether all that is sent vanishes, with neither end being told.
func (n *Network) Lose(losing bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.losing = losing
}

// Cut closes every connection, and loses what is on its way.
func (n *Network) Cut() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, end := range n.ends {
		_ = end.Close()
	}
	n.ends = nil
}
