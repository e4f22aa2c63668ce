package relay

import (
	"crypto/subtle"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const (
	// maxCallers bounds the sessions of tables that are being created, or asked for in
	// vain. Anyone can make up an invite, so they have room of their own.
	maxCallers = 256
	// barTime keeps a flooder from going on with a new connection.
	barTime = 5 * time.Second
)

// Check implements [server.Authentication].
func (g *gate) Check(client server.ClientAuthentication) bool {
	options := client.GetOpts()
	if subtle.ConstantTimeCompare([]byte(options.Token), []byte(g.token)) == 1 {
		return true
	}
	login, ok := parseLogin(options.Nkey)
	if !ok {
		return false
	}
	role := login.verify(client.GetNonce(), options.Sig)
	if role == stranger {
		return false
	}
	select {
	case <-g.ready:
	case <-g.ctx.Done():
	}
	if s := g.admit(login, role, client.GetID()); s == nil || <-s.listening != nil {
		return false
	}
	requests := login.gate() + string(opGet)
	if role == player {
		requests = login.gate() + "*"
	}
	client.RegisterUser(&server.User{Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{requests}},
		Subscribe: &server.SubjectPermission{Allow: []string{login.inbox() + ">", login.table().live()}},
	}})
	return true
}

// admit begins a session if there is room for it, as there always is for a place
// that has kept the rules.
func (g *gate) admit(login login, role role, client uint64) *session {
	g.mu.Lock()
	defer g.mu.Unlock()
	// The server checks every CONNECT, and one connection can send many.
	if g.ctx.Err() != nil || g.sessions[client] != nil {
		return nil
	}
	t := g.tables[login.table()]
	if t == nil {
		t = newTable(login.table(), g.limits)
	}
	if time.Now().Before(t.barred[t.sender(login.placeID(), role)]) {
		return nil
	}
	g.prune(t)
	// A key has one session, so a client can be back before its dead connection is noticed.
	if old := t.sessions[login.placeID()]; old != nil {
		g.dismiss(old)
	}
	s, before := newSession(g, t, login, role, client), t.watchers()
	g.tables[t.id], g.sessions[client], t.sessions[s.placeID] = t, s, s
	if watchers := t.watchers(); watchers > before && g.crowded(t, watchers) {
		g.forget(s)
		return nil
	}
	g.workers.Go(s.serve)
	return s
}

// crowded, dismiss, forget and prune need the lock.
func (g *gate) crowded(t *table, watchers int) bool {
	if !t.stored() {
		return g.census().callers > maxCallers
	}
	return watchers > g.limits.TableWatchers || g.census().watchers > g.limits.Watchers
}

// dismiss ends a session and its connection.
func (g *gate) dismiss(s *session) {
	g.forget(s)
	s.disconnect()
}

func (g *gate) forget(s *session) {
	s.stop()
	delete(g.sessions, s.client)
	if delete(s.table.sessions, s.placeID); !s.table.stored() && len(s.table.sessions) == 0 {
		delete(g.tables, s.table.id)
	}
}

// prune notes who is at a table, and forgets those who have gone.
func (g *gate) prune(t *table) {
	for _, s := range t.sessions {
		if t.visited = time.Now(); s.role == player {
			t.played = t.visited
		}
		if g.server.GetClient(s.client) == nil {
			g.forget(s)
		}
	}
}
