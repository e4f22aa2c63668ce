package relay

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func TestStrangerCannotLogIn(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	k, place := invite.keys(), newKey()
	l := newLogin(k, place)
	signing := func(text string, sign func(nonce []byte) []byte) []nats.Option {
		return []nats.Option{nats.Nkey(text, func(nonce []byte) ([]byte, error) { return sign(nonce), nil })}
	}
	rightly := func(nonce []byte) []byte { return l.sign(nonce, k.own, place) }
	for name, options := range map[string][]nats.Option{
		"nothing":             nil,
		"a token":             {nats.Token("a token")},
		"another invite":      l.options(must(NewInvite("a:1")).keys().own, place),
		"another's place":     l.options(k.own, newKey()),
		"a replay":            signing(l.encode(), func([]byte) []byte { return rightly(nil) }),
		"part of a signature": signing(l.encode(), func(nonce []byte) []byte { return rightly(nonce)[:10] }),
		"part of a login":     signing(l.encode()[2:], rightly),
		"more than a login":   signing(l.encode()+"z", rightly),
	} {
		if _, err := nats.Connect(s.Addr().String(), append(options, nats.Timeout(generous))...); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOneConnectionGetsOneSession(t *testing.T) {
	t.Parallel()
	s := start(t, ServerOptions{})
	invite, _ := create(t, s.Addr().String())
	conn := must(net.Dial("tcp", s.Addr().String()))
	defer func() { _ = conn.Close() }()
	check(t, conn.SetDeadline(time.Now().Add(generous)))
	lines := bufio.NewReader(conn)
	var info struct{ Nonce string }
	check(t, json.Unmarshal([]byte(strings.TrimPrefix(must(lines.ReadString('\n')), "INFO ")), &info))
	for _, want := range []string{"PONG", "-ERR"} {
		place := newKey()
		login := newLogin(invite.keys(), place)
		signature := base64.RawURLEncoding.EncodeToString(login.sign([]byte(info.Nonce), invite.keys().own, place))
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

func FuzzLogin(f *testing.F) {
	k, place, nonce := goldenInvite.keys(), goldenPlace, []byte("a nonce")
	honest := newLogin(k, place)
	signed := base64.RawURLEncoding.EncodeToString(honest.sign(nonce, k.own, place))
	f.Add(honest.encode(), signed)
	f.Add(strings.ToUpper(honest.encode()), signed[:86])
	f.Add(honest.encode(), signed+"AA!")
	f.Add(honest.encode(), signed+"!")
	f.Fuzz(func(t *testing.T, text, signatures string) {
		l, ok := parseLogin(text)
		if !ok {
			return
		}
		if l.encode() != strings.ToLower(text) || strings.ContainsAny(l.name(), "*> ") {
			t.Fatalf("%q is read as %q", text, l.name())
		}
		got, err := base64.RawURLEncoding.DecodeString(signatures)
		genuine := err == nil && l.encode() == honest.encode() && base64.RawURLEncoding.EncodeToString(got) == signed
		if role := l.verify(nonce, signatures); l.table() == k.table && (role != stranger) != genuine {
			t.Fatalf("role %d for %q, %q", role, text, signatures)
		}
	})
}
