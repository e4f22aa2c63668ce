package phh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
)

// MaxPlayers is as many as one deck can serve at hold'em. Other variants have fewer.
const MaxPlayers = 23

// known is the variants that a history can name. Nothing changes them.
var known = sync.OnceValue(variants.All)

// codeOf returns what a history calls a variant.
func codeOf(variant *poker.Variant) string { return cmp.Or(variant.Code, variant.Name) }

func missing(key string) error { return fmt.Errorf("the field %s is missing", key) }

func (h *History) variant() (*poker.Variant, error) {
	if h.Variant == "" {
		return nil, missing("variant")
	}
	all := known()
	for i := range all {
		if codeOf(&all[i]) == h.Variant {
			return &all[i], nil
		}
	}
	var codes []string
	for i := range all {
		codes = append(codes, codeOf(&all[i]))
	}
	return nil, fmt.Errorf("the variant is %.20q, which is none of %s", h.Variant, strings.Join(codes, ", "))
}

func (h *History) check(variant *poker.Variant) error {
	if len(variant.Rounds) == 0 || variant.Rounds[0].Down < 1 {
		return fmt.Errorf("the variant %q has no Rounds to replay by", variant.Name)
	}
	_, _, board := variant.Totals()
	players, most := len(h.StartingStacks), (variant.DeckSize()-board)/(variant.Rounds[0].Down+variant.Rounds[0].Up)
	fixed, blinds := variant.Limit == poker.FixedLimit, variant.Opening == poker.ByPosition
	switch {
	case !fixed && h.MinBet == nil:
		return missing("min_bet")
	case fixed && h.SmallBet == nil:
		return missing("small_bet")
	case fixed && h.BigBet == nil:
		return missing("big_bet")
	case blinds && h.Blinds == nil:
		return missing("blinds_or_straddles")
	case !blinds && h.BringIn == nil:
		return missing("bring_in")
	case h.Actions == nil:
		return missing("actions")
	case h.StartingStacks == nil:
		return missing("starting_stacks")
	case players < 2 || players > most:
		return fmt.Errorf("a hand has 2 to %d players, but starting_stacks lists %d", most, players)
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

// setup returns how the hand begins, if short forced bets are called in full.
func (h *History) setup(variant *poker.Variant, s scale) (poker.Setup, error) {
	var tooLong error
	chips := func(a Amount) poker.Chips {
		c, err := s.chips(a)
		tooLong = cmp.Or(tooLong, err)
		return c
	}
	players := make([]int, len(h.StartingStacks))
	for i := range players {
		players[i] = i
	}
	setup := poker.Setup{
		Seats: make([]poker.Stake, len(players)), Button: len(players) - 1, TrimAntes: h.TrimAntes,
		Limit: variant.Limit, Lenient: true, FullBringIn: true,
	}
	if variant.Limit == poker.FixedLimit {
		setup.MinBet, setup.BigBet = chips(*h.SmallBet), chips(*h.BigBet)
	} else {
		setup.MinBet = chips(*h.MinBet)
	}
	if variant.Opening != poker.ByPosition {
		setup.BringIn = chips(*h.BringIn)
	}
	for i, player := range poker.BlindOrder(players) {
		if h.StartingStacks[player].Units <= 0 {
			return setup, errors.New("starting_stacks: every stack must be above zero")
		}
		var blind poker.Chips
		if h.Blinds != nil {
			blind = chips(h.Blinds[i])
		}
		setup.Seats[player] = poker.Stake{Stack: chips(h.StartingStacks[player]), Ante: chips(h.Antes[i]), Blind: max(blind, 0), Post: max(-blind, 0)}
	}
	return setup, tooLong
}

// asPosted returns the setup in which a forced bet counts only for what its player can
// post, and whether that could make a difference.
func asPosted(inFull poker.Setup) (posted poker.Setup, differs bool) {
	posted = inFull
	posted.FullBringIn = false
	for seat, stake := range inFull.Seats {
		left := max(stake.Stack-stake.Ante, 0)
		if left >= max(stake.Blind, inFull.BringIn) {
			continue
		}
		if !differs {
			posted.Seats, differs = slices.Clone(posted.Seats), true
		}
		posted.Seats[seat].Blind = min(stake.Blind, left)
	}
	return posted, differs
}
