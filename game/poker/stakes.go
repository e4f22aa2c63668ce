package poker

import (
	"fmt"
	"slices"
)

// A match names its stakes by the blinds, whatever the variant. Under a fixed limit the
// small bet is the big blind, and the big bet is twice that. A variant that opens by
// upcards has no blinds, and gets an ante and a bring-in in the usual proportions.

// bringIn is three tenths of the small bet. It must be less than that bet, so there is
// none if the bet is a single chip.
func bringIn(smallBet Chips) Chips { return min(max(smallBet*3/10, 1), smallBet-1) }

// studAnte is the ante that the match sets, or else a tenth of the small bet.
func studAnte(ante, smallBet Chips) Chips {
	if ante > 0 {
		return ante
	}
	return max(smallBet/10, 1)
}

// adapt turns a setup with blinds into one with the variant's forced bets and limit.
func (v Variant) adapt(setup Setup) Setup {
	setup.Limit = v.Limit
	if v.Limit == FixedLimit {
		setup.BigBet = 2 * setup.MinBet
	}
	if v.Opening == ByPosition {
		return setup
	}
	setup.BringIn = bringIn(setup.MinBet)
	setup.Seats = slices.Clone(setup.Seats)
	for _, seat := range setup.Clockwise() {
		stake := setup.Seats[seat]
		setup.Seats[seat] = Stake{Stack: stake.Stack, Ante: studAnte(stake.Ante, setup.MinBet)}
	}
	return setup
}

// orbitCost is what a seat that folds every hand pays while the button goes once round so
// many seats. In stud it expects to bring in once.
func (v Variant) orbitCost(r Rules, seats int) Chips {
	if v.Opening != ByPosition {
		return bringIn(r.BigBlind) + studAnte(r.Ante, r.BigBlind)*Chips(seats)
	}
	return r.SmallBlind + r.BigBlind + r.Straddle + r.Ante*Chips(seats)
}

// stakes words what the variant makes of some blinds, as in "blinds 5/10, ante 1".
func (v Variant) stakes(small, big, straddle, ante Chips) string {
	limit := ""
	if v.Limit == FixedLimit {
		limit = fmt.Sprintf("bets %d/%d, ", big, 2*big)
	}
	if v.Opening != ByPosition {
		return fmt.Sprintf("%sante %d, bring-in %d", limit, studAnte(ante, big), bringIn(big))
	}
	text := fmt.Sprintf("%sblinds %d/%d", limit, small, big)
	if straddle > 0 {
		text += fmt.Sprint(", straddle ", straddle)
	}
	if ante > 0 {
		text += fmt.Sprint(", ante ", ante)
	}
	return text
}
