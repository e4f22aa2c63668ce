package main

import (
	"cmp"
	"context"
	"slices"

	"example.com/mentalpoker/protocol"
)

// bot passes its highest cards, and plays its lowest that the rules allow.
func bot(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	q, playing := question.(play)
	if !playing {
		pass := question.(protocol.Pick)
		// The move is public, so it must not be in the order of the cards' ranks.
		return slices.Sorted(slices.Values(lowestFirst(view, pass.From)[len(pass.From)-pass.Max:])), nil
	}
	order := lowestFirst(view, q.From)
	legal := slices.IndexFunc(order, func(i int) bool { return view.Check(q, protocol.Move{i}) == nil })
	return protocol.Move{order[max(legal, 0)]}, nil
}

// lowestFirst returns the indices of a hand's cards, by rank.
func lowestFirst(view protocol.View, hand protocol.Pile) (order []int) {
	faces := view.Faces(hand)
	for i := range faces {
		order = append(order, i)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(faces[i], faces[j]) })
	return order
}
