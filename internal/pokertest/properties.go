package pokertest

import (
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// RandomMatches plays a [RandomMatch] for each seed below n, and returns the records.
// Beyond what [Play] checks, no honest seat may be put out, and no seat that
// forfeits may gain.
func RandomMatches(t *testing.T, n uint64, maxSeats int, match func(poker.Rules) Match) (records []*Record) {
	for seed := range n {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rules, setup, players := RandomMatch(seed, maxSeats)
			r, _ := Try(t, match(rules), setup, players...)
			records = append(records, r)
			if total := sum(r.Result.Stacks); total != rules.Stack*poker.Chips(len(players)) {
				t.Errorf("%d chips are left", total)
			}
			for _, fault := range r.Out {
				faulty := func(f protocoltest.Fault) bool { return f.Seat == fault.Seat && f.Kind != protocoltest.Restart }
				if fault.Cause != protocol.Left && !slices.ContainsFunc(setup.Faults, faulty) {
					t.Errorf("an honest seat is out: %v", fault)
				}
			}
			for _, result := range r.Results {
				for _, seat := range result.Forfeited {
					if result.Net[seat] > 0 {
						t.Errorf("seat %d forfeits, yet gains: %v", seat, result)
					}
				}
			}
		})
	}
	return records
}

// Lasts fails unless bots play a match of 25 hands to its end, with most of them
// still in it, and with some hands shown down and some not.
func Lasts(t *testing.T, match func(poker.Rules) Match, bot protocol.Player) {
	const seats, hands = 6, 25
	r := Play(t, match(poker.Standard(1000, hands)), protocoltest.Setup{}, slices.Repeat([]protocol.Player{bot}, seats)...)
	solvent := slices.DeleteFunc(r.Result.Stacks, func(stack poker.Chips) bool { return stack == 0 })
	shown := slices.DeleteFunc(r.Results, func(result poker.Result) bool { return result.Shown == nil })
	if r.Result.Hands != hands || len(solvent) <= seats/2 || len(shown) < 2 || len(shown) > hands-2 {
		t.Errorf("%d hands with %d showdowns left the stacks %v", r.Result.Hands, len(shown), solvent)
	}
}

func sum(amounts []poker.Chips) (total poker.Chips) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}
