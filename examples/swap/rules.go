package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

var rounds = game.Option{Name: "rounds", Help: "How many to play.", Min: 1, Max: 99, Default: 3}

// wins counts each seat's rounds.
type wins []int

func (w wins) String() string { return fmt.Sprint("rounds won: ", view.Points(w)) }

// swap deals each seat a card, which it may swap for the top of the stock. The
// highest card wins the round. The game stops early if a seat goes out of the table.
func swap(ctx context.Context, t *protocol.Table) (wins, error) {
	won := make(wins, t.Seats())
	for range rounds.At(t) {
		winner, err := round(ctx, t)
		if err != nil {
			return won, err
		}
		won[winner]++
		t.Tell(view.HandOver(fmt.Sprintf("seat %d wins the round", winner)))
		if err := t.EndHand(ctx); err != nil {
			return won, err
		}
	}
	return won, nil
}

func round(ctx context.Context, t *protocol.Table) (winner int, err error) {
	stock, err := t.Shuffle(ctx, 52)
	if err != nil {
		return 0, err
	}
	hands, err := t.Deal(ctx, stock.Take(len(t.InHand())), protocol.RoundRobin)
	if err != nil {
		return 0, err
	}
	for seat := range hands {
		if hands[seat], err = offerSwap(ctx, t, seat, hands[seat], stock.Take(1)); err != nil {
			return 0, err
		}
	}
	best := -1
	for seat, hand := range hands {
		faces, err := t.Show(ctx, seat, hand)
		if err != nil {
			return 0, err
		}
		if faces[0] > best {
			winner, best = seat, faces[0]
		}
	}
	return winner, nil
}

// offerSwap returns the card that a seat ends with.
func offerSwap(ctx context.Context, t *protocol.Table, seat int, held, next protocol.Pile) (protocol.Pile, error) {
	question := protocol.Choice{Prompt: "The highest card wins.", Options: []string{"keep", "swap"}}
	move, err := t.Ask(ctx, seat, question)
	if err != nil {
		return nil, err
	}
	choice := question.Options[move[0]]
	t.Tell(protocol.Note(fmt.Sprintf("seat %d %ss", seat, choice)))
	if choice == "keep" {
		return held, nil
	}
	if err := t.Muck(held...); err != nil {
		return nil, err
	}
	drawn, err := t.Deal(ctx, next, protocol.To(seat))
	if err != nil {
		return nil, err
	}
	return drawn[seat], t.Out(seat)
}
