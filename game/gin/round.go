package gin

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
)

// The size of the game.
const (
	Seats    = 2
	HandSize = 10
	// MaxTurns ends, as a draw, a hand in which the seats keep taking each other's
	// discards and so never use up the stock.
	MaxTurns = 100

	deckSize = 52
	// deadStock is how many cards of the stock are never drawn.
	deadStock = 2
)

// Other returns a seat's opponent.
func Other(seat int) int { return 1 - seat }

// An Action is one half of a turn. Its value is the first number of a move.
type Action int

// The actions.
const (
	Pass    Action = iota // refuse the first upcard
	Take                  // take the upcard
	Draw                  // draw from the stock
	Discard               // discard face up
	Knock                 // discard face down, and show the rest
)

// String names the action.
func (a Action) String() string {
	if a < Pass || a > Knock {
		return fmt.Sprintf("action %d", int(a))
	}
	return [...]string{"pass", "take", "draw", "discard", "knock"}[a]
}

// A Phase says what a [Round] is waiting for.
type Phase int

// The phases.
const (
	Offering   Phase = iota // the first upcard may be taken or passed
	Refused                 // both passed, so the first card must come from the stock
	Drawing                 // the upcard or the stock
	Discarding              // a discard or a knock
	Knocked                 // over: the seat in turn has knocked
	Exhausted               // over: a draw
)

// A Round is the public state of one hand, and its rules of play. It is a value:
// [Round.After] leaves the old one as it was.
type Round struct {
	Phase Phase
	// Turn is the seat to act.
	Turn   int
	Dealer int
	// Stock counts its cards, and Turns the discards so far.
	Stock, Turns int
	// Discards is the face-up pile, with the upcard last.
	Discards []game.Card
	// Taken is the upcard that was taken in this turn, if one was.
	Taken Set
}

// NewRound returns a hand that has just been dealt.
func NewRound(dealer int, upcard game.Card) Round {
	return Round{Turn: Other(dealer), Dealer: dealer, Stock: deckSize - Seats*HandSize - 1, Discards: []game.Card{upcard}}
}

// Upcard returns the top of the discard pile, if it is not empty.
func (r Round) Upcard() (card game.Card, ok bool) {
	if len(r.Discards) == 0 {
		return 0, false
	}
	return r.Discards[len(r.Discards)-1], true
}

// Legal returns the actions that are open to the seat in turn, or none if the hand
// is over. Whether its cards allow a knock is for [CheckKnock].
func (r Round) Legal() []Action {
	switch r.Phase {
	case Offering:
		return []Action{Take, Pass}
	case Refused:
		return []Action{Draw}
	case Drawing:
		return []Action{Take, Draw}
	case Discarding:
		return []Action{Discard, Knock}
	default:
		return nil
	}
}

// Allows returns why the seat in turn may not take an action, if it may not. For a
// discard or a knock, shed is the card that it gives up, or empty if that is hidden.
func (r Round) Allows(action Action, shed Set) error {
	if !slices.Contains(r.Legal(), action) {
		return fmt.Errorf("cannot %v now: the choices are %v", action, r.Legal())
	}
	if shed&r.Taken != 0 {
		return fmt.Errorf("%v was just taken, and cannot go back in the same turn", r.Taken)
	}
	return nil
}

// After returns the round after an action, with shed as for [Round.Allows]. A
// discard is face up, so it needs its card.
func (r Round) After(action Action, shed Set) (Round, error) {
	if err := r.Allows(action, shed); err != nil {
		return r, err
	}
	switch action {
	case Pass:
		if r.Turn == r.Dealer {
			r.Phase = Refused
		}
		r.Turn = Other(r.Turn)
	case Take:
		top := len(r.Discards) - 1
		r.Phase, r.Taken, r.Discards = Discarding, SetOf(r.Discards[top]), r.Discards[:top]
	case Draw:
		r.Phase, r.Stock = Discarding, r.Stock-1
	case Discard:
		if shed.Len() != 1 {
			return r, fmt.Errorf("a discard is one card, not %d", shed.Len())
		}
		r.Discards = slices.Concat(r.Discards, shed.Cards())
		r.Phase, r.Turn, r.Taken, r.Turns = Drawing, Other(r.Turn), 0, r.Turns+1
		if r.Stock == deadStock || r.Turns == MaxTurns {
			r.Phase = Exhausted
		}
	case Knock:
		r.Phase = Knocked
	}
	return r, nil
}
