package session_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// memory is storage with no files behind it, as a browser's is.
type memory struct {
	mu      sync.Mutex
	records map[string][]byte
	locked  map[string]bool
}

func newMemory() *memory { return &memory{records: map[string][]byte{}, locked: map[string]bool{}} }

func (m *memory) Load(name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.records[name]), nil
}

func (m *memory) Save(name string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records[name] = slices.Clone(data)
	return nil
}

func (m *memory) Remove(name string) error {
	return m.removeIf(func(stored string) bool { return stored == name })
}

func (m *memory) Clear(folder string) error {
	return m.removeIf(func(stored string) bool { return strings.HasPrefix(stored, folder+"/") })
}

func (m *memory) removeIf(matches func(name string) bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.records, func(name string, _ []byte) bool { return matches(name) })
	return nil
}

func (*memory) Open(string) (relay.File, error) { return nil, errors.ErrUnsupported }

func (m *memory) Lock(name string) (func() error, error) {
	if !m.setLocked(name, true) {
		return nil, session.ErrBusy
	}
	return func() error {
		m.setLocked(name, false)
		return nil
	}, nil
}

func (m *memory) setLocked(name string, locked bool) (changed bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed = m.locked[name] != locked
	m.locked[name] = locked
	return changed
}

// A person is one participant, whose storage outlasts its runs.
type person struct {
	*testing.T
	storage *memory
	options session.Options
}

// startRelay returns a function that makes people who use a new relay.
func startRelay(t *testing.T) func() *person {
	t.Parallel()
	running := must(server.Start(server.Options{Dir: t.TempDir(), Limits: server.Limits{WriteRate: 64 << 20}}))
	t.Cleanup(func() { must(0, running.Close()) })
	return func() *person {
		storage := newMemory()
		return &person{t, storage, session.Options{Games: builtin.Games(), Storage: storage, Relay: relay.Options{Servers: running.Addr().String()}}}
	}
}

// poker plans a match of hold'em.
func poker(players, hands string) session.Plan {
	return session.Plan{Game: holdem.Definition(), Options: map[string]string{"players": players, "hands": hands}}
}

// A run is one call of Play, which closes its table when it returns.
type run struct {
	*session.Table
	interrupt context.CancelFunc
	wait      func() (protocol.Outcome[any], error)
}

func (p *person) start(table *session.Table, seat session.Seat) run {
	ctx, interrupt := context.WithCancel(p.Context())
	wait := sync.OnceValues(func() (protocol.Outcome[any], error) {
		outcome, err := table.Play(ctx, seat)
		return outcome, errors.Join(err, table.Close(ctx))
	})
	go func() { _, _ = wait() }() // Whoever waits gets the result.
	p.Cleanup(func() { _, _ = wait() })
	return run{table, interrupt, wait}
}

func (p *person) host(plan session.Plan, seat session.Seat) (run, relay.Invite) {
	invites := make(chan relay.Invite, 1)
	plan.OnInvite = func(invite relay.Invite) error {
		invites <- invite
		return nil
	}
	hosting := p.start(must(session.Host(p.Context(), plan, p.options)), seat)
	return hosting, <-invites
}

func (p *person) join(invite relay.Invite, seat session.Seat) run {
	return p.start(must(session.Join(p.Context(), invite, p.options)), seat)
}

// thinker is a player that never answers. It closes asked at its first question.
func thinker() (player protocol.Player, asked <-chan struct{}) {
	first := make(chan struct{})
	tell := sync.OnceFunc(func() { close(first) })
	return protocol.PlayerFunc(func(ctx context.Context, _ protocol.View, _ protocol.Question) (protocol.Move, error) {
		tell()
		<-ctx.Done()
		return nil, ctx.Err()
	}), first
}

// finish waits for the runs, and fails unless all end completely on one head.
func finish(t *testing.T, runs ...run) protocol.Report {
	t.Helper()
	first, _ := runs[0].wait()
	for i, r := range runs {
		if outcome, err := r.wait(); err != nil || outcome.Verdict != protocol.VerdictComplete || outcome.Head != first.Head {
			t.Fatalf("run %d: %v, with %+v", i, err, outcome.Report)
		}
	}
	return first.Report
}
