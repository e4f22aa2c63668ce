package pokertest

import (
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// RandomMatches plays a [RandomMatch] for n seeds from the first, and returns the records.
// Beyond what [Play] checks, no honest seat may be put out, and no seat that
// forfeits may gain.
func RandomMatches(t *testing.T, variant poker.Variant, first, n uint64) (records []*Record) {
	for seed := first; seed < first+n; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rules, setup, players := RandomMatch(seed, Scale(min(variant.MaxSeats, 4), variant.MaxSeats))
			rules.Hands = Scale(2, rules.Hands)
			r, _ := Try(t, Of(variant, rules), setup, players...)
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

func sum(amounts []poker.Chips) (total poker.Chips) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}
