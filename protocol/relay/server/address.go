package server

import (
	"context"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/time/rate"
)

// Whatever a client makes the relay do counts as this many bytes more towards its rates:
// any request, a write, which waits for the disk, and a login.
const requestCost, writeCost, loginCost = 2 << 10, 16 << 10, 256 << 10

// An address is where some clients connect from: one IPv4 address, or a block of IPv6.
type address struct {
	prefix netip.Prefix
	rate   *rate.Limiter
	// leases has a token for each [lease] that is held.
	leases chan struct{}
}

// known is false for the one address that stands for this machine, and for all the clients
// that a trusted proxy does not name. Only its leases are limited, or one stranger among
// those clients could use up the limits of them all.
func (a *address) known() bool { return a.prefix.IsValid() }

func (a *address) spend(ctx context.Context, cost int) error {
	if !a.known() {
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

// address needs the lock.
func (s *Server) address(ip netip.Addr) *address {
	var prefix netip.Prefix
	if !s.trusts(ip) {
		// An IPv6 household has a /56 to itself, and could use a new address each time.
		prefix, _ = ip.Prefix(min(ip.BitLen(), 56)) // the address is valid
	}
	if s.addresses[prefix] == nil {
		const burstSeconds = 4
		limiter := rate.NewLimiter(rate.Limit(s.limits.AddressRate), max(burstSeconds*s.limits.AddressRate, loginCost))
		s.addresses[prefix] = &address{prefix: prefix, rate: limiter, leases: make(chan struct{}, maxLeases)}
	}
	return s.addresses[prefix]
}

// forgetAddresses frees those that have no connection, and have paid for all that they did.
func (s *Server) forgetAddresses() {
	s.mu.Lock()
	defer s.mu.Unlock()
	inUse := map[*address]bool{}
	for _, c := range s.callers {
		inUse[c.address] = true
	}
	for _, t := range s.tables {
		for _, c := range t.connections {
			inUse[c.address] = true
		}
	}
	maps.DeleteFunc(s.addresses, func(_ netip.Prefix, a *address) bool {
		return !inUse[a] && int(a.rate.Tokens()) >= a.rate.Burst()
	})
}

// A metered response counts towards its client's rate.
type metered struct {
	http.ResponseWriter
	ctx     context.Context
	address *address
}

func (m metered) Write(b []byte) (int, error) {
	if err := m.address.spend(m.ctx, len(b)); err != nil {
		return 0, err
	}
	return m.ResponseWriter.Write(b)
}
