// Hearts plays a hand of Hearts among four bots. It shows passing cards in private,
// and a rule about hidden cards, following suit, that can only be checked afterwards.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"example.com/mentalpoker/protocol"
)

func main() {
	room := protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Player: protocol.PlayerFunc(bot)}}, seats)}
	room.Seats[0].Observer = narrate
	outcomes, err := protocol.Local(context.Background(), protocol.Config{Seats: seats, Game: "hearts"}, room, hearts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("points:", outcomes[0].Result)
}
