// Hearts plays a hand of Hearts among four bots. It shows passing cards in private,
// and a rule about hidden cards, following suit, that can only be checked afterwards.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/protocol"
)

func main() {
	room := protocol.Room{Player: protocol.PlayerFunc(bot), Seats: []protocol.Seat{{Observer: narrate}}}
	outcomes, err := protocol.Local(context.Background(), protocol.Config{Seats: seats, Game: "hearts"}, room, hearts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("points:", outcomes[0].Result)
}
