package relay

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// generous bounds whatever should happen at once.
const generous = 2 * time.Minute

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

func limited(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), generous)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > generous {
			t.Fatalf("never: %s", what)
		}
	}
}

func start(t testing.TB, options ServerOptions) *Server {
	t.Helper()
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	s, err := Start(options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// startForeign runs a NATS server that knows nothing of tables.
func startForeign(t testing.TB, options *server.Options) *server.Server {
	t.Helper()
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", server.RANDOM_PORT, true, true
	options.StoreDir = t.TempDir()
	s := must(server.NewServer(options))
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(generous) {
		t.Fatal("the server did not start")
	}
	return s
}

func connect(t testing.TB, address string, options ...nats.Option) *nats.Conn {
	t.Helper()
	conn, err := nats.Connect(address, append(options, nats.Timeout(generous))...)
	check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

var twoSeats = protocol.Config{Seats: 2}

func create(t testing.TB, servers string) (Invite, *Log) {
	t.Helper()
	return createWith(t, servers, twoSeats, Options{})
}

func createWith(t testing.TB, servers string, config protocol.Config, options Options) (Invite, *Log) {
	t.Helper()
	invite := must(NewInvite(servers))
	log, err := Create(limited(t), invite, config, options)
	check(t, err)
	t.Cleanup(log.Close)
	return invite, log
}

func join(t testing.TB, invite Invite, options Options) *Log {
	t.Helper()
	log, err := Open(limited(t), invite, options)
	check(t, err)
	t.Cleanup(log.Close)
	return log
}

// appendPatiently waits for the relay's answer, which on a loaded machine Append may not.
func appendPatiently(t testing.TB, log *Log, data string) error {
	log.link.patience.Store(int64(generous))
	return log.Append(t.Context(), []byte(data))
}

// add appends entries, and waits until the relay has dealt with each.
func add(t testing.TB, log *Log, entries ...string) {
	t.Helper()
	for _, data := range entries {
		check(t, appendPatiently(t, log, data))
		if log.unanswered {
			log.unanswered = false
			eventually(t, "an answer", func() bool { return log.probe(t.Context()) == nil })
		}
	}
}

// wantEntries checks that these are all that is left to read.
func wantEntries(t testing.TB, log *Log, want ...string) {
	t.Helper()
	ctx := limited(t)
	for i, data := range want {
		if entry, err := log.Next(ctx, protocol.Forever); err != nil || string(entry.Data) != data {
			t.Fatalf("entry %d is %.40q, %v; want %.40q", i, entry.Data, err, data)
		}
	}
	if entry, err := log.Next(ctx, freshFor); !errors.Is(err, protocol.ErrQuiet) {
		t.Fatalf("at the end: %.40q, %v", entry.Data, err)
	}
}

// A match is the plain deal, played on a log for each seat.
type match struct {
	config protocol.Config
	deal   game.Deal
	// observe, if set, hears every seat's events, from that seat's goroutine.
	observe func(seat int, view protocol.View, event protocol.Event)
}

func newMatch(seats, hands int, limit time.Duration) match {
	deal := game.Deal{Cards: 2, Board: 5, Hands: hands}
	return match{config: must(deal.Config(protocol.Config{Seats: seats, TimeLimit: limit})), deal: deal}
}

type outcome = protocol.Outcome[game.Dealt]

func playerName(seat int) string { return fmt.Sprint("Unmistakable player ", seat) }

func (m match) lobby(ctx context.Context, seat int, log protocol.Log) (*protocol.Lobby, error) {
	if seat == 0 {
		return protocol.Host(log, m.config)
	}
	return protocol.Find(ctx, log, protocol.Known{})
}

func (m match) playSeat(ctx context.Context, seat int, log protocol.Log) (o outcome, err error) {
	lobby, err := m.lobby(ctx, seat, log)
	if err != nil {
		return o, err
	}
	return protocol.Play(ctx, lobby, protocol.Seat{Name: playerName(seat), After: seat, Observer: func(view protocol.View, event protocol.Event) {
		if m.observe != nil {
			m.observe(seat, view, event)
		}
	}}, m.deal.Play)
}

func (m match) play(ctx context.Context, logs []*Log) ([]outcome, error) {
	outcomes, failures := make([]outcome, len(logs)), make([]error, len(logs))
	var seats sync.WaitGroup
	for seat, log := range logs {
		seats.Go(func() { outcomes[seat], failures[seat] = m.playSeat(ctx, seat, log) })
	}
	seats.Wait()
	return outcomes, errors.Join(failures...)
}

func (m match) watch(ctx context.Context, log protocol.Log) (outcome, error) {
	lobby, err := protocol.Find(ctx, log, protocol.Known{})
	if err != nil {
		return outcome{}, err
	}
	return protocol.Watch(ctx, lobby, nil, m.deal.Play)
}

// seat creates a table, and opens a log for each seat.
func (m match) seat(t testing.TB, servers string) (Invite, []*Log) {
	t.Helper()
	invite, host := createWith(t, servers, m.config, Options{})
	logs := []*Log{host}
	for len(logs) < m.config.Seats {
		logs = append(logs, join(t, invite, Options{}))
	}
	return invite, logs
}

// playAndAgree fails unless every seat and a late watcher end complete, on one head.
func (m match) playAndAgree(t testing.TB, invite Invite, logs []*Log) {
	t.Helper()
	outcomes, err := m.play(limited(t), logs)
	check(t, err)
	watched, err := m.watch(limited(t), join(t, invite.Watching(), Options{}))
	check(t, err)
	agree(t, append(outcomes, watched))
}

func agree(t testing.TB, outcomes []outcome) {
	t.Helper()
	for i, o := range outcomes {
		if o.Verdict != protocol.VerdictComplete || o.Head != outcomes[0].Head {
			t.Fatalf("participant %d: %s on %x, with %v out; the first is on %x", i, o.Verdict, o.Head, o.Out, outcomes[0].Head)
		}
	}
}

// atStep returns an observer that calls f once, when seat 0 has accepted that step.
func atStep(number int, f func()) func(int, protocol.View, protocol.Event) {
	return func(seat int, _ protocol.View, event protocol.Event) {
		if step, ok := event.(protocol.Step); ok && seat == 0 && step.Number == number {
			f()
		}
	}
}
