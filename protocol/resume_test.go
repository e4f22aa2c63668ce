package protocol_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

type store struct {
	state   []byte
	history [][]byte
	full    error
}

func (s *store) Load() ([]byte, error) { return s.state, nil }

func (s *store) Save(state []byte) error {
	if s.full == nil {
		s.state, s.history = state, append(s.history, state)
	}
	return s.full
}

func TestARestartAtEveryMessageChangesNothing(t *testing.T) {
	const seats, messages = 3, 8
	clean, cleanLog := run(t, version1(seats, 12), holdem)
	for seat := range seats {
		for after := seat % scaled(3, 1); after < messages; after += scaled(3, 1) {
			for _, kind := range []protocoltest.Kind{protocoltest.Restart, protocoltest.RestartSent} {
				s, asked, confirmed := version1(seats, 12, fault{Seat: seat, Kind: kind, After: after}), 0, 0
				s.Room.Seats[seat] = Seat{
					Player:   PlayerFunc(func(context.Context, View, Question) (Move, error) { asked++; return Move{0}, nil }),
					Observer: func(_ View, e Event) { confirmed += map[bool]int{true: 1}[e.(Step).Number == seats] },
				}
				result, log := run(t, s, holdem)
				// What it sent just before dying it sends again, the same to the byte.
				log = slices.CompactFunc(log, func(a, b Entry) bool { return bytes.Equal(a.Data, b.Data) })
				if !reflect.DeepEqual(log, cleanLog) || !slices.Equal(faces(result), faces(clean)) || asked != 1 || after > 1 && confirmed != 2 {
					t.Errorf("seat %d, %s after %d: %d entries, asked %d times, %d lives", seat, kind, after, len(log), asked, confirmed)
				}
			}
		}
	}
}

// stored plays a hand, and returns its log and each state that seat 1 saved.
func stored(t *testing.T) (log recording, states [][]byte) {
	room, kept := everyoneAnswers(2, 0), &store{}
	room.Seats[1].Store, room.Record = kept, log.Record
	must(Local(t.Context(), Config{Seats: 2, Cards: 9}, room, holdem))
	return log, kept.history
}

// A scripted log has its entries, is quiet for a while, and then ends.
type scripted struct {
	entries recording
	sent    [][]byte
	quiet   int
}

func (l *scripted) Append(_ context.Context, data []byte) error {
	l.sent = append(l.sent, data)
	return nil
}

func (l *scripted) Holds() bool { return true }

func (l *scripted) Deposit(ctx context.Context, deposit hold.Deposit) error {
	return l.Append(ctx, deposit.Data)
}

func (l *scripted) Next(ctx context.Context, wait time.Duration) (entry Entry, err error) {
	if len(l.entries) > 0 {
		entry, l.entries = l.entries[0], l.entries[1:]
		return entry, nil
	}
	if wait == Forever {
		<-ctx.Done()
		return entry, ctx.Err()
	}
	if l.quiet++; l.quiet > 3 {
		return entry, io.EOF
	}
	return entry, ErrQuiet
}

func resume(t *testing.T, log recording, s *store) (sent [][]byte, err error) {
	l := &scripted{entries: log}
	lobby, err := Find(t.Context(), l, Known{})
	if err == nil {
		_, err = Play(t.Context(), lobby, Seat{Store: s, Player: everyoneAnswers(1, 0).Seats[0].Player}, holdem)
	}
	return l.sent, err
}

func TestARewoundOrForkedLogIsRefused(t *testing.T) {
	log, states := stored(t)
	otherTable, _ := stored(t)
	for _, state := range states[:len(states)-1] {
		past := must(wire.ParseState(state))
		// The seat's message is on the head that the log had come to before this entry.
		head := message(Entry{Data: past.Message}).Head
		height := slices.IndexFunc(log, func(e Entry) bool { return e.Mark == hold.MarkNone && message(e).Head == head })
		if held := slices.IndexFunc(log, func(e Entry) bool { return e.Mark == hold.MarkRelease && bytes.Contains(e.Data, past.Message) }); held >= 0 {
			height = held - 2
		}
		for cut := 1; cut < height; cut++ {
			if sent, err := resume(t, log[:cut], &store{state: state}); !errors.Is(err, ErrRewound) || sent != nil {
				t.Errorf("a log of %d for a seat at %d: %v, after sending %d", cut, height, err, len(sent))
			}
		}
		if sent, err := resume(t, otherTable, &store{state: state}); !errors.Is(err, ErrRewound) && !errors.Is(err, ErrFull) || sent != nil {
			t.Errorf("another table for a seat at %d: %v, after sending %d", height, err, len(sent))
		}
		if sent, _ := resume(t, log[:height], &store{state: state}); len(sent) == 0 || !bytes.Equal(sent[0], past.Message) {
			t.Errorf("a seat at %d did not send its stored message again", height)
		}
	}
}

func TestAForkAfterTheOpeningIsRefused(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	_, fork := run(t, version1(3, 12, fault{Seat: 0, Kind: protocoltest.Vanish, After: 3}), holdem)
	last := message(log[13]) // seat 1's strip of the flop
	seed := seedOf(1)
	state := wire.State{Seed: seed[:], Height: 13, Message: last.Bytes}.Encode()
	if sent, err := resume(t, fork, &store{state: state}); last.Seat != 1 || !errors.Is(err, ErrRewound) || sent != nil {
		t.Errorf("got %v, after sending %d", err, len(sent))
	}
}

