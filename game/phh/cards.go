package phh

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
)

// shortOf reports whether the deck may lack this many more cards. A history does not say
// whether cards were burnt, so it allows for one before each round but the first.
func (t *table) shortOf(cards int) bool {
	_, burnt := t.engine.Round()
	return t.dealt+burnt+cards > t.variant.DeckSize()
}

// name notes cards that have become known, unless they cannot be where the history says.
func (t *table) name(fresh poker.CardSet) error {
	taken := t.used
	if t.shortOf(0) {
		// Once the deck has run out, discards and folded hands are shuffled and dealt again.
		taken = t.engine.Board().Known
		for _, seat := range t.engine.Live() {
			held, _ := t.engine.Held(seat)
			taken |= held.Known
		}
	}
	if twice := fresh & taken; twice != 0 {
		return appearsTwice(twice)
	}
	if t.variant.Lowest > game.Two {
		if foreign := fresh &^ poker.SetOf(t.variant.Deck()...); foreign != 0 {
			return fmt.Errorf("%v is not in this variant's deck", foreign.Cards()[0])
		}
	}
	t.used |= fresh
	return nil
}

func (t *table) takeFromDeck(cards []game.Card) error {
	t.dealt, t.fresh = t.dealt+len(cards), false
	return t.name(poker.CardsIn(cards).Known)
}

func (t *table) dealHole(a action) error {
	round, index := t.engine.Round()
	held, _ := t.engine.Held(a.player)
	switch owed, count := t.engine.Owed(a.player), len(a.cards); {
	case count > 0 && count <= owed:
	case index == 0 && (t.dealingFirst() || t.fresh):
		return fmt.Errorf("a player gets %d hole cards, not %d", round.Down+round.Up, held.Count+count)
	case owed == 0:
		return fmt.Errorf("%s is due no cards: %s", playerName(a.player), t.due())
	default:
		return fmt.Errorf("%s is due %d of these cards, not %d", playerName(a.player), owed, count)
	}
	if err := t.takeFromDeck(a.cards); err != nil {
		return err
	}
	t.engine.Give(a.player, a.cards)
	return nil
}

func (t *table) dealBoard(a action) error {
	round, index := t.engine.Round()
	beginsLastRound := !t.open && !t.over && t.fresh && index == len(t.variant.Rounds)-1
	if beginsLastRound && round.CanBeCommon() && t.shortOf(len(t.engine.Live())) {
		t.engine.MakeCommon()
	}
	switch owed := t.engine.BoardOwed(); {
	case owed == 0:
		return errors.New(t.due())
	case len(a.cards) != owed:
		return fmt.Errorf("the %s adds %d to the board, not %d", round.Street, owed, len(a.cards))
	}
	if err := t.takeFromDeck(a.cards); err != nil {
		return err
	}
	t.engine.Lay(a.cards)
	return nil
}

func (t *table) discard(a action) error {
	if t.engine.Drawer() != a.player {
		return fmt.Errorf("out of turn: %s", t.due())
	}
	held, _ := t.engine.Held(a.player)
	cards := poker.CardsIn(a.cards)
	// A card that the deal left unknown may be named only as it is discarded.
	fresh := cards.Known &^ held.Known
	switch {
	case cards.Count > held.Count:
		return fmt.Errorf("%s has %d cards to discard, not %d", playerName(a.player), held.Count, cards.Count)
	case fresh.Len()+cards.Unknown() > held.Unknown():
		return fmt.Errorf("%s was dealt other cards: %v", playerName(a.player), held.Known.Cards())
	}
	if err := t.name(fresh); err != nil {
		return err
	}
	t.engine.Discard(a.player, cards)
	return nil
}

func (t *table) show(a action) error {
	p := &t.players[a.player]
	held, up := t.engine.Held(a.player)
	cards := poker.CardsIn(a.cards)
	if a.asDealt {
		cards = held
	}
	switch {
	case t.open || !t.over && t.engine.Turn() != poker.Nobody:
		return fmt.Errorf("cards are shown or mucked only once all betting is over, but %s", t.due())
	case cards.Count == 0:
		t.engine.Muck(a.player)
		return nil
	case cards.Count != held.Count:
		return fmt.Errorf("a player shows %d cards, not %d; write ?? for one that stays hidden", held.Count, cards.Count)
	case (held.Known | cards.Known).Len() > held.Count:
		return fmt.Errorf("%s was dealt other cards: %v", playerName(a.player), held.Known.Cards())
	}
	if err := t.name(cards.Known &^ held.Known); err != nil {
		return err
	}
	// A hand that is kept partly hidden is not shown, even if the deal names its cards.
	p.spoke, p.shown = true, p.shown|cards.Known
	visible := (p.shown | up.Known) & (held.Known | cards.Known)
	t.engine.Show(a.player, cards.Known, visible.Len() < held.Count)
	return nil
}
