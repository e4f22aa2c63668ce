package main

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A turn asks a seat to play or draw. The empty move draws. To play, the move is
// an index into Hand and then a suit, which counts only for an eight.
type turn struct {
	Hand protocol.Pile
	Rank game.Rank
	Suit game.Suit
}

// Check cannot tell whether the card matches, since it is still face down.
func (q turn) Check(m protocol.Move) (protocol.Effect, error) {
	switch {
	case len(m) == 0:
		return protocol.Effect{}, nil
	case len(m) != 2 || m[0] < 0 || m[0] >= len(q.Hand) || m[1] < 0 || m[1] > int(game.Spades):
		return protocol.Effect{}, errors.New("draw, or name a card in hand and a suit")
	}
	return protocol.Effect{Show: protocol.Pile{q.Hand[m[0]]}}, nil
}

// Offer lists the options of a person or a program. Unlike Check it sees the seat's
// cards, so it can leave out those that would be a foul.
func (q turn) Offer(story *view.Story) view.Question {
	var options []view.Option
	for i, card := range game.Standard().Cards(story.Sees.Faces(q.Hand)) {
		for suit := game.Clubs; suit <= game.Spades; suit++ {
			option := view.Fixed(card.String(), protocol.Move{i, int(suit)})
			option.Label = "play " + card.Symbol()
			if card.Rank() == game.Eight {
				option.Name += " " + suit.String()
				option.Label += " as " + suit.Symbol()
			} else if suit != card.Suit() || !q.allows(card) {
				continue
			}
			options = append(options, option)
		}
	}
	prompt := fmt.Sprintf("Match the %v or the suit %s, or play an eight.", q.Rank, q.Suit.Symbol())
	return view.Question{Prompt: prompt, Options: append(options, view.Fixed("draw", nil))}
}

func (q turn) allows(card game.Card) bool {
	return card.Rank() == game.Eight || card.Rank() == q.Rank || card.Suit() == q.Suit
}
