package protocol

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/protocol/internal/cards"
)

var (
	// ErrLeave is what a [Player] returns to leave the table for good.
	ErrLeave = errors.New("leaving the table")
	// ErrIllegalMove reports a move that its question refuses. From another seat it is
	// the reason of a [Fault]. This seat's own player is told why by [View.Refusal] and
	// asked again, and nothing is signed; only if it never mends is this a local error.
	ErrIllegalMove = errors.New("illegal move")
)

func illegal(reason error) error { return fmt.Errorf("%w: %w", ErrIllegalMove, reason) }

// A Move is a public answer to a [Question]: up to MaxCards numbers of 32 bits,
// whose meaning the question sets.
type Move []int

// A Question is a decision that a game puts to a seat. Games define their own
// types, whose fields tell the [Player] the public state.
type Question interface {
	// Check judges a move on public state alone, and must change nothing. The move
	// comes from a peer, so it may have any length and values.
	Check(Move) (Effect, error)
}

// An Effect is what a seat does in the same signed message as its move.
type Effect struct {
	// Show is cards of the seat's own that it turns face up.
	Show []Card
	// Release is as for [Table.Release].
	Release []Card
	// Withdraw takes the seat out of the hand. If it releases the cards that are
	// still to be dealt, it can then go offline at no cost to the others.
	Withdraw bool
	// Prove, if set, is the rules about hidden cards. It is given the faces of the cards in
	// Show, and returns what the seat must prove of its own cards, or why those faces make
	// the move illegal. Like Check it must change nothing, and it is also run on moves that
	// the seat's player only considers.
	Prove func(shown []int) ([]Count, error)
}

// A Player makes one seat's decisions.
type Player interface {
	// Move answers a question, or returns ErrLeave. The context ends if the seat
	// is timed out meanwhile. After an illegal move it is called again with the same
	// question. The view must not be used concurrently with the table.
	Move(ctx context.Context, view View, question Question) (Move, error)
}

// PlayerFunc makes a [Player] of a function.
type PlayerFunc func(ctx context.Context, view View, question Question) (Move, error)

// Move calls f.
func (f PlayerFunc) Move(ctx context.Context, view View, question Question) (Move, error) {
	return f(ctx, view, question)
}

// Ask puts a question to a seat, and returns its legal move once the move's
// [Effect] has taken place. If the seat is out or goes out, it returns its [*Fault].
func (t *Table) Ask(ctx context.Context, seat int, question Question) (Move, error) {
	a, err := newAnswer(t, seat, question)
	if err != nil {
		return nil, err
	}
	t.announce(seat)
	err = t.dealer.Await(ctx, cards.Task{
		Step:   cards.Step{Seat: seat, Action: cards.Answering},
		Think:  func(ctx context.Context) error { return t.decider.consult(ctx, View{t}, question, a.choose) },
		Make:   a.make,
		Accept: a.accept,
	})
	if err != nil {
		return nil, err
	}
	if a.effect.Withdraw {
		t.Withdraw(seat)
	}
	return a.move, a.commit(ctx)
}

// Asking is the [Event] that a question is about to be put, after [Table.TellAsking].
type Asking struct{ Seats []int }

// String names the seats that are asked.
func (a Asking) String() string { return fmt.Sprint("asking seats ", a.Seats) }

// TellAsking makes the table tell an [Asking] before each question from now on. It lets
// a screen show whose turn it is, in a game that tells nothing of the kind itself.
func (t *Table) TellAsking() { t.tellsAsking = true }

func (t *Table) announce(seats ...int) {
	if t.tellsAsking && len(seats) > 0 {
		t.Tell(Asking{seats})
	}
}

// maxRefusals is how often a player is asked one question. It ends the run of a bot
// that would give the same illegal move for ever.
const maxRefusals = 100

// A decider puts the questions for this participant's seat to its player.
type decider struct {
	player Player
	// thinking says that the player is being asked, and refusal is why its last answer to
	// that question was illegal.
	thinking bool
	refusal  error
}

// consult asks this seat's player until check takes its move.
func (d *decider) consult(ctx context.Context, view View, question Question, check func(Move) error) error {
	seat := view.Seat()
	if d.player == nil {
		return fmt.Errorf("seat %d was asked to move, but has no Player", seat)
	}
	d.thinking = true
	defer func() { d.thinking, d.refusal = false, nil }()
	for range maxRefusals {
		move, err := d.player.Move(ctx, view, question)
		if FromLog(err) { // only this seat met it, so it must not pass for a shared error
			return errors.New("the player failed: " + err.Error())
		} else if err != nil {
			return err
		}
		reason := check(move)
		if reason == nil {
			return nil
		}
		d.refusal = illegal(reason)
	}
	return fmt.Errorf("the player of seat %d, answering a %T: %w", seat, question, d.refusal)
}

var errMoveSize = fmt.Errorf("a move is at most %d numbers of 32 bits", MaxCards)

func (m Move) fits(most int) bool {
	return len(m) <= most && !slices.ContainsFunc(m, func(n int) bool { return n < math.MinInt32 || n > math.MaxInt32 })
}

// append appends the encoding of a move that fits.
func (m Move) append(b []byte) []byte {
	b = binary.BigEndian.AppendUint16(b, uint16(len(m)))
	for _, n := range m {
		b = binary.BigEndian.AppendUint32(b, uint32(n))
	}
	return b
}

func parseMove(body []byte) (m Move, rest []byte, err error) {
	s := cryptobyte.String(body)
	var count uint16
	if !s.ReadUint16(&count) || count > MaxCards || len(s) < 4*int(count) {
		return nil, nil, illegal(errMoveSize)
	}
	m = make(Move, count)
	for i := range m {
		var n uint32
		s.ReadUint32(&n)
		m[i] = int(int32(n))
	}
	return m, s, nil
}
