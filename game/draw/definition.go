package draw

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
)

// Definition offers five-card draw to a program, with the options "hands" and "stack".
func Definition() game.Definition {
	definition := variant().Definition()
	definition.Bot = Bot{}
	return definition
}

// Offer implements [view.Offerer]. The one option, discard, picks the cards to exchange.
func (q Discard) Offer(s *view.Story) view.Question {
	offer := view.PickCards(s, "discard", q.Cards, 0, HandSize)
	offer.Title, offer.Prompt = "The draw.", "Mark the cards that you want to exchange."
	offer.Options[0].Label, offer.Options[0].Pick.None = "exchange", "keep all five"
	return offer
}
