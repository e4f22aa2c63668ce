package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Offer gives a person an option for each face, which takes a count.
func (q turn) Offer(*view.Story) view.Question {
	offer := view.Question{Prompt: fmt.Sprintf("Bid on the %d dice.", q.Dice)}
	if q.Bid.Count > 0 {
		offer.Prompt = fmt.Sprintf("The bid is %v, of %d dice.", q.Bid, q.Dice)
		offer.Options = append(offer.Options, view.Fixed("liar", protocol.Move{}, "l"))
	}
	for face := 1; face <= sides; face++ {
		if least := q.Bid.least(face); least <= q.Dice {
			offer.Options = append(offer.Options, view.Option{
				Name:   faceNames[face],
				Amount: &view.Amount{Label: faceNames[face] + " ×", Min: int64(least), Max: int64(q.Dice), Step: 1},
				Move:   func(a view.Answer) (protocol.Move, error) { return protocol.Move{int(*a.Amount), face}, nil },
			})
		}
	}
	return offer
}

// bot makes the bid that its own dice make likeliest. It calls instead if the last bid is
// likelier to be false than that one is to be true.
func bot(_ context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	q := question.(turn)
	var own []int
	for _, die := range sees.Dice()[sees.Seat()] {
		own = append(own, sees.Die(die))
	}
	// spare is how many more dice of its face a bid can expect than it needs, in sixths.
	spare := func(b bid) int { return sides*(count(own, b.Face)-b.Count) + q.Dice - len(own) }
	var best bid
	for face := 1; face <= sides; face++ {
		if b := (bid{q.Bid.least(face), face}); b.Count <= q.Dice && (best.Count == 0 || spare(b) > spare(best)) {
			best = b
		}
	}
	if q.Bid.Count > 0 && (best.Count == 0 || -spare(q.Bid) > spare(best)+sides) {
		return nil, nil
	}
	return protocol.Move{best.Count, best.Face}, nil
}
