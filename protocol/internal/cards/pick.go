package cards

import (
	"context"
	"crypto/subtle"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Exposed reports whether naming one of these cards could tell another seat what this
// one has picked: it holds several of them, and someone else may know one by its handle.
func (d *Dealer) Exposed(seat int, cards []*Card) bool {
	own := slices.DeleteFunc(slices.Clone(cards), func(c *Card) bool { return !d.Live(c) || c.holder != seat || !c.delivered() })
	return len(own) > 1 && slices.ContainsFunc(own, func(c *Card) bool { return !c.seen.Within(seats.Of(seat)) })
}

// A Pick is a seat's secret choice among its own cards. The seat shuffles them behind
// their handles, so that the picked ones end up behind the first.
type Pick struct {
	// Picked has the indices that the seat chose, if it is this participant's.
	Picked []int

	d      *Dealer
	seat   int
	cards  []*Card
	copies []*locks.Ciphertext
	series locks.Series
}

// PlanPick returns the secret choice among these cards, or nil if there can be none
// because they are not all the seat's own and of one deck.
func (d *Dealer) PlanPick(seat int, cards []*Card) *Pick {
	if d.checkHeld(seat, cards) != nil || checkOneDeck(cards) != nil || len(undelivered(cards)) > 0 {
		return nil
	}
	return &Pick{d: d, seat: seat, cards: cards}
}

// script lists the pick's lock changes. The order is drawn only if the secrets are known.
func (p *Pick) script(at locks.Position) locks.Script {
	return func(do func(*locks.Change) error) (err error) {
		p.copies, err = p.d.equalCopies(p.seat, p.cards, do)
		if err != nil {
			return err
		}
		change := p.d.suite.Shuffle(p.seat, p.copies)
		if at.Secret != nil {
			change.SetOrder(locks.PickedFirst(at.Secret("pick", 0), len(p.cards), p.Picked))
		}
		return do(change)
	}
}

// Make returns the body of this participant's own pick.
func (p *Pick) Make(at locks.Position) []byte {
	p.series.Script = p.script(at)
	return p.series.Make(at)
}

// Accept checks a body from the log.
func (p *Pick) Accept(at locks.Position, body []byte) error {
	p.series.Script = p.script(locks.Position{})
	return p.series.Accept(at, body)
}

// Commit puts the shuffled cards behind the handles, once the pick is accepted.
func (p *Pick) Commit(ctx context.Context) error {
	h := commonHistory(p.cards)
	for _, c := range p.cards {
		c.history, c.known = h, Unknown
	}
	p.d.traceShuffle(p.cards, p.cards, p.copies, seats.Of(p.seat))
	return p.d.commit(ctx, p.cards, p.copies)
}

// PeekOne shows a seat the one of some cards that choose returns, and tells nobody which.
//
// The seat shuffles copies, with its choice on top, and is dealt that copy. It stays under
// the seat's fresh lock, so the others cannot tell which card it is a copy of.
func (d *Dealer) PeekOne(ctx context.Context, seat int, cards []*Card, choose func(context.Context) ([]int, error)) error {
	if err := d.checkReadable(cards); err != nil {
		return err
	}
	if err := checkOneDeck(cards); err != nil {
		return err
	}
	if len(cards) == 0 {
		return Refuse("nobody can look at one of no cards")
	}
	// If this began again after a fault, the seat could choose again, and see two cards.
	return d.once(ctx, cards, append(holdersOf(cards), seat), func() error {
		copies, err := d.makeLocksEqual(ctx, cards)
		if err != nil {
			return err
		}
		change := d.suite.Shuffle(seat, copies)
		var picked []int
		task := taskOf(change, Answering)
		task.Think = func(ctx context.Context) (err error) {
			picked, err = choose(ctx)
			return err
		}
		task.Make = func(at locks.Position) []byte {
			change.SetOrder(locks.PickedFirst(at.Secret("pick", 0), len(cards), picked))
			return change.Make(at)
		}
		if err := d.Await(ctx, task); err != nil {
			return err
		}
		return d.showTop(ctx, change, cards, copies[0])
	})
}

// showTop deals the top copy of a shuffle to the seat that made it.
func (d *Dealer) showTop(ctx context.Context, shuffle *locks.Change, cards []*Card, top *locks.Ciphertext) error {
	viewer := shuffle.Seat
	// Nobody else knows which card the copy is of. So it is delivered as a card of its own, and
	// whatever happens to that stand-in is then taken to have happened to all of them.
	standIn := []*Card{{Ciphertext: *top, deck: cards[0].deck, holder: Nobody, known: Unknown}}
	v := newDelivery(standIn, func(*Card) int { return viewer })
	err := d.carry(ctx, v)
	if standIn[0].spoiled {
		d.spoil(undelivered(cards))
	}
	for _, c := range cards {
		if err == nil || c.delivered() || standIn[0].seen.Has(viewer) {
			c.seen.Add(viewer)
		}
	}
	if err != nil {
		return err
	}
	d.traceLook(cards, top, viewer)
	if viewer == d.referee.Seat() {
		d.readPrivate(standIn, v.copies)
		for i, chosen := range shuffle.WentOnTop() {
			if !cards[i].up { // or a cheat in showdown mode could change a public face
				cards[i].known = subtle.ConstantTimeSelect(chosen, standIn[0].known, cards[i].known)
			}
		}
	}
	return nil
}
