package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

const deckSize, packSize = 52, 6

var hands = game.Option{Name: "hands", Help: "How many to play.", Min: 1, Max: 99, Default: 3}

// A standing is all that the game remembers from one hand to the next.
type standing struct {
	Played int
	Points []int // by seat
}

func (s standing) String() string { return fmt.Sprint("points: ", view.Points(s.Points)) }

// draft plays hands in which each seat gets a pack, keeps one card and passes the rest
// to its left, until none are left. Each suit then scores the square of its length.
func draft(ctx context.Context, t *protocol.Table) (standing, error) {
	var state standing
	for {
		if err := t.Checkpoint(ctx, &state); err != nil || state.Played == hands.At(t) {
			return state, err
		}
		seats, err := t.NextHand(ctx, protocol.Break{})
		if err != nil || len(seats) == 0 {
			return state, err
		}
		state.Points = append(state.Points, make([]int, t.Seats()-len(state.Points))...) // for newcomers
		if err := playHand(ctx, t, state.Points); err != nil && !protocol.FromLog(err) {
			return state, err
		}
		state.Played++
		t.Tell(view.HandOver(state.String()))
		if err := t.EndHand(ctx); err != nil {
			return state, err
		}
	}
}

func playHand(ctx context.Context, t *protocol.Table, points []int) error {
	t.Tell(view.Points(slices.Clone(points)))
	stock, err := t.Shuffle(ctx, deckSize)
	if err != nil {
		return err
	}
	// The next hand's deck is shuffled and sealed while the players think.
	recipients := slices.Repeat(t.InHand(), packSize)
	if err := t.Prepare(deckSize, t.InHand(), recipients); err != nil {
		return err
	}
	packs, err := t.Deal(ctx, stock.Take(len(recipients)), protocol.RoundRobin)
	if err != nil {
		return err
	}
	kept := make([]protocol.Pile, len(packs))
	for range packSize - 1 {
		if err := pick(ctx, t, packs, kept); err != nil {
			return err
		}
		if packs, err = pass(ctx, t, packs); err != nil {
			return err
		}
	}
	for _, seat := range t.InHand() {
		faces, err := t.Show(ctx, seat, append(kept[seat], packs[seat]...))
		if err != nil && !protocol.IsFault(err) {
			return err
		}
		if err == nil {
			cards := game.Standard().Cards(faces)
			points[seat] += score(cards)
			t.Tell(view.Points(slices.Clone(points)))
			t.Tell(protocol.Note(fmt.Sprintf("seat %d scores %d with %s", seat, score(cards), view.Spell(view.CardsOf(cards)))))
		}
	}
	return nil
}

// pick moves a card from each seat's pack to those that it keeps.
func pick(ctx context.Context, t *protocol.Table, packs, kept []protocol.Pile) error {
	question := func(seat int) protocol.Pick {
		return protocol.Pick{Prompt: "Keep one card. Long suits score most.", From: packs[seat], Min: 1, Max: 1}
	}
	moves, err := t.AskAll(ctx, t.InHand(), func(seat int) protocol.Question { return question(seat) })
	for seat, move := range moves {
		picked := question(seat).Picked(move)
		kept[seat], packs[seat] = append(kept[seat], picked...), packs[seat].Without(picked...)
	}
	return err
}

// pass returns the packs once each has gone to the left. The pack of a seat that goes out
// is out of play, and the others close the ring.
func pass(ctx context.Context, t *protocol.Table, packs []protocol.Pile) ([]protocol.Pile, error) {
	for {
		ring := t.InHand()
		left := func(seat int) int { return ring[(slices.Index(ring, seat)+1)%len(ring)] }
		given, taken := make([]protocol.Pile, len(packs)), make([]protocol.Pile, len(packs))
		for _, seat := range ring {
			given[seat], taken[left(seat)] = packs[seat], packs[seat]
		}
		if err := t.PassAll(ctx, given, left); !protocol.IsFault(err) {
			return taken, err
		}
	}
}

func score(cards []game.Card) (points int) {
	var lengths [game.Spades + 1]int
	for _, card := range cards {
		lengths[card.Suit()]++
	}
	for _, length := range lengths {
		points += length * length
	}
	return points
}
