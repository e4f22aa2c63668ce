package protocol

import (
	"fmt"
	"slices"
)

// A Card is a handle to one card of one participant's [Table]. It stays the same
// when the card is dealt, passed or opened, and dies when the card is mucked or
// shuffled, or its hand ends. Handles may be compared, and be map keys.
type Card struct{ card *card }

// Face returns the card's index in its deck, if it is face up. Private faces are
// in a [View].
func (c Card) Face() (face int, up bool) {
	if c.card == nil || !c.card.up {
		return Unknown, false
	}
	return c.card.known, true
}

// String gives the handle's number, which is the same for every participant.
func (c Card) String() string {
	if c.card == nil {
		return "no card"
	}
	return fmt.Sprintf("card #%d", c.card.id)
}

// Format prints String under every verb, and so never a private face.
func (c Card) Format(f fmt.State, _ rune) { fmt.Fprint(f, c.String()) }

// MarshalText returns String. A handle cannot be read back.
func (c Card) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// A Pile is cards in order, with the top one first.
type Pile []Card

// Take removes and returns the top n cards. It panics if there are fewer.
func (p *Pile) Take(n int) Pile {
	if n < 0 || n > len(*p) {
		panic(fmt.Sprintf("protocol: taking %d cards from a pile of %d", n, len(*p)))
	}
	top := slices.Clone((*p)[:n])
	*p = (*p)[n:]
	return top
}

// Faces returns the face of each card that is face up, and Unknown for the rest.
func (p Pile) Faces() []int {
	faces := make([]int, len(p))
	for i, c := range p {
		faces[i], _ = c.Face()
	}
	return faces
}

// Without returns the pile less the given cards.
func (p Pile) Without(cards ...Card) Pile {
	gone := make(map[Card]bool, len(cards))
	for _, c := range cards {
		gone[c] = true
	}
	return slices.DeleteFunc(slices.Clone(p), func(c Card) bool { return gone[c] })
}

// nobody is the holder of a card that is in a stock, or face up on the table.
const nobody = Nobody

type card struct {
	sealed
	deck     *deck
	slot, id int
	retired  bool
	naming   int // the latest list that named it

	// holder is the seat that the card is directed to, Everyone, or nobody.
	holder int
	up     bool
	// known is the face as this participant knows it, or Unknown.
	known int
	past
}

// A deck has one card in each slot for each token. Mucked cards stay in their
// slots, so that a recovery does not deal them again.
type deck struct {
	table *Table
	cards []*card // nil once dropped
}

func (c *card) current() bool { return c.deck.cards != nil && c.deck.cards[c.slot] == c }

func (t *Table) newCard(d *deck, slot int, s sealed, p past) *card {
	t.handles++
	d.cards[slot] = &card{sealed: s, deck: d, slot: slot, id: t.handles, holder: nobody, known: Unknown, past: p}
	return d.cards[slot]
}

// NewDeck returns n face-up cards, in order of face, with no message. A table may
// have many decks, but cards of different decks cannot be shuffled together.
func (t *Table) NewDeck(n int) (Pile, error) {
	if n < 1 || n > t.config.Cards {
		return nil, refuse("a deck has from 1 to Config.Cards cards, which here is %d, not %d", t.config.Cards, n)
	}
	t.begin()
	d, pile := &deck{t, make([]*card, n)}, make(Pile, n)
	t.decks = append(t.decks, d)
	for face := range pile {
		c := t.newCard(d, face, t.token(face), past{seen: t.everyone})
		c.up, c.known = true, face
		pile[face] = Card{c}
	}
	return pile, nil
}

func (t *Table) token(face int) sealed {
	return sealed{batch: t.tokens().Deck().Elements(), index: face}
}

// Muck kills the handles, with no message. A mucked card that was never opened
// stays secret for good, except in showdown mode.
func (t *Table) Muck(cards ...Card) error {
	named, err := t.name(cards)
	for _, c := range named {
		c.retired = true
	}
	return err
}

// Live reports whether an operation may name the card: its handle is not dead,
// and it is not held by a seat outside the hand.
func (t *Table) Live(c Card) bool {
	return c.card != nil && c.card.deck.table == t && !c.card.retired && c.card.current() && !t.abandoned(c.card)
}

// abandoned reports whether the card's holder is outside the hand.
func (t *Table) abandoned(c *card) bool {
	return c.holder >= 0 && (t.Out(c.holder) != nil || t.hand.open && !t.hand.in.has(c.holder))
}

// name checks an operation's list of cards. Abandoned cards pass, whether or not a
// recovery has taken them back yet; each operation says what becomes of them.
func (t *Table) name(cards []Card) ([]*card, error) {
	if t.err != nil {
		return nil, t.err
	}
	if len(cards) > MaxCards {
		return nil, refuse("%d cards in one operation; the limit is %d", len(cards), MaxCards)
	}
	t.begin()
	t.namings++
	named := make([]*card, len(cards))
	for i, handle := range cards {
		c := handle.card
		switch {
		case c == nil || c.deck.table != t:
			return nil, refuse("%v is not of this table", handle)
		case c.retired || !c.current() && !t.abandoned(c):
			return nil, refuse("%v is dead: it was mucked, shuffled or mixed into a new pile, or its hand has ended", handle)
		case c.naming == t.namings:
			return nil, refuse("%v is named twice", handle)
		}
		c.naming, named[i] = t.namings, c
	}
	return named, nil
}

// nameHeld is name for cards that must all have one holder, which may be nobody.
func (t *Table) nameHeld(holder int, cards []Card) ([]*card, error) {
	named, err := t.name(cards)
	for i, c := range named {
		if c.holder != holder && holder == nobody {
			return nil, refuse("%v has been dealt, and must be passed or reshuffled", cards[i])
		} else if c.holder != holder {
			return nil, refuse("seat %d does not hold %v", holder, cards[i])
		}
	}
	return named, err
}

// dropDecks kills every handle but the kept ones, and lets go of the decks, and
// so the keys, that none of those needs.
func (t *Table) dropDecks(kept []*card) {
	keep, needed := map[*card]bool{}, map[*deck]bool{}
	for _, c := range kept {
		keep[c], needed[c.deck] = true, true
	}
	t.decks = slices.DeleteFunc(t.decks, func(d *deck) bool {
		for _, c := range d.cards {
			if c.retired = !keep[c]; !needed[d] {
				c.sealed = sealed{}
			}
		}
		if !needed[d] {
			d.cards = nil
		}
		return !needed[d]
	})
}
