package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

func TestOneAddressCannotFillTheRelay(t *testing.T) {
	simulate(t, func(w *world) {
		limits := Limits{AddressTables: 2, AddressPlaces: 8, AddressWatchers: 2}
		w.start(Options{Limits: limits})
		w.start(Options{Limits: limits, Listen: other})
		from := func(ip string) relay.Options { return relay.Options{Dial: w.network.From(ip)} }
		stored := from("2001:db8:0:1::1")
		stored.Dir = w.TempDir()
		invite, seated := w.create(home, protocol.Config{Seats: 6}, stored)
		w.add(seated, "seated")
		seated.Close()
		_, _, err := w.tryCreate(other, protocol.Config{Seats: 3}, from("2001:db8:0:2::2"))
		wantError(w, err, relay.ErrLimit)
		w.create(other, twoSeats, from("2001:db8:0:3::3"))

		w.create(home, twoSeats, from("192.0.2.1"))
		w.create(other, twoSeats, from("::ffff:192.0.2.1"))
		_, _, err = w.tryCreate(home, twoSeats, from("192.0.2.1"))
		wantError(w, err, relay.ErrLimit)
		for _, ip := range []string{"192.0.2.2", "2001:db8:0:100::1", "127.0.0.1", "127.0.0.1", "127.0.0.1"} {
			w.create(home, twoSeats, from(ip))
		}

		w.open(invite.Watching(), from("2001:db8::4"))
		w.open(invite.Watching(), from("2001:db8::5"))
		_ = w.refuses(invite.Watching(), from("2001:db8::6"), relay.ErrLimit)
		w.open(invite.Watching(), from("192.0.2.3"))
		w.open(invite, stored) // a neighbour cannot keep a seat out
	})
}

func TestOneAddressCannotSwampTheRelay(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{Limits: Limits{AddressRate: 256 << 10}})
		for ip, slow := range map[string]bool{"192.0.2.1": true, "127.0.0.1": false} {
			took := timed(func() {
				for range 3 {
					_, log := w.create(home, twoSeats, relay.Options{Dial: w.network.From(ip)})
					w.add(log, numbered(60, 1)...)
					log.Close()
				}
			})
			if slow != (took > 10*time.Second) {
				w.Errorf("from %s, three tables take %v", ip, took)
			}
		}
		time.Sleep(time.Minute)
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.addresses) > 0 {
			w.Error("the address is never forgotten")
		}
	})
}

func TestConnectionsThatNeverLogInAreLimitedByAddress(t *testing.T) {
	simulate(t, func(w *world) {
		w.network.RoundTrip = 0
		w.start(Options{})
		proxied := http.Header{"X-Forwarded-For": {"192.0.2.1"}}
		for range maxAddressCallers {
			must(w.tryDial("127.0.0.1", proxied))
			must(w.network.From("192.0.2.2")(w.ctx, "tcp", home))
		}
		_, viaProxy := w.tryDial("127.0.0.1", proxied)
		_, direct := w.tryDial("192.0.2.2", nil)
		if viaProxy == nil || direct == nil {
			w.Errorf("one more gets %v and %v", viaProxy, direct)
		}
		must(w.tryDial("192.0.2.3", proxied))
		time.Sleep(2 * loginTime)
		must(w.tryDial("127.0.0.1", proxied))
		must(w.tryDial("192.0.2.2", nil))
	})
}

func TestForwardedAddressIsBelievedOnlyFromAProxy(t *testing.T) {
	s := &Server{options: Options{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for _, each := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:5", "198.51.100.1", "192.0.2.1"},
		{"127.0.0.1:5", "", "127.0.0.1"},
		{"127.0.0.1:5", "198.51.100.1, 192.0.2.1", "192.0.2.1"},
		{"[::1]:5", "198.51.100.1|192.0.2.1:77", "192.0.2.1"},
		{"10.1.1.1:5", "198.51.100.1, 192.0.2.1, 10.2.2.2", "192.0.2.1"},
		{"10.1.1.1:5", "192.0.2.1, junk", "10.1.1.1"},
		{"@", "[2001:db8::1]:5", "2001:db8::1"},
	} {
		r := &http.Request{RemoteAddr: each.peer, Header: http.Header{"X-Forwarded-For": strings.Split(each.forwarded, "|")}}
		if got := s.clientOf(r).String(); got != each.want {
			t.Errorf("%+v gives %s", each, got)
		}
	}
}

// The proxy adds the stranger's address to whatever the stranger has put in the header.
func TestStrangerBehindAProxyCannotFillTheRelay(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{AddressTables: 1}})
		for i, forged := range []string{"", "127.0.0.1", "198.51.100.1", "junk"} {
			c, table, seat := must(w.tryDial("127.0.0.1", http.Header{"X-Forwarded-For": {forged + ", 192.0.2.1"}})), rawTable{newKey(), newKey()}, newKey()
			if code := c.login(table.request(seat).Sign(c.nonce, table.player, seat)); (code == frame.OK) != (i == 0) {
				w.Errorf("%q gets code %d", forged, code)
			}
		}
	})
}

