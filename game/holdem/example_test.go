package holdem_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

func Example() {
	rules := holdem.Rules(poker.Standard(1000, 3)) // stacks of 1,000, blinds 5/10, 3 hands
	config, err := rules.Config(protocol.Config{Seats: 6})
	if err != nil {
		log.Fatal(err)
	}
	room := protocol.Room{Player: holdem.Bot{}}
	outcomes, err := protocol.Local(context.Background(), config, room, rules.Play)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcomes[0].Verdict, "with", len(outcomes[0].Result.Stacks), "stacks")
	// Output: complete with 6 stacks
}
