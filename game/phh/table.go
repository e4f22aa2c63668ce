package phh

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/poker"
)

// A table is a hand that is being replayed. The rules are its engine's; this checks that
// each action is one that the engine awaits, and says what that is if not.
type table struct {
	scale   scale
	variant *poker.Variant
	engine  *poker.Engine
	players []player

	// used is every card that has been named, and dealt counts those that left the deck.
	used  poker.CardSet
	dealt int

	open  bool // a betting round is under way
	fresh bool // the present betting, or the dealing before it, has had no action yet
	over  bool // the last round has been bet
}

type player struct {
	acted bool // in the latest round of betting
	// spoke says that it has had an action of showing, and shown has the cards that those named.
	spoke    bool
	shown    poker.CardSet
	uncalled poker.Chips
}

func newTable(variant *poker.Variant, setup poker.Setup, s scale) (*table, error) {
	engine, err := poker.NewEngine(variant, setup)
	if err != nil {
		return nil, err
	}
	engine.Next()
	return &table{scale: s, variant: variant, engine: engine, players: make([]player, len(setup.Seats))}, nil
}

// advance opens the betting if the dealing is complete, and begins the next round if the betting is.
func (t *table) advance() {
	if !t.open && !t.over && !t.engine.Dealing() {
		t.engine.OpenBetting()
		t.open, t.fresh = true, true
		for i := range t.players {
			t.players[i].acted = false
		}
	}
	if t.open && t.engine.Turn() == poker.Nobody {
		if seat, uncalled := t.engine.EndRound(); uncalled > 0 {
			t.players[seat].uncalled += uncalled
		}
		t.open, t.fresh = false, true
		t.over = t.won() || !t.engine.Next()
	}
}

// won reports whether all but one have folded.
func (t *table) won() bool {
	standing := 0
	for i := range t.players {
		if t.engine.Account(i).Status != poker.Folded {
			standing++
		}
	}
	return standing == 1
}

func (t *table) dealingFirst() bool {
	_, index := t.engine.Round()
	return index == 0 && !t.open && !t.over
}

// due words what must happen next.
func (t *table) due() string {
	round, _ := t.engine.Round()
	switch {
	case t.dealingFirst():
		return playerName(t.engine.Receiver()) + " has yet to be dealt its hole cards"
	case t.open:
		return fmt.Sprintf("it is %s's turn", playerName(t.engine.Turn()))
	case t.won():
		return "the hand is over, since all but one have folded"
	case t.over && t.engine.Board().Count > 0:
		return "the board and the betting are complete"
	case t.over:
		return "the dealing and the betting are complete"
	case t.engine.Drawer() != poker.Nobody:
		return fmt.Sprintf("it is %s's turn to discard or stand pat", playerName(t.engine.Drawer()))
	case t.engine.Receiver() != poker.Nobody:
		return fmt.Sprintf("%s has yet to be dealt its cards for %q", playerName(t.engine.Receiver()), round.Street)
	}
	return fmt.Sprintf("the betting round is complete, and the %s comes next", round.Street)
}

func (t *table) apply(a action) error {
	if a.code == nothing {
		return nil
	}
	t.passNeedlessTurn(a)
	err := t.dispatch(a)
	if err == nil {
		t.advance()
	}
	return err
}

func (t *table) dispatch(a action) error {
	status := t.engine.Account(a.player).Status
	switch {
	case a.code != dealHole && t.dealingFirst():
		return errors.New(t.due())
	case a.code == dealBoard:
		return t.dealBoard(a)
	case status != poker.Live:
		return fmt.Errorf("%s has %s", playerName(a.player), status)
	case a.code == dealHole:
		return t.dealHole(a)
	case a.code == discard:
		return t.discard(a)
	case a.code == showOrMuck:
		return t.show(a)
	}
	return t.bet(a)
}

// passNeedlessTurn plays a check for a player whose forced bet already covers every
// opponent, if the history skips that turn, as PokerKit does.
func (t *table) passNeedlessTurn(a action) {
	if turn := t.engine.Turn(); t.open && turn != a.player && t.covers(turn) {
		_ = t.engine.Act(poker.Action{Verb: poker.Call}) // a call is always legal
		t.advance()
	}
}

// covers reports whether a player has bet at least all that any opponent could.
func (t *table) covers(player int) bool {
	bet := t.engine.Account(player).Bet
	for other := range t.players {
		if a := t.engine.Account(other); other != player && a.Status == poker.Live && a.Bet+a.Stack > bet {
			return false
		}
	}
	return true
}

// letOpen gives the first turn of a round to this player, if the upcards leave room for
// that. Card rooms break ties in different ways, and a history may not know every upcard.
func (t *table) letOpen(player int) {
	candidates := t.engine.Openers()
	if candidates == nil {
		return
	}
	hidden := func(seat int) bool {
		_, up := t.engine.Held(seat)
		return up.Unknown() > 0
	}
	if slices.ContainsFunc(t.engine.Live(), hidden) {
		candidates = []int{player}
	}
	for _, seat := range candidates {
		t.engine.OpenAt(seat)
		if t.engine.Turn() == player {
			return
		}
	}
	t.engine.OpenBetting()
}

func (t *table) bet(a action) error {
	if t.open && t.fresh && t.engine.Turn() != a.player {
		t.letOpen(a.player)
	}
	p := &t.players[a.player]
	switch {
	case t.engine.Account(a.player).AllIn():
		return fmt.Errorf("%s is all-in", playerName(a.player))
	case !t.open && a.code == checkOrCall && !p.acted && !t.won():
		// Some writers record a check by the last player with chips, whom our rules do not ask.
		p.acted = true
		return nil
	case !t.open || t.engine.Turn() != a.player:
		return fmt.Errorf("out of turn: %s", t.due())
	}
	move, err := t.moveOf(a)
	if err == nil {
		err = t.engine.Act(move)
	}
	if size, ok := errors.AsType[*poker.SizeError](err); ok {
		return errors.New(size.Explain(t.scale.format))
	}
	p.acted, t.fresh = true, false
	return err
}

func (t *table) moveOf(a action) (poker.Action, error) {
	bringsIn := t.fresh && t.engine.Options().BringIn
	switch {
	case a.code == fold:
		return poker.Action{Verb: poker.Fold}, nil
	case a.code == betOrRaise:
		to, err := t.scale.chips(a.amount)
		return poker.Action{Verb: poker.Raise, To: to}, err
	case bringsIn && a.code != postBringIn:
		return poker.Action{}, errors.New("the player must bring in or complete, and has nothing to call")
	case !bringsIn && a.code == postBringIn:
		return poker.Action{}, errors.New("no bring-in is due")
	}
	return poker.Action{Verb: poker.Call}, nil
}
