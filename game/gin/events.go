package gin

import (
	"fmt"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// A Position is all that is public about a hand under way. Nobody may change its slices.
type Position struct {
	Round
	// Hands are by seat. A card that was taken from the discards stays face up.
	Hands [Seats]protocol.Pile
}

// Known returns those of a seat's cards that a participant has seen: all of its
// own, and the ones that an opponent took from the discards.
func (p Position) Known(view protocol.View, seat int) Set {
	return setOfFaces(view.Faces(p.Hands[seat])...)
}

func setOfFaces(faces ...int) (s Set) {
	for _, face := range faces {
		if face != protocol.Unknown {
			s |= SetOf(game.Card(face))
		}
	}
	return s
}

// Began is the event before each shuffle.
type Began struct {
	Match Match
	Standing
}

// String announces the hand.
func (b Began) String() string {
	return fmt.Sprintf("hand %d: seat %d deals", b.Played+1, Other(b.Lead))
}

// Dealt is the event after each deal.
type Dealt struct{ Position }

// String names the upcard.
func (d Dealt) String() string { return fmt.Sprintf("the upcard is %v", SetOf(d.Discards...)) }

// Acted is the event after each action, with the position that it led to.
type Acted struct {
	Seat   int
	Action Action
	// Card is the one that was taken or discarded, and otherwise empty.
	Card Set
	Position
}

// String words the move, with only its public cards.
func (a Acted) String() string {
	return strings.TrimSpace(fmt.Sprintf("seat %d %s %v", a.Seat, a.verb(), a.Card))
}

func (a Acted) verb() string {
	return [...]string{Pass: "passes", Take: "takes", Draw: "draws", Discard: "discards", Knock: "knocks"}[a.Action]
}

// Scored is the event that ends each hand.
type Scored struct {
	// Number counts from 1.
	Number int `json:"hand"`
	Dealer int `json:"dealer"`
	Score
	// Totals include this hand.
	Totals [Seats]int `json:"totals"`
}

// String words how the hand ended.
func (s Scored) String() string {
	var b strings.Builder
	switch s.Ending {
	case Void:
		fmt.Fprintf(&b, "hand %d is void", s.Number)
	case Drawn:
		fmt.Fprintf(&b, "hand %d is a draw", s.Number)
	default:
		fmt.Fprintf(&b, "hand %d: seat %d scores %d by %s", s.Number, s.Winner, s.Points, s.Ending)
	}
	fmt.Fprintf(&b, "; the totals are %d and %d", s.Totals[0], s.Totals[1])
	for seat, layout := range s.Layouts {
		fmt.Fprintf(&b, "\n  seat %d: %v", seat, layout)
	}
	return b.String()
}

// String lists the melds and the deadwood.
func (l Layout) String() string {
	var b strings.Builder
	for _, meld := range l.Melds {
		fmt.Fprintf(&b, "[%v] ", meld)
	}
	if l.Layoffs != 0 {
		fmt.Fprintf(&b, "lays off %v, ", l.Layoffs)
	}
	if l.Deadwood == 0 {
		return b.String() + "no deadwood"
	}
	return fmt.Sprintf("%sdeadwood %v (%d)", &b, l.Deadwood, l.Deadwood.Points())
}

// A Result is how a match ended, and its last event.
type Result struct {
	Standing
	// Winner is a seat, or Nobody if the totals are level or both seats are out.
	Winner int
	// Forfeit says that a seat went out, which loses whatever the totals are.
	Forfeit bool
}

// String words how the match ended.
func (r Result) String() string {
	switch {
	case r.Winner == Nobody:
		return "the match has no winner"
	case r.Forfeit:
		return fmt.Sprintf("seat %d wins the match by forfeit", r.Winner)
	}
	return fmt.Sprintf("seat %d wins the match, %d to %d", r.Winner, r.Totals[r.Winner], r.Totals[Other(r.Winner)])
}
