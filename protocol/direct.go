package protocol

import (
	"context"
	"fmt"
)

// direct brings a copy of each card to its recipient: recipients lock what they
// have no lock on, and then each seat strips what is not for it.
func (t *Table) direct(ctx context.Context, cards []*card, recipient func(*card) int) ([]*sealed, error) {
	copies := copiesOf(cards)
	if err := t.lockForRecipients(ctx, cards, copies, recipient); err != nil {
		return nil, err
	}
	for _, seat := range t.InHand() {
		var foreign []*sealed
		for i, s := range copies {
			if s.locked.has(seat) && recipient(cards[i]) != seat {
				foreign = append(foreign, s)
			}
		}
		if err := t.relock(seat, foreign, nil).play(ctx, Stripping); err != nil {
			return nil, err
		}
		t.noteSeen(cards, copies)
	}
	return copies, nil
}

// lockForRecipients uses a key for each deck, since under one key two decks' equal
// faces would be equal ciphertexts.
func (t *Table) lockForRecipients(ctx context.Context, cards []*card, copies []*sealed, recipient func(*card) int) error {
	type batch struct {
		seat int
		deck *deck
	}
	var order []batch
	unlocked := map[batch][]*sealed{}
	for i, c := range cards {
		if b := (batch{recipient(c), c.deck}); b.seat != Everyone && !c.locked.has(b.seat) {
			if unlocked[b] == nil {
				order = append(order, b)
			}
			unlocked[b] = append(unlocked[b], copies[i])
		}
	}
	for _, b := range order {
		if err := t.relockAfresh(b.seat, unlocked[b]).play(ctx, Relocking); err != nil {
			return err
		}
	}
	return nil
}

// deliver directs the cards themselves.
func (t *Table) deliver(ctx context.Context, cards []*card, recipient func(*card) int) error {
	copies, err := t.direct(ctx, cards, recipient)
	if err != nil {
		return err
	}
	for _, c := range cards {
		c.holder = recipient(c)
	}
	return t.commit(ctx, cards, copies)
}

// commit makes the copies the cards, and reads those that have become readable.
func (t *Table) commit(ctx context.Context, cards []*card, copies []*sealed) error {
	t.noteSeen(cards, copies)
	var opened, mine []*card
	for i, c := range cards {
		wasUp := c.up
		c.sealed, c.up = *copies[i], copies[i].locked.count() == 0
		switch {
		case c.up:
			if c.holder, c.absent = nobody, (seatSet{}); !wasUp {
				opened = append(opened, c)
			}
		case c.holder >= 0 && c.holder == t.chain.seat && c.locked == only(c.holder):
			mine = append(mine, c)
		}
	}
	t.readPrivate(mine, copiesOf(mine))
	t.readPublic(opened)
	return t.investigate(ctx)
}

// readPrivate removes this seat's lock, the only one on the copies, locally.
func (t *Table) readPrivate(cards []*card, copies []*sealed) {
	cardOf := make(map[*sealed]*card, len(cards))
	for i, s := range copies {
		cardOf[s] = cards[i]
	}
	for _, p := range t.relock(t.chain.seat, copies, nil).parts {
		for i, face := range t.tokens().Find(t.ciphertexts(p.cards).Exp(p.from.key.Inverse())) {
			c := cardOf[p.cards[i]]
			// Only a cheat in showdown mode can cause this, so the branch tells nothing.
			if c.known = face; uint(face) >= uint(len(c.deck.cards)) {
				c.known, t.hand.unreadable = Unknown, true
			}
		}
	}
}

func (t *Table) readPublic(cards []*card) {
	if len(cards) == 0 {
		return
	}
	for i, face := range t.tokens().VarTimeFind(t.ciphertexts(copiesOf(cards))) {
		c := cards[i]
		if c.known = face; uint(face) >= uint(len(c.deck.cards)) {
			c.known, c.up = Unknown, false
			t.hand.suspicion = fmt.Sprintf("%v opened to no card of its deck", Card{c})
		}
	}
	if t.config.Mode == Showdown {
		t.suspectRepeatedFaces()
	}
}
