package protocol

import (
	"context"
	"slices"
)

// Everyone is the recipient of a card that is dealt face up.
const Everyone = -1

// Recipients says who gets card i of a deal: a seat, or [Everyone]. It is given
// the seats that are in the hand as the deal begins.
type Recipients func(i int, inHand []int) int

// RoundRobin deals a card at a time to each seat in the hand.
func RoundRobin(i int, inHand []int) int { return inHand[i%len(inHand)] }

// To deals a card at a time to each of the given recipients. It panics if there are none.
func To(recipients ...int) Recipients {
	if len(recipients) == 0 {
		panic("protocol: a deal to no recipients")
	}
	return func(i int, _ []int) int { return RoundRobin(i, recipients) }
}

// Deal gives out cards that nobody holds, and returns the same handles sorted by
// seat; those dealt to [Everyone] are in no seat's pile. It takes one message from
// each seat, however many cards and recipients there are.
//
// A seat that is outside the hand when the deal ends gets an empty pile, and the
// cards that were meant for it are out of play.
func (t *Table) Deal(ctx context.Context, cards []Card, to Recipients) ([]Pile, error) {
	named, err := t.nameHeld(nobody, cards)
	if err == nil {
		err = t.checkTrusted(named)
	}
	if err != nil {
		return nil, err
	}
	inHand, recipients := t.InHand(), make([]int, len(named))
	if len(inHand) == 0 {
		return nil, errNobodyLeft
	}
	for i := range named {
		recipients[i] = to(i, inHand)
		if err := t.checkSeat(recipients[i]); err != nil && recipients[i] != Everyone {
			return nil, err
		}
	}
	// From here on, whatever happens, these cards cannot go back to a stock.
	for i, c := range named {
		c.holder = recipients[i]
	}
	if err := t.attempt(ctx, named, nil, func(live []*card) error {
		return t.deliver(ctx, live, func(c *card) int { return c.holder })
	}); err != nil {
		return nil, err
	}
	hands := make([]Pile, t.config.Seats)
	for i, seat := range recipients {
		if seat != Everyone && t.hand.in.has(seat) {
			hands[seat] = append(hands[seat], cards[i])
		}
	}
	return hands, nil
}

// Open turns cards face up, whoever holds them, and returns their faces. If a
// holder is out or goes out, it returns that seat's [*Fault]; what the other holders
// had stripped by then can be read in the log, so open each hand by itself if that matters.
func (t *Table) Open(ctx context.Context, cards []Card) ([]int, error) {
	named, err := t.name(cards)
	if err == nil {
		err = t.checkTrusted(named)
	}
	if err != nil {
		return nil, err
	}
	holders := holdersOf(named)
	if err := t.need(holders...); err != nil {
		return nil, err
	}
	for _, c := range named {
		if c.holder == nobody {
			c.holder = Everyone
		}
	}
	if err := t.attempt(ctx, named, holders, func(live []*card) error {
		return t.deliver(ctx, live, func(*card) int { return Everyone })
	}); err != nil {
		return nil, err
	}
	return Pile(cards).Faces(), nil
}

// Show is [Table.Open] for cards that the seat must hold.
func (t *Table) Show(ctx context.Context, seat int, cards []Card) ([]int, error) {
	if _, err := t.nameOwn(seat, cards); err != nil {
		return nil, err
	}
	return t.Open(ctx, cards)
}

// Pass moves cards from the seat that holds them to another, unseen by the rest.
// If either goes out it returns that [*Fault], and the cards stay where they were.
func (t *Table) Pass(ctx context.Context, from, to int, cards []Card) error {
	named, err := t.nameOwn(from, cards)
	if err != nil {
		return err
	}
	return t.attempt(ctx, named, []int{from, to}, func(live []*card) error {
		return t.deliver(ctx, live, func(*card) int { return to })
	})
}

// Peek shows cards to one seat, in its [View], and leaves them where they are. If
// that seat or a holder goes out, it returns that [*Fault].
func (t *Table) Peek(ctx context.Context, seat int, cards []Card) error {
	named, err := t.name(cards)
	if err == nil {
		err = t.checkTrusted(named)
	}
	if err != nil {
		return err
	}
	return t.attempt(ctx, named, append(holdersOf(named), seat), func(live []*card) error {
		copies, err := t.direct(ctx, live, func(*card) int { return seat })
		if err == nil && seat == t.chain.seat {
			t.readPrivate(live, copies)
		}
		return err
	})
}

// Release has a seat strip its lock from undealt cards ahead of time, so that they
// can be dealt without it. Release no more than will be dealt: whoever holds the
// last lock on a card can read it, and from a whole stock can infer the hands.
func (t *Table) Release(ctx context.Context, seat int, cards []Card) error {
	t.begin()
	if err := t.need(seat); err != nil {
		return err
	}
	s, err := t.planStrip(seat, Effect{Release: cards})
	if err == nil {
		err = s.move.play(ctx, Stripping)
	}
	if err != nil {
		return err
	}
	return t.commit(ctx, s.cards, s.copies)
}

// nameOwn is name for cards that a seat must hold.
func (t *Table) nameOwn(seat int, cards []Card) ([]*card, error) {
	if err := t.checkSeat(seat); err != nil {
		return nil, err
	}
	return t.nameHeld(seat, cards)
}

func holdersOf(cards []*card) []int {
	var holders seatSet
	for _, c := range cards {
		if c.holder >= 0 {
			holders.add(c.holder)
		}
	}
	return holders.list()
}

// attempt runs an operation on those of the cards that are not abandoned, until no
// seat drops out of it. It gives up when one of the needed seats has.
func (t *Table) attempt(ctx context.Context, cards []*card, needed []int, operation func(live []*card) error) error {
	for {
		if err := t.need(needed...); err != nil {
			return err
		}
		if t.hand.in.count() == 0 {
			return errNobodyLeft
		}
		live := slices.DeleteFunc(slices.Clone(cards), t.abandoned)
		err := t.recoverLost(ctx, live)
		if err == nil {
			err = operation(live)
		}
		if t.err != nil || !IsFault(err) {
			return err
		}
	}
}
