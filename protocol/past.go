package protocol

import "fmt"

// A past is what decides whether a card can still be dealt, or drawn again, fairly.
type past struct {
	// origin is the shuffle that the card stems from, or severalOrigins.
	origin int
	// absent is the seats that had no part in that shuffle, and so cannot trust it.
	absent seatSet
	// seen is the seats that could know the face, going by accepted entries.
	seen seatSet
}

const severalOrigins = -1

// shuffled returns the past of cards that the seats in the hand have just shuffled.
func (t *Table) shuffled(origin int) past {
	p := past{origin: origin, absent: t.everyone}
	for _, seat := range t.InHand() {
		p.absent.remove(seat)
	}
	return p
}

// commonPast is for cards that one seat has mixed: any may be any of the old ones.
func commonPast(cards []*card) past {
	p := cards[0].past
	for _, c := range cards[1:] {
		p.absent.addAll(c.absent)
		p.seen.addAll(c.seen)
		if c.origin != p.origin {
			p.origin = severalOrigins
		}
	}
	return p
}

// noteSeen records who can read each copy. It must not wait for the operation to
// commit: what a seat has seen, a restart does not undo.
func (t *Table) noteSeen(cards []*card, copies []*sealed) {
	for i, s := range copies {
		switch s.locked.count() {
		case 0:
			cards[i].seen = t.everyone
		case 1:
			cards[i].seen.addAll(s.locked)
		}
	}
}

// untrusted reports whether the card is in a stock carried over from a shuffle that
// a seat in the hand missed, and so could be stacked against that seat.
func (t *Table) untrusted(c *card) bool {
	return c.holder == nobody && c.absent.meets(t.hand.in)
}

func (t *Table) checkTrusted(cards []*card) error {
	for _, c := range cards {
		if t.untrusted(c) {
			return fmt.Errorf("%w: %v was shuffled without a seat that is now in the hand, and needs a reshuffle", ErrUnrecoverable, Card{c})
		}
	}
	return nil
}
