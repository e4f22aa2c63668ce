package variants_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// Big O is pot-limit Omaha with five hole cards, and half of the pot for a low.
func Example() {
	bigO := poker.Variant{
		Name: "big-o", Version: 1, MaxSeats: 9, Limit: poker.PotLimit,
		Rounds: []poker.Round{
			{Street: "preflop", Down: 5},
			{Street: "flop", Board: 3},
			{Street: "turn", Board: 1},
			{Street: "river", Board: 1},
		},
		Ranking: poker.TwoAndThree{Ranking: poker.High{}},
		Low:     poker.TwoAndThree{Ranking: poker.EightOrBetter{}},
	}
	match, err := bigO.Definition().New(protocol.Config{}, map[string]string{"players": "3", "hands": "1"})
	if err != nil {
		log.Fatal(err)
	}
	outcomes, err := protocol.Local(context.Background(), match.Config, protocol.Room{Player: match.Bot}, match.Play)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcomes[0].Verdict)
	// Output: complete
}
