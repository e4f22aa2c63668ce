package protocol

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
)

// A Card is a handle to one card of one participant's [Table]. It stays the same
// when the card is dealt, passed or opened, and dies when the card is mucked or
// shuffled, or its hand ends. A secret [Pick] moves cards among their handles. Handles
// may be compared, and be map keys.
type Card struct{ card *cards.Card }

// Face returns the card's index in its deck, if it is face up. Private faces are
// in a [View].
func (c Card) Face() (face int, up bool) { return c.card.Face() }

// String gives the handle's number, which is the same for every participant.
func (c Card) String() string { return c.card.String() }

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
func (p Pile) Without(others ...Card) Pile {
	gone := make(map[Card]bool, len(others))
	for _, c := range others {
		gone[c] = true
	}
	return slices.DeleteFunc(slices.Clone(p), func(c Card) bool { return gone[c] })
}

// unwrap returns the cards behind some handles.
func unwrap(handles []Card) []*cards.Card {
	behind := make([]*cards.Card, len(handles))
	for i, handle := range handles {
		behind[i] = handle.card
	}
	return behind
}

// wrap returns handles to some cards, and passes an operation's error on.
func wrap(behind []*cards.Card, err error) (Pile, error) {
	if err != nil || behind == nil {
		return nil, err
	}
	pile := make(Pile, len(behind))
	for i, c := range behind {
		pile[i] = Card{c}
	}
	return pile, nil
}
