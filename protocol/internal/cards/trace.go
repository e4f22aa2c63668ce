package cards

import (
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/seats"
)

// This file tells a test's tracer what happens to the cards. It does nothing at a real table.

func names(cards []*Card) []string {
	all := make([]string, len(cards))
	for i, c := range cards {
		all[i] = c.String()
	}
	return all
}

func (d *Dealer) traceDeck(cards []*Card) {
	if tracer := d.suite.Rig.Tracer; tracer != nil {
		tracer.NewDeck(names(cards))
	}
}

func (d *Dealer) traceShuffle(from, to []*Card, shuffled []*locks.Ciphertext, by seats.Set) {
	tracer := d.suite.Rig.Tracer
	if tracer == nil || len(from) == 0 {
		return
	}
	described := make([]rig.Card, len(shuffled))
	for i, c := range shuffled {
		described[i] = d.suite.Describe(c)
	}
	tracer.Shuffled(names(from), names(to), described, by)
	for i, c := range to {
		c.traceLocks(shuffled[i])
	}
}

// traceLocks tells which locks are on a copy of the card. A stand-in is no card.
func (c *Card) traceLocks(copied *locks.Ciphertext) {
	if tracer := c.deck.dealer.suite.Rig.Tracer; tracer != nil && c.current() {
		tracer.Locked(c.String(), copied.Locked)
	}
}

func (d *Dealer) traceLook(cards []*Card, top *locks.Ciphertext, viewer int) {
	if tracer := d.suite.Rig.Tracer; tracer != nil {
		tracer.Looked(names(cards), d.suite.Describe(top), viewer)
	}
}

func (d *Dealer) traceCount(cards []*Card, faces []int, n int) {
	if tracer := d.suite.Rig.Tracer; tracer != nil {
		tracer.Counted(names(cards), faces, n)
	}
}

// traceRecovery is called once the lost cards' slots are refilled. The pool was not shuffled
// from those cards, so no seat can follow one through it.
func (d *Dealer) traceRecovery(lost []*Card) {
	drawn := make([]*Card, len(lost))
	for i, c := range lost {
		drawn[i] = c.deck.cards[c.slot]
	}
	d.traceShuffle(lost, drawn, copiesOf(drawn), seats.All())
}
