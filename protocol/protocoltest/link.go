package protocoltest

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	errVanished = errors.New("the seat vanished")
	errRestarts = errors.New("the seat restarts")
)

// A link is one seat's connection, where its faults and the relay's happen.
type link struct {
	protocol.Log
	setup    *Setup
	seat     int
	relaying *sync.Mutex

	faults []Fault // still to come
	sent   int
	latest []byte
	// stacked counts the decks of Setup.Stack that this seat has ordered.
	stacked int

	// A seat that will restart keeps what it has read, to read it again.
	history, replay []protocol.Entry
}

func newLink(log protocol.Log, setup *Setup, seat int, relaying *sync.Mutex) *link {
	own := slices.DeleteFunc(slices.Clone(setup.Faults), func(f Fault) bool { return f.Seat != seat })
	return &link{Log: log, setup: setup, seat: seat, relaying: relaying, faults: own}
}

func (l *link) rewind() { l.replay = l.history }

func (l *link) Next(ctx context.Context, wait time.Duration) (entry protocol.Entry, err error) {
	if len(l.replay) > 0 {
		entry, l.replay = l.replay[0], l.replay[1:]
		return entry, nil
	}
	entry, err = l.Log.Next(ctx, wait)
	if err == nil && slices.ContainsFunc(l.faults, func(f Fault) bool { return f.Kind == Restart || f.Kind == RestartSent }) {
		l.history = append(l.history, entry)
	}
	return entry, err
}

func (l *link) Append(ctx context.Context, message []byte) error {
	m, _ := wire.Parse(message)
	if m.Kind == wire.Tick || m.Kind == wire.Claim || slices.Equal(message, l.latest) {
		return l.send(ctx, message)
	}
	if l.strikes(Vanish) {
		return errVanished
	}
	if l.strikes(Restart) {
		return errRestarts
	}
	err := l.send(ctx, message)
	if l.strikes(RestartSent) {
		err = errRestarts
	}
	l.sent, l.latest = l.sent+1, message
	return err
}

func (l *link) send(ctx context.Context, message []byte) error {
	if l.setup.Relay == nil {
		return l.Log.Append(ctx, message)
	}
	l.relaying.Lock()
	defer l.relaying.Unlock()
	for _, data := range l.setup.Relay(l.seat, message) {
		if err := l.Log.Append(ctx, data); err != nil {
			return err
		}
	}
	return nil
}

type store struct{ state []byte }

func newStore(seed string, seat int) *store {
	if seed == "" {
		return &store{}
	}
	secret := domain.Sum("protocoltest", []byte(seed), domain.Number(seat))
	return &store{wire.State{Seed: secret[:]}.Encode()}
}

func (s *store) Load() ([]byte, error) { return s.state, nil }

func (s *store) Save(state []byte) error {
	s.state = state
	return nil
}
