package phh

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
)

// An Outcome is what the rules make of a hand.
type Outcome struct {
	FinishingStacks []Amount
	// Recorded says whether the history gives a result: finishing stacks, or else
	// winnings that are not all zero.
	Recorded bool
	// Mismatch says how that result differs from the rules', if it does.
	Mismatch string
}

// settle pays the pots. A hand that is not wholly known loses to any that is.
func (t *table) settle() ([]poker.Pot, error) {
	const stops = "the history stops before the hand ends: "
	live := t.betting.Live()
	if t.open || len(live) > 1 && t.board.count < holdem.BoardCards {
		return nil, errors.New(stops + t.due())
	}
	strengths := make([]poker.Strength, len(t.players))
	for _, seat := range live {
		p := t.players[seat]
		if all := p.hole.known | t.board.known; all.Len() == holdem.HoleCards+holdem.BoardCards {
			strengths[seat] = poker.Evaluate(all)
		} else if len(live) > 1 && !p.shown {
			return nil, fmt.Errorf(stops+"%s has neither shown nor mucked", playerName(seat))
		}
	}
	pots := t.betting.Settle(strengths)
	for _, pot := range pots {
		if w := pot.Winners; len(w) > 1 && strengths[w[0].Seat] == 0 {
			return nil, fmt.Errorf("unknown cards leave the showdown between %s and %s undecided", playerName(w[0].Seat), playerName(w[1].Seat))
		}
	}
	return pots, nil
}

func (t *table) outcome(h *History, pots []poker.Pot) (Outcome, error) {
	var o Outcome
	stacks, winnings := make([]poker.Chips, len(t.players)), make([]poker.Chips, len(t.players))
	for i := range stacks {
		stacks[i] = t.betting.Account(i).Stack
		o.FinishingStacks = append(o.FinishingStacks, t.scale.amount(stacks[i]))
	}
	for _, pot := range pots {
		for _, share := range pot.Winners {
			winnings[share.Seat] += share.Amount
		}
	}

	var err error
	switch {
	case h.FinishingStacks != nil:
		o.Recorded = true
		o.Mismatch, err = t.compare("finishing_stacks", h.FinishingStacks, stacks)
	case slices.ContainsFunc(h.Winnings, func(a Amount) bool { return a.Units != 0 }):
		o.Recorded = true
		o.Mismatch, err = t.compare("winnings", h.Winnings, winnings)
		// Some sites count an uncalled bet as won.
		gross := slices.Clone(winnings)
		for i, p := range t.players {
			gross[i] += p.uncalled
		}
		if mismatch, _ := t.compare("winnings", h.Winnings, gross); mismatch == "" { // any error is already in err
			o.Mismatch = ""
		}
	}
	return o, err
}

// compare words the first difference, and names rake if the file has fewer chips in all.
func (t *table) compare(key string, recorded []Amount, computed []poker.Chips) (mismatch string, err error) {
	var missing poker.Chips
	for _, chips := range computed {
		missing += chips
	}
	for i, a := range recorded {
		chips, err := t.scale.chips(a)
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		if missing = max(missing-max(chips, 0), 0); chips != computed[i] && mismatch == "" {
			mismatch = fmt.Sprintf("%s gives %s %v, and the rules %s", key, playerName(i), a, t.scale.format(computed[i]))
		}
	}
	if missing > 0 {
		mismatch += fmt.Sprintf("; the file is %s short in all, which points to rake", t.scale.format(missing))
	}
	return mismatch, nil
}
