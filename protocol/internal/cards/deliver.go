package cards

import (
	"context"
	"fmt"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/seats"
)

// A delivery brings a copy of each card to its recipient, so that no lock but the
// recipient's is left on it. Its slices are all by card.
type delivery struct {
	cards      []*Card
	copies     []*locks.Ciphertext
	recipients []int
}

func newDelivery(cards []*Card, recipient func(*Card) int) *delivery {
	v := &delivery{cards: cards, copies: copiesOf(cards), recipients: make([]int, len(cards))}
	for i, c := range cards {
		v.recipients[i] = recipient(c)
	}
	return v
}

// strippers returns the seats whose locks must still come off copy i.
func (v *delivery) strippers(i int) seats.Set {
	strippers := v.copies[i].Locked
	if v.recipients[i] != Everyone {
		strippers.Remove(v.recipients[i])
	}
	return strippers
}

// toStrip returns the copies that the seat must take its lock off.
func (v *delivery) toStrip(seat int) []*locks.Ciphertext {
	copies := make([]*locks.Ciphertext, 0, len(v.copies))
	for i, ciphertext := range v.copies {
		if ciphertext.Locked.Has(seat) && v.recipients[i] != seat {
			copies = append(copies, ciphertext)
		}
	}
	return copies
}

// lacksRecipient reports whether copy i is for a seat that has no lock on it.
func (v *delivery) lacksRecipient(i int) bool {
	return v.recipients[i] != Everyone && !v.copies[i].Locked.Has(v.recipients[i])
}

// describe returns the copies for a test's rig. A nil delivery has none.
func (v *delivery) describe(suite *locks.Suite) (cards []rig.Card) {
	for i := 0; v != nil && i < len(v.copies); i++ {
		card := suite.Describe(v.copies[i])
		card.Public = v.recipients[i] == Everyone
		cards = append(cards, card)
	}
	return cards
}

// carry takes the steps of a delivery. It changes only the copies.
func (d *Dealer) carry(ctx context.Context, v *delivery) error {
	d.dealing = v
	defer func() { d.dealing = nil }()
	for i, ciphertext := range v.copies {
		// A seal serves only the recipient that it was made for, and only if that seat's
		// lock was under it all along.
		if ciphertext.SealedFor != v.recipients[i] || v.lacksRecipient(i) {
			ciphertext.BreakSeals()
		}
	}
	if err := d.lockForRecipients(ctx, v); err != nil {
		return err
	}
	if d.terms.Together {
		return d.stripTogether(ctx, v)
	}
	return d.stripInTurn(ctx, v)
}

// lockForRecipients has each recipient lock the copies for it that lack its lock. It
// uses a key for each deck, since under one key two decks' equal faces would be equal
// ciphertexts.
func (d *Dealer) lockForRecipients(ctx context.Context, v *delivery) error {
	type batch struct {
		seat int
		deck *deck
	}
	batchOf := map[*locks.Ciphertext]batch{}
	for i, ciphertext := range v.copies {
		if v.lacksRecipient(i) {
			batchOf[ciphertext] = batch{v.recipients[i], v.cards[i].deck}
		}
	}
	for _, copies := range groupBy(v.copies, batchOf) {
		if err := d.play(ctx, d.suite.RelockAfresh(batchOf[copies[0]].seat, copies), Relocking); err != nil {
			return err
		}
	}
	return nil
}

// groupBy gathers the copies that have equal keys, in order of first appearance. It leaves
// out any that has no key.
func groupBy[K comparable](copies []*locks.Ciphertext, keyOf map[*locks.Ciphertext]K) (groups [][]*locks.Ciphertext) {
	index := map[K]int{}
	for _, ciphertext := range copies {
		key, ok := keyOf[ciphertext]
		if !ok {
			continue
		}
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], ciphertext)
	}
	return groups
}

// stripInTurn is the classic way to deal. The last seat to strip a card can read it
// first, and may go out so that it is drawn again.
func (d *Dealer) stripInTurn(ctx context.Context, v *delivery) error {
	for _, seat := range d.Playing() {
		if err := d.play(ctx, d.suite.Strip(seat, v.toStrip(seat)), Stripping); err != nil {
			return err
		}
		noteSeen(v.cards, v.copies)
	}
	return nil
}

// deliver brings the cards themselves to their recipients.
func (d *Dealer) deliver(ctx context.Context, cards []*Card, recipient func(*Card) int) error {
	v := newDelivery(cards, recipient)
	err := d.carry(ctx, v)
	if err == nil {
		for i, c := range cards {
			c.holder = v.recipients[i]
		}
		return d.commit(ctx, cards, v.copies)
	}
	if d.terms.Together && d.referee.IsFault(err) {
		if failure := d.keepShown(ctx, v); failure != nil {
			return failure
		}
	}
	return err
}

// commit makes the copies the cards, and reads those that have become readable.
func (d *Dealer) commit(ctx context.Context, cards []*Card, copies []*locks.Ciphertext) error {
	noteSeen(cards, copies)
	var opened, mine []*Card
	for i, c := range cards {
		wasUp := c.up
		c.Ciphertext = *copies[i]
		c.up = c.Locked.Empty()
		if c.up {
			c.holder, c.missedShuffle, c.missedRecovery = Nobody, seats.Set{}, seats.Set{}
		}
		switch {
		case c.up && !wasUp:
			opened = append(opened, c)
		case c.delivered() && c.holder == d.referee.Seat():
			mine = append(mine, c)
		}
	}
	d.readPrivate(mine, copiesOf(mine))
	d.readPublic(opened)
	return d.actOnSuspicion(ctx)
}

// readPrivate removes this seat's lock, the only one on the copies, locally.
func (d *Dealer) readPrivate(cards []*Card, copies []*locks.Ciphertext) {
	if len(cards) == 0 {
		return
	}
	for i, face := range d.suite.ReadPrivate(copies, seats.Of(d.referee.Seat())) {
		cards[i].known = face
		// Only a cheat in showdown mode can cause this, so the branch tells nothing.
		if uint(face) >= uint(len(cards[i].deck.cards)) {
			cards[i].known, d.unreadable = Unknown, true
		}
	}
}

func (d *Dealer) readPublic(cards []*Card) {
	if len(cards) == 0 {
		return
	}
	for i, face := range d.suite.ReadPublic(copiesOf(cards)) {
		c := cards[i]
		if face < 0 || face >= len(c.deck.cards) {
			c.known, c.up = Unknown, false
			d.suspicion = fmt.Sprintf("%v opened to no card of its deck", c)
			continue
		}
		c.known, c.Ciphertext = face, d.suite.Token(face)
	}
	d.mode.opened()
}
