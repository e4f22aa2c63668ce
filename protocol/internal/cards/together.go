package cards

import (
	"context"

	"example.com/mentalpoker/protocol/internal/locks"
)

// stripTogether takes all the locks off at one moment, so that nobody can read a card
// and then decide whether it is dealt.
//
// Strips of one card must be made one after another, so they cannot share a round.
// Instead each seat first changes its lock to a seal, which shows nothing, unless it
// did that ahead of time. Then all publish their seals' keys in one held round. A card
// that only one seat has to strip, such as a hand that is shown, needs no seal.
func (d *Dealer) stripTogether(ctx context.Context, v *delivery) error {
	if err := d.sealInTurn(ctx, v, 2); err != nil {
		return err
	}
	tasks := d.stripTasks(v)
	if len(tasks) > 1 && !d.referee.Fits(tasks) {
		// The strips are too long for one release. So seal all the cards: a seal's key is short,
		// however many cards it is on.
		if err := d.sealInTurn(ctx, v, 1); err != nil {
			return err
		}
		tasks = d.stripTasks(v)
	}
	if len(tasks) == 0 {
		return nil
	}
	atStake := v.atStake()
	err := d.Await(ctx, tasks...)
	switch {
	case err == nil:
		noteSeen(v.cards, v.copies)
	case len(tasks) > 1 && d.referee.IsFault(err):
		d.spoil(atStake)
	}
	return err
}

// sealInTurn has each seat seal the copies that it must strip and has not yet sealed, with a
// seal for each deck. It passes over a copy that fewer than leastStrippers seats must strip.
func (d *Dealer) sealInTurn(ctx context.Context, v *delivery, leastStrippers int) error {
	deckOf := map[*locks.Ciphertext]*deck{}
	for i, ciphertext := range v.copies {
		if v.strippers(i).Count() >= leastStrippers {
			deckOf[ciphertext] = v.cards[i].deck
		}
	}
	for _, seat := range d.Playing() {
		lists := groupBy(locks.Unsealed(seat, v.toStrip(seat)), deckOf)
		if err := d.play(ctx, d.suite.Seal(seat, lists), Sealing); err != nil {
			return err
		}
	}
	return nil
}

// stripTasks returns a task for each seat that has a lock to take off.
func (d *Dealer) stripTasks(v *delivery) (tasks []Task) {
	for _, seat := range d.Playing() {
		switch change := d.suite.Strip(seat, v.toStrip(seat)); {
		case change.OpensSeals():
			tasks = append(tasks, taskOf(change, Unsealing))
		case change.Cards > 0:
			tasks = append(tasks, taskOf(change, Stripping))
		}
	}
	return tasks
}

// atStake returns the cards that the held round would give someone a first look at.
// A card that a seat already holds is not among them, since it cannot be drawn again.
func (v *delivery) atStake() (cards []*Card) {
	for i, c := range v.cards {
		if !c.delivered() && !v.strippers(i).Empty() {
			cards = append(cards, c)
		}
	}
	return cards
}

// spoil is called when a held round has failed. The round may be readable all the
// same, at once or by a late release. If any of its cards stayed, a second colluder
// could choose whether to open it again, so they all count as lost, and as unseen.
//
// The unseen rest of their stock is spoiled too. Usually it is lost anyway, since it bears
// the lock of the seat that went out. If it were not, the spoiled cards would be drawn again
// only from among themselves, and a seat that had read them would still know what they are.
func (d *Dealer) spoil(cards []*Card) {
	type stock struct {
		deck   *deck
		origin int
	}
	stocks := map[stock]bool{}
	for _, c := range cards {
		c.spoiled = true
		stocks[stock{c.deck, c.origin}] = true
	}
	for _, deck := range d.decks {
		for _, c := range deck.cards {
			if stocks[stock{deck, c.origin}] && c.holder == Nobody && !c.up && !c.retired && !c.seen.Meets(d.InHand) {
				c.spoiled = true
			}
		}
	}
}

// keepShown is called when a delivery has failed. It commits the cards that their own holders
// did turn face up. Everyone has seen those, so they stay shown whatever happens next.
func (d *Dealer) keepShown(ctx context.Context, v *delivery) error {
	var cards []*Card
	var copies []*locks.Ciphertext
	for i, c := range v.cards {
		if c.delivered() && v.copies[i].Locked.Empty() {
			cards = append(cards, c)
			copies = append(copies, v.copies[i])
		}
	}
	return d.commit(ctx, cards, copies)
}
