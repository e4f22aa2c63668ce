package poker

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game"
)

// A Variant is a kind of poker.
type Variant struct {
	// Name and Version are those of [protocol.Config].
	Name     string
	Version  uint32
	MaxSeats int
	// Title and UsualSeats are for [Variant.Definition].
	Title      string
	UsualSeats int
	// HandSize is how many cards a seat holds, and BoardSize how many go to the middle.
	HandSize, BoardSize int
	// Streets plays a hand from the shuffle to the end of the betting. The blinds
	// before it, and the showdown and payouts after it, are the same in every variant.
	Streets func(context.Context, *Hand) error
	// Stateless says that Streets remembers nothing from one hand to the next. A seat that
	// resumes can then start from the latest hand; see [protocol.Table.Checkpoint].
	Stateless bool
}

// validate says what is wrong with the description, if anything.
func (v Variant) validate() error { return nil }

// resumable reports whether a match may store checkpoints.
func (v Variant) resumable() bool { return v.Stateless }

// Deck returns the cards that the variant is played with.
func (v Variant) Deck() game.Deck[game.Card] { return game.Standard() }

// deckSize returns how many cards the variant is played with.
func (v Variant) deckSize() int { return deckSize }

// stakes words what the variant makes of some blinds, as in "blinds 5/10, ante 1".
func (v Variant) stakes(small, big, straddle, ante Chips) string {
	text := fmt.Sprintf("blinds %d/%d", small, big)
	if straddle > 0 {
		text += fmt.Sprint(", straddle ", straddle)
	}
	if ante > 0 {
		text += fmt.Sprint(", ante ", ante)
	}
	return text
}
