package protocoltest

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	errVanished = errors.New("the seat vanished")
	errRestarts = errors.New("the seat restarts")
)

// A link is one seat's connection, where its faults and the relay's happen.
type link struct {
	protocol.Holder
	setup    *Setup
	seat     int
	relaying *sync.Mutex

	faults []Fault // still to come
	sent   int
	latest []byte
	// stacked counts the decks of Setup.Stack that this seat has ordered.
	stacked int
	// keys are those of a seat that will back out, by the encoding of their locks.
	keys map[string]cipher.Key
	// resumed is told how many events the seat skips by jumping to a checkpoint.
	resumed func(events int)

	// A seat that will restart keeps what it has read, to read it again.
	history, replay []protocol.Entry
}

func newLink(log protocol.Holder, setup *Setup, seat int, relaying *sync.Mutex) *link {
	own := slices.DeleteFunc(slices.Clone(setup.Faults), func(f Fault) bool { return f.Seat != seat })
	return &link{Holder: log, setup: setup, seat: seat, relaying: relaying, faults: own}
}

func (l *link) rewind() { l.replay = l.history }

func (l *link) Next(ctx context.Context, wait time.Duration) (entry protocol.Entry, err error) {
	if len(l.replay) > 0 {
		entry, l.replay = l.replay[0], l.replay[1:]
		return entry, nil
	}
	entry, err = l.Holder.Next(ctx, wait)
	if err == nil && (l.has(Restart) || l.has(RestartSent)) {
		l.history = append(l.history, entry)
	}
	return entry, err
}

func (l *link) Append(ctx context.Context, message []byte) error {
	return l.sendUnlessFaulty(message, func() error { return l.appendAll(ctx, l.relayed(message)) })
}

// Deposit hands the log the deposit if the relay passes its message on, and otherwise
// whatever the relay has first in its place. The rest of what it gives is appended.
func (l *link) Deposit(ctx context.Context, deposit hold.Deposit) error {
	return l.sendUnlessFaulty(deposit.Data, func() error {
		all := l.relayed(deposit.Data)
		if len(all) == 0 {
			return nil
		}
		i := max(slices.IndexFunc(all, func(data []byte) bool { return slices.Equal(data, deposit.Data) }), 0)
		deposit.Data = all[i]
		return errors.Join(l.Holder.Deposit(ctx, deposit), l.appendAll(ctx, slices.Concat(all[:i], all[i+1:])))
	})
}

// sendUnlessFaulty counts the seat's messages, and kills the seat when that is due.
func (l *link) sendUnlessFaulty(message []byte, send func() error) error {
	m, _ := wire.Parse(message)
	if m.Kind == wire.Tick || m.Kind == wire.Claim || slices.Equal(message, l.latest) {
		return send()
	}
	if l.strikes(Vanish) {
		return errVanished
	}
	if l.strikes(Restart) {
		return errRestarts
	}
	err := send()
	if l.strikes(RestartSent) {
		err = errRestarts
	}
	l.sent, l.latest = l.sent+1, message
	return err
}

// relayed returns what the relay logs in place of a message.
func (l *link) relayed(message []byte) [][]byte {
	if l.setup.Relay == nil {
		return [][]byte{message}
	}
	l.relaying.Lock()
	defer l.relaying.Unlock()
	return l.setup.Relay(l.seat, message)
}

func (l *link) appendAll(ctx context.Context, all [][]byte) error {
	for _, data := range all {
		if err := l.Holder.Append(ctx, data); err != nil {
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
