package protocol_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/internal/domain"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A tapped log is one seat's connection, with a rig and with hooks that are all optional.
type tapped struct {
	Holder
	rig rig.Rig
	// left, unless zero, is the number of the message at which the seat is cut off.
	left int
	// onAppend and onDeposit are called in place of the log's own methods.
	onAppend  func(wire.Message) error
	onDeposit func(hold.Deposit) error
	// onEntry sees each entry before the seat does.
	onEntry func(Entry)
}

var errCutOff = errors.New("cut off")

func (l *tapped) Rig() rig.Rig { return l.rig }

func (l *tapped) cutOff() bool {
	l.left--
	return l.left == 0
}

func (l *tapped) Append(ctx context.Context, data []byte) error {
	switch {
	case l.cutOff():
		return errCutOff
	case l.onAppend != nil:
		return l.onAppend(parse(data))
	}
	return l.Holder.Append(ctx, data)
}

func (l *tapped) Deposit(ctx context.Context, deposit hold.Deposit) error {
	switch {
	case l.cutOff():
		return errCutOff
	case l.onDeposit != nil:
		return l.onDeposit(deposit)
	}
	return l.Holder.Deposit(ctx, deposit)
}

func (l *tapped) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := l.Holder.Next(ctx, wait)
	if err == nil && l.onEntry != nil {
		l.onEntry(entry)
	}
	return entry, err
}

// write and deposit go straight to the log, past the hooks.
func (l *tapped) write(data []byte) error      { return l.Holder.Append(context.Background(), data) }
func (l *tapped) deposit(d hold.Deposit) error { return l.Holder.Deposit(context.Background(), d) }

// depositJunk makes every deposit of the seat junk.
func (l *tapped) depositJunk() {
	l.onDeposit = func(d hold.Deposit) error {
		d.Data = []byte("junk")
		return l.deposit(d)
	}
}

// seeded returns a new store with the secret that [seedOf] gives a seat.
func seeded(seat int) *store {
	seed := seedOf(seat)
	return &store{state: wire.State{Seed: seed[:]}.Encode()}
}

// playTapped plays each seat on its own tapped log, and returns their errors and the log.
func playTapped[R any](t testing.TB, config Config, game Game[R], prepare func(seat int, log *tapped, s *Seat)) ([]Outcome[R], []error, recording) {
	outcomes, errs := make([]Outcome[R], config.Seats), make([]error, config.Seats)
	var entries recording
	var wg sync.WaitGroup
	for i, memory := range Memory(config.Seats, entries.Record) {
		log, seat := &tapped{Holder: memory}, Seat{Player: reversing, After: i, Store: seeded(i)}
		prepare(i, log, &seat)
		wg.Go(func() {
			defer memory.Close()
			lobby, err := Host(log, config)
			if i > 0 {
				lobby, err = Join(t.Context(), log, config)
			}
			if errs[i] = err; err == nil {
				outcomes[i], errs[i] = Play(t.Context(), lobby, seat, game)
			}
		})
	}
	wg.Wait()
	return outcomes, errs, entries
}

func parse(data []byte) wire.Message {
	m, _ := wire.Parse(data)
	return m
}

// indicesOf returns where the log has entries that fit.
func indicesOf(log recording, fits func(Entry) bool) (indices []int) {
	for i, entry := range log {
		if fits(entry) {
			indices = append(indices, i)
		}
	}
	return indices
}

func isRelease(e Entry) bool { return e.Mark == hold.MarkRelease }

func ofKind(kind wire.Kind) func(Entry) bool {
	return func(e Entry) bool { return e.Mark == hold.MarkNone && message(e).Kind == kind }
}

// depositsOf returns the deposits of a release, and nothing for any other entry.
func depositsOf(e Entry) [][]byte {
	if !isRelease(e) {
		return nil
	}
	release, _ := hold.ParseRelease(e.Data)
	return release.Deposits
}

// withDeposit returns a release with other data in the place of one deposit.
func withDeposit(e Entry, i int, data []byte) Entry {
	release, _ := hold.ParseRelease(e.Data)
	release.Deposits[i] = data
	e.Data = release.Encode()
	return e
}

// signed returns an entry that a seat has signed.
func signed(kind wire.Kind, seat int, head wire.Head, body []byte) Entry {
	return Entry{Data: wire.Sign(signingKey(seat), kind, seat, head, body)}
}

// followedBy returns a copy of the log with more entries, all at the time of its last.
func followedBy(log recording, more ...Entry) recording {
	longer := slices.Clone(log)
	for _, entry := range more {
		entry.Time = log[len(log)-1].Time
		longer = append(longer, entry)
	}
	return longer
}

// afterFifths returns a copy of the log in which some fifths of the default time limit pass.
func afterFifths(log recording, fifths int) recording {
	longer := slices.Clone(log)
	for range fifths {
		longer = append(longer, Entry{Time: longer[len(longer)-1].Time.Add(time.Minute / 5)})
	}
	return longer
}

// claimed returns a copy of the log in which the time limit passes, and a seat says so.
func claimed(log recording, seat int, head wire.Head) recording {
	return followedBy(afterFifths(log, 5), signed(wire.Claim, seat, head, nil))
}

// countSteps returns an observer that counts the accepted steps of each action.
func countSteps(counts map[Action]int) Observer {
	return func(_ View, event Event) {
		if step, ok := event.(Step); ok {
			counts[step.Action]++
		}
	}
}

func sideHeadAfter(step Entry) wire.Head {
	m := message(step)
	return domain.Sum(domain.Side, m.Digest())
}
