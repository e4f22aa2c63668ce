package protocol

import (
	"context"
	"fmt"
)

// lost reports whether the card bears the lock of a seat outside the hand.
func (t *Table) lost(c *card) bool { return !c.locked.within(t.hand.in) }

// refilled reports whether a recovery gives the lost card's handle a new face.
func (t *Table) refilled(c *card) bool { return !c.retired && !t.abandoned(c) }

func (t *Table) recoverLost(ctx context.Context, cards []*card) error {
	for _, c := range cards {
		if t.lost(c) {
			if err := t.recoverDeck(ctx, c.deck); err != nil {
				return err
			}
		}
	}
	return nil
}

// recoverDeck draws the deck's lost cards again, from the tokens that are neither
// face up nor behind a card that the seats in the hand still control.
func (t *Table) recoverDeck(ctx context.Context, d *deck) error {
	var kept, lost []*card
	up := make([]bool, len(d.cards))
	for _, c := range d.cards {
		switch {
		case c.up:
			up[c.known] = true
		case t.lost(c):
			lost = append(lost, c)
		default:
			kept = append(kept, c)
		}
	}
	if err := t.mayRecover(lost); err != nil {
		return err
	}

	var pool []*sealed
	for face := range up {
		if !up[face] {
			token := t.token(face)
			pool = append(pool, &token)
		}
	}
	if err := t.shuffleInTurn(ctx, pool, Recovering, nil); err != nil {
		return err
	}

	// Under the pool's locks each kept card equals one of the pool, and nobody
	// learns its face.
	copies := copiesOf(kept)
	for _, seat := range t.InHand() {
		if err := t.relock(seat, copies, pool[0].lockOf(seat)).play(ctx, Recovering); err != nil {
			return err
		}
	}
	if pool = t.strikeOut(pool, copies); len(pool) != len(lost) {
		return fmt.Errorf("%w: a shuffle that was proved is false", ErrUnrecoverable)
	}

	// Live handles take the first of the pool; the rest of it stays out of play.
	var dead []*card
	continued := t.shuffled(lost[0].origin)
	for _, c := range lost {
		if !t.refilled(c) {
			dead = append(dead, c)
			continue
		}
		c.sealed, c.past, c.known, pool = *pool[0], continued, Unknown, pool[1:]
	}
	for i, c := range dead {
		c.sealed = sealed{}
		t.newCard(d, c.slot, *pool[i], continued).retired = true
	}
	return nil
}

// mayRecover refuses to pool cards that the players can tell apart.
func (t *Table) mayRecover(lost []*card) error {
	if t.config.Mode == Showdown {
		return fmt.Errorf("%w: cards are lost, and showdown mode has no recovery", ErrUnrecoverable)
	}
	for _, c := range lost {
		if c.origin != lost[0].origin || c.origin == severalOrigins {
			return fmt.Errorf("%w: the lost cards stem from more than one shuffle", ErrUnrecoverable)
		}
		if t.refilled(c) && c.seen.meets(t.hand.in) {
			return fmt.Errorf("%w: %v is lost, and a seat in the hand has seen it", ErrUnrecoverable, Card{c})
		}
	}
	return nil
}

func (t *Table) strikeOut(pool, taken []*sealed) (left []*sealed) {
	struck := map[string]bool{}
	for _, encoding := range t.encodings(t.ciphertexts(taken)) {
		struck[encoding] = true
	}
	for i, encoding := range t.encodings(t.ciphertexts(pool)) {
		if !struck[encoding] {
			left = append(left, pool[i])
		}
	}
	return left
}
