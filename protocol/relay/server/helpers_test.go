package server

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/internal/testnet"
)

const (
	roundTrip = 80 * time.Millisecond
	// generous bounds whatever should happen at once.
	generous = 2 * time.Minute
	home     = "relay.example:1"
	other    = "relay.example:2"
)

var twoSeats = protocol.Config{Seats: 2}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

// A world is relays and their real clients. In a simulated one, the network, the store
// and the clock are in memory, so a test can wait for days.
type world struct {
	testing.TB
	ctx     context.Context
	network *testnet.Network
	store   *memory

	mu       sync.Mutex
	warnings []string
}

func simulate(t *testing.T, test func(w *world)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Hour)
		defer cancel()
		w := &world{TB: t, ctx: ctx, network: &testnet.Network{RoundTrip: roundTrip}}
		w.store = &memory{tables: map[string]*memoryTable{}, notes: map[string]memoryNote{}}
		w.network.Listen("nowhere:1") // which keeps every connection in memory
		t.Cleanup(func() {
			w.network.Cut()
			time.Sleep(time.Minute)
		})
		test(w)
	})
}

// inEarnest returns a world with JetStream, loopback and the real clock.
func inEarnest(t *testing.T) *world {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), generous)
	t.Cleanup(cancel)
	return &world{TB: t, ctx: ctx, network: &testnet.Network{}}
}

func (w *world) warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warnings = append(w.warnings, message)
}

func (w *world) warned(text string) (count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Count(strings.Join(w.warnings, "\n"), text)
}

// start runs a relay. A simulated one is at home, unless options name another address.
func (w *world) start(options Options) (s *Server) {
	w.Helper()
	var err error
	options.Warn = w.warn
	if w.store == nil {
		s, err = Start(options)
	} else {
		s, err = newServer(options, must(options.Limits.complete()), w.store)
	}
	check(w, err)
	if w.store != nil && options.Listen == "" {
		options.Listen = home
	}
	if w.store != nil {
		s.serve(w.network.Listen(options.Listen))
	}
	w.Cleanup(func() { check(w, s.Close()) })
	return s
}

// keep closes a log when the test ends.
func (w *world) keep(log *relay.Log, err error) (*relay.Log, error) {
	if err == nil {
		w.Cleanup(log.Close)
	}
	return log, err
}

func (w *world) dialing(options relay.Options) relay.Options {
	if options.Dial == nil && w.network != nil {
		options.Dial = w.network.Dial
	}
	return options
}

func (w *world) tryCreate(address string, config protocol.Config, options relay.Options) (relay.Invite, *relay.Log, error) {
	invite := must(relay.NewInvite(address))
	log, err := w.keep(relay.Create(w.ctx, invite, config, w.dialing(options)))
	return invite, log, err
}

func (w *world) create(address string, config protocol.Config, options relay.Options) (relay.Invite, *relay.Log) {
	w.Helper()
	invite, log, err := w.tryCreate(address, config, options)
	check(w, err)
	return invite, log
}

func (w *world) tryOpen(invite relay.Invite, options relay.Options) (*relay.Log, error) {
	return w.keep(relay.Open(w.ctx, invite, w.dialing(options)))
}

func (w *world) open(invite relay.Invite, options relay.Options) *relay.Log {
	w.Helper()
	log, err := w.tryOpen(invite, options)
	check(w, err)
	return log
}

func (w *world) refuses(invite relay.Invite, options relay.Options, want error) error {
	w.Helper()
	_, err := w.tryOpen(invite, options)
	wantError(w, err, want)
	return err
}

func (w *world) tryAdd(log *relay.Log, entries ...string) error {
	for _, data := range entries {
		if err := log.Append(w.ctx, []byte(data)); err != nil {
			return err
		}
	}
	return log.Flush(w.ctx)
}

// add appends entries, and waits until the relay has answered.
func (w *world) add(log *relay.Log, entries ...string) {
	w.Helper()
	check(w, w.tryAdd(log, entries...))
}

func (w *world) next(log *relay.Log) protocol.Entry {
	w.Helper()
	entry, err := log.Next(w.ctx, generous)
	check(w, err)
	return entry
}

