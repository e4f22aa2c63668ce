package gin

import (
	"errors"
	"fmt"
)

// The scoring.
const (
	// KnockLimit is the most deadwood with which a seat may knock.
	KnockLimit    = 10
	GinBonus      = 25
	UndercutBonus = 25
)

// Nobody is the winner of a hand or a match that has none.
const Nobody = -1

// ErrFalseKnock reports a knock with too much deadwood.
var ErrFalseKnock = errors.New("a false knock")

// An Ending is the way in which a hand ended.
type Ending string

// The endings.
const (
	ByKnock    Ending = "knock"
	ByGin      Ending = "gin"
	ByUndercut Ending = "undercut"
	// Drawn means that nobody knocked in time.
	Drawn Ending = "draw"
	// Void means that a seat went out of the table.
	Void Ending = "void"
)

// A Score is the result of one hand.
type Score struct {
	Ending Ending `json:"ending"`
	// Winner is a seat, or Nobody.
	Winner int `json:"winner"`
	Points int `json:"points"`
	// Layouts are by seat. There are none unless a seat knocked.
	Layouts []Layout `json:"layouts,omitempty"`
}

// CheckKnock returns ErrFalseKnock unless a seat may knock with these ten cards.
func CheckKnock(hand Set) error {
	if points := Arrange(hand).Deadwood.Points(); points > KnockLimit {
		return fmt.Errorf("%w: %v has %d of deadwood, and the limit is %d", ErrFalseKnock, hand, points, KnockLimit)
	}
	return nil
}

// Settle scores a hand in which seat 0 or 1 knocked, given the ten cards of each
// seat. Its error is that of [CheckKnock].
func Settle(hands [Seats]Set, knocker int) (Score, error) {
	if err := CheckKnock(hands[knocker]); err != nil {
		return Score{}, err
	}
	defender, layouts := Other(knocker), make([]Layout, Seats)
	layouts[knocker] = Arrange(hands[knocker])
	if layouts[knocker].Deadwood == 0 {
		layouts[defender] = Arrange(hands[defender])
		return Score{ByGin, knocker, GinBonus + layouts[defender].Deadwood.Points(), layouts}, nil
	}
	layouts[defender] = Defend(hands[defender], layouts[knocker].Melds)
	lead := layouts[defender].Deadwood.Points() - layouts[knocker].Deadwood.Points()
	if lead <= 0 {
		return Score{ByUndercut, defender, UndercutBonus - lead, layouts}, nil
	}
	return Score{ByKnock, knocker, lead, layouts}, nil
}
