package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
)

// An Effect is the strip that a seat makes along with its answer to a question.
type Effect struct {
	Change *locks.Change
	cards  []*Card
	copies []*locks.Ciphertext
}

// MayAsk returns why a seat cannot be asked a question, if it cannot.
func (d *Dealer) MayAsk(seat int) error {
	if err := d.need(seat); err != nil {
		return err
	}
	// An answer may show one of the seat's cards. If that card cannot be trusted, it is the
	// question that must fail: refusing the answer would convict an honest seat.
	for _, deck := range d.decks {
		for _, c := range deck.cards {
			if c.holder == seat && !c.retired && d.untrusted(c) {
				return d.checkTrusted([]*Card{c})
			}
		}
	}
	return nil
}

// PlanEffect returns the strip that shows some of a seat's own cards, and takes its lock off
// some undealt ones early. It changes no card.
func (d *Dealer) PlanEffect(seat int, show, release []*Card) (*Effect, error) {
	if err := d.checkHeld(seat, show); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(show, func(c *Card) bool { return !c.delivered() }) {
		return nil, Refuse("seat %d cannot show a card that never reached it", seat)
	}
	if err := d.checkHeld(Nobody, release); err != nil {
		return nil, err
	}
	cards := slices.Clone(show)
	for _, c := range release {
		// A card that must be drawn or shuffled again is left alone.
		if c.Locked.Has(seat) && !d.lost(c) && !d.untrusted(c) {
			cards = append(cards, c)
		}
	}
	copies := copiesOf(cards)
	return &Effect{d.suite.Strip(seat, copies), cards, copies}, nil
}

// CommitEffect changes the cards, once the effect's strip is accepted.
func (d *Dealer) CommitEffect(ctx context.Context, e *Effect) error {
	return d.commit(ctx, e.cards, e.copies)
}

// Release has a seat take its lock off undealt cards ahead of time.
func (d *Dealer) Release(ctx context.Context, seat int, cards []*Card) error {
	if err := d.need(seat); err != nil {
		return err
	}
	effect, err := d.PlanEffect(seat, nil, cards)
	if err != nil {
		return err
	}
	if err := d.play(ctx, effect.Change, Stripping); err != nil {
		return err
	}
	return d.CommitEffect(ctx, effect)
}
