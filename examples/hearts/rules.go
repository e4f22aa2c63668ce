package main

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

const (
	seats     = 4
	tricks    = 13
	passSize  = 3
	allPoints = 26
)

var errRevoke = errors.New("it failed to follow suit")

// A score is each seat's penalty points.
type score [seats]int

// hearts is one hand, in which each seat passes three cards to its left and seat 0
// leads. A heart costs a point and the queen of spades thirteen. Three cannot play
// on, so a seat that goes out takes all the points.
func hearts(ctx context.Context, t *protocol.Table) (score, error) {
	r := &round{Table: t}
	err := r.play(ctx)
	if !protocol.IsFault(err) && !errors.Is(err, protocol.ErrUnrecoverable) {
		return r.score, err
	}
	var forfeits score
	for seat := range forfeits {
		if t.Out(seat) != nil {
			forfeits[seat] = allPoints
		}
	}
	return forfeits, nil
}

// A play asks for a card to add to a trick.
type play struct {
	protocol.Pick
	Trick []game.Card
}

func (q play) offSuit(card game.Card) bool {
	return len(q.Trick) > 0 && card.Suit() != q.Trick[0].Suit()
}

// A round is the public state of a hand.
type round struct {
	*protocol.Table
	hands []protocol.Pile
	// denied is the suits that each seat has claimed to lack, by not following.
	denied [seats][game.Spades + 1]bool
	score  score
}

func (r *round) play(ctx context.Context) error {
	deck, err := r.Shuffle(ctx, seats*tricks)
	if err != nil {
		return err
	}
	if r.hands, err = r.Deal(ctx, deck, protocol.To(0, 1, 2, 3)); err != nil {
		return err
	}
	if err := r.passLeft(ctx); err != nil {
		return err
	}
	leader := 0
	for range tricks {
		if leader, err = r.playTrick(ctx, leader); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) passLeft(ctx context.Context) (err error) {
	// All choose before any receives.
	var chosen [seats]protocol.Pile
	for seat, hand := range r.hands {
		question := protocol.Pick{Prompt: "Pass", From: hand, Min: passSize, Max: passSize}
		move, err := r.Ask(ctx, seat, question)
		if err != nil {
			return err
		}
		chosen[seat] = question.Picked(move)
	}
	for from, cards := range chosen {
		to := (from + 1) % seats
		if err := r.Pass(ctx, from, to, cards); err != nil {
			return err
		}
		r.hands[from], r.hands[to] = r.hands[from].Without(cards...), append(r.hands[to], cards...)
		r.Tell(passed{from, to, cards})
	}
	// Handles are public, so without a mix all would see when a passed card is played.
	for seat, hand := range r.hands {
		if r.hands[seat], err = r.Mix(ctx, seat, hand); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) playTrick(ctx context.Context, leader int) (taker int, err error) {
	var trick []game.Card
	var best game.Card
	points := 0
	for i := range seats {
		seat := (leader + i) % seats
		card, err := r.playCard(ctx, seat, trick)
		if err != nil {
			return 0, err
		}
		if i == 0 || card.Suit() == best.Suit() && card.Rank() > best.Rank() {
			taker, best = seat, card
		}
		trick, points = append(trick, card), points+penalty(card)
	}
	r.score[taker] += points
	r.Tell(taken{taker, trick})
	return taker, nil
}

// playCard takes a seat's word that it cannot follow suit. Every card is played in
// the end, so a lie always comes out.
func (r *round) playCard(ctx context.Context, seat int, trick []game.Card) (game.Card, error) {
	question := play{protocol.Pick{Prompt: "Play", From: r.hands[seat], Min: 1, Max: 1, Show: true}, trick}
	move, err := r.Ask(ctx, seat, question)
	if err != nil {
		return 0, err
	}
	handle := question.Picked(move)[0]
	r.hands[seat] = r.hands[seat].Without(handle)
	face, _ := handle.Face()
	card := game.Card(face)
	if r.denied[seat][card.Suit()] {
		r.Foul(seat, fmt.Errorf("%w while it held %v", errRevoke, card))
		return 0, r.Out(seat)
	}
	if question.offSuit(card) {
		r.denied[seat][trick[0].Suit()] = true
	}
	return card, nil
}

func penalty(card game.Card) int {
	switch {
	case card.Suit() == game.Hearts:
		return 1
	case card == game.NewCard(game.Queen, game.Spades):
		return 13
	}
	return 0
}