func (w *world) reads(log *relay.Log, want ...string) {
	w.Helper()
	for i, data := range want {
		if entry := w.next(log); string(entry.Data) != data || entry.Mark != 0 {
			w.Fatalf("entry %d is %.40q with mark %d; want %.40q", i, entry.Data, entry.Mark, data)
		}
	}
}

// wantEntries checks that these are all that is left to read.
func (w *world) wantEntries(log *relay.Log, want ...string) {
	w.Helper()
	w.reads(log, want...)
	wait := 20 * time.Millisecond
	if w.store != nil {
		wait = 5 * time.Second
	}
	if entry, err := log.Next(w.ctx, wait); !errors.Is(err, protocol.ErrQuiet) {
		w.Fatalf("at the end: %.40q, %v", entry.Data, err)
	}
}

// numbered returns that many different entries of about that size.
func numbered(count, size int) (entries []string) {
	for i := range count {
		entries = append(entries, fmt.Sprintf("%0*d", size, i))
	}
	return entries
}

// timed returns how long f takes.
func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// A rawTable has keys of the test's own, for clients that send frames one by one.
type rawTable struct{ player, watcher ed25519.PrivateKey }

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return key
}

func public(key ed25519.PrivateKey) [32]byte { return [32]byte(key.Public().(ed25519.PublicKey)) }

var rawLayout = frame.Layout{Places: 2, Entry: 16 << 10, TimeLimit: time.Minute}

func (r rawTable) request(seat ed25519.PrivateKey) frame.Request {
	return frame.Request{Version: frame.Version, Player: public(r.player), Watcher: public(r.watcher), Seat: public(seat), Run: 1, Create: rawLayout}
}

type rawClient struct {
	*world
	socket  *websocket.Conn
	nonce   [32]byte
	welcome frame.Welcome
	counter uint64
}

func (w *world) tryDial(from string, header http.Header) (*rawClient, error) {
	return w.dialWith(&http.Transport{DialContext: w.network.From(from), DisableKeepAlives: true}, header)
}

func (w *world) dialWith(transport *http.Transport, header http.Header) (*rawClient, error) {
	client := &http.Client{Transport: transport}
	socket, _, err := websocket.Dial(w.ctx, "ws://"+home+frame.Path, &websocket.DialOptions{HTTPClient: client, HTTPHeader: header})
	if err != nil {
		return nil, err
	}
	w.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	c := &rawClient{world: w, socket: socket}
	head, _ := c.receive()
	c.nonce = head.(*frame.Hello).Nonce
	return c, nil
}

func (w *world) dial() *rawClient { return must(w.tryDial("127.0.0.1", nil)) }

func (c *rawClient) send(head frame.Head, body []byte) {
	_ = c.socket.Write(c.ctx, websocket.MessageBinary, frame.Encode(head, body)) // receive shows a failure
}

// receive returns a nil head if the relay has hung up.
func (c *rawClient) receive() (frame.Head, []byte) {
	_, message, err := c.socket.Read(c.ctx)
	if err != nil {
		return nil, nil
	}
	head, body, err := frame.Decode(message)
	check(c, err)
	return head, body
}

// login returns the code of any refusal.
func (c *rawClient) login(login *frame.Login) frame.Code {
	c.send(login, nil)
	head, _ := c.receive()
	if refusal, ok := head.(*frame.Refusal); ok {
		_ = c.socket.CloseNow()
		return refusal.Code
	}
	c.welcome = *head.(*frame.Welcome)
	return frame.OK
}

func (w *world) logIn(table rawTable, role, seat ed25519.PrivateKey) (*rawClient, frame.Code) {
	c := w.dial()
	return c, c.login(table.request(seat).Sign(c.nonce, role, seat))
}

func (w *world) rawPlayer(table rawTable, seat ed25519.PrivateKey) *rawClient {
	w.Helper()
	c, code := w.logIn(table, table.player, seat)
	if code != frame.OK {
		w.Fatalf("the login is refused with code %d", code)
	}
	return c
}

// write returns the code of the answer.
func (c *rawClient) write(action frame.Action, body []byte) frame.Code {
	c.counter++
	c.send(&frame.Write{Counter: c.counter, Action: action}, body)
	head, _ := c.receive()
	return head.(*frame.Ack).Code
}

