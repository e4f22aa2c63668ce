package main

import (
	"cmp"
	"context"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// bot passes its highest cards, and plays its lowest that follows suit.
func bot(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	q, playing := question.(play)
	if !playing {
		pass := question.(protocol.Pick)
		_, order := lowestFirst(view, pass.From)
		return order[len(order)-pass.Max:], nil
	}
	hand, order := lowestFirst(view, q.From)
	follows := slices.IndexFunc(order, func(i int) bool { return !q.offSuit(hand[i]) })
	return protocol.Move{order[max(follows, 0)]}, nil
}

// lowestFirst returns a hand's cards, and their indices by rank.
func lowestFirst(view protocol.View, pile protocol.Pile) (hand []game.Card, order []int) {
	hand = game.Standard().Cards(view.Faces(pile))
	for i := range hand {
		order = append(order, i)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(hand[i], hand[j]) })
	return hand, order
}
