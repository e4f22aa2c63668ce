package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

var errNobodyLeft = unrecoverable("no seat is left in it")

// AddSeat makes room for a newcomer, between hands.
func (d *Dealer) AddSeat() { d.terms.Seats++ }

// Forfeit is called when a seat that was away comes back. Cards that were carried over
// with its locks stay lost. Otherwise it could choose between a card and its replacement,
// by coming back or not. The cards that it held are out of play.
func (d *Dealer) Forfeit(seat int) {
	for _, deck := range d.decks {
		for _, c := range deck.cards {
			c.spoiled = c.spoiled || c.Locked.Has(seat)
			c.retired = c.retired || c.holder == seat
		}
	}
}

// BeginHand begins a hand among the given seats, leaving out any that are out.
func (d *Dealer) BeginHand(among []int) error {
	if d.handOpen {
		return Refuse("the previous hand has not ended")
	}
	var in seats.Set
	for _, seat := range among {
		if err := d.checkSeat(seat); err != nil {
			return err
		}
		if d.referee.Out(seat) == nil {
			in.Add(seat)
		}
	}
	d.InHand, d.handOpen = in, true
	d.suspicion, d.unreadable = "", false
	d.referee.HandBegins()
	return nil
}

// Begin begins a hand among all the seats that are not out, unless one is under way.
func (d *Dealer) Begin() {
	if !d.handOpen {
		_ = d.BeginHand(d.Playing()) // those seats exist
	}
}

// EndHand ends the hand, if one is under way. Only the carried cards outlive it.
func (d *Dealer) EndHand(ctx context.Context, carry []*Card) error {
	if err := d.referee.Failure(); err != nil || !d.handOpen {
		return err
	}
	return d.mode.endHand(ctx, carry)
}

// HandOpen reports whether a hand is under way.
func (d *Dealer) HandOpen() bool { return d.handOpen }

// Bare reports whether there is neither a hand nor a card, so that the ledger is the
// dealer's whole state.
func (d *Dealer) Bare() bool { return !d.handOpen && len(d.decks) == 0 }

// Playing returns the seats that are in the hand, in order. Between hands, that is all
// that are not out.
func (d *Dealer) Playing() []int {
	if d.handOpen {
		return d.InHand.List()
	}
	return slices.DeleteFunc(seats.First(d.terms.Seats).List(), func(seat int) bool { return d.referee.Out(seat) != nil })
}

// Withdraw takes a seat out of this hand, which begins if it has not.
func (d *Dealer) Withdraw(seat int) {
	d.Begin()
	if d.referee.Out(seat) == nil {
		d.Drop(seat)
	}
}

// Drop stops the table from awaiting a seat, in this hand or at the close.
func (d *Dealer) Drop(seat int) { d.InHand.Remove(seat) }

func (d *Dealer) checkSeat(seat int) error {
	if seat < 0 || seat >= d.terms.Seats {
		return Refuse("there is no seat %d", seat)
	}
	return nil
}

func (d *Dealer) checkRecipient(recipient int) error {
	if recipient == Everyone {
		return nil
	}
	return d.checkSeat(recipient)
}

// need returns why an operation cannot have these seats, if it cannot.
func (d *Dealer) need(needed ...int) error {
	d.Begin()
	for _, seat := range needed {
		if err := d.checkSeat(seat); err != nil {
			return err
		}
		if fault := d.referee.Out(seat); fault != nil {
			return fault
		}
		if !d.InHand.Has(seat) {
			return Refuse("seat %d is not in this hand", seat)
		}
	}
	return nil
}

// closeHand retires every card but the kept ones. It lets go of the decks, and so of
// the keys, that none of those needs.
func (d *Dealer) closeHand(kept []*Card) {
	keep, needed := map[*Card]bool{}, map[*deck]bool{}
	for _, c := range kept {
		keep[c], needed[c.deck] = true, true
	}
	for _, deck := range d.decks {
		for _, c := range deck.cards {
			c.retired = !keep[c]
			if !needed[deck] {
				c.Ciphertext = locks.Ciphertext{}
			}
		}
		if !needed[deck] {
			deck.cards = nil
		}
	}
	d.decks = slices.DeleteFunc(d.decks, func(deck *deck) bool { return !needed[deck] })
	d.handOpen = false
}

// Forget lets go of every card's keys. What this participant knew of their faces stays.
func (d *Dealer) Forget() { d.closeHand(nil) }
