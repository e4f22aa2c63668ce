package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Seal has the seats put their seals on now for some later deals. Each deal
// is a list of recipients, for the next cards from the top of the stock.
//
// Sealing only saves time. So it passes over a deal that it cannot help, and stops if a
// seat goes out; the operation that needs those cards then does all that is left.
func (d *Dealer) Seal(ctx context.Context, stock []*Card, deals [][]int) error {
	size, err := d.checkDeals(deals, len(stock))
	if err == nil {
		err = d.checkHeld(Nobody, stock[:size])
	}
	if err != nil || !d.terms.Together {
		return err
	}
	var planned [][]*locks.Ciphertext
	for _, recipients := range deals {
		cards := stock[:len(recipients)]
		stock = stock[len(recipients):]
		if !d.canSeal(cards, recipients) {
			continue
		}
		ciphertexts := make([]*locks.Ciphertext, len(cards))
		for i, c := range cards {
			ciphertexts[i] = &c.Ciphertext
		}
		planned = append(planned, address(ciphertexts, recipients))
	}
	for _, seat := range d.Playing() {
		err := d.play(ctx, sealFor(d.suite, seat, planned), Sealing)
		if d.referee.IsFault(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkDeals returns how many cards the deals take, of those that there are.
func (d *Dealer) checkDeals(deals [][]int, available int) (size int, err error) {
	for _, recipients := range deals {
		size += len(recipients)
		for _, recipient := range recipients {
			if err := d.checkRecipient(recipient); err != nil {
				return 0, err
			}
		}
	}
	if size > available {
		return 0, Refuse("the deals take %d cards, of %d", size, available)
	}
	return size, nil
}

// canSeal reports whether the cards are of one deck, could be dealt as they are, and
// already bear their recipients' locks, which must be under every seal.
func (d *Dealer) canSeal(cards []*Card, recipients []int) bool {
	for i, c := range cards {
		if c.deck != cards[0].deck || d.lost(c) || d.untrusted(c) || recipients[i] != Everyone && !c.Locked.Has(recipients[i]) {
			return false
		}
	}
	return true
}

// address marks each card with its recipient, and breaks any seal made for another.
func address(cards []*locks.Ciphertext, recipients []int) []*locks.Ciphertext {
	for i, c := range cards {
		if c.SealedFor != recipients[i] {
			c.BreakSeals()
			c.SealedFor = recipients[i]
		}
	}
	return cards
}

// sealFor returns the one change in which a seat seals all the deals that it has not yet sealed.
func sealFor(suite *locks.Suite, seat int, deals [][]*locks.Ciphertext) *locks.Change {
	var lists [][]*locks.Ciphertext
	for _, cards := range deals {
		toStrip := slices.DeleteFunc(slices.Clone(cards), func(c *locks.Ciphertext) bool { return !c.Locked.Has(seat) || c.SealedFor == seat })
		if len(locks.Unsealed(seat, toStrip)) > 0 {
			lists = append(lists, toStrip)
		}
	}
	return suite.Seal(seat, lists)
}

// A Plan is a deck that a game will want later: who shuffles it, and for which deals
// from its top they seal it.
type Plan struct {
	Cards int       `json:"cards"`
	Seats seats.Set `json:"seats"`
	Deals [][]int   `json:"deals"`
	// Deck is how many new decks the game is expected to have shuffled before it.
	Deck int `json:"deck"`
}

// NewPlan checks a plan. Ahead is how many others are waiting to be taken.
func (d *Dealer) NewPlan(cards int, among []int, deals [][]int, ahead int) (Plan, error) {
	plan := Plan{Cards: cards, Deck: d.NewDecks + ahead}
	if err := d.checkDeckSize(cards); err != nil {
		return plan, err
	}
	for _, seat := range among {
		if err := d.checkSeat(seat); err != nil {
			return plan, err
		}
		plan.Seats.Add(seat)
	}
	if _, err := d.checkDeals(deals, cards); err != nil {
		return plan, err
	}
	for _, recipients := range deals {
		if slices.ContainsFunc(recipients, func(seat int) bool { return seat != Everyone && !plan.Seats.Has(seat) }) {
			return plan, Refuse("a prepared deck can be dealt only to the seats that shuffle it")
		}
		plan.Deals = append(plan.Deals, slices.Clone(recipients))
	}
	return plan, nil
}

// Encode returns the plan as it is hashed: the size, and then the seats and each deal
// behind their number. All are numbers of 32 bits.
func (p Plan) Encode() []byte {
	b := domain.Number(p.Cards)
	for _, list := range append([][]int{p.Seats.List()}, p.Deals...) {
		b = append(b, domain.Number(len(list))...)
		for _, seat := range list {
			b = append(b, domain.Number(seat)...)
		}
	}
	return b
}

// A Preparation is a planned deck in the making. It shares nothing with the table's
// cards until [Dealer.Shuffle] is given it, so it can go on while a player looks at those.
type Preparation struct {
	Plan
	// Order is the seat that makes each step: every seat shuffles, and then each seals.
	Order []int

	suite   *locks.Suite
	stacked *cipher.Permutation
	cards   []*locks.Ciphertext
	deals   [][]*locks.Ciphertext
}

// Prepare returns a plan's deck, before any step.
func (d *Dealer) Prepare(plan Plan) (*Preparation, error) {
	stacked, err := d.stackedOrder(plan.Deck, plan.Cards)
	p := &Preparation{Plan: plan, Order: plan.Seats.List(), suite: d.suite, stacked: stacked}
	for face := range plan.Cards {
		p.cards = append(p.cards, new(d.suite.Token(face)))
	}
	rest := p.cards
	for _, recipients := range plan.Deals {
		p.deals = append(p.deals, address(rest[:len(recipients)], recipients))
		rest = rest[len(recipients):]
	}
	recipients := slices.Concat(plan.Deals...)
	for _, seat := range plan.Seats.List() {
		if slices.ContainsFunc(recipients, func(recipient int) bool { return recipient != seat }) {
			p.Order = append(p.Order, seat)
		}
	}
	return p, err
}

// Task returns step i. All the steps before it must have been accepted.
func (p *Preparation) Task(i int) Task {
	if i < p.Seats.Count() {
		return taskOf(shuffleBy(p.suite, p.Order[i], p.cards, p.stacked), Shuffling)
	}
	return taskOf(sealFor(p.suite, p.Order[i], p.deals), Sealing)
}
