package protocol

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
)

// A Count says that exactly Is of some cards have one of some faces. It is what a move
// proves through [Effect.Prove]. The cards must be of one deck, and each the seat's own or
// face up.
type Count struct {
	Cards Pile
	Faces []int
	Is    int
	// Otherwise, if set, words why a move is illegal when the count is not so.
	Otherwise error
}

// Count returns how many of the cards have one of the faces, and shows nothing else. The
// cards must be of one deck. They may be held by any seats or by none, and stay where they are.
//
// Cards that one seat holds take one message. Others take up to two from each seat that
// has a lock on them, and a round trip. If one of those seats goes out, Count returns its
// [*Fault], and any later Count of one of the same cards is ErrUnrecoverable: the
// difference between the two could give a card away.
//
// Undealt cards that have been counted cannot be drawn again if they are lost.
func (t *Table) Count(ctx context.Context, cards []Card, faces []int) (int, error) {
	return t.dealer.Count(ctx, unwrap(cards), faces)
}

// PeekAll is [Table.Peek] for several seats at once. The piles are by seat, and may have
// cards in common. It passes over a viewer that is outside the hand or goes out, and
// returns the [*Fault] of a holder that does.
func (t *Table) PeekAll(ctx context.Context, piles []Pile) error {
	return t.dealer.PeekAll(ctx, unwrapEach(piles))
}

// PassAll is [Table.Pass] for several seats at once, in two round trips. The piles are by
// seat, and each goes to the seat that to returns for its holder.
//
// If a giver or a receiver goes out, it returns that [*Fault], and all the cards stay where
// they were. Their receivers may have seen them.
func (t *Table) PassAll(ctx context.Context, piles []Pile, to func(from int) int) error {
	return t.dealer.PassAll(ctx, unwrapEach(piles), to)
}

// PeekOne lets a seat look at one of some cards of one deck, and tells nobody which. Its
// [Player] is asked a [Pick], and then has the face in its [View]. The cards stay where they are.
//
// If that seat goes out, or one with a lock on the cards, PeekOne returns that [*Fault].
// The seat may have seen its card even so.
func (t *Table) PeekOne(ctx context.Context, seat int, prompt string, cards []Card) error {
	question := Pick{Prompt: prompt, From: slices.Clone(cards), Min: 1, Max: 1}
	t.announce(seat)
	return t.dealer.PeekOne(ctx, seat, unwrap(cards), func(ctx context.Context) (picked []int, err error) {
		err = t.decider.consult(ctx, View{t}, question, func(move Move) error {
			picked = slices.Clone(move)
			return View{t}.Check(question, move)
		})
		return picked, err
	})
}

func unwrapEach(piles []Pile) [][]*cards.Card {
	lists := make([][]*cards.Card, len(piles))
	for i, pile := range piles {
		lists[i] = unwrap(pile)
	}
	return lists
}
