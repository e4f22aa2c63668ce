package phh_test

import (
	"fmt"
	"log"
	"strings"

	"example.com/mentalpoker/game/phh"
)

func ExampleParse() {
	file := strings.NewReader(`
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [0.10, 0.25]
min_bet = 0.25
starting_stacks = [11.91, 12]
actions = ["d dh p1 ????", "d dh p2 AhKh", "p2 cbr 0.75", "p1 f"]
`)
	hands, err := phh.Parse(file)
	if err != nil {
		log.Fatal(err)
	}
	for history, err := range hands {
		var outcome phh.Outcome
		if err == nil {
			outcome, err = history.Replay()
		}
		fmt.Println(history.Number, outcome.FinishingStacks, err)
	}
	// Output: 1 [11.66 12.25] <nil>
}
