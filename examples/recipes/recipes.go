// Package recipes has the manual's recipes for games with hidden roles, hands that only
// the others see, and deck building.
package recipes

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol"
)

// DealRoles gives each seat in the hand one card of a deck of that size, and returns them in
// seat order. Which faces are traitors is the game's own convention.
func DealRoles(ctx context.Context, t *protocol.Table) (protocol.Pile, error) {
	roles, err := t.Shuffle(ctx, len(t.InHand()))
	if err != nil {
		return nil, err
	}
	_, err = t.Deal(ctx, roles, protocol.RoundRobin)
	return roles, err
}

// Investigate lets a seat see one role of its choice, and tells nobody whose.
func Investigate(ctx context.Context, t *protocol.Table, seer int, roles protocol.Pile) error {
	return t.PeekOne(ctx, seer, "Whose role do you want to see?", roles)
}

// Vote returns how many of the voters say yes, and nothing about who does.
func Vote(ctx context.Context, t *protocol.Table, voters []int) (int, error) {
	// Each voter gets a no, which has an even face, and a yes.
	deck, err := t.NewDeck(2 * len(voters))
	if err != nil {
		return 0, err
	}
	hands, err := t.Deal(ctx, deck, func(i int, _ []int) int { return voters[i/2] })
	if err != nil {
		return 0, err
	}
	ballot := func(seat int) protocol.Pick { return protocol.Pick{Prompt: "Vote.", From: hands[seat], Min: 1, Max: 1} }
	moves, err := t.AskAll(ctx, voters, func(seat int) protocol.Question { return ballot(seat) })
	if err != nil {
		return 0, err
	}
	var cast protocol.Pile
	var yes []int
	for i, seat := range voters {
		cast, yes = append(cast, ballot(seat).Picked(moves[seat])...), append(yes, 2*i+1)
	}
	return t.Count(ctx, cast, yes)
}

// DealFacingOut gives each seat in the hand n cards that everyone but that seat sees. To the
// table they stay undealt, so Open plays one.
func DealFacingOut(ctx context.Context, t *protocol.Table, stock *protocol.Pile, n int) ([]protocol.Pile, error) {
	hands, seen := make([]protocol.Pile, t.Seats()), make([]protocol.Pile, t.Seats())
	for _, seat := range t.InHand() {
		hands[seat] = stock.Take(n)
	}
	for seat := range seen {
		seen[seat] = slices.Concat(hands...).Without(hands[seat]...)
	}
	return hands, t.PeekAll(ctx, seen)
}

// A Builder is one seat's own cards in a deck-building game. It gains a card by adding it to
// its discards, face up.
type Builder struct {
	Seat                 int
	Stock, Hand, Discard protocol.Pile
}

// Draw deals the seat a card. If its stock is empty, everyone first shuffles its discards.
func (b *Builder) Draw(ctx context.Context, t *protocol.Table) error {
	if len(b.Stock) == 0 {
		stock, err := t.Reshuffle(ctx, b.Discard)
		if err != nil {
			return err
		}
		b.Stock, b.Discard = stock, nil
	}
	hands, err := t.Deal(ctx, b.Stock.Take(min(1, len(b.Stock))), protocol.To(b.Seat))
	if err != nil {
		return err
	}
	b.Hand = append(b.Hand, hands[b.Seat]...)
	return nil
}
