package main

import (
	"errors"

	"example.com/mentalpoker/game"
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

func (q turn) allows(card game.Card) bool {
	return card.Rank() == game.Eight || card.Rank() == q.Rank || card.Suit() == q.Suit
}
