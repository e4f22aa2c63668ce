package server

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

func TestStrangerCannotLogIn(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		table, seat := rawTable{newKey(), newKey()}, newKey()
		first := w.rawPlayer(table, seat)
		request := table.request(seat)
		for what, login := range map[string]func(nonce [32]byte) *frame.Login{
			"no invite":           func(nonce [32]byte) *frame.Login { return request.Sign(nonce, newKey(), seat) },
			"another seat's key":  func(nonce [32]byte) *frame.Login { return request.Sign(nonce, table.player, newKey()) },
			"an overheard login":  func([32]byte) *frame.Login { return request.Sign(first.nonce, table.player, seat) },
			"a changed request":   func(nonce [32]byte) *frame.Login { l := request.Sign(nonce, table.player, seat); l.Run++; return l },
			"a version yet to be": func(nonce [32]byte) *frame.Login { r := request; r.Version++; return r.Sign(nonce, table.player, seat) },
			"a version never used": func(nonce [32]byte) *frame.Login {
				r := request
				r.Version = 0
				return r.Sign(nonce, table.player, seat)
			},
		} {
			if c := w.dial(); c.login(login(c.nonce)) != frame.Denied {
				w.Errorf("%s is not denied", what)
			}
		}
		c := w.dial()
		c.send(&frame.Read{Has: 1}, nil)
		if head, _ := c.receive(); *head.(*frame.Refusal) != (frame.Refusal{Code: frame.Denied}) {
			w.Errorf("reading with no login gets %v", head)
		}
		silent := w.dial()
		time.Sleep(loginTime)
		if !silent.hungUp() {
			w.Error("a client that says nothing is kept")
		}
	})
}

func TestOnlyAPlayerWithANewInviteMakesATable(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		table, seat := rawTable{newKey(), newKey()}, newKey()
		if _, code := w.logIn(table, table.watcher, seat); code != frame.NoTable {
			w.Errorf("a watcher gets code %d", code)
		}
		w.rawPlayer(table, seat)
		c, old := w.dial(), table.request(seat)
		old.Version = 1
		if code := c.login(old.Sign(c.nonce, table.player, seat)); code != frame.NoTable {
			w.Errorf("the same keys under version 1 get code %d", code)
		}
		invite := must(relay.NewInvite(home))
		_ = w.refuses(invite, relay.Options{}, relay.ErrNoTable)
		_, err := relay.Create(w.ctx, invite.Watching(), twoSeats, w.dialing(relay.Options{}))
		wantError(w, err, relay.ErrWatchOnly)
		invite, _ = w.create(home, twoSeats, relay.Options{})
		wantError(w, w.open(invite.Watching(), relay.Options{}).Append(w.ctx, []byte("x")), relay.ErrWatchOnly)
	})
}

func TestTokenIsNeededOnlyToMakeATable(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Token: "open sesame"})
		for _, token := range []string{"", "open barley"} {
			_, _, err := w.tryCreate(home, twoSeats, relay.Options{Token: token})
			wantError(w, err, relay.ErrDenied)
		}
		invite, _ := w.create(home, twoSeats, relay.Options{Token: "open sesame"})
		w.add(w.open(invite, relay.Options{}), "a guest needs none")

		c, table, seat := w.dial(), rawTable{newKey(), newKey()}, newKey()
		request := table.request(seat)
		request.Token = rawTable{newKey(), newKey()}.request(seat).TokenProof(c.nonce, "open sesame")
		if c.login(request.Sign(c.nonce, table.player, seat)) != frame.Denied {
			w.Error("the proof for one table makes another")
		}
	})
}

