package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
)

// PeekAll shows each seat its list of cards, on copies, and leaves them where they are.
// The lists are by seat. It goes on without a viewer that goes out.
func (d *Dealer) PeekAll(ctx context.Context, lists [][]*Card) error {
	if err := d.checkBySeat(lists); err != nil {
		return err
	}
	for _, cards := range lists {
		if err := d.checkReadable(cards); err != nil {
			return err
		}
	}
	all := slices.Concat(lists...)
	return d.attempt(ctx, all, holdersOf(all), func([]*Card) error {
		breakSeals(all) // for the reason given in Peek
		v := &delivery{}
		for _, seat := range d.Playing() {
			if seat < len(lists) {
				hasSeen := func(c *Card) bool { return c.up || c.delivered() && c.holder == seat }
				v.add(slices.DeleteFunc(slices.Clone(lists[seat]), hasSeen), seat)
			}
		}
		err := d.lockAtOnce(ctx, v)
		if err == nil {
			err = d.carry(ctx, v)
		}
		for i, c := range v.cards {
			// Even a round that has failed may be readable. An undealt card is then drawn again,
			// but one that a seat holds is not, so it counts as seen.
			if c.delivered() {
				c.seen.Add(v.recipients[i])
			}
		}
		first := slices.Index(v.recipients, d.referee.Seat())
		if err == nil && first >= 0 {
			end := first + v.count(d.referee.Seat())
			d.readPrivate(v.cards[first:end], v.copies[first:end])
		}
		return err
	})
}

// PassAll moves each seat's list of cards to the seat that to names. The lists are by seat.
func (d *Dealer) PassAll(ctx context.Context, lists [][]*Card, to func(from int) int) error {
	if err := d.checkBySeat(lists); err != nil {
		return err
	}
	all := slices.Concat(lists...)
	if err := d.checkReadable(all); err != nil {
		return err
	}
	var needed []int
	receivers := make([]int, len(lists))
	for from, cards := range lists {
		if err := d.checkHeld(from, cards); err != nil {
			return err
		}
		if len(cards) > 0 {
			receivers[from] = to(from)
			needed = append(needed, from, receivers[from])
		}
	}
	return d.attempt(ctx, all, needed, func([]*Card) error {
		v := &delivery{}
		for from, cards := range lists {
			v.add(cards, receivers[from])
		}
		if err := d.lockAtOnce(ctx, v); err != nil {
			return err
		}
		err := d.carry(ctx, v)
		for i, c := range v.cards {
			c.seen.Add(v.recipients[i]) // a round that has failed may be readable all the same
			c.traceLocks(v.copies[i])
			if err == nil {
				c.holder = v.recipients[i]
			}
		}
		if err != nil {
			return err
		}
		return d.commit(ctx, v.cards, v.copies)
	})
}

func (d *Dealer) checkBySeat(lists [][]*Card) error {
	if err := d.MayAwaitSeveral(); err != nil {
		return err
	}
	total := 0
	for _, cards := range lists {
		total += len(cards)
	}
	switch {
	case len(lists) > d.terms.Seats:
		return Refuse("there is no seat %d", len(lists)-1)
	case total > Max:
		return Refuse("%d cards in one operation; the limit is %d", total, Max)
	}
	return nil
}

// add puts a copy of each card in the delivery, for one recipient.
func (v *delivery) add(cards []*Card, recipient int) {
	v.cards = append(v.cards, cards...)
	v.copies = append(v.copies, copiesOf(cards)...)
	v.recipients = append(v.recipients, slices.Repeat([]int{recipient}, len(cards))...)
}

// count returns how many of the copies are for a recipient.
func (v *delivery) count(recipient int) (n int) {
	for _, other := range v.recipients {
		if other == recipient {
			n++
		}
	}
	return n
}

// lockAtOnce has every recipient put a fresh lock on its copies, one for each deck. No
// copy has two recipients, and a lock shows nothing, so one plain round does for all.
func (d *Dealer) lockAtOnce(ctx context.Context, v *delivery) error {
	var tasks []Task
	for _, seat := range d.Playing() {
		deckOf := map[*locks.Ciphertext]*deck{}
		for i, ciphertext := range v.copies {
			if v.recipients[i] == seat {
				deckOf[ciphertext] = v.cards[i].deck
			}
		}
		if len(deckOf) > 0 {
			task := taskOf(d.suite.RelockAfresh(seat, groupBy(v.copies, deckOf)...), Relocking)
			task.Plain = true
			tasks = append(tasks, task)
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	return d.Await(ctx, tasks...)
}
