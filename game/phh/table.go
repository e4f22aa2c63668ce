package phh

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
)

// A table is a hand that is being replayed. The chips are [poker.Betting]'s; this
// adds the cards, and the order of dealing, betting and showing.
type table struct {
	scale   scale
	betting *poker.Betting
	players []player
	board   cards
	used    poker.CardSet

	undealt int  // hole cards
	open    bool // a betting round is under way
}

// cards are count cards, of which some are known.
type cards struct {
	known poker.CardSet
	count int
}

type player struct {
	hole     cards
	acted    bool // since the last deal
	shown    bool
	uncalled poker.Chips
}

func newTable(h *History, s scale) (*table, error) {
	setup, err := h.setup(s)
	if err != nil {
		return nil, err
	}
	t := &table{scale: s, players: make([]player, len(setup.Seats)), undealt: holdem.HoleCards * len(setup.Seats), open: true}
	if t.betting, err = poker.NewBetting(setup); err != nil {
		return nil, err
	}
	t.closeRound()
	return t, nil
}

// closeRound ends the betting round if it is complete.
func (t *table) closeRound() {
	if t.betting.Turn() == poker.Nobody {
		if seat, uncalled := t.betting.EndRound(); uncalled > 0 {
			t.players[seat].uncalled += uncalled
		}
		t.open = false
	}
}

// won reports whether all but one have folded.
func (t *table) won() bool {
	standing := 0
	for i := range t.players {
		if t.betting.Account(i).Status != poker.Folded {
			standing++
		}
	}
	return standing == 1
}

// bettingOver reports whether nobody will bet again in this hand.
func (t *table) bettingOver() bool {
	return !t.open && (t.board.count == holdem.BoardCards || t.betting.Turn() == poker.Nobody)
}

// due words what must happen next.
func (t *table) due() string {
	switch {
	case t.undealt > 0:
		short := slices.IndexFunc(t.players, func(p player) bool { return p.hole.count < holdem.HoleCards })
		return playerName(short) + " has yet to be dealt its hole cards"
	case t.open:
		return fmt.Sprintf("it is %s's turn", playerName(t.betting.Turn()))
	case t.won():
		return "the hand is over, since all but one have folded"
	case t.board.count < holdem.BoardCards:
		street, _ := holdem.NextStreet(t.board.count)
		return fmt.Sprintf("the betting round is complete, and the %s comes next", street)
	}
	return "the board and the betting are complete"
}

func (t *table) apply(a action) error {
	switch {
	case a.code == nothing:
		return nil
	case a.code == dealHole:
		return t.dealHole(a)
	case t.undealt > 0:
		return errors.New(t.due())
	case a.code == dealBoard:
		return t.dealBoard(a)
	}
	if status := t.betting.Account(a.player).Status; status != poker.Live {
		return fmt.Errorf("%s has %s", playerName(a.player), status)
	}
	if a.code == showOrMuck {
		return t.show(a)
	}
	return t.bet(a)
}

// take adds newly known cards to some that are on the table.
func (t *table) take(to *cards, fresh poker.CardSet, count int) error {
	if twice := fresh & t.used; twice != 0 {
		return fmt.Errorf("%v appears twice", twice.Cards()[0])
	}
	t.used, to.known, to.count = t.used|fresh, to.known|fresh, to.count+count
	return nil
}

func (t *table) dealHole(a action) error {
	hole := &t.players[a.player].hole
	if a.count == 0 || hole.count+a.count > holdem.HoleCards {
		return fmt.Errorf("a player gets %d hole cards, not %d", holdem.HoleCards, hole.count+a.count)
	}
	t.undealt -= a.count
	return t.take(hole, a.cards, a.count)
}

func (t *table) dealBoard(a action) error {
	if t.open || t.won() || t.board.count == holdem.BoardCards {
		return errors.New(t.due())
	}
	if street, count := holdem.NextStreet(t.board.count); a.count != count {
		return fmt.Errorf("the %s adds %d to the board, not %d", street, count, a.count)
	}
	for i := range t.players {
		t.players[i].acted = false
	}
	t.open = t.betting.Turn() != poker.Nobody
	return t.take(&t.board, a.cards, a.count)
}

func (t *table) bet(a action) (err error) {
	p, account := &t.players[a.player], t.betting.Account(a.player)
	switch {
	case account.AllIn():
		return fmt.Errorf("%s is all-in", playerName(a.player))
	case !t.open && a.code == checkOrCall && !p.acted && !t.won():
		// Some writers record a check by the last player with chips, whom our rules do not ask.
		p.acted = true
		return nil
	case !t.open || t.betting.Turn() != a.player:
		return fmt.Errorf("out of turn: %s", t.due())
	}
	var move poker.Action
	switch a.code {
	case fold:
		move.Verb = poker.Fold
	case checkOrCall:
		move.Verb = poker.Call
	default:
		move.Verb = poker.Raise
		if move.To, err = t.scale.chips(a.amount); err != nil {
			return err
		}
	}
	if err := t.betting.Act(move); err != nil {
		if size, ok := errors.AsType[*poker.SizeError](err); ok {
			return errors.New(size.Explain(t.scale.format))
		}
		return err
	}
	p.acted = true
	t.closeRound()
	return nil
}

func (t *table) show(a action) error {
	p := &t.players[a.player]
	switch {
	case !t.bettingOver():
		return fmt.Errorf("cards are shown or mucked only once all betting is over, but %s", t.due())
	case a.count == 0 && !a.asDealt:
		t.betting.Muck(a.player)
		return nil
	case a.count != holdem.HoleCards && !a.asDealt:
		return fmt.Errorf("a player shows %d cards, not %d; write ?? for one that stays hidden", holdem.HoleCards, a.count)
	case (p.hole.known | a.cards).Len() > holdem.HoleCards:
		return fmt.Errorf("%s was dealt other cards: %v", playerName(a.player), p.hole.known.Cards())
	}
	p.shown = true
	return t.take(&p.hole, a.cards&^p.hole.known, 0)
}
