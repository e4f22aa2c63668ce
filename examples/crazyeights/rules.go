package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

const handSize = 5

var (
	errMismatch = errors.New("its card matches neither the rank nor the suit")
	errBlocked  = errors.New("no seat can play on")
)

// crazyEights is one hand for 2 to 10 seats. A seat matches the top discard's rank
// or suit, or plays an eight and calls a suit, and draws until it does. The first
// to shed all its cards wins, as does the last one left at the table.
func crazyEights(ctx context.Context, t *protocol.Table) (result, error) {
	winner, err := (&round{Table: t}).play(ctx)
	if errors.Is(err, protocol.ErrUnrecoverable) || errors.Is(err, errBlocked) {
		return result{Void: err.Error()}, nil
	}
	return result{Winner: winner}, err
}

// A round is the public state of a hand.
type round struct {
	*protocol.Table
	hands           []protocol.Pile
	stock, discards protocol.Pile // the top discard is last
	rank            game.Rank
	suit            game.Suit
	passes          int // in a row
}

func (r *round) play(ctx context.Context) (winner int, err error) {
	if err := r.deal(ctx); err != nil {
		return 0, err
	}
	for seat := 0; len(r.InHand()) > 1; seat = (seat + 1) % r.Seats() {
		// A fault ends only that seat's game, and at once if it was out already.
		if err := r.takeTurn(ctx, seat); err != nil && !protocol.IsFault(err) {
			return 0, err
		}
		if r.Out(seat) == nil && len(r.hands[seat]) == 0 {
			return seat, nil
		}
		if r.passes >= len(r.InHand()) { // also when no seat is left
			return 0, errBlocked
		}
	}
	return r.InHand()[0], nil
}

func (r *round) deal(ctx context.Context) (err error) {
	if r.stock, err = r.Shuffle(ctx, 52); err != nil {
		return err
	}
	if r.hands, err = r.Deal(ctx, r.stock.Take(handSize*len(r.InHand())), protocol.RoundRobin); err != nil {
		return err
	}
	r.discards = r.stock.Take(1)
	faces, err := r.Open(ctx, r.discards)
	if err != nil {
		return err
	}
	starter := game.Card(faces[0])
	r.rank, r.suit = starter.Rank(), starter.Suit()
	r.Tell(started{starter})
	return nil
}

func (r *round) takeTurn(ctx context.Context, seat int) error {
	for {
		question := turn{r.hands[seat], r.rank, r.suit}
		move, err := r.Ask(ctx, seat, question)
		switch {
		case err != nil:
			return err
		case len(move) > 0:
			r.discard(seat, question, move)
			return nil
		case len(r.stock) == 0 && len(r.discards) == 1:
			r.passes++
			return nil
		}
		if err := r.draw(ctx, seat); err != nil {
			return err
		}
	}
}

// discard judges a card that its move has just turned face up.
func (r *round) discard(seat int, question turn, move protocol.Move) {
	handle := question.Hand[move[0]]
	face, _ := handle.Face()
	card := game.Card(face)
	if !question.allows(card) {
		r.Foul(seat, fmt.Errorf("%w: %v", errMismatch, card))
		return
	}
	r.hands[seat], r.discards = r.hands[seat].Without(handle), append(r.discards, handle)
	r.rank, r.suit, r.passes = card.Rank(), card.Suit(), 0
	if card.Rank() == game.Eight {
		r.suit = game.Suit(move[1])
	}
	r.Tell(played{seat, card, r.suit})
}

func (r *round) draw(ctx context.Context, seat int) (err error) {
	if len(r.stock) == 0 {
		if r.stock, err = r.Reshuffle(ctx, r.discards.Take(len(r.discards)-1)); err != nil {
			return err
		}
		r.Tell(reshuffled{len(r.stock)})
	}
	drawn, err := r.Deal(ctx, r.stock.Take(1), protocol.To(seat))
	if err == nil && len(drawn[seat]) > 0 {
		r.hands[seat] = append(r.hands[seat], drawn[seat]...)
		r.Tell(drew{seat})
	}
	return err
}
