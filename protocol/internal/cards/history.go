package cards

import (
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// A history is what decides whether a card can still be dealt, or drawn again, fairly.
type history struct {
	// origin is the shuffle that the card stems from, or severalOrigins.
	origin int
	// missedShuffle is the seats that had no part in that shuffle, or in a recovery since.
	missedShuffle seats.Set
	// missedRecovery is the seats that had no part in the card's latest recovery.
	missedRecovery seats.Set
	// seen is the seats that could know the face, going by accepted steps.
	seen seats.Set
	// spoiled says that a held round failed while it was dealing the card. Someone may
	// have read it all the same, so it must be drawn again.
	spoiled bool
	// miscounted says that the card may be one of a count that failed.
	miscounted bool
}

const severalOrigins = -1

// shuffled returns the history of cards that the seats in the hand have just shuffled.
func (d *Dealer) shuffled(origin int) history {
	return history{origin: origin, missedShuffle: seats.All().Without(d.InHand)}
}

// commonHistory is for cards that one seat has mixed: any may be any of the old ones.
func commonHistory(cards []*Card) history {
	h := cards[0].history
	for _, c := range cards[1:] {
		h.missedShuffle = h.missedShuffle.Union(c.missedShuffle)
		h.missedRecovery = h.missedRecovery.Union(c.missedRecovery)
		h.seen = h.seen.Union(c.seen)
		h.miscounted = h.miscounted || c.miscounted
		if c.origin != h.origin {
			h.origin = severalOrigins
		}
	}
	return h
}

// noteSeen records who can read each copy. It is called before the operation commits,
// because a seat still knows what it has seen if the operation fails and starts again.
func noteSeen(cards []*Card, copies []*locks.Ciphertext) {
	for i, ciphertext := range copies {
		cards[i].traceLocks(ciphertext)
		switch ciphertext.Locked.Count() {
		case 0:
			cards[i].seen = seats.All()
		case 1:
			cards[i].seen = cards[i].seen.Union(ciphertext.Locked)
		}
	}
}

// untrusted reports whether the card may have been stacked against a seat in the hand.
//
// An undealt card may have been, if the seat missed its shuffle. A card that was dealt before
// the seat came in is trusted, since the game chose to carry it over. But a game cannot tell
// that a recovery took place, so a card from one that the seat missed is never trusted.
func (d *Dealer) untrusted(c *Card) bool {
	return c.holder == Nobody && c.missedShuffle.Meets(d.InHand) || c.missedRecovery.Meets(d.InHand)
}

func (d *Dealer) checkTrusted(cards []*Card) error {
	for _, c := range cards {
		if d.untrusted(c) {
			return unrecoverable("%v was shuffled without a seat that is now in the hand, and needs a reshuffle", c)
		}
	}
	return nil
}