// startFrame sends that much of a frame, or as much as the relay takes in a moment, and never ends it.
func (c *rawClient) startFrame(size int) {
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		if frame, err := c.socket.Writer(c.ctx, websocket.MessageBinary); err == nil {
			_, _ = frame.Write(make([]byte, size)) // the relay may hang up
		}
	}()
	select {
	case <-sent:
	case <-time.After(10 * time.Millisecond):
	}
}

// hungUp reports whether the relay ends the connection within a few seconds.
func (c *rawClient) hungUp() bool {
	return timed(func() {
		for head := frame.Head(&frame.Ping{}); head != nil; {
			head, _ = c.receive()
		}
	}) < 8*time.Second
}

var rawEnvelope = make([]byte, frame.EnvelopeSize(frame.Version, 0))

// A match is the plain deal, played on a log for each seat.
type match struct {
	config protocol.Config
	deal   game.Deal
	// observe, if set, hears every seat's events, from that seat's goroutine.
	observe func(seat int, event protocol.Event)
}

func newMatch(seats, hands int, limit time.Duration) match {
	deal := game.Deal{Cards: 2, Board: 5, Hands: hands}
	return match{config: must(deal.Config(protocol.Config{Seats: seats, TimeLimit: limit})), deal: deal}
}

func (m match) playSeat(ctx context.Context, seat int, log protocol.Log, state protocol.Store) (protocol.Report, error) {
	lobby, err := protocol.Host(log, m.config)
	if seat > 0 {
		lobby, err = protocol.Find(ctx, log, protocol.Known{})
	}
	if err != nil {
		return protocol.Report{}, err
	}
	observer := func(_ protocol.View, event protocol.Event) {
		if m.observe != nil {
			m.observe(seat, event)
		}
	}
	name := fmt.Sprint("Unmistakable player ", seat)
	outcome, err := protocol.Play(ctx, lobby, protocol.Seat{Name: name, After: seat, Observer: observer, Store: state}, m.deal.Play)
	return outcome.Report, err
}

// seat creates a table, and opens a log for each seat, at each of the addresses in turn.
func (w *world) seat(m match, addresses ...string) (relay.Invite, []*relay.Log) {
	w.Helper()
	invite, host := w.create(addresses[0], m.config, relay.Options{})
	logs := []*relay.Log{host}
	for len(logs) < m.config.Seats {
		logs = append(logs, w.open(invite, relay.Options{Servers: addresses[len(logs)%len(addresses)]}))
	}
	return invite, logs
}

func (w *world) play(m match, logs []*relay.Log) []protocol.Report {
	w.Helper()
	reports, failures := make([]protocol.Report, len(logs)), make([]error, len(logs))
	var seats sync.WaitGroup
	for seat, log := range logs {
		seats.Go(func() { reports[seat], failures[seat] = m.playSeat(w.ctx, seat, log, nil) })
	}
	seats.Wait()
	check(w, errors.Join(failures...))
	return reports
}

// playAndAgree fails unless every seat and a late watcher end complete, on one head.
func (w *world) playAndAgree(m match, invite relay.Invite, logs []*relay.Log) {
	w.Helper()
	reports := w.play(m, logs)
	lobby := must(protocol.Find(w.ctx, w.open(invite.Watching(), relay.Options{}), protocol.Known{}))
	if lobby.Config().Dealing != protocol.Together {
		w.Errorf("the table deals %v", lobby.Config().Dealing)
	}
	watched := must(protocol.Watch(w.ctx, lobby, nil, m.deal.Play))
	for i, r := range slices.Concat(reports, []protocol.Report{watched.Report}) {
		if r.Verdict != protocol.VerdictComplete || r.Head != watched.Head {
			w.Fatalf("participant %d: %s on %x, with %v out; the watcher is on %x", i, r.Verdict, r.Head, r.Out, watched.Head)
		}
	}
}

// atStep returns an observer that calls f once, when a seat has accepted that many steps.
func atStep(seat, number int, f func()) func(int, protocol.Event) {
	steps := 0
	return func(observer int, event protocol.Event) {
		if _, ok := event.(protocol.Step); ok && observer == seat {
			steps++
			if steps == number {
				f()
			}
		}
	}
}
