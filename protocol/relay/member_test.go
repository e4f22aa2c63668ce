package relay

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

// A member is a client that has an invite, and follows none of the rules.
type member struct {
	*nats.Conn
	keys    keys
	login   login
	denials chan error
}

func newKey() ed25519.PrivateKey { return must(loadPlaceKey("")) }

func logIn(t *testing.T, s *Server, invite Invite, place ed25519.PrivateKey) (m member, err error) {
	m = member{keys: invite.keys(), login: newLogin(invite.keys(), place), denials: make(chan error, 100)}
	overhear := nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		select {
		case m.denials <- err:
		default:
		}
	})
	if m.Conn, err = nats.Connect(s.Addr().String(), append(m.login.options(m.keys.own, place), overhear, nats.NoReconnect(), nats.Timeout(generous))...); err == nil {
		t.Cleanup(m.Close)
	}
	return m, err
}

func newMember(t *testing.T, s *Server, invite Invite) member {
	t.Helper()
	m, err := logIn(t, s, invite, newKey())
	check(t, err)
	return m
}

func (m member) subject(op operation) string { return m.login.gate() + string(op) }

func (m member) junk() string { return string(m.keys.seal([]byte("junk"))) }

func (m member) wantDenied(t *testing.T, subject string, err error) {
	t.Helper()
	check(t, err)
	select {
	case err := <-m.denials:
		if !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), subject) {
			t.Fatalf("%s: %v", subject, err)
		}
	case <-time.After(generous):
		t.Fatalf("%s is allowed", subject)
	}
}

// ask also shows that the gate has dealt with the member's earlier requests.
func (m member) ask(t *testing.T, op operation, body string) (r reply) {
	t.Helper()
	answer, err := m.Request(m.subject(op), []byte(body), generous)
	check(t, err)
	check(t, json.Unmarshal(answer.Data, &r))
	return r
}

// wantToWait is for a request whose budget comes back far too slowly for any load
// on the machine to blur.
func (m member) wantToWait(t *testing.T, op operation, body string) {
	t.Helper()
	_, err := m.Request(m.subject(op), []byte(body), 300*time.Millisecond)
	wantError(t, err, nats.ErrTimeout)
}
