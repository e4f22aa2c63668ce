package server

import (
	"net"
	"net/http"
	"slices"
)

// These bound the callers from one network address, and all of them.
const maxAddressCallers, maxCallers = 128, 2048

// A caller is a connection that has not logged in. It is a net.Conn for as long as it
// speaks HTTP, and then a *connection.
type caller struct {
	conn    any
	address *address
	hangUp  func()
}

// addCaller reports false if the address has too many. If the relay has too many, it hangs
// up on the oldest: a login takes one round trip, so idle callers cannot keep a player out.
// It needs the lock.
func (s *Server) addCaller(added caller) bool {
	fromThere := 0
	for _, c := range s.callers {
		if c.address == added.address {
			fromThere++
		}
	}
	if added.address.known() && fromThere >= maxAddressCallers {
		return false
	}
	if len(s.callers) == maxCallers {
		go s.callers[0].hangUp() // which may wait for the network
		s.callers = slices.Delete(s.callers, 0, 1)
	}
	s.callers = append(s.callers, added)
	return true
}

// removeCaller needs the lock.
func (s *Server) removeCaller(conn any) {
	s.callers = slices.DeleteFunc(s.callers, func(c caller) bool { return c.conn == conn })
}

// trackSocket counts a socket as a caller while it speaks HTTP.
func (s *Server) trackSocket(conn net.Conn, state http.ConnState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hangUp := func() { _ = conn.Close() }
	if state == http.StateNew && !s.addCaller(caller{conn, s.address(parseIP(conn.RemoteAddr().String())), hangUp}) {
		hangUp()
	}
	if state == http.StateHijacked || state == http.StateClosed {
		s.removeCaller(conn)
	}
}
