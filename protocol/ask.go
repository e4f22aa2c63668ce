package protocol

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/crypto/cryptobyte"
)

var (
	// ErrLeave is what a [Player] returns to leave the table for good.
	ErrLeave = errors.New("leaving the table")
	// ErrIllegalMove reports a move that its question refuses. From this seat's own
	// player it is a local error, and nothing is signed; from another seat it is
	// the reason of a [Fault].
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
}

// A Player makes one seat's decisions.
type Player interface {
	// Move answers a question, or returns ErrLeave. The context ends if the seat
	// is timed out meanwhile. The view must not be used concurrently with the table.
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
	t.begin()
	if err := t.need(seat); err != nil {
		return nil, err
	}
	if err := checkAskable(question); err != nil {
		return nil, err
	}
	var answer Move
	var plan *strip
	err := t.turn(ctx, turn{
		step: Step{Seat: seat, Action: Answering},
		asks: true,
		make: func(ctx context.Context) (body []byte, err error) {
			if answer, err = t.consult(ctx, question); err != nil {
				return nil, err
			}
			if body, err = answer.encode(); err == nil {
				plan, err = t.checkAnswer(seat, question, answer)
			}
			if err != nil {
				return nil, fmt.Errorf("the player of seat %d, answering a %T: %w", seat, question, err)
			}
			return append(body, plan.move.make()...), nil
		},
		accept: func(body []byte) error {
			sent, rest, err := parseMove(body)
			if err == nil && (plan == nil || !slices.Equal(sent, answer)) {
				plan, err = t.checkAnswer(seat, question, sent)
			}
			if answer = sent; err != nil {
				return err
			}
			return plan.move.accept(rest, Answering)
		},
	})
	if err != nil {
		return nil, err
	}
	if plan.withdraws {
		t.Withdraw(seat)
	}
	return answer, t.commit(ctx, plan.cards, plan.copies)
}

func (t *Table) consult(ctx context.Context, question Question) (Move, error) {
	if t.player == nil {
		return nil, fmt.Errorf("seat %d was asked to move, but has no Player", t.chain.seat)
	}
	answer, err := t.player.Move(ctx, View{t}, question)
	if FromLog(err) { // only this seat met it, so it must not pass for a shared error
		err = errors.New("the player failed: " + err.Error())
	}
	return answer, err
}

func (t *Table) checkAnswer(seat int, question Question, answer Move) (*strip, error) {
	effect, err := question.Check(slices.Clone(answer))
	if err != nil {
		return nil, illegal(err)
	}
	plan, err := t.planStrip(seat, effect)
	if err != nil {
		return nil, illegal(err)
	}
	return plan, nil
}

// A strip is the move that carries out an effect.
type strip struct {
	cards     []*card
	copies    []*sealed
	move      *move
	withdraws bool
}

func (t *Table) planStrip(seat int, effect Effect) (*strip, error) {
	shown, err := t.nameHeld(seat, effect.Show)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(shown, func(c *card) bool { return c.locked != only(seat) }) {
		return nil, refuse("seat %d cannot show a card that never reached it", seat)
	}
	released, err := t.nameHeld(nobody, effect.Release)
	if err != nil {
		return nil, err
	}
	// A card that must be drawn or shuffled again is left alone.
	released = slices.DeleteFunc(released, func(c *card) bool { return !c.locked.has(seat) || t.lost(c) || t.untrusted(c) })
	s := &strip{cards: append(shown, released...), withdraws: effect.Withdraw}
	s.copies = copiesOf(s.cards)
	s.move = t.relock(seat, s.copies, nil)
	return s, nil
}

var errMoveSize = fmt.Errorf("a move is at most %d numbers of 32 bits", MaxCards)

func (m Move) encode() ([]byte, error) {
	if len(m) > MaxCards || slices.ContainsFunc(m, func(n int) bool { return n < math.MinInt32 || n > math.MaxInt32 }) {
		return nil, illegal(errMoveSize)
	}
	var b cryptobyte.Builder
	b.AddUint16(uint16(len(m)))
	for _, n := range m {
		b.AddUint32(uint32(n))
	}
	return b.Bytes()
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