func TestFrameThatNoClientSendsBarsItsSenderAlone(t *testing.T) {
	ahead := func(count, size int) func(*rawClient) {
		return func(c *rawClient) {
			c.store.with(func() { c.store.down = true })
			for i := range count {
				c.send(&frame.Write{Counter: uint64(i + 10)}, make([]byte, size))
			}
			time.Sleep(roundTrip)
			c.store.with(func() { c.store.down = false })
		}
	}
	for name, misbehave := range map[string]func(*rawClient){
		"junk":               func(c *rawClient) { _ = c.socket.Write(c.ctx, websocket.MessageText, []byte("?")) },
		"a relay's frame":    func(c *rawClient) { c.send(&frame.Entry{Number: 2, Mark: 2}, rawEnvelope) },
		"a ping with a body": func(c *rawClient) { c.send(&frame.Ping{}, rawEnvelope) },
		"a second login":     func(c *rawClient) { c.send(&frame.Login{}, nil) },
		"a short entry":      func(c *rawClient) { c.send(&frame.Write{Counter: 9}, rawEnvelope[1:]) },
		"a long entry":       func(c *rawClient) { c.send(&frame.Write{Counter: 9}, make([]byte, rawLayout.Entry+1)) },
		"a huge frame":       func(c *rawClient) { c.send(&frame.Write{Counter: 9, Action: frame.Deposit}, make([]byte, 64<<10)) },
		"no counter":         func(c *rawClient) { c.send(&frame.Write{}, rawEnvelope) },
		"no such action":     func(c *rawClient) { c.send(&frame.Write{Counter: 9, Action: 9}, rawEnvelope) },
		"taking the unsent":  func(c *rawClient) { c.send(&frame.Taken{Bytes: 1 << 40}, nil) },
		"taking nothing":     func(c *rawClient) { c.send(&frame.Taken{}, nil) },
		"too many writes":    ahead(frame.MaxWrites+1, len(rawEnvelope)),
		"too many bytes":     ahead(5, 16<<10),
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.start(Options{})
				table, seat := rawTable{newKey(), newKey()}, newKey()
				c := w.rawPlayer(table, seat)
				c.write(frame.Append, rawEnvelope)
				misbehave(c)
				if !c.hungUp() {
					w.Fatal("it keeps its connection")
				}
				if _, code := w.logIn(table, table.player, seat); code != frame.Unavailable {
					w.Errorf("it comes back at once, with code %d", code)
				}
				w.rawPlayer(table, newKey())
				time.Sleep(barTime)
				w.rawPlayer(table, seat)
			})
		})
	}
}

func TestWatcherCannotWriteAndBarsOnlyWatchers(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		table, seat := rawTable{newKey(), newKey()}, newKey()
		w.rawPlayer(table, seat)
		watcher, _ := w.logIn(table, table.watcher, newKey())
		watcher.send(&frame.Write{Counter: 1}, rawEnvelope)
		if !watcher.hungUp() || len(w.store.records(table.request(seat).Table())) > 0 {
			w.Fatal("a watcher has written, or keeps its connection")
		}
		if _, code := w.logIn(table, table.watcher, newKey()); code != frame.Unavailable {
			w.Error("a new key gets round the bar")
		}
		w.rawPlayer(table, newKey())
	})
}

func TestRelayStaysWithinTheReadersWindow(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{})
		c := w.rawPlayer(rawTable{newKey(), newKey()}, newKey())
		for range 20 {
			c.write(frame.Append, make([]byte, 16<<10))
		}
		c.send(&frame.Read{Has: 1}, nil)
		time.Sleep(time.Second)
		c.send(&frame.Ping{}, nil)
		entries := 0
		for head, _ := c.receive(); fmt.Sprintf("%T", head) == "*frame.Entry"; head, _ = c.receive() {
			entries++
		}
		if entries != 4 {
			w.Errorf("%d entries are sent", entries)
		}
	})
}

