// Package delay makes a connection behave like a long, narrow link, so that tests and
// benchmarks can meet a distant relay on this machine.
package delay

import (
	"context"
	"net"
	"slices"
	"time"
)

// A Link has the same delay and rate in each direction. It loses nothing.
type Link struct {
	// Latency is one way, so a round trip takes twice as long.
	Latency time.Duration
	// Bandwidth is in bits a second. Zero is unlimited.
	Bandwidth int64
}

// Dial connects as a [net.Dialer] does, and delays all that passes from then on.
func (l Link) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return l.Wrap(conn), nil
}

// Wrap returns a connection that reaches conn over the link. When either end closes,
// the other gets what was on its way, and is then closed too.
func (l Link) Wrap(conn net.Conn) net.Conn {
	near, far := net.Pipe()
	go l.carry(far, conn)
	go l.carry(conn, far)
	return near
}

// Transmission returns how long some bytes keep one direction of the link busy.
func (l Link) Transmission(bytes int) time.Duration {
	if l.Bandwidth <= 0 {
		return 0
	}
	return time.Duration(8 * float64(bytes) * float64(time.Second) / float64(l.Bandwidth))
}

// A packet is some bytes on their way, and the time at which they arrive.
type packet struct {
	data    []byte
	arrival time.Time
}

const (
	// packetSize is about that of Ethernet, so that on a narrow link the first of two
	// messages does not wait for the second.
	packetSize = 1500
	// maxPackets bounds what is on its way. A sender waits beyond that, as for TCP's window.
	maxPackets = 4096
)

// carry is one direction of the link. It goes on reading while earlier packets are on
// their way, so their delays overlap and do not add up.
func (l Link) carry(from, to net.Conn) {
	packets := make(chan packet, maxPackets)
	defer close(packets)
	go deliver(packets, to)

	var busyUntil time.Time
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if now := time.Now(); now.After(busyUntil) {
			busyUntil = now
		}
		for data := range slices.Chunk(slices.Clone(buffer[:n]), packetSize) {
			busyUntil = busyUntil.Add(l.Transmission(len(data)))
			packets <- packet{data, busyUntil.Add(l.Latency)}
		}
		if err != nil {
			return
		}
	}
}

func deliver(packets <-chan packet, to net.Conn) {
	for p := range packets {
		time.Sleep(time.Until(p.arrival))
		// If this end has gone, the other direction finds that out and closes the link.
		_, _ = to.Write(p.data)
	}
	_ = to.Close()
}
