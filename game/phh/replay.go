package phh

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
)

// MaxPlayers is as many as one deck can serve.
const MaxPlayers = (52 - holdem.BoardCards) / holdem.HoleCards

// Replay plays the hand by the rules, and compares what comes out with the recorded
// result. The smallest chip is the finest decimal place anywhere in the hand.
//
// The error names the first illegal action and why, or what else keeps the hand
// from being played to its end.
func (h *History) Replay() (Outcome, error) {
	if err := h.check(); err != nil {
		return Outcome{}, err
	}
	var s scale
	s.admit(*h.MinBet)
	for _, c := range h.columns() {
		s.admit(*c.amounts...)
	}
	// An action that does not parse is reported only if those before it are legal.
	actions := make([]action, 0, len(h.Actions))
	var unparsed error
	for _, text := range h.Actions {
		var a action
		if a, unparsed = parseAction(text, len(h.StartingStacks)); unparsed != nil {
			break
		}
		s.admit(a.amount)
		actions = append(actions, a)
	}

	t, err := newTable(h, s)
	if err != nil {
		return Outcome{}, err
	}
	for i, text := range h.Actions {
		if err = unparsed; i < len(actions) {
			err = t.apply(actions[i])
		}
		if err != nil {
			return Outcome{}, fmt.Errorf("action %d, %.60q: %w", i+1, text, err)
		}
	}
	pots, err := t.settle()
	if err != nil {
		return Outcome{}, err
	}
	return t.outcome(h, pots)
}

func (h *History) check() error {
	missing := func(key string) error { return fmt.Errorf("the field %s is missing", key) }
	players := len(h.StartingStacks)
	switch {
	case h.Variant == "":
		return missing("variant")
	case h.Variant != NoLimitHoldem:
		return fmt.Errorf("the variant is %.20q, and only %q, no-limit Texas hold'em, can be replayed", h.Variant, NoLimitHoldem)
	case h.MinBet == nil:
		return missing("min_bet")
	case h.Actions == nil:
		return missing("actions")
	case h.StartingStacks == nil:
		return missing("starting_stacks")
	case players < 2 || players > MaxPlayers:
		return fmt.Errorf("a hand has 2 to %d players, but starting_stacks lists %d", MaxPlayers, players)
	}
	for _, c := range h.columns() {
		switch {
		case *c.amounts == nil && c.required:
			return missing(c.key)
		case *c.amounts != nil && len(*c.amounts) != players:
			return fmt.Errorf("%s needs an amount for each of the %d players, but has %d", c.key, players, len(*c.amounts))
		}
	}
	return nil
}

func (h *History) setup(s scale) (poker.Setup, error) {
	var tooLong error
	chips := func(a Amount) poker.Chips {
		c, err := s.chips(a)
		if tooLong == nil {
			tooLong = err
		}
		return c
	}
	players := make([]int, len(h.StartingStacks))
	for i := range players {
		players[i] = i
	}
	setup := poker.Setup{Seats: make([]poker.Stake, len(players)), Button: len(players) - 1, MinBet: chips(*h.MinBet), TrimAntes: h.TrimAntes}
	for i, player := range poker.BlindOrder(players) {
		if h.StartingStacks[player].Units <= 0 {
			return setup, errors.New("starting_stacks: every stack must be above zero")
		}
		blind := chips(h.Blinds[i])
		setup.Seats[player] = poker.Stake{Stack: chips(h.StartingStacks[player]), Ante: chips(h.Antes[i]), Blind: max(blind, 0), Post: max(-blind, 0)}
	}
	return setup, tooLong
}