func TestSeatAlwaysHasAConnection(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{TableWatchers: 2, Watchers: 3}})
		stored := relay.Options{Dir: w.TempDir()}
		invite, seated := w.create(home, twoSeats, stored)
		w.add(seated, "seated")
		seated.Close()
		watcher := w.open(invite.Watching(), relay.Options{})
		w.open(invite.Watching(), relay.Options{})
		_ = w.refuses(invite.Watching(), relay.Options{}, relay.ErrLimit)
		newcomer := w.open(invite, relay.Options{})
		_ = w.refuses(invite, relay.Options{}, relay.ErrLimit)
		w.add(newcomer, "watchers did not keep it out")
		w.open(invite, stored)

		second, _ := w.create(home, twoSeats, relay.Options{})
		w.open(second.Watching(), relay.Options{})
		_ = w.refuses(second.Watching(), relay.Options{}, relay.ErrLimit)
		watcher.Close()
		time.Sleep(roundTrip)
		w.open(second.Watching(), relay.Options{})
	})
}

func TestEverySeatOfTheLargestTableConnects(t *testing.T) {
	simulate(t, func(w *world) {
		w.start(Options{Limits: Limits{TableWatchers: 1, Watchers: 1}})
		from := relay.Options{Dial: w.network.From("192.0.2.1")}
		invite, _ := w.create(home, protocol.Config{Seats: protocol.MaxSeats}, from)
		for range protocol.MaxSeats - 1 {
			w.open(invite, from)
		}
	})
}

func TestKeyHasOneConnection(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{})
		stored := relay.Options{Dir: w.TempDir()}
		invite, old := w.create(home, twoSeats, stored)
		w.add(w.open(invite, stored), "from the new one")
		_, err := old.Next(w.ctx, time.Minute)
		wantError(w, err, relay.ErrReplaced)
		if usage := s.Usage(); usage.Connections != 1 {
			w.Errorf("%+v", usage)
		}
	})
}

func TestHealthAndPageAreServedUnderAnyPath(t *testing.T) {
	simulate(t, func(w *world) {
		s := w.start(Options{Page: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "page") })})
		get := func(path string) string {
			recorder := httptest.NewRecorder()
			s.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
			return fmt.Sprint(recorder.Code, " ", strings.TrimSpace(recorder.Body.String()))
		}
		if got := get("/healthz") + get("/poker/healthz") + get("/"); got != "200 ok200 ok200 page" {
			w.Errorf("got %q", got)
		}
		_, log := w.create("http://"+home+"/poker", twoSeats, relay.Options{})
		w.add(log, "under a path")
		w.store.with(func() { w.store.down = true })
		if got := get("/healthz"); !strings.HasPrefix(got, "503") {
			w.Errorf("with no store: %q", got)
		}
	})
}

// FuzzFrames sends a logged-in player's frames, with any content. The relay must survive,
// and go on serving the other seat.
func FuzzFrames(f *testing.F) {
	f.Add(frame.Encode(&frame.Write{Counter: 1}, rawEnvelope), frame.Encode(&frame.Read{Has: 1}, nil))
	f.Add(frame.Encode(&frame.Write{Counter: 1, Action: frame.Deposit}, rawEnvelope), frame.Encode(&frame.Taken{Bytes: 1}, nil))
	f.Add(frame.Encode(&frame.Write{Counter: 1, Action: frame.Done, Deadline: -1}, nil), frame.Encode(&frame.Read{Has: 1 << 63}, nil))
	table, seats := rawTable{newKey(), newKey()}, []ed25519.PrivateKey{newKey(), newKey()}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		simulate(t, func(w *world) {
			w.start(Options{})
			honest, hostile := w.rawPlayer(table, seats[0]), w.rawPlayer(table, seats[1])
			honest.write(frame.Append, rawEnvelope)
			_ = hostile.socket.Write(w.ctx, websocket.MessageBinary, first)
			_ = hostile.socket.Write(w.ctx, websocket.MessageBinary, second)
			time.Sleep(time.Second)
			if honest.write(frame.Append, rawEnvelope) != frame.OK {
				w.Error("the other seat is refused")
			}
		})
	})
}
