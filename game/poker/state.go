package poker

import (
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// A Street names a part of a hand, such as "flop".
type Street string

// Showdown is the last street of every variant.
const Showdown Street = "showdown"

// NotDrawn is [Seat.Drew] for a seat that has had no turn to draw.
const NotDrawn = -1

// A Seat is what everyone knows of one seat.
type Seat struct {
	Account
	// Name is the name that the seat gave, which may be empty.
	Name string
	// Cards are the handles of its private cards. They stay after a fold, so that
	// its own [protocol.View] can still name them.
	Cards protocol.Pile
	// Shown is its cards once they are face up.
	Shown []game.Card
	// Drew is how many cards it exchanged, or NotDrawn.
	Drew int
}

// A State is everything public about a hand at one moment. Later play does not
// change it, and its holder must not either.
type State struct {
	// Hand counts from 1.
	Hand     int
	Button   int
	BigBlind Chips
	// Street is empty until the shuffle begins.
	Street Street
	// Turn is the seat that is being asked, or Nobody.
	Turn  int
	Seats []Seat
	// Pots leave out the bets of the present round.
	Pots  []Pot
	Board []game.Card
}

// Total returns all that is at stake, with the bets of the present round.
func (s State) Total() (total Chips) {
	for _, seat := range s.Seats {
		total += seat.Staked
	}
	return total
}

// Strength ranks cards together with the board. It is zero if they are fewer than five.
func (s State) Strength(cards []game.Card) Strength {
	if len(cards)+len(s.Board) < 5 {
		return 0
	}
	return Evaluate(SetOf(cards...) | SetOf(s.Board...))
}

// Own returns the cards of the view's seat, as far as it can read them.
func (s State) Own(view protocol.View) (cards []game.Card) {
	if view.Seat() == protocol.Spectator {
		return nil
	}
	for _, face := range view.Faces(s.Seats[view.Seat()].Cards) {
		if face != protocol.Unknown {
			cards = append(cards, game.Card(face))
		}
	}
	return cards
}

// Who returns a seat's name, or "seat 3" if it gave none.
func (s State) Who(seat int) string {
	if name := s.Seats[seat].Name; name != "" {
		return name
	}
	return fmt.Sprint("seat ", seat)
}
