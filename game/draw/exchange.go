package draw

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// An exchange is the draw. Seats discard in turn, but are served together where
// the stock allows, since a deal takes as many messages for many cards as for one.
type exchange struct {
	*poker.Hand
	stock, discards protocol.Pile
	owed            []int // a seat for each card that is yet to be dealt
}

func (e *exchange) play(ctx context.Context) error {
	for _, seat := range e.Live() {
		if !e.Contested() {
			return nil
		}
		var question Discard
		move, answered, err := e.Ask(ctx, seat, func(state poker.State) protocol.Question {
			question = Discard{state, state.Seats[seat].Cards}
			return question
		})
		if err == nil && answered {
			err = e.discard(ctx, seat, question.pick().Picked(move))
		}
		if err != nil {
			return err
		}
	}
	return e.serve(ctx)
}

func (e *exchange) discard(ctx context.Context, seat int, cards protocol.Pile) error {
	e.Discard(seat, cards)
	// The seat's own discards join the pile afterwards, so it cannot draw them back.
	if len(e.owed)+len(cards) > len(e.stock) {
		if err := e.restock(ctx); err != nil || !e.Contested() {
			return err
		}
	}
	if len(cards) > len(e.stock)-len(e.owed) {
		return fmt.Errorf("%w: too many cards left with the seats that are out", protocol.ErrUnrecoverable)
	}
	e.owed = append(e.owed, slices.Repeat([]int{seat}, len(cards))...)
	e.discards = append(e.discards, cards...)
	return nil
}

func (e *exchange) serve(ctx context.Context) error {
	owed := e.owed
	e.owed = nil
	return e.Replace(ctx, e.stock.Take(len(owed)), owed)
}

// restock serves the earlier seats, and shuffles their discards with what is left.
func (e *exchange) restock(ctx context.Context) error {
	if err := e.serve(ctx); err != nil || !e.Contested() {
		return err
	}
	stock, err := e.Table.Reshuffle(ctx, slices.Concat(e.stock, e.discards))
	e.stock, e.discards = stock, nil
	return e.Absorb(err)
}
