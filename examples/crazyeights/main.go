// Crazyeights plays a hand of Crazy Eights among six bots. It shows drawing from a
// stock, reshuffling the discards into a new one, and playing on when a seat goes out.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"example.com/mentalpoker/protocol"
)

func main() {
	seats := slices.Repeat([]protocol.Seat{{Player: protocol.PlayerFunc(bot)}}, 6)
	seats[0].Observer = narrate
	config := protocol.Config{Seats: len(seats), Game: "crazy eights"}
	outcomes, err := protocol.Local(context.Background(), config, protocol.Room{Seats: seats}, crazyEights)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcomes[0].Result)
}

// narrate prints the game's events and any faults, but not the protocol's steps.
func narrate(_ protocol.View, event protocol.Event) {
	if _, isStep := event.(protocol.Step); !isStep {
		fmt.Println(event)
	}
}
