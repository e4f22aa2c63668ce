package cards

import (
	"context"

	"example.com/mentalpoker/protocol/internal/locks"
)

// lost reports whether the card must be drawn again before anyone reads it: it bears
// the lock of a seat outside the hand, or a held round failed to deal it.
func (d *Dealer) lost(c *Card) bool { return c.spoiled || !c.Locked.Within(d.InHand) }

// refilled reports whether a recovery gives the lost card a new face.
func (d *Dealer) refilled(c *Card) bool { return !c.retired && !d.abandoned(c) }

func (d *Dealer) recoverLost(ctx context.Context, cards []*Card) error {
	for _, c := range cards {
		if !d.lost(c) {
			continue
		}
		if err := d.recoverDeck(ctx, c.deck); err != nil {
			return err
		}
	}
	return nil
}

// recoverDeck draws the deck's lost cards again, from the tokens that are neither
// face up nor behind a card that the seats in the hand still control.
func (d *Dealer) recoverDeck(ctx context.Context, deck *deck) error {
	var kept, lost []*Card
	up := make([]bool, len(deck.cards))
	for _, c := range deck.cards {
		switch {
		case c.up:
			up[c.known] = true
		case d.lost(c):
			lost = append(lost, c)
		default:
			kept = append(kept, c)
		}
	}
	if err := d.mayRecover(lost); err != nil {
		return err
	}

	var pool []*locks.Ciphertext
	for face := range up {
		if !up[face] {
			pool = append(pool, new(d.suite.Token(face)))
		}
	}
	if err := d.shuffleInTurn(ctx, pool, Recovering, nil); err != nil {
		return err
	}

	// Under the pool's locks each kept card equals one card of the pool, and nobody
	// learns its face. A seal that was used for this must never be opened.
	breakSeals(kept)
	copies := copiesOf(kept)
	for _, seat := range d.Playing() {
		if err := d.play(ctx, d.suite.Relock(seat, copies, pool[0].LockOf(seat)), Recovering); err != nil {
			return err
		}
	}
	pool = d.strikeOut(pool, copies)
	if len(pool) != len(lost) {
		return unrecoverable("a shuffle that was proved is false")
	}
	d.refill(deck, lost, pool)
	d.traceRecovery(lost)
	return nil
}

// mayRecover refuses to pool cards that the players can tell apart.
func (d *Dealer) mayRecover(lost []*Card) error {
	if err := d.mode.mayRecover(); err != nil {
		return err
	}
	for _, c := range lost {
		if c.origin != lost[0].origin || c.origin == severalOrigins {
			return unrecoverable("the lost cards stem from more than one shuffle")
		}
		if d.refilled(c) && c.seen.Meets(d.InHand) {
			return unrecoverable("%v is lost, and a seat in the hand has seen it", c)
		}
	}
	return nil
}

// strikeOut returns the cards of the pool that equal none of the taken ones.
func (d *Dealer) strikeOut(pool, taken []*locks.Ciphertext) (left []*locks.Ciphertext) {
	struck := map[string]bool{}
	for _, encoding := range d.suite.Encodings(d.suite.Elements(taken)) {
		struck[encoding] = true
	}
	for i, encoding := range d.suite.Encodings(d.suite.Elements(pool)) {
		if !struck[encoding] {
			left = append(left, pool[i])
		}
	}
	return left
}

// refill gives the first of the pool to the lost cards that are still in play. The rest
// of it takes the other lost cards' slots, and stays out of play.
func (d *Dealer) refill(deck *deck, lost []*Card, pool []*locks.Ciphertext) {
	drawn := d.shuffled(lost[0].origin)
	if d.terms.Version > 1 { // version 1 trusts such a card once it is dealt
		drawn.missedRecovery = drawn.missedShuffle
	}
	var dead []*Card
	for _, c := range lost {
		if !d.refilled(c) {
			dead = append(dead, c)
			continue
		}
		c.Ciphertext, c.history, c.known = *pool[0], drawn, Unknown
		pool = pool[1:]
	}
	for i, c := range dead {
		c.Ciphertext = locks.Ciphertext{}
		d.newCard(deck, c.slot, *pool[i], drawn).retired = true
	}
}