// These all come from loopback with no name, as through a plain tunnel.
func TestIdleCallersAreBoundedAndKeepNoSeatOut(t *testing.T) {
	simulate(t, func(w *world) {
		w.network.RoundTrip = 0
		s := w.start(Options{})
		oldest := w.dial()
		for range maxCallers {
			must(w.network.Dial(w.ctx, "tcp", home))
		}
		if !oldest.hungUp() {
			w.Error("the oldest is kept")
		}
		_, log := w.create(home, twoSeats, relay.Options{})
		w.add(log, "it got in")
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.callers) > maxCallers {
			w.Errorf("there are %d callers", len(s.callers))
		}
	})
}

func TestPageAndWebSocketPingsCountTowardsTheRate(t *testing.T) {
	simulate(t, func(w *world) {
		w.network.RoundTrip = 0
		page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
		s := w.start(Options{Limits: Limits{AddressRate: 64 << 10}, Page: page})
		if took := timed(func() { s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)) }); took < 12*time.Second {
			w.Errorf("the page takes %v", took)
		}
		c := must(w.tryDial("198.51.100.1", nil))
		c.socket.CloseRead(w.ctx)
		if took := timed(func() {
			for range 128 {
				check(w, c.socket.Ping(w.ctx))
			}
		}); took < 3*time.Second {
			w.Errorf("the pings take %v", took)
		}
	})
}

func TestSlowLargeFramesHoldBackOnlyTheLargeFramesOfTheirAddress(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		table := rawTable{newKey(), newKey()}
		var slow []*rawClient
		for range maxLeases {
			c, seat := must(w.tryDial("192.0.2.1", nil)), newKey()
			request := table.request(seat)
			request.Create.Entry = 1 << 20
			c.login(request.Sign(c.nonce, table.player, seat))
			c.startFrame(2 * largeFrame)
			slow = append(slow, c)
		}
		time.Sleep(time.Second)
		large := strings.Repeat("x", largeFrame)
		create := func(ip string) *relay.Log {
			_, log := w.create(home, twoSeats, relay.Options{Dial: w.network.From(ip), MaxMessage: 2 * largeFrame})
			return log
		}
		elsewhere, neighbour := create("192.0.2.2"), create("192.0.2.1")
		if took := timed(func() { w.add(elsewhere, large); w.add(neighbour, "small") }); took > time.Second {
			w.Errorf("the others wait %v", took)
		}
		check(w, neighbour.Append(w.ctx, []byte(large)))
		soon, cancel := context.WithTimeout(w.ctx, 3*time.Second)
		defer cancel()
		wantError(w, neighbour.Flush(soon), context.DeadlineExceeded)

		// One lease is enough, so each of these frames gives it back.
		_ = slow[0].socket.CloseNow()
		if took := timed(func() {
			w.add(neighbour, large+"y", large+"z")
			w.reads(neighbour, "small", large, large+"y", large+"z")
		}); took > 5*time.Second {
			w.Errorf("the neighbour waits %v", took)
		}
	})
}

func FuzzForwardedAddress(f *testing.F) {
	f.Add("198.51.100.1, [::1]:5")
	f.Add("fe80::1%eth0,,")
	s := &Server{}
	f.Fuzz(func(t *testing.T, forged string) {
		from := func(peer, header string) string {
			return s.clientOf(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": {header}}}).String()
		}
		from("127.0.0.1:5", forged)
		if from("192.0.2.1:5", forged) != "192.0.2.1" || from("127.0.0.1:5", forged+", 192.0.2.1") != "192.0.2.1" {
			t.Fatal("a client chooses its own address")
		}
	})
}
