package poker

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

// playDraw has the seats discard in turn. They are served together where the stock
// allows, since a deal takes as many messages for many cards as for one.
func (d *dealer) playDraw(ctx context.Context, round Round) error {
	d.state.Street = round.Draw
	for seat := range d.state.Seats {
		d.state.Seats[seat].Drew = NotDrawn
	}
	for seat := d.engine.Drawer(); seat != Nobody && d.Contested(); seat = d.engine.Drawer() {
		var question Discard
		move, answered, err := d.Ask(ctx, seat, func(state State) protocol.Question {
			question = Discard{state, state.Seats[seat].Cards}
			return question
		})
		if err == nil && answered {
			err = d.discard(ctx, seat, question.pick().Picked(move))
		}
		if err != nil {
			return err
		}
	}
	err := d.serve(ctx)
	d.state.Street = round.Street
	return err
}

// discard takes cards out of a seat's hand, face down. Their handles stay alive.
func (d *dealer) discard(ctx context.Context, seat int, cards protocol.Pile) error {
	s := &d.state.Seats[seat]
	s.Cards, s.Drew = s.Cards.Without(cards...), len(cards)
	d.engine.Discard(seat, Cards{Count: len(cards)})
	d.tell(Update{Kind: Discarded, Seat: seat})

	// The seat's own discards join the pile afterwards, so it cannot draw them back at once.
	if len(d.owed)+len(cards) > len(d.stock) {
		if err := d.restock(ctx); err != nil || !d.Contested() {
			return err
		}
	}
	if len(cards) > len(d.stock)-len(d.owed) {
		return fmt.Errorf("%w: too many cards left with the seats that are out", protocol.ErrUnrecoverable)
	}
	d.owed = append(d.owed, slices.Repeat([]int{seat}, len(cards))...)
	d.discards = append(d.discards, cards...)
	return nil
}

// serve deals the replacements that are owed so far.
func (d *dealer) serve(ctx context.Context) error {
	owed := d.owed
	d.owed = nil
	if !d.Contested() || len(owed) == 0 {
		return nil
	}
	cards := d.stock.Take(len(owed))
	if err := d.deliver(ctx, cards, owed); err != nil {
		return err
	}
	hands := make([]protocol.Pile, len(d.state.Seats))
	for i, seat := range owed {
		hands[seat] = append(hands[seat], cards[i])
	}
	d.give(hands)
	return nil
}

// restock serves the earlier seats, and shuffles the discards with what is left.
func (d *dealer) restock(ctx context.Context) error {
	if err := d.serve(ctx); err != nil || !d.Contested() {
		return err
	}
	stock, err := d.Table.Reshuffle(ctx, slices.Concat(d.stock, d.discards))
	d.stock, d.discards = stock, nil
	return d.Absorb(err)
}
