package phh

import (
	"errors"
	"fmt"
	"slices"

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
	live := t.engine.Live()
	if t.open || t.dealingFirst() || len(live) > 1 && !t.over {
		return nil, errors.New(stops + t.due())
	}
	for _, seat := range live {
		if held, _ := t.engine.Held(seat); held.Unknown() > 0 && len(live) > 1 && !t.players[seat].spoke {
			return nil, fmt.Errorf(stops+"%s has neither shown nor mucked", playerName(seat))
		}
	}
	strengths := t.engine.Strengths(t.variant.Ranking)
	pots := t.engine.Award()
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
		stacks[i] = t.engine.Account(i).Stack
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
		// The file is taken to do so if that fits, or if it pays more than the pots hold.
		mismatch, _ := t.compare("winnings", h.Winnings, gross) // any error is already in err
		if mismatch == "" || t.exceeds(h.Winnings, winnings) && !t.exceeds(h.Winnings, gross) {
			o.Mismatch = mismatch
		}
	}
	return o, err
}

// exceeds reports whether any recorded amount is more than the one computed.
func (t *table) exceeds(recorded []Amount, computed []poker.Chips) bool {
	for i, a := range recorded {
		if chips, err := t.scale.chips(a); err == nil && chips > computed[i] {
			return true
		}
	}
	return false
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
