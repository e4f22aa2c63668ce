package main

import (
	"context"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// bot plays the first card that it may, and with an eight calls the suit of its last.
func bot(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	q := question.(turn)
	hand := game.Standard().Cards(view.Faces(q.Hand))
	if i := slices.IndexFunc(hand, q.allows); i >= 0 {
		// Moves are public, so a needless call would give away a suit in hand.
		call := hand[i].Suit()
		if hand[i].Rank() == game.Eight {
			call = hand[len(hand)-1].Suit()
		}
		return protocol.Move{i, int(call)}, nil
	}
	return nil, nil
}
