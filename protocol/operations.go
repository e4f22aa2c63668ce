package protocol

import (
	"context"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/protocol/internal/cards"
)

const (
	// Everyone is the recipient of a card that is dealt face up.
	Everyone = cards.Everyone
	// Nobody is the holder of a card that has not been dealt.
	Nobody = cards.Nobody
)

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

// NewDeck returns n face-up cards, in order of face, with no message. A table may
// have many decks, but cards of different decks cannot be shuffled together.
func (t *Table) NewDeck(n int) (Pile, error) { return wrap(t.dealer.NewDeck(n)) }

// Shuffle returns a new deck of n cards, face down, shuffled by every seat in the
// hand. Its order is secret and uniform as long as one of them is honest. If those
// seats have such a deck from [Table.Prepare], Shuffle takes that one.
func (t *Table) Shuffle(ctx context.Context, n int) (Pile, error) {
	prepared, err := t.prepared.take(ctx, t, n)
	if err != nil {
		return nil, err
	}
	return wrap(t.dealer.Shuffle(ctx, n, prepared))
}

// Reshuffle has every seat in the hand shuffle any cards of one deck, face up,
// private or face down, into a face-down pile. The old handles die. Cards held by
// a seat outside the hand are left out.
func (t *Table) Reshuffle(ctx context.Context, cards []Card) (Pile, error) {
	return wrap(t.dealer.Reshuffle(ctx, unwrap(cards)))
}

// Mix has one seat alone shuffle cards, so that the others lose track of any that
// they knew. The cards must be of one deck, and either all held by that seat or
// all undealt. The old handles die. If the seat goes out, it returns its [*Fault].
func (t *Table) Mix(ctx context.Context, seat int, cards []Card) (Pile, error) {
	return wrap(t.dealer.Mix(ctx, seat, unwrap(cards), nil))
}

// Arrange is [Table.Mix] into a secret order, which the seat's [Player] gives in
// answer to an [Arrangement].
func (t *Table) Arrange(ctx context.Context, seat int, cards []Card) (Pile, error) {
	return t.AskOrder(ctx, seat, Arrangement{Cards: cards})
}

// AskOrder is [Table.Arrange] with a prompt.
func (t *Table) AskOrder(ctx context.Context, seat int, question Arrangement) (Pile, error) {
	question.Cards = slices.Clone(question.Cards)
	t.announce(seat)
	return wrap(t.dealer.Mix(ctx, seat, unwrap(question.Cards), func(ctx context.Context) (order cipher.Permutation, err error) {
		err = t.decider.consult(ctx, View{t}, question, func(move Move) (refusal error) {
			order, refusal = question.order(move)
			return refusal
		})
		return order, err
	}))
}

// Deal gives out cards that nobody holds, and returns the same handles sorted by
// seat; those dealt to [Everyone] are in no seat's pile. It takes as many messages
// for many cards and recipients as for one.
//
// A seat that is outside the hand when the deal ends gets an empty pile, and the
// cards that were meant for it are out of play.
func (t *Table) Deal(ctx context.Context, cards []Card, to Recipients) ([]Pile, error) {
	recipients, err := t.dealer.Deal(ctx, unwrap(cards), to)
	if err != nil {
		return nil, err
	}
	hands := make([]Pile, t.Seats())
	for i, seat := range recipients {
		if t.dealer.InHand.Has(seat) {
			hands[seat] = append(hands[seat], cards[i])
		}
	}
	return hands, nil
}

// Open turns cards face up, whoever holds them, and returns their faces. If a holder
// is out or goes out, it returns that seat's [*Fault]. The other holders' cards may
// be face up even so. Those that are not may still be readable from the log, so open
// each hand by itself if that matters.
func (t *Table) Open(ctx context.Context, cards []Card) ([]int, error) {
	if err := t.dealer.Open(ctx, unwrap(cards)); err != nil {
		return nil, err
	}
	return Pile(cards).Faces(), nil
}

// Show is [Table.Open] for cards that the seat must hold.
func (t *Table) Show(ctx context.Context, seat int, cards []Card) ([]int, error) {
	if err := t.dealer.Show(ctx, seat, unwrap(cards)); err != nil {
		return nil, err
	}
	return Pile(cards).Faces(), nil
}

// Pass moves cards from the seat that holds them to another, unseen by the rest.
// If either goes out it returns that [*Fault], and the cards stay where they were.
func (t *Table) Pass(ctx context.Context, from, to int, cards []Card) error {
	return t.dealer.Pass(ctx, from, to, unwrap(cards))
}

// Peek shows cards to one seat, in its [View], and leaves them where they are. If
// that seat or a holder goes out, it returns that [*Fault].
func (t *Table) Peek(ctx context.Context, seat int, cards []Card) error {
	return t.dealer.Peek(ctx, seat, unwrap(cards))
}

// Release is an early strip: the seat takes its lock off undealt cards now, so that they
// can be dealt without it.
//
// Only a seat that has nothing at stake should release: the seats that are left could
// read the cards together, and go out if they dislike them. And it should release no
// more than will be dealt, since from a whole stock they could infer the hands.
func (t *Table) Release(ctx context.Context, seat int, cards []Card) error {
	return t.dealer.Release(ctx, seat, unwrap(cards))
}

// Muck kills the handles, with no message. A mucked card that was never opened
// stays secret for good, except in showdown mode.
func (t *Table) Muck(cards ...Card) error { return t.dealer.Muck(unwrap(cards)) }

// Live reports whether an operation may name the card: its handle is not dead,
// and it is not held by a seat outside the hand.
func (t *Table) Live(c Card) bool { return t.dealer.Live(c.card) }
