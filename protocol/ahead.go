package protocol

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
)

// Seal does the slow half of some later deals now, in one message a seat, so that each
// of them then takes one round trip. A deal is its recipients, one for each card, and
// the deals take their cards in order from the top of the stock:
//
//	t.Seal(ctx, stock, protocol.FaceUp(3), protocol.FaceUp(1), protocol.FaceUp(1))
//
// It shows nothing and binds the game to nothing. A deal that turns out otherwise is
// just as fair, and takes a round trip more for each seat. Seal sends nothing if the
// cards are sealed so already, or if the table deals in turn. It never returns a [*Fault].
func (t *Table) Seal(ctx context.Context, stock []Card, deals ...[]int) error {
	return t.dealer.Seal(ctx, unwrap(stock), deals)
}

// FaceUp returns the recipients of n cards that are turned face up, for [Table.Seal].
func FaceUp(n int) []int { return slices.Repeat([]int{Everyone}, n) }

// maxPrepared bounds the decks that are prepared and not yet taken.
const maxPrepared = 16

// Prepare has the given seats shuffle a deck of n cards, and seal it for the given
// deals as [Table.Seal] would, while the game goes on. It returns at once.
//
// The next [Table.Shuffle] of n cards takes the deck if exactly those seats are then in
// the hand, and waits only for the steps that are left. Otherwise it drops the deck and
// shuffles another. Prepare does nothing at a table that deals in turn.
func (t *Table) Prepare(n int, seats []int, deals ...[]int) error {
	if err := t.referee.failure; err != nil {
		return err
	}
	if len(t.prepared) == maxPrepared {
		return cards.Refuse("%d decks are prepared, and none of them has been taken", maxPrepared)
	}
	plan, err := t.dealer.NewPlan(n, seats, deals, len(t.prepared))
	anyOut := err == nil && slices.ContainsFunc(seats, func(seat int) bool { return t.Out(seat) != nil })
	if err != nil || t.config.Dealing != Together || anyOut || len(seats) == 0 {
		return err
	}
	deck, err := t.dealer.Prepare(plan)
	if err != nil {
		return err
	}
	t.prepared.add(t.referee, deck, t.referee.chain.BeginSide(plan.Encode(), deck.Order))
	return nil
}

// A preparedDeck joins a deck in the making to the side chain that carries its steps.
type preparedDeck struct {
	referee *referee
	deck    *cards.Preparation
	side    *chain.Side

	// accepted is the steps that have been found valid, and next is the one after
	// them. If that is invalid, the reason is in invalid, and the deck goes no further.
	accepted []cards.Step
	next     cards.Task
	invalid  error
}

// preparedDecks are the decks that are being prepared or wait to be taken, oldest first.
type preparedDecks []*preparedDeck

func (decks *preparedDecks) add(r *referee, deck *cards.Preparation, side *chain.Side) {
	p := &preparedDeck{referee: r, deck: deck, side: side, next: deck.Task(0)}
	side.Work = p.work
	*decks = append(*decks, p)
}

// dropThoseOf drops each deck that this seat has a part in.
func (decks *preparedDecks) dropThoseOf(seat int) {
	*decks = slices.DeleteFunc(*decks, func(p *preparedDeck) bool {
		if p.deck.Seats.Has(seat) {
			p.referee.chain.DropSide(p.side)
		}
		return p.deck.Seats.Has(seat)
	})
}

// check verifies the steps that have reached the log since it was last called.
func (p *preparedDeck) check() {
	for _, m := range p.side.Steps()[len(p.accepted):] {
		if p.invalid == nil {
			p.invalid = p.next.Accept(p.referee.position(m.Seat, m.Head), m.Body)
		}
		if p.invalid == nil {
			p.advance()
		}
	}
}

func (p *preparedDeck) advance() {
	p.accepted = append(p.accepted, p.next.Step)
	if !p.done() {
		p.next = p.deck.Task(len(p.accepted))
	}
}

func (p *preparedDeck) done() bool { return len(p.accepted) == len(p.deck.Order) }

// work is what a seat does for the deck in its spare time. It may run while the seat's
// player thinks, so it tells no event and touches nothing of the table's.
func (p *preparedDeck) work() []byte {
	p.check()
	if p.invalid != nil || p.done() || p.next.Seat != p.referee.Seat() {
		return nil
	}
	return p.referee.makeBody(p.next, p.side.Head())
}

// take finishes and returns the oldest prepared deck of n cards. It returns nil
// if there is none, or if that cannot be used.
func (decks *preparedDecks) take(ctx context.Context, t *Table, n int) (*cards.Preparation, error) {
	i := slices.IndexFunc(*decks, func(p *preparedDeck) bool { return p.deck.Cards == n })
	if i < 0 || t.referee.failure != nil {
		return nil, t.referee.failure
	}
	// Whatever happens now, the deck is never offered again.
	p := (*decks)[i]
	*decks = slices.Delete(*decks, i, i+1)
	defer t.referee.chain.DropSide(p.side)

	// A seat that did not shuffle the deck could not trust it, and one that did but is
	// not in the hand would take its lock with it.
	t.dealer.Begin()
	if p.deck.Seats != t.dealer.InHand {
		return nil, nil
	}
	if err := p.finish(ctx); err != nil {
		return nil, t.referee.failure // which is nil if it was only that a seat went out
	}
	return p.deck, nil
}

// finish makes the side chain part of the table's history, and awaits the steps that
// are left, each with the full time limit.
func (p *preparedDeck) finish(ctx context.Context) error {
	r := p.referee
	first := r.Number()
	r.failure = r.chain.Take(p.side)
	if r.failure != nil {
		return r.failure
	}
	p.check()
	for i, step := range p.accepted {
		r.table.Tell(numbered(first+i, step))
	}
	if p.invalid != nil {
		r.Convict(first+len(p.accepted), p.next.Step, p.invalid)
		return p.invalid
	}
	for !p.done() {
		if err := r.play(ctx, chain.Round{Side: p.side}, []cards.Task{p.next}); err != nil {
			return err
		}
		p.advance()
	}
	return nil
}
