package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

const seats, tricks, passSize, allPoints = 4, 13, 3, 26

var errRevoke = errors.New("you must follow suit")

// A score is each seat's penalty points.
type score [seats]int

func (s score) String() string { return fmt.Sprint("penalty points: ", view.Points(s[:])) }

// hearts is one hand, in which each seat passes three cards to its left and seat 0
// leads. A heart costs a point and the queen of spades thirteen. Three cannot play
// on, so a seat that goes out takes all the points.
func hearts(ctx context.Context, t *protocol.Table) (score, error) {
	r := &round{Table: t}
	if err := r.play(ctx); !protocol.FromLog(err) {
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

// A round is the public state of a hand.
type round struct {
	*protocol.Table
	hands []protocol.Pile
	score score
}

func (r *round) play(ctx context.Context) error {
	deck, err := r.Shuffle(ctx, seats*tricks)
	if err == nil {
		r.hands, err = r.Deal(ctx, deck, protocol.To(0, 1, 2, 3))
	}
	if err == nil {
		err = r.passLeft(ctx)
	}
	for trick, leader := 0, 0; err == nil && trick < tricks; trick++ {
		leader, err = r.playTrick(ctx, leader)
	}
	return err
}

func left(seat int) int { return (seat + 1) % seats }

func (r *round) passLeft(ctx context.Context) error {
	question := func(seat int) protocol.Pick {
		return protocol.Pick{Prompt: "Pass three cards to your left.", From: r.hands[seat], Min: passSize, Max: passSize}
	}
	moves, err := r.AskAll(ctx, r.InHand(), func(seat int) protocol.Question { return question(seat) })
	if err != nil {
		return err
	}
	passed := make([]protocol.Pile, seats)
	for seat, move := range moves {
		if move == nil {
			return r.Out(seat)
		}
		passed[seat] = question(seat).Picked(move)
	}
	if err := r.PassAll(ctx, passed, left); err != nil {
		return err
	}
	for from, cards := range passed {
		r.hands[from] = r.hands[from].Without(cards...)
		r.hands[left(from)] = append(r.hands[left(from)], cards...)
	}
	r.Tell(protocol.Note("everyone passes three cards to the left"))
	// Handles are public, so without a mix all would see when a passed card is played.
	for seat := 0; err == nil && seat < seats; seat++ {
		r.hands[seat], err = r.Mix(ctx, seat, r.hands[seat])
	}
	return err
}

func (r *round) playTrick(ctx context.Context, leader int) (taker int, err error) {
	var trick []game.Card
	var played protocol.Pile
	var best game.Card
	points := 0
	for seat := leader; len(trick) < seats; seat = left(seat) {
		question := play{protocol.Pick{Prompt: "Play a card.", From: r.hands[seat], Min: 1, Max: 1, Show: true}, trick}
		move, err := r.Ask(ctx, seat, question)
		if err != nil {
			return 0, err
		}
		handle := question.Picked(move)[0]
		face, _ := handle.Face()
		card := game.Card(face)
		if seat == leader || card.Suit() == best.Suit() && card.Rank() > best.Rank() {
			taker, best = seat, card
		}
		r.hands[seat] = r.hands[seat].Without(handle)
		trick, played, points = append(trick, card), append(played, handle), points+penalty(card)
		r.Tell(protocol.Note(fmt.Sprintf("seat %d plays %s", seat, card.Symbol())))
	}
	r.score[taker] += points
	r.Tell(view.Points(slices.Clone(r.score[:])))
	r.Tell(protocol.Note(fmt.Sprintf("seat %d takes the trick", taker)))
	return taker, r.Muck(played...)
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

// A play asks for a card to add to a trick.
type play struct {
	protocol.Pick
	Trick []game.Card
}

func (q play) Check(m protocol.Move) (protocol.Effect, error) {
	effect, err := q.Pick.Check(m)
	effect.Prove = func(shown []int) ([]protocol.Count, error) {
		if len(q.Trick) == 0 || game.Card(shown[0]).Suit() == q.Trick[0].Suit() {
			return nil, nil
		}
		none := protocol.Count{Cards: q.From, Is: 0, Otherwise: errRevoke}
		for rank := game.Two; rank <= game.Ace; rank++ {
			none.Faces = append(none.Faces, int(game.NewCard(rank, q.Trick[0].Suit())))
		}
		return []protocol.Count{none}, nil
	}
	return effect, err
}
