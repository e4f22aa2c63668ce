package protocol

import (
	"context"
	"slices"

	"example.com/mentalpoker/cipher"
)

// Shuffle returns a new deck of n cards, face down, shuffled by every seat in the
// hand. Its order is secret and uniform as long as one of them is honest.
func (t *Table) Shuffle(ctx context.Context, n int) (Pile, error) {
	deck, err := t.NewDeck(n)
	if err != nil {
		return nil, err
	}
	var stacked *cipher.Permutation
	if t.newDecks++; t.rig.Stack != nil {
		if order := t.rig.Stack(t.newDecks-1, n); order != nil {
			p, err := cipher.NewPermutation(order)
			if err != nil {
				return nil, refuse("a stacked deck of %d has faces from 0 to %d, each at most once", n, n-1)
			}
			stacked = &p
		}
	}
	return t.reshuffle(ctx, deck, stacked)
}

// Reshuffle has every seat in the hand shuffle any cards of one deck, face up,
// private or face down, into a face-down pile. The old handles die. Cards held by
// a seat outside the hand are left out.
func (t *Table) Reshuffle(ctx context.Context, cards []Card) (Pile, error) {
	return t.reshuffle(ctx, cards, nil)
}

func (t *Table) reshuffle(ctx context.Context, cards []Card, stacked *cipher.Permutation) (pile Pile, err error) {
	named, err := t.name(cards)
	if err != nil {
		return nil, err
	}
	if err := oneDeck(named); err != nil {
		return nil, err
	}
	err = t.attempt(ctx, named, nil, func(live []*card) error {
		copies := copiesOf(live)
		if err := t.unify(ctx, copies); err != nil {
			return err
		}
		if err := t.shuffleInTurn(ctx, copies, Shuffling, stacked); err != nil {
			return err
		}
		t.shuffles++
		pile = t.replace(live, copies, t.shuffled(t.shuffles))
		return nil
	})
	return pile, err
}

// Mix has one seat alone shuffle cards, so that the others lose track of any that
// they knew. The cards must be of one deck, and either all held by that seat or
// all undealt. The old handles die. If the seat goes out, it returns its [*Fault].
func (t *Table) Mix(ctx context.Context, seat int, cards []Card) (Pile, error) {
	return t.mix(ctx, seat, cards, func(m *move) turn { return m.turn(Shuffling) })
}

// Arrange is [Table.Mix] into a secret order, which the seat's [Player] gives in
// answer to an [Arrangement].
func (t *Table) Arrange(ctx context.Context, seat int, cards []Card) (Pile, error) {
	return t.mix(ctx, seat, cards, func(m *move) turn {
		u := m.turn(Shuffling)
		u.asks, u.make = true, func(ctx context.Context) ([]byte, error) {
			question := Arrangement{slices.Clone(cards)}
			answer, err := t.consult(ctx, question)
			if err != nil {
				return nil, err
			}
			if m.order, err = question.order(answer); err != nil {
				return nil, illegal(err)
			}
			return m.make(), nil
		}
		return u
	})
}

func (t *Table) mix(ctx context.Context, seat int, cards []Card, turnOf func(*move) turn) (pile Pile, err error) {
	holder := nobody
	if len(cards) > 0 && cards[0].card != nil && cards[0].card.holder != nobody {
		holder = seat
	}
	named, err := t.nameHeld(holder, cards)
	if err != nil {
		return nil, err
	}
	if err := oneDeck(named); err != nil || len(named) == 0 {
		return nil, err
	}
	err = t.attempt(ctx, named, []int{seat}, func(live []*card) error {
		copies := copiesOf(live)
		if err := t.unify(ctx, copies); err != nil {
			return err
		}
		if err := t.turn(ctx, turnOf(t.shuffle(seat, copies, nil))); err != nil {
			return err
		}
		// Otherwise, once the mixer strips a card, it is a ciphertext seen before the mix.
		for _, other := range t.InHand() {
			if other != seat && copies[0].locked.has(other) {
				if err := t.relockAfresh(other, copies).play(ctx, Relocking); err != nil {
					return err
				}
			}
		}
		pile = t.replace(live, copies, commonPast(live))
		for i, c := range pile {
			live[i], c.card.holder = c.card, holder
		}
		return t.commit(ctx, live, copies)
	})
	return pile, err
}

func oneDeck(cards []*card) error {
	if slices.ContainsFunc(cards, func(c *card) bool { return c.deck != cards[0].deck }) {
		return refuse("cards of different decks cannot be shuffled together")
	}
	return nil
}

// unify has each seat whose lock differs from card to card relock them all to one.
func (t *Table) unify(ctx context.Context, cards []*sealed) error {
	for _, seat := range t.InHand() {
		if slices.ContainsFunc(cards, func(s *sealed) bool { return s.lockOf(seat) != cards[0].lockOf(seat) }) {
			if err := t.relockAfresh(seat, cards).play(ctx, Relocking); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) shuffleInTurn(ctx context.Context, cards []*sealed, action Action, stacked *cipher.Permutation) error {
	for _, seat := range t.InHand() {
		if err := t.shuffle(seat, cards, stacked).play(ctx, action); err != nil {
			return err
		}
	}
	return nil
}

// replace kills the old handles, and gives their slots to the shuffled cards.
func (t *Table) replace(old []*card, shuffled []*sealed, p past) Pile {
	pile := make(Pile, len(old))
	for i, c := range old {
		c.retired, c.sealed = true, sealed{}
		pile[i] = Card{t.newCard(c.deck, c.slot, *shuffled[i], p)}
	}
	return pile
}
