//go:build !js

package relay

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/internal/testnet"
)

// A liar stands in for a relay. It lets anyone in, answers pings, and leaves the rest to a test.
type liar struct {
	hello   []byte
	welcome frame.Welcome
	// hear is given each other frame, one at a time.
	hear   func(send func([]byte), head frame.Head, body []byte)
	mu     sync.Mutex
	logins atomic.Int32
}

func (l *liar) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket := must(websocket.Accept(w, r, nil))
	defer func() { _ = socket.CloseNow() }()
	send := func(message []byte) { _ = socket.Write(r.Context(), websocket.MessageBinary, message) }
	send(l.hello)
	for {
		_, message, err := socket.Read(r.Context())
		if err != nil {
			return
		}
		head, body, _ := frame.Decode(message)
		switch head.(type) {
		case *frame.Login:
			l.logins.Add(1)
			send(frame.Encode(&l.welcome, nil))
		case *frame.Ping:
			send(frame.Encode(&frame.Pong{Now: time.Now().UnixNano()}, nil))
		default:
			l.mu.Lock()
			l.hear(send, head, body)
			l.mu.Unlock()
		}
	}
}

func newLiar(hear func(send func([]byte), head frame.Head, body []byte)) *liar {
	hello := frame.Encode(&frame.Hello{Version: Version, Payload: 1 << 20, WriteRate: 1 << 20, PlaceBytes: 1 << 30}, nil)
	return &liar{hello: hello, welcome: frame.Welcome{HasPlace: true, Pong: frame.Pong{Now: time.Now().UnixNano()}}, hear: hear}
}

// answering returns a liar that sends these frames whenever it is asked for entries.
func answering(messages ...[]byte) *liar {
	return newLiar(func(send func([]byte), head frame.Head, _ []byte) {
		for _, message := range messages {
			if _, ok := head.(*frame.Read); ok {
				send(message)
			}
		}
	})
}

// openAt must be called under synctest. It returns a function that opens a log there.
func openAt(t *testing.T, relay http.Handler) func() (*Log, error) {
	network := &testnet.Network{RoundTrip: 10 * time.Millisecond}
	server := &http.Server{Handler: relay}
	listener := network.Listen("a:1")
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		network.Cut()
		_ = server.Close()
		time.Sleep(time.Minute)
	})
	invite := newInvite(Version, goldenInvite.material(), []string{"a:1"}, pin{})
	return func() (*Log, error) {
		log, err := Open(t.Context(), invite, Options{Dial: network.Dial})
		if err == nil {
			t.Cleanup(log.Close)
		}
		return log, err
	}
}

func entryFrame(number uint64, mark hold.Mark, body []byte) []byte {
	return frame.Encode(&frame.Entry{Number: number, Time: 1, Mark: mark}, body)
}

// readFor returns the entries that come in a few seconds, and any error but quiet.
func readFor(log *Log) (entries []protocol.Entry, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	for {
		entry, err := log.Next(ctx, time.Second)
		if ctx.Err() != nil {
			return entries, nil
		}
		if err == nil {
			entries = append(entries, entry)
		} else if !errors.Is(err, protocol.ErrQuiet) {
			return entries, err
		}
	}
}

func TestFrameOutOfPlaceCostsOnlyTheConnection(t *testing.T) {
	only := entryFrame(1, 0, goldenInvite.keys().seal([]byte("only")))
	for name, wrong := range map[string][]byte{
		"junk":            []byte("?"),
		"nothing":         {},
		"a gap":           entryFrame(3, 0, nil),
		"an endless log":  entryFrame(math.MaxUint64, 0, nil),
		"an unasked ack":  frame.Encode(&frame.Ack{Counter: 1}, nil),
		"an unasked pong": frame.Encode(&frame.Pong{}, nil),
		"a huge frame":    entryFrame(2, 0, make([]byte, frame.MaxPayload+frame.Room)),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := answering(only, wrong)
				entries, err := readFor(must(openAt(t, l)()))
				if logins := l.logins.Load(); err != nil || len(entries) != 1 || logins < 2 || logins > 12 {
					t.Errorf("%d entries and %d logins, with %v", len(entries), logins, err)
				}
			})
		})
	}
}

func TestRelayCannotFillAClientsMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var flood [][]byte
		for number := range uint64(40) {
			flood = append(flood, entryFrame(number+1, 0, make([]byte, 100<<10)))
		}
		flood[0] = entryFrame(1, 0, goldenInvite.keys().seal([]byte("first")))
		log := must(openAt(t, answering(flood...))())
		must(log.Next(t.Context(), time.Second))
		time.Sleep(time.Minute)
		log.link.mu.Lock()
		defer log.link.mu.Unlock()
		if queued := len(log.link.inbox.queue); queued > 12 {
			t.Errorf("%d entries are queued", queued)
		}
	})
}

func TestOnlyWellFormedMarksAreReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := goldenInvite.keys()
		watchers := goldenInvite.Watching().keys().seal([]byte("w"))
		release := hold.Release{Deposits: [][]byte{k.seal([]byte("ok")), k.seal([]byte("too long")), watchers, {1}}}
		entries, err := readFor(must(openAt(t, answering(
			entryFrame(1, hold.MarkReceipt, []byte("short")), entryFrame(2, hold.MarkRelease, make([]byte, 38)),
			entryFrame(3, 9, k.seal([]byte("x"))), entryFrame(4, 0, watchers), entryFrame(5, hold.MarkRelease, frame.EncodeRelease(2, release)),
		))()))
		want := hold.Release{Deposits: [][]byte{[]byte("ok"), nil, nil, nil}}.Encode()
		if err != nil || len(entries) != 1 || string(entries[0].Data) != string(want) {
			t.Errorf("got %v, %v", entries, err)
		}
	})
}

func TestWhatIsNoRelayOfOursIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		newer := answering()
		newer.hello = []byte{'H', Version + 1}
		_, err := openAt(t, newer)()
		wantError(t, err, ErrVersion)

		// If the redirect were followed, the error would be of a refused connection.
		_, err = openAt(t, http.RedirectHandler("http://b:2/ws", http.StatusTemporaryRedirect))()
		if wantError(t, err, ErrUnreachable); !strings.Contains(err.Error(), "status 307") {
			t.Error(err)
		}

		rude := answering(frame.Encode(&frame.Refusal{Code: frame.NoTable}, []byte("\x1b[2J"+strings.Repeat("x", 9999))))
		_, err = readFor(must(openAt(t, rude)()))
		if wantError(t, err, ErrNoTable); strings.Contains(err.Error(), "\x1b") || len(err.Error()) > 400 {
			t.Errorf("%q", err)
		}
	})
}

func TestRelayThatDropsRepeatsAndReordersOnlySlowsATable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		var stored, envelopes [][]byte
		var readers []func([]byte)
		var held []byte
		store := func(envelope []byte) {
			message := frame.Encode(&frame.Entry{Number: uint64(len(stored) + 1), Time: time.Now().UnixNano()}, envelope)
			stored, envelopes = append(stored, message), append(envelopes, envelope)
			for _, send := range readers {
				send(message)
				send(stored[random.IntN(len(stored))]) // an old entry is delivered again
			}
		}
		writes := 0
		open := openAt(t, newLiar(func(send func([]byte), head frame.Head, body []byte) {
			write, ok := head.(*frame.Write)
			if _, reads := head.(*frame.Read); reads {
				readers = append(readers, send)
				for _, message := range stored {
					send(message)
				}
			}
			if !ok {
				return
			}
			send(frame.Encode(&frame.Ack{Counter: write.Counter}, nil))
			writes++
			switch writes % 9 {
			case 2: // dropped
			case 5: // logged after the next, with junk
				held = body
			case 6:
				store(body)
				store(body[1:])
				store(held)
			default: // with an old entry logged again
				store(body)
				store(envelopes[random.IntN(len(envelopes))])
			}
		}))
		deal := game.Deal{Cards: 2, Board: 5, Hands: 1}
		config := must(deal.Config(protocol.Config{Seats: 3, Dealing: protocol.InTurn}))
		reports := make([]protocol.Report, config.Seats)
		var seats sync.WaitGroup
		for seat := range reports {
			log := must(open())
			seats.Go(func() {
				lobby := must(protocol.Host(log, config))
				if seat > 0 {
					lobby = must(protocol.Join(t.Context(), log, config))
				}
				reports[seat] = must(protocol.Play(t.Context(), lobby, protocol.Seat{After: seat}, deal.Play)).Report
			})
		}
		seats.Wait()
		for _, r := range reports {
			if r.Verdict != protocol.VerdictComplete || r.Head != reports[0].Head {
				t.Errorf("%s, with %v out", r.Verdict, r.Out)
			}
		}
	})
}

// Whatever a relay sends, at the start or later, the client neither panics nor hangs, and
// returns nothing that a player did not seal.
func FuzzHostileRelay(f *testing.F) {
	hello, welcome := answering().hello, frame.Encode(&frame.Welcome{Layout: frame.Layout{Entry: math.MaxUint32}}, nil)
	f.Add(hello, welcome, entryFrame(1, 0, goldenInvite.keys().sealWith(goldenNonce, []byte(goldenData))))
	f.Add(hello, welcome, entryFrame(1, hold.MarkRelease, frame.EncodeRelease(1, hold.Release{Deposits: [][]byte{{1}}})))
	f.Add(frame.Encode(&frame.Hello{Version: Version}, nil), welcome, frame.Encode(&frame.Ack{Counter: 1, Written: math.MaxUint64}, nil))
	f.Fuzz(func(t *testing.T, hello, welcome, later []byte) {
		synctest.Test(t, func(t *testing.T) {
			l := answering(later, later)
			l.hello = hello
			if head, _, _ := frame.Decode(welcome); head != nil {
				if w, ok := head.(*frame.Welcome); ok {
					l.welcome = *w
				}
			}
			log, err := openAt(t, l)()
			if err != nil {
				return
			}
			_ = log.keys.suits(log.first.hello, log.first.welcome.Layout, must(protocol.Config{Seats: 2}.Complete()), 0)
			_ = log.AppendBefore(t.Context(), []byte("move"), time.Now())
			_ = log.Deposit(t.Context(), hold.Deposit{})
			_ = log.NearlyFull()
			entries, _ := readFor(log)
			for _, entry := range entries {
				if entry.Mark == hold.MarkNone && string(entry.Data) != goldenData {
					t.Fatalf("it returns %q", entry.Data)
				}
			}
		})
	})
}
