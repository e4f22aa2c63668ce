package variants_test

import (
	"flag"
	"slices"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
)

var update = flag.Bool("update", false, "write the golden logs and their stories again")

// Each golden log has a fold, a raise, and for a draw game some discards.
func TestGoldenLogs(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ int, variant poker.Variant) {
		base := "testdata/" + variant.Name
		if *update {
			pokertest.WriteGolden(t, base, oneHand(variant, 100), pokertest.Eager(), pokertest.Timid(), pokertest.Eager())
		}
		pokertest.CheckGolden(t, base, func(config protocol.Config) (pokertest.Match, error) {
			rules, err := variant.Parse(config)
			return pokertest.Of(variant, rules), err
		})
	})
}

// Every seat proves its own steps and verifies the others'. Nobody folds, so every card is dealt.
func BenchmarkSixSeats(b *testing.B) {
	const seats, hands = 6, 5
	for _, variant := range variants.All() {
		b.Run(variant.Name, func(b *testing.B) {
			match := pokertest.Of(variant, poker.Standard(1000, hands))
			config, err := match.Config(protocol.Config{Seats: seats})
			pokertest.Must(b, err)
			room := protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Player: pokertest.Eager()}}, seats)}
			for b.Loop() {
				_, err := protocol.Local(b.Context(), config, room, match.Play)
				pokertest.Must(b, err)
			}
			b.ReportMetric(float64(b.N*hands)/b.Elapsed().Seconds(), "hands/s")
		})
	}
}
