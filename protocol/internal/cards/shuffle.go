package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Shuffle returns a new deck of n cards, shuffled by every seat in the hand. If those
// very seats have prepared one, that is it.
func (d *Dealer) Shuffle(ctx context.Context, n int, prepared *Preparation) ([]*Card, error) {
	deck, err := d.NewDeck(n)
	if err != nil {
		return nil, err
	}
	d.NewDecks++
	if prepared != nil {
		return d.replaceShuffled(deck, prepared.cards), nil
	}
	stacked, err := d.stackedOrder(d.NewDecks-1, n)
	if err != nil {
		return nil, err
	}
	return d.reshuffle(ctx, deck, stacked)
}

// stackedOrder returns the order that a test has fixed for the nth new deck, or nil.
func (d *Dealer) stackedOrder(n, cards int) (*cipher.Permutation, error) {
	var order []int
	if stack := d.suite.Rig.Stack; stack != nil {
		order = stack(n, cards)
	}
	if order == nil {
		return nil, nil
	}
	permutation, err := cipher.NewPermutation(order)
	if err != nil {
		return nil, Refuse("a stacked deck of %d has faces from 0 to %d, each at most once", cards, cards-1)
	}
	return &permutation, nil
}

// Reshuffle has every seat in the hand shuffle any cards of one deck.
func (d *Dealer) Reshuffle(ctx context.Context, cards []*Card) ([]*Card, error) {
	return d.reshuffle(ctx, cards, nil)
}

func (d *Dealer) reshuffle(ctx context.Context, cards []*Card, stacked *cipher.Permutation) (pile []*Card, err error) {
	if err := d.check(cards); err != nil {
		return nil, err
	}
	if err := checkOneDeck(cards); err != nil {
		return nil, err
	}
	err = d.attempt(ctx, cards, nil, func(live []*Card) error {
		copies, err := d.makeLocksEqual(ctx, live)
		if err == nil {
			err = d.shuffleInTurn(ctx, copies, Shuffling, stacked)
		}
		if err == nil {
			pile = d.replaceShuffled(live, copies)
		}
		return err
	})
	return pile, err
}

// Mix has one seat alone shuffle cards, which must be all its own or all undealt. If
// arrange is set, it gives that seat's order, and otherwise the order is random.
func (d *Dealer) Mix(ctx context.Context, seat int, cards []*Card, arrange func(context.Context) (cipher.Permutation, error)) (pile []*Card, err error) {
	holder := Nobody
	if len(cards) > 0 && cards[0] != nil && cards[0].holder != Nobody {
		holder = seat
	}
	if err := d.checkHeld(holder, cards); err != nil {
		return nil, err
	}
	if err := checkOneDeck(cards); err != nil || len(cards) == 0 {
		return nil, err
	}
	err = d.attempt(ctx, cards, []int{seat}, func(live []*Card) error {
		copies, err := d.mixCopies(ctx, seat, live, arrange)
		if err != nil {
			return err
		}
		pile = d.replace(live, copies, commonHistory(live))
		d.traceShuffle(live, pile, copies, seats.Of(seat))
		for _, c := range pile {
			c.holder = holder
		}
		return d.commit(ctx, pile, copies)
	})
	return pile, err
}

func (d *Dealer) mixCopies(ctx context.Context, seat int, cards []*Card, arrange func(context.Context) (cipher.Permutation, error)) ([]*locks.Ciphertext, error) {
	copies, err := d.makeLocksEqual(ctx, cards)
	if err != nil {
		return nil, err
	}
	change := d.suite.Shuffle(seat, copies)
	task := taskOf(change, Shuffling)
	if arrange != nil {
		task.Think = func(ctx context.Context) error {
			order, err := arrange(ctx)
			change.SetOrder(order)
			return err
		}
	}
	if err := d.Await(ctx, task); err != nil {
		return nil, err
	}
	// The others change their locks too. If they did not, then once the mixer strips
	// a card it would be a ciphertext that was seen before the mix.
	for _, other := range d.Playing() {
		if other == seat || !copies[0].Locked.Has(other) {
			continue
		}
		if err := d.play(ctx, d.suite.RelockAfresh(other, copies), Relocking); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func checkOneDeck(cards []*Card) error {
	if slices.ContainsFunc(cards, func(c *Card) bool { return c.deck != cards[0].deck }) {
		return Refuse("cards of different decks cannot be shuffled together")
	}
	return nil
}

// makeLocksEqual returns copies that all bear the same locks, as a shuffle needs. Each
// seat whose lock differs from card to card relocks them all to one.
func (d *Dealer) makeLocksEqual(ctx context.Context, cards []*Card) ([]*locks.Ciphertext, error) {
	breakSeals(cards)
	copies := copiesOf(cards)
	for _, seat := range d.Playing() {
		if oneLock(seat, copies) {
			continue
		}
		if err := d.play(ctx, d.suite.RelockAfresh(seat, copies), Relocking); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// equalCopies is makeLocksEqual within one message, for cards that only one seat has locked.
func (d *Dealer) equalCopies(seat int, cards []*Card, do func(*locks.Change) error) ([]*locks.Ciphertext, error) {
	copies := copiesOf(cards)
	if oneLock(seat, copies) {
		return copies, nil
	}
	return copies, do(d.suite.RelockAfresh(seat, copies))
}

// oneLock reports whether the seat has the same lock, or none, on all the copies.
func oneLock(seat int, copies []*locks.Ciphertext) bool {
	return !slices.ContainsFunc(copies, func(c *locks.Ciphertext) bool { return c.LockOf(seat) != copies[0].LockOf(seat) })
}

func (d *Dealer) shuffleInTurn(ctx context.Context, cards []*locks.Ciphertext, action string, stacked *cipher.Permutation) error {
	for _, seat := range d.Playing() {
		if err := d.play(ctx, shuffleBy(d.suite, seat, cards, stacked), action); err != nil {
			return err
		}
	}
	return nil
}

func shuffleBy(suite *locks.Suite, seat int, cards []*locks.Ciphertext, stacked *cipher.Permutation) *locks.Change {
	change := suite.Shuffle(seat, cards)
	if stacked != nil {
		change.SetOrder(*stacked)
	}
	return change
}

// replaceShuffled is replace for cards that every seat in the hand has shuffled.
func (d *Dealer) replaceShuffled(old []*Card, shuffled []*locks.Ciphertext) []*Card {
	d.Shuffles++
	h := d.shuffled(d.Shuffles)
	h.miscounted = slices.ContainsFunc(old, func(c *Card) bool { return c.miscounted })
	pile := d.replace(old, shuffled, h)
	d.traceShuffle(old, pile, shuffled, d.InHand)
	return pile
}

// replace retires the old cards, and gives their slots to the shuffled ones.
func (d *Dealer) replace(old []*Card, shuffled []*locks.Ciphertext, h history) []*Card {
	pile := make([]*Card, len(old))
	for i, c := range old {
		c.retired, c.Ciphertext = true, locks.Ciphertext{}
		pile[i] = d.newCard(c.deck, c.slot, *shuffled[i], h)
	}
	return pile
}
