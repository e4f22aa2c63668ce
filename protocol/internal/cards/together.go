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
		// Keys are short however many cards they open.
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

// sealInTurn has each seat seal what it must strip and has not sealed, of the copies
// that have at least this many strippers. It uses a seal for each deck.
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
		switch move := d.suite.Strip(seat, v.toStrip(seat)); {
		case move.OpensSeals():
			tasks = append(tasks, taskOf(move, Unsealing))
		case move.Cards > 0:
			tasks = append(tasks, taskOf(move, Stripping))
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
// The unseen rest of their stock goes with them. Usually it is lost anyway; if not,
// the cards would be drawn again only from among themselves, and a seat that had read
// one could tell who has it now.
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

// keepShown commits, of a delivery that failed, the cards that their own holders did
// turn face up. Everyone has seen those, so they stay shown whatever happens next.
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
