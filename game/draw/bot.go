package draw

import (
	"context"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// Bot is a [protocol.Player] that draws by the book and bets by [poker.Advise].
// It has no state.
type Bot struct{}

// Move implements [protocol.Player].
func (Bot) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	if q, ok := question.(Discard); ok {
		return q.Move(bestDiscards(q.State.Own(view))...), nil
	}
	return poker.Advise(view, question, 0)
}

// bestDiscards returns the indices of the cards that are best exchanged. It keeps a
// made hand, else matched cards, else four to a flush or to an open straight, else
// the two highest.
func bestDiscards(cards []game.Card) []int {
	strength, err := poker.Rank(cards)
	if err != nil || strength.Category() >= poker.Straight {
		return nil
	}
	// those returns the cards for which the number of related cards, itself included, is in range.
	those := func(least, most int, related func(c, other game.Card) bool) (indices []int) {
		for i, c := range cards {
			others := slices.DeleteFunc(slices.Clone(cards), func(other game.Card) bool { return !related(c, other) })
			if len(others) >= least && len(others) <= most {
				indices = append(indices, i)
			}
		}
		return indices
	}
	if strength.Category() > poker.HighCard {
		return those(1, 1, func(c, other game.Card) bool { return c.Rank() == other.Rank() })
	}
	if suited := those(0, 3, func(c, other game.Card) bool { return c.Suit() == other.Suit() }); len(suited) == 1 {
		return suited
	}
	for i := range cards {
		rest := slices.Delete(slices.Clone(cards), i, i+1)
		if low, high := slices.Min(rest).Rank(), slices.Max(rest).Rank(); high-low == 3 && high != game.Ace {
			return []int{i}
		}
	}
	return those(3, HandSize, func(c, other game.Card) bool { return other >= c })
}
