package relay

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

func TestOneConnectionGetsOneSession(t *testing.T) {
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	conn := must(net.Dial("tcp", s.Addr().String()))
	defer func() { _ = conn.Close() }()
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	lines := bufio.NewReader(conn)
	var info struct{ Nonce string }
	check(t, json.Unmarshal([]byte(strings.TrimPrefix(must(lines.ReadString('\n')), "INFO ")), &info))
	for _, want := range []string{"PONG", "-ERR"} {
		login := newLogin(invite.keys())
		signature := base64.RawURLEncoding.EncodeToString(ed25519.Sign(invite.keys().own, login.challenge([]byte(info.Nonce))))
		fmt.Fprintf(conn, "CONNECT {\"verbose\":false,\"nkey\":%q,\"sig\":%q}\r\nPING\r\n", login.encode(), signature)
		answer := "INFO"
		for strings.HasPrefix(answer, "INFO") || strings.HasPrefix(answer, "PING") {
			answer = must(lines.ReadString('\n'))
		}
		if !strings.HasPrefix(answer, want) {
			t.Errorf("got %q, want %s", answer, want)
		}
	}
}

func TestMadeUpInvitesTakeNoPlayersRoom(t *testing.T) {
	s := start(t, ServerOptions{Hosted: true, Limits: Limits{Tables: 1, Connections: 2}})
	invite, _ := create(t, s.Addr().String())
	for i := range maxCallers + 1 {
		l, err := dial(t.Context(), must(NewInvite(s.Addr().String())).keys(), s.Addr().String(), Options{})
		if i == maxCallers {
			wantError(t, err, ErrLimit)
			break
		}
		check(t, err)
		defer l.conn.Close()
	}
	join(t, invite, Options{})
}

func TestWatchersFetchAtTheirOwnRate(t *testing.T) {
	// The allowance is two payloads at once, and then a byte a second.
	s := start(t, ServerOptions{Limits: Limits{Payload: 64 << 10, ReadByteRate: 1}})
	invite, host := create(t, s.Addr().String())
	add(t, host, string(make([]byte, 60<<10)))
	watching := must(dial(t.Context(), invite.Watching().keys(), s.Addr().String(), Options{}))
	defer watching.conn.Close()
	must(watching.get(limited(t), getRequest{Sequence: 1}))
	briefly, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := watching.get(briefly, getRequest{Sequence: 1})
	wantError(t, err, context.DeadlineExceeded)
	if got := must(host.link.get(limited(t), getRequest{Sequence: 1})); len(got.Data) < 60<<10 {
		t.Errorf("a player fetched %d bytes", len(got.Data))
	}
}
