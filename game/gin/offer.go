package gin

import (
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Offer implements [view.Offerer]. Each option has the name of its [Action]. A
// knock is offered only with the cards that make a good one, so that no answer
// can be a foul.
func (q Turn) Offer(s *view.Story) view.Question {
	if q.Phase == Discarding {
		return q.offerDiscard(s)
	}
	option := func(action Action, key, label string) view.Option {
		option := view.Fixed(action.String(), protocol.Move{int(action)}, key)
		option.Label = label
		return option
	}
	upcard, _ := q.Upcard()
	take := option(Take, "t", "take "+upcard.Symbol())
	if q.Phase == Offering {
		return view.Question{Prompt: "Do you want the first upcard?", Options: []view.Option{take, option(Pass, "p", "")}}
	}
	return view.Question{Prompt: "Pick up a card.", Options: []view.Option{take, option(Draw, "s", "draw from the stock")}}
}

func (q Turn) offerDiscard(s *view.Story) view.Question {
	hand := q.Known(s.Sees, q.Turn)
	best, _ := BestDiscard(hand, q.Taken)
	offer := view.Question{Title: "Discard."}
	discard, knock := q.shedOption(s, Discard, "enter"), q.shedOption(s, Knock, "k")
	for _, card := range hand.Cards() {
		candidate := view.Candidate{Name: card.String(), Card: view.Card(card.String()), Suggested: card == best}
		points := Arrange(hand &^ SetOf(card)).Deadwood.Points()
		candidate.Note = fmt.Sprintf("Without %s your deadwood is %d", card.Symbol(), points)
		switch {
		case q.Taken.Has(card):
			candidate.Note = fmt.Sprintf("You just took %s, so it stays for this turn.", card.Symbol())
			candidate.Refusal = "Choose another card."
		case points > KnockLimit:
			candidate.Note += fmt.Sprintf(". A knock needs %d or less.", KnockLimit)
			candidate.Refusal = fmt.Sprintf("You cannot knock with %d of deadwood.", points)
		case points > 0:
			candidate.Note += ", so you may knock."
		default:
			candidate.Note += ": knock for gin!"
		}
		if !q.Taken.Has(card) {
			discard.Pick.From = append(discard.Pick.From, candidate.Name)
		}
		if candidate.Refusal == "" {
			knock.Pick.From = append(knock.Pick.From, candidate.Name)
		}
		offer.Cards = append(offer.Cards, candidate)
	}
	offer.Options = []view.Option{discard}
	if len(knock.Pick.From) > 0 {
		offer.Options = append(offer.Options, knock)
	}
	return offer
}

// shedOption returns an option that gives up one card, with no cards to pick yet.
func (q Turn) shedOption(s *view.Story, action Action, key string) view.Option {
	return view.Option{
		Name: action.String(), Keys: []string{key}, Pick: &view.Pick{Min: 1, Max: 1},
		Move: func(answer view.Answer) (protocol.Move, error) {
			card, err := game.ParseCard(answer.Cards[0])
			if err != nil {
				return nil, err
			}
			return q.Shed(s.Sees, action, card)
		},
	}
}
