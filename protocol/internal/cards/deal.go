package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/seats"
)

// Deal gives each card to the recipient that to names, and returns those recipients.
// It gives to the index of the card and the seats that are in the hand.
func (d *Dealer) Deal(ctx context.Context, cards []*Card, to func(i int, inHand []int) int) ([]int, error) {
	if err := d.checkHeld(Nobody, cards); err != nil {
		return nil, err
	}
	if err := d.checkTrusted(cards); err != nil {
		return nil, err
	}
	inHand, recipients := d.Playing(), make([]int, len(cards))
	if len(inHand) == 0 {
		return nil, errNobodyLeft
	}
	for i := range cards {
		recipients[i] = to(i, inHand)
		if err := d.checkRecipient(recipients[i]); err != nil {
			return nil, err
		}
	}
	// From here on, whatever happens, these cards cannot go back to a stock.
	for i, c := range cards {
		c.holder = recipients[i]
	}
	return recipients, d.attempt(ctx, cards, nil, func(live []*Card) error {
		return d.deliver(ctx, live, func(c *Card) int { return c.holder })
	})
}

// Open turns cards face up, whoever holds them.
func (d *Dealer) Open(ctx context.Context, cards []*Card) error {
	if err := d.checkReadable(cards); err != nil {
		return err
	}
	holders := holdersOf(cards)
	if err := d.need(holders...); err != nil {
		return err
	}
	for _, c := range cards {
		if c.holder == Nobody {
			c.holder = Everyone
		}
	}
	return d.attempt(ctx, cards, holders, func(live []*Card) error {
		return d.deliver(ctx, live, func(*Card) int { return Everyone })
	})
}

// Show is Open for cards that the seat must hold.
func (d *Dealer) Show(ctx context.Context, seat int, cards []*Card) error {
	if err := d.checkOwn(seat, cards); err != nil {
		return err
	}
	return d.Open(ctx, cards)
}

// Pass moves cards from the seat that holds them to another.
func (d *Dealer) Pass(ctx context.Context, from, to int, cards []*Card) error {
	if err := d.checkOwn(from, cards); err != nil {
		return err
	}
	if err := d.checkTrusted(cards); err != nil {
		return err
	}
	return d.attempt(ctx, cards, []int{from, to}, func(live []*Card) error {
		return d.deliver(ctx, live, func(*Card) int { return to })
	})
}

// Peek shows cards to one seat, on copies, and leaves them where they are.
func (d *Dealer) Peek(ctx context.Context, seat int, cards []*Card) error {
	if err := d.checkReadable(cards); err != nil {
		return err
	}
	return d.attempt(ctx, cards, append(holdersOf(cards), seat), func(live []*Card) error {
		// The copies end up under the viewer's lock alone. If that were a seal whose key
		// is published later, anyone could read them.
		breakSeals(live)
		peek := newDelivery(live, func(*Card) int { return seat })
		err := d.carry(ctx, peek)
		if err == nil && seat == d.referee.Seat() {
			d.readPrivate(live, peek.copies)
		}
		return err
	})
}

func (d *Dealer) checkReadable(cards []*Card) error {
	if err := d.check(cards); err != nil {
		return err
	}
	return d.checkTrusted(cards)
}

func (d *Dealer) checkOwn(seat int, cards []*Card) error {
	if err := d.checkSeat(seat); err != nil {
		return err
	}
	return d.checkHeld(seat, cards)
}

func holdersOf(cards []*Card) []int {
	var holders seats.Set
	for _, c := range cards {
		if c.holder >= 0 {
			holders.Add(c.holder)
		}
	}
	return holders.List()
}

// attempt runs an operation on those of the cards that are not abandoned, again and
// again until no seat drops out of it. It gives up when one of the needed seats has.
func (d *Dealer) attempt(ctx context.Context, cards []*Card, needed []int, operation func(live []*Card) error) error {
	for {
		if err := d.need(needed...); err != nil {
			return err
		}
		if d.InHand.Empty() {
			return errNobodyLeft
		}
		live := slices.DeleteFunc(slices.Clone(cards), d.abandoned)
		err := d.recoverLost(ctx, live)
		if err == nil {
			err = operation(live)
		}
		if d.referee.Failure() != nil || !d.referee.IsFault(err) {
			return err
		}
	}
}
