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
	// Cards are the handles of its cards, in the order dealt. They stay after a fold, so
	// that its own [protocol.View] can still name them.
	Cards protocol.Pile
	// Up is those of its cards that were dealt face up.
	Up []game.Card
	// Shown is all its cards, once it has shown them.
	Shown []game.Card
	// Drew is how many cards it exchanged in the latest draw, or NotDrawn.
	Drew int
}

// A State is everything public about a hand at one moment. Later play does not
// change it, and its holder must not either.
type State struct {
	Variant *Variant `json:"-"`
	// Hand counts from 1.
	Hand   int
	Button int
	// BigBlind is the least bet. A variant with no blinds has it too.
	BigBlind Chips
	// Round counts the variant's rounds from 0.
	Round int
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

// Strength ranks a seat's cards with the board, by the variant's ranking. It is zero if
// they are too few.
func (s State) Strength(cards []game.Card) Strength { return s.rank(s.Variant.Ranking, cards) }

// Low is Strength for the low half of the pot. It is zero if the cards have no claim on that.
func (s State) Low(cards []game.Card) Strength { return s.rank(s.Variant.Low, cards) }

func (s State) rank(ranking Ranking, cards []game.Card) Strength {
	if ranking == nil || len(cards) == 0 {
		return 0
	}
	return ranking.Rank(SetOf(cards...), SetOf(s.Board...))
}

// name words what a ranking makes of the cards, and is empty if that is nothing.
func (s State) name(ranking Ranking, cards []game.Card) string {
	if strength := s.rank(ranking, cards); strength != 0 {
		return ranking.Name(strength)
	}
	return ""
}

// Describe words a seat's cards by the variant's rankings, as in "flush, ace high; 7-5-4-2-A
// low". It is empty if they are too few.
func (s State) Describe(cards []game.Card) string {
	words := s.name(s.Variant.Ranking, cards)
	if low := s.name(s.Variant.Low, cards); low != "" {
		words += "; " + low + " low"
	}
	return words
}

// Face returns a card of this hand if it is face up, and otherwise [UnknownCard].
func (s State) Face(card protocol.Card) game.Card {
	if face, up := card.Face(); up {
		return s.Variant.card(face)
	}
	return UnknownCard
}

// faces is Face for each card.
func (s State) faces(pile protocol.Pile) []game.Card {
	cards := make([]game.Card, len(pile))
	for i, card := range pile {
		cards[i] = s.Face(card)
	}
	return cards
}

// Own returns the cards of the view's seat, as far as it can read them.
func (s State) Own(view protocol.View) (cards []game.Card) {
	if view.Seat() == protocol.Spectator {
		return nil
	}
	for _, face := range view.Faces(s.Seats[view.Seat()].Cards) {
		if face != protocol.Unknown {
			cards = append(cards, s.Variant.card(face))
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