func TestTheStepThatForksHasNoEffect(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	_, fork := run(t, version1(3, 12, fault{Seat: 0, Kind: protocoltest.Vanish, After: 3}), holdem)
	seed := seedOf(1)
	seat := Seat{Store: &store{state: wire.State{Seed: seed[:], Height: 10, Message: log[10].Data}.Encode()}}
	_, _ = Play(t.Context(), must(Find(t.Context(), fork.Replay(), Known{})), seat, func(ctx context.Context, tb *Table) (street, error) {
		result, err := holdem(ctx, tb)
		if !errors.Is(err, ErrRewound) || tb.Out(0) != nil {
			t.Errorf("the game got %v, with seat 0 %v", err, tb.Out(0))
		}
		return result, err
	})
}

func TestNothingIsSentThatIsNotStored(t *testing.T) {
	log, states := stored(t)
	full := errors.New("no space left")
	if sent, err := resume(t, log[:5], &store{state: states[1], full: full}); !errors.Is(err, full) || sent != nil {
		t.Errorf("got %v, after sending %d", err, len(sent))
	}
}

func TestSecretsAreErasedAtTheCloseAndOnLeaving(t *testing.T) {
	log, states := stored(t)
	last := states[len(states)-1]
	_, err := resume(t, log, &store{state: last})
	if wantError(t, "resuming", err, ErrClosed); bytes.Contains(last, must(wire.ParseState(states[0])).Seed) {
		t.Error("the seed is still stored")
	}

	room, kept, erased := everyoneAnswers(3, 0), &store{}, false
	room.Seats[0] = Seat{
		Store:  kept,
		Player: PlayerFunc(func(context.Context, View, Question) (Move, error) { return nil, ErrLeave }),
		Observer: func(_ View, e Event) {
			if _, left := e.(*Fault); left {
				erased = bytes.Equal(kept.state, last)
			}
		},
	}
	if must(Local(t.Context(), Config{Seats: 3, Cards: 12}, room, holdem)); !erased {
		t.Error("a seat that left kept its seed")
	}
}

func TestDamagedStateIsRefused(t *testing.T) {
	log, states := stored(t)
	for at := range states[0] {
		flipped := slices.Clone(states[0])
		flipped[at] ^= 1
		for _, bad := range [][]byte{flipped, states[0][:max(1, at)]} {
			if sent, err := resume(t, log[:1], &store{state: bad}); err == nil || errors.Is(err, ErrTruncated) || sent != nil {
				t.Fatalf("damage at byte %d: %v", at, err)
			}
		}
	}
}

func TestARewoundLogIsRefusedWhetherItEndsOrFallsQuiet(t *testing.T) {
	log, states := stored(t)
	short, quiet := log[:3], &scripted{entries: log[:3]}
	for _, l := range []Log{short.Replay(), quiet} {
		_, err := Play(t.Context(), must(Find(t.Context(), l, Known{})), Seat{Store: &store{state: states[3]}}, holdem)
		wantError(t, "resuming", err, ErrRewound)
	}
	if quiet.quiet != 1 {
		t.Errorf("the seat waited %d times", quiet.quiet)
	}
}

// A strip that comes too late can still be read.
func TestASeatThatWasTimedOutMeanwhileSendsNoStrip(t *testing.T) {
	_, log := run(t, version1(3, 12, fault{Seat: 1, Kind: protocoltest.Vanish, After: 3}), holdem)
	seed := seedOf(1)
	sent, err := resume(t, log, &store{state: wire.State{Seed: seed[:], Height: shuffles + 1, Message: log[shuffles+1].Data}.Encode()})
	if err != nil || sent != nil {
		t.Errorf("got %v, after sending %d", err, len(sent))
	}
}

// unplugged fails while a player is deciding.
type unplugged struct{ Log }

func (l unplugged) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	if wait == Forever {
		return Entry{}, errCutOff
	}
	return l.Log.Next(ctx, wait)
}

func TestALogThatFailsCancelsThePlayer(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	seed := seedOf(1)
	_, err := Play(t.Context(), must(Find(t.Context(), unplugged{&scripted{entries: log[:answers+1]}}, Known{})), Seat{
		Store:  &store{state: wire.State{Seed: seed[:]}.Encode()},
		Player: PlayerFunc(func(ctx context.Context, _ View, _ Question) (Move, error) { <-ctx.Done(); return nil, ctx.Err() }),
	}, holdem)
	wantError(t, "playing", err, errCutOff)
}

// A distant log has nothing ready for a reader that will not wait.
type distant struct{ *scripted }

func (l distant) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	if wait == 0 {
		return Entry{}, ErrQuiet
	}
	return l.scripted.Next(ctx, wait)
}

func TestASeatWaitsForItsOwnPast(t *testing.T) {
	log, states := stored(t)
	closing := &store{state: states[len(states)-2]}
	outcome, err := Play(t.Context(), must(Find(t.Context(), distant{&scripted{entries: log}}, Known{})), Seat{Store: closing}, holdem)
	if err != nil || outcome.Verdict != VerdictComplete {
		t.Errorf("%s: %v", outcome.Verdict, err)
	}
}

func TestASeatThatCannotRecordStopsAndResumes(t *testing.T) {
	log, states := stored(t)
	full := errors.New("no space left")
	var kept recording
	play := func(room int) error {
		kept = nil
		l := Recorded(&scripted{entries: log}, func(e Entry) error {
			if len(kept) == room {
				return full
			}
			return kept.Record(e)
		})
		_, err := Play(t.Context(), must(Find(t.Context(), l, Known{})), Seat{Store: &store{state: states[len(states)-2]}}, holdem)
		return err
	}
	wantError(t, "with room for five entries", play(5), full)
	if err := play(len(log)); err != nil || len(kept) != len(log) {
		t.Errorf("%d of %d entries: %v", len(kept), len(log), err)
	}
}
