package poker

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

// A Turn asks [State.Turn] to fold, call or raise. Answer with [Action.Move].
type Turn struct {
	State State
	Options

	fold protocol.Effect
}

// Check implements [protocol.Question].
func (q Turn) Check(m protocol.Move) (protocol.Effect, error) {
	action, err := parseAction(m)
	if err == nil {
		err = q.Allow(action)
	}
	if err != nil || action.Verb != Fold {
		return protocol.Effect{}, err
	}
	return q.fold, nil
}

// billion splits an amount in two, since a move's numbers have 32 bits.
const billion = 1_000_000_000

// Move returns the answer to a [Turn]: the verb, and for a raise the billions of
// its amount and the remainder.
func (a Action) Move() protocol.Move {
	if a.Verb != Raise {
		return protocol.Move{int(a.Verb)}
	}
	to := min(max(a.To, 0), MaxChips) // what is out of range stays illegal
	return protocol.Move{int(Raise), int(to / billion), int(to % billion)}
}

func parseAction(m protocol.Move) (Action, error) {
	switch {
	case len(m) == 1 && (Verb(m[0]) == Fold || Verb(m[0]) == Call):
		return Action{Verb: Verb(m[0])}, nil
	case len(m) == 3 && Verb(m[0]) == Raise && min(m[1], m[2]) >= 0 && m[1] <= billion && m[2] < billion:
		return Action{Raise, Chips(m[1])*billion + Chips(m[2])}, nil
	}
	return Action{}, errors.New("the move is no fold, call or raise")
}

// A Reveal asks [State.Turn], at the showdown, to show its cards or give up the
// pot. Answer with Show or Muck.
type Reveal struct{ State State }

const muckMove, showMove = 0, 1

// Show returns the move that turns the seat's cards face up.
func (Reveal) Show() protocol.Move { return protocol.Move{showMove} }

// Muck returns the move that keeps them secret.
func (Reveal) Muck() protocol.Move { return protocol.Move{muckMove} }

// Beaten reports whether live seats have shown better than the view's own cards, for both
// halves of the pot if it has two.
func (q Reveal) Beaten(view protocol.View) bool {
	own := q.State.Own(view)
	high, low := q.State.Strength(own), q.State.Low(own)
	var bestHigh, bestLow Strength
	for _, s := range q.State.Seats {
		if s.Status == Live {
			bestHigh, bestLow = max(bestHigh, q.State.Strength(s.Shown)), max(bestLow, q.State.Low(s.Shown))
		}
	}
	return high < bestHigh && (low == 0 || low < bestLow)
}

// Check implements [protocol.Question].
func (q Reveal) Check(m protocol.Move) (protocol.Effect, error) {
	switch {
	case len(m) == 1 && m[0] == showMove:
		return protocol.Effect{Show: faceDown(q.State.Seats[q.State.Turn].Cards)}, nil
	case len(m) == 1 && m[0] == muckMove:
		return protocol.Effect{Withdraw: true}, nil
	}
	return protocol.Effect{}, errors.New("the move is neither a show nor a muck")
}

// faceDown returns those of the cards that are not face up.
func faceDown(cards protocol.Pile) protocol.Pile {
	return slices.DeleteFunc(slices.Clone(cards), func(c protocol.Card) bool {
		_, up := c.Face()
		return up
	})
}

// A Discard asks [State.Turn] which cards to exchange. The move lists their indices in
// Cards, and is empty to stand pat.
type Discard struct {
	State State
	// Cards are the seat's own, in the order dealt.
	Cards protocol.Pile
}

// Move returns the answer that discards the cards at these indices, given in any order.
func (Discard) Move(indices ...int) protocol.Move { return slices.Sorted(slices.Values(indices)) }

// Check implements [protocol.Question]. The indices must ascend: the order in
// which a player thought of them could give the cards away.
func (q Discard) Check(m protocol.Move) (protocol.Effect, error) {
	if !slices.IsSorted(m) {
		return protocol.Effect{}, fmt.Errorf("the %d discards are not in ascending order", len(m))
	}
	return q.pick().Check(m)
}

func (q Discard) pick() protocol.Pick { return protocol.Pick{From: q.Cards, Max: len(q.Cards)} }

// Passive answers for a player who is not there, and risks no chip that it need not:
// it checks if that is free, brings in if it must, and otherwise folds. It stands pat,
// and shows its cards unless they are beaten.
func Passive(view protocol.View, question protocol.Question) protocol.Move {
	switch q := question.(type) {
	case Turn:
		if q.Call == 0 || q.BringIn {
			return Action{Verb: Call}.Move()
		}
		return Action{Verb: Fold}.Move()
	case Reveal:
		if q.Beaten(view) {
			return q.Muck()
		}
		return q.Show()
	}
	return protocol.Move{}
}
