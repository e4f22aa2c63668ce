package poker

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol"
)

// A dealer plays a hand by its variant's [Variant.Rounds].
type dealer struct {
	*Hand
	// lots are the cards that are set aside for later rounds, and stock is the rest.
	lots  []lot
	stock protocol.Pile
	// discards are those of every draw since the last shuffle. Owed has a seat for each
	// card that is yet to be dealt in this draw.
	discards protocol.Pile
	owed     []int
	// allDealt says that the seats are all-in, and have been dealt their later cards already.
	allDealt bool
}

func (d *dealer) playRounds(ctx context.Context) error {
	d.engine.Next()
	stock, lots, err := d.dealFirst(ctx, d.state.Variant.Rounds)
	if err != nil || !d.Contested() {
		return err
	}
	d.stock = stock
	d.setAside(lots...)
	for {
		if err := d.sealAgain(ctx); err != nil {
			return err
		}
		if err := d.Bet(ctx, d.foldEffect()); err != nil || !d.Contested() || len(d.engine.later()) == 0 {
			return err
		}
		if err := d.runOutIfAllIn(ctx); err != nil || !d.Contested() {
			return err
		}
		d.engine.Next()
		if err := d.dealRound(ctx); err != nil {
			return err
		}
		if len(d.engine.later()) == 0 {
			d.excuseFolded()
		}
	}
}

// sealAgain seals the lots that a recovery has refilled, all at once, so that each later
// round again takes one round trip. Usually there are none, and nothing is sent.
func (d *dealer) sealAgain(ctx context.Context) error {
	if d.allDealt || !d.Contested() {
		return nil
	}
	wanted := slices.DeleteFunc(slices.Clone(d.lots), func(l lot) bool { return !d.wanted(l) })
	return d.Absorb(d.Table.Seal(ctx, d.coming(), recipientsOf(wanted)...))
}

// foldEffect says what else a fold does. If only the board is left to deal, the seat takes
// its lock off those cards, and is not needed again in this hand. Otherwise it stays, and
// takes its lock off each card as that is dealt. It must not unlock cards that might stay
// undealt: from those, the last seats could work out the folded hands by elimination.
func (d *dealer) foldEffect() protocol.Effect {
	if slices.ContainsFunc(d.engine.later(), func(r Round) bool { return r.draws() || r.each() > 0 }) {
		return protocol.Effect{}
	}
	return protocol.Effect{Release: d.coming(), Withdraw: true}
}

// excuseFolded stops awaiting the seats that folded, once nothing is left to deal.
func (d *dealer) excuseFolded() {
	live := d.Live()
	for _, seat := range d.Table.InHand() {
		if !slices.Contains(live, seat) {
			d.Table.Withdraw(seat)
		}
	}
}

// dealRound deals a round after the first.
func (d *dealer) dealRound(ctx context.Context) error {
	round, index := d.engine.Round()
	d.state.Round = index
	if round.draws() {
		return d.playDraw(ctx, round)
	}
	if len(d.engine.later()) == 0 {
		d.findLastCards()
	}
	var board, cards protocol.Pile
	var recipients []int
	hands := make([]protocol.Pile, len(d.state.Seats))
	for _, l := range d.takeLots(index) {
		cards, recipients = append(cards, l.cards...), append(recipients, l.recipients...)
		if l.seat == Nobody {
			board = l.cards
		} else {
			hands[l.seat] = l.cards
		}
	}
	// A board alone is simply opened, unless folded seats are still awaited for it.
	toSeats := len(cards) > len(board)
	if !d.allDealt && (toSeats || len(d.Table.InHand()) > len(d.Live())) {
		if err := d.deliver(ctx, cards, recipients); err != nil || !d.Contested() {
			return err
		}
	}
	if toSeats {
		d.state.Street = round.Street
		d.give(hands)
	} else if round.each() > 0 {
		d.engine.MakeCommon()
	}
	if len(board) == 0 {
		return nil
	}
	return d.turn(ctx, round.Street, board)
}

// runOutIfAllIn shows every live hand if all-ins have ended the betting for good, unless
// the seats have yet to draw. Where the table deals together, the same round opens all the
// cards to come.
func (d *dealer) runOutIfAllIn(ctx context.Context) error {
	if d.engine.Turn() != Nobody || d.engine.drawsToCome() || d.allDealt {
		return nil
	}
	if d.dealsTogether() {
		d.findLastCards()
		d.allDealt = true
		if err := d.deliverDownCards(ctx); err != nil {
			return err
		}
	}
	return d.showAll(ctx, d.coming)
}

// deliverDownCards deals the face-down cards of all later rounds. They are sealed for their
// seats, so to deal and then show them takes two round trips, where opening them for all
// would take one for each seat. Nothing is shown yet, and the upcards to come stay locked.
func (d *dealer) deliverDownCards(ctx context.Context) error {
	var cards protocol.Pile
	var recipients []int
	for _, l := range d.lots {
		for i, recipient := range l.recipients {
			if recipient != protocol.Everyone && d.wanted(l) {
				cards, recipients = append(cards, l.cards[i]), append(recipients, recipient)
			}
		}
	}
	if len(cards) == 0 {
		return nil
	}
	return d.deliver(ctx, cards, recipients)
}
