package poker

import (
	"slices"

	"example.com/mentalpoker/protocol"
)

// A lot is cards that are set aside, when the deck is shuffled, for one use in one round.
//
// A seal opens only whole, and only for the recipients that it was made for. In stud a
// fold would shift every later card to another seat, and spoil the seals. So each seat has
// lots of its own, and those of a seat that folds simply stay in the deck. Since nobody
// knows the order of the deck, this changes no odds.
type lot struct {
	round int
	// seat is whose cards these are, or Nobody for the board and for the whole first deal.
	seat       int
	recipients []int
	cards      protocol.Pile
}

// layOut divides the top of a deck among the rounds, for seats listed from the button's
// left. A last round that the deck cannot serve gets no lots.
func layOut(rounds []Round, seats []int, deckSize int) []lot {
	first := slices.Concat(slices.Repeat(seats, rounds[0].Down), protocol.FaceUp(len(seats)*rounds[0].Up))
	lots, left := []lot{{seat: Nobody, recipients: first}}, deckSize-len(first)
	for i := 1; i < len(rounds); i++ {
		round := rounds[i]
		left -= round.Board + len(seats)*round.each()
		if left < 0 {
			break
		}
		if round.Board > 0 {
			lots = append(lots, lot{round: i, seat: Nobody, recipients: protocol.FaceUp(round.Board)})
		}
		if round.each() > 0 {
			for _, seat := range seats {
				lots = append(lots, seatLot(i, round, seat))
			}
		}
	}
	return lots
}

func seatLot(index int, round Round, seat int) lot {
	return lot{round: index, seat: seat, recipients: slices.Concat(slices.Repeat([]int{seat}, round.Down), protocol.FaceUp(round.Up))}
}

func recipientsOf(lots []lot) (deals [][]int) {
	for _, l := range lots {
		deals = append(deals, l.recipients)
	}
	return deals
}

// setAside gives each lot its cards, from the top of the stock.
func (d *dealer) setAside(lots ...lot) {
	for _, l := range lots {
		l.cards = d.stock.Take(len(l.recipients))
		d.lots = append(d.lots, l)
	}
}

// wanted reports whether a lot is for the board or a live seat.
func (d *dealer) wanted(l lot) bool {
	return l.seat == Nobody || d.engine.Account(l.seat).Status == Live
}

// takeLots removes and returns the lots of a round that are still wanted.
func (d *dealer) takeLots(round int) (taken []lot) {
	d.lots = slices.DeleteFunc(d.lots, func(l lot) bool {
		due := l.round == round && d.wanted(l)
		if due {
			taken = append(taken, l)
		}
		return due
	})
	return taken
}

// findLastCards is for stud with so many seats that the deck had no last card for each. It
// takes those cards from the stock and from the lots of folded seats. If there are still
// too few, all share one card.
func (d *dealer) findLastCards() {
	rounds := d.state.Variant.Rounds
	last := len(rounds) - 1
	if !rounds[last].CanBeCommon() || slices.ContainsFunc(d.lots, func(l lot) bool { return l.round == last }) {
		return
	}
	d.lots = slices.DeleteFunc(d.lots, func(l lot) bool {
		if !d.wanted(l) {
			d.stock = slices.Concat(d.stock, l.cards)
		}
		return !d.wanted(l)
	})
	if len(d.stock) < len(d.Live()) {
		d.setAside(lot{round: last, seat: Nobody, recipients: protocol.FaceUp(1)})
		return
	}
	for _, seat := range d.Live() {
		d.setAside(seatLot(last, rounds[last], seat))
	}
}

// coming returns the cards of the lots that are still wanted.
func (d *dealer) coming() (cards protocol.Pile) {
	for _, l := range d.lots {
		if d.wanted(l) {
			cards = append(cards, l.cards...)
		}
	}
	return cards
}
