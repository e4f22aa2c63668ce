package server

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/time/rate"
)

const (
	// Whatever a client makes the relay do counts as this many bytes more towards its
	// rates: any request, a write, which waits for the disk, and a login.
	requestCost, writeCost, loginCost = 2 << 10, 16 << 10, 256 << 10
	// maxUnknown bounds one address's connections that have not logged in.
	maxUnknown = 128
)

// An address is where some clients connect from. A nil one is this machine or a
// trusted proxy, which have no limits of their own.
type address struct {
	prefix netip.Prefix
	rate   *rate.Limiter
	// sockets are those that speak HTTP, and loggingIn counts those that have gone on to
	// WebSocket and not logged in. The rest are counted in connections.
	sockets                map[net.Conn]bool
	loggingIn, connections int
}

func (a *address) spend(ctx context.Context, cost int) error {
	if a == nil {
		return nil
	}
	return spend(ctx, a.rate, cost)
}

// spend waits for a rate, even if the cost is more than its burst.
func spend(ctx context.Context, limiter *rate.Limiter, cost int) (err error) {
	for ; cost > 0 && err == nil; cost -= limiter.Burst() {
		err = limiter.WaitN(ctx, min(cost, limiter.Burst()))
	}
	return err
}

func (s *Server) trusts(ip netip.Addr) bool {
	return !ip.IsValid() || ip.IsLoopback() || slices.ContainsFunc(s.options.Proxies, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// parseIP takes an address with or without a port. Anything else, such as the name of
// a Unix socket, gives the zero address.
func parseIP(text string) netip.Addr {
	if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	ip, _ := netip.ParseAddr(text)
	return ip.Unmap().WithZone("")
}

// clientOf returns who sent a request. Anyone can send X-Forwarded-For, so each address
// in it, from the last, is believed only on the word of a trusted proxy.
func (s *Server) clientOf(r *http.Request) netip.Addr {
	ip := parseIP(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, text := range slices.Backward(hops) {
		hop := parseIP(strings.TrimSpace(text))
		if !s.trusts(ip) || !hop.IsValid() {
			break
		}
		ip = hop
	}
	return ip
}

func (s *Server) address(ip netip.Addr) *address {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addressLocked(ip)
}

func (s *Server) addressLocked(ip netip.Addr) *address {
	if s.trusts(ip) {
		return nil
	}
	// An IPv6 household has a /56 to itself, and could use a new address each time.
	prefix, _ := ip.Prefix(min(ip.BitLen(), 56)) // the address is valid
	if s.addresses[prefix] == nil {
		const burstSeconds = 4
		limiter := rate.NewLimiter(rate.Limit(s.limits.AddressRate), max(burstSeconds*s.limits.AddressRate, loginCost))
		s.addresses[prefix] = &address{prefix: prefix, rate: limiter, sockets: map[net.Conn]bool{}}
	}
	return s.addresses[prefix]
}

// countSocket hangs up on an address that has too many sockets open for HTTP.
func (s *Server) countSocket(conn net.Conn, state http.ConnState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch a := s.addressLocked(parseIP(conn.RemoteAddr().String())); {
	case a == nil:
	case state == http.StateNew && len(a.sockets) >= maxUnknown:
		_ = conn.Close() // nothing has been said on it
	case state == http.StateNew:
		a.sockets[conn] = true
	case state == http.StateHijacked || state == http.StateClosed:
		delete(a.sockets, conn)
	}
}

// forgetAddresses frees those that are as if they had never been seen.
func (s *Server) forgetAddresses() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for prefix, a := range s.addresses {
		if len(a.sockets)+a.loggingIn+a.connections == 0 && int(a.rate.Tokens()) >= a.rate.Burst() {
			delete(s.addresses, prefix)
		}
	}
}
