// Crazyeights plays a hand of Crazy Eights among six bots. It shows drawing from a
// stock, reshuffling the discards into a new one, and playing on when a seat goes out.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/protocol"
)

func main() {
	room := protocol.Room{Player: protocol.PlayerFunc(bot), Seats: []protocol.Seat{{Observer: narrate}}}
	outcomes, err := protocol.Local(context.Background(), protocol.Config{Seats: 6, Game: "crazy eights"}, room, crazyEights)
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
