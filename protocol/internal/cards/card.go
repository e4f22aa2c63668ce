package cards

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

const (
	// Max bounds a deck, and the cards that one operation names.
	Max = 8192
	// Unknown is the face of a card that this participant has not seen.
	Unknown = -1

	// Everyone is the recipient of a card that is dealt face up.
	Everyone = -1
	// Nobody holds a card that is in a stock, or face up on the table.
	Nobody = -2
)

// A Card is one physical card, from one shuffle to the next.
type Card struct {
	locks.Ciphertext
	history

	deck *deck
	// slot is its index in the deck, and number is what it is called.
	slot, number int
	// retired says that no operation may name it again.
	retired bool
	// naming is the latest list of cards that named it.
	naming int

	// holder is the seat that the card is directed to, Everyone, or Nobody.
	holder int
	up     bool
	// known is the face as this participant knows it, or Unknown.
	known int
}

// A deck has one card in each slot, and as many slots as tokens. Mucked cards stay in
// their slots, so that a recovery does not deal them again.
type deck struct {
	dealer *Dealer
	cards  []*Card // nil once the deck is dropped
}

// Face returns the card's index in its deck, if it is face up.
func (c *Card) Face() (face int, up bool) {
	if c == nil || !c.up {
		return Unknown, false
	}
	return c.known, true
}

// String gives the card's number, which is the same for every participant.
func (c *Card) String() string {
	if c == nil {
		return "no card"
	}
	return fmt.Sprintf("card #%d", c.number)
}

// current reports whether the card still has its slot.
func (c *Card) current() bool { return c.deck.cards != nil && c.deck.cards[c.slot] == c }

// delivered reports whether the card has reached a seat, whose lock alone is on it.
func (c *Card) delivered() bool {
	return c.holder >= 0 && c.Locked.Count() == 1 && c.Locked.Has(c.holder)
}

// undelivered returns those of the cards that no seat holds alone.
func undelivered(cards []*Card) []*Card {
	return slices.DeleteFunc(slices.Clone(cards), func(c *Card) bool { return c.up || c.delivered() })
}

func (d *Dealer) owns(c *Card) bool { return c != nil && c.deck.dealer == d }

// Known returns a card's face as this participant knows it, or Unknown.
func (d *Dealer) Known(c *Card) int {
	if !d.owns(c) {
		return Unknown
	}
	return c.known
}

// Encoding returns the bytes of a card's ciphertext, or nil if that has been let go.
func Encoding(c *Card) []byte {
	if !c.Exists() {
		return nil
	}
	return c.deck.dealer.suite.Elements([]*locks.Ciphertext{&c.Ciphertext}).Append(nil)
}

// newCard puts a new card in a slot.
func (d *Dealer) newCard(deck *deck, slot int, ciphertext locks.Ciphertext, h history) *Card {
	d.Handles++
	c := &Card{Ciphertext: ciphertext, history: h, deck: deck, slot: slot, number: d.Handles, holder: Nobody, known: Unknown}
	deck.cards[slot] = c
	return c
}

func (d *Dealer) checkDeckSize(n int) error {
	if n < 1 || n > d.terms.Cards {
		return Refuse("a deck has from 1 to Config.Cards cards, which here is %d, not %d", d.terms.Cards, n)
	}
	return nil
}

// NewDeck returns n face-up cards, in order of face.
func (d *Dealer) NewDeck(n int) ([]*Card, error) {
	if err := d.checkDeckSize(n); err != nil {
		return nil, err
	}
	d.Begin()
	deck := &deck{d, make([]*Card, n)}
	d.decks = append(d.decks, deck)
	for face := range n {
		c := d.newCard(deck, face, d.suite.Token(face), history{seen: seats.All()})
		c.up, c.known = true, face
	}
	d.traceDeck(deck.cards)
	return slices.Clone(deck.cards), nil
}

// Muck retires the cards.
func (d *Dealer) Muck(cards []*Card) error {
	if err := d.check(cards); err != nil {
		return err
	}
	for _, c := range cards {
		c.retired = true
	}
	return nil
}

// Live reports whether an operation may name the card.
func (d *Dealer) Live(c *Card) bool { return d.owns(c) && !c.retired && c.current() && !d.abandoned(c) }

// abandoned reports whether the card's holder is outside the hand.
func (d *Dealer) abandoned(c *Card) bool {
	return c.holder >= 0 && (d.referee.Out(c.holder) != nil || d.handOpen && !d.InHand.Has(c.holder))
}

// ByHolder returns the live cards of each holder. Those that are face up are Everyone's.
func (d *Dealer) ByHolder() map[int][]*Card {
	byHolder := map[int][]*Card{}
	for _, deck := range d.decks {
		for _, c := range deck.cards {
			holder := c.holder
			if c.up {
				holder = Everyone
			}
			if d.Live(c) {
				byHolder[holder] = append(byHolder[holder], c)
			}
		}
	}
	return byHolder
}

// check refuses a list of cards that no operation may name. It allows a card whose holder
// is outside the hand, even if a recovery has taken it back. Each operation deals with
// such cards in its own way.
func (d *Dealer) check(cards []*Card) error {
	if err := d.referee.Failure(); err != nil {
		return err
	}
	if len(cards) > Max {
		return Refuse("%d cards in one operation; the limit is %d", len(cards), Max)
	}
	d.Begin()
	d.namings++
	for _, c := range cards {
		switch {
		case !d.owns(c):
			return Refuse("%v is not of this table", c)
		case c.retired || !c.current() && !d.abandoned(c):
			return Refuse("%v is dead: it was mucked, shuffled or mixed into a new pile, or its hand has ended", c)
		case c.naming == d.namings:
			return Refuse("%v is named twice", c)
		}
		c.naming = d.namings
	}
	return nil
}

// checkHeld is check for cards that must all have one holder, which may be Nobody.
func (d *Dealer) checkHeld(holder int, cards []*Card) error {
	if err := d.check(cards); err != nil {
		return err
	}
	for _, c := range cards {
		switch {
		case c.holder == holder:
		case holder == Nobody:
			return Refuse("%v has been dealt, and must be passed or reshuffled", c)
		default:
			return Refuse("seat %d does not hold %v", holder, c)
		}
	}
	return nil
}

// copiesOf returns the cards' ciphertexts, for an operation to work on.
func copiesOf(cards []*Card) []*locks.Ciphertext {
	values, copies := make([]locks.Ciphertext, len(cards)), make([]*locks.Ciphertext, len(cards))
	for i, c := range cards {
		values[i] = c.Ciphertext
		copies[i] = &values[i]
	}
	return copies
}

func breakSeals(cards []*Card) {
	for _, c := range cards {
		c.BreakSeals()
	}
}
