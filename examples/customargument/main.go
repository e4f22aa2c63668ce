// Customargument deals at a table whose shuffles are proved by an argument of its
// own, in place of Bayer and Groth's.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() {
	config := protocol.Config{Seats: 2, Argument: cutAndChoose{}}
	seats, err := protocol.Local(context.Background(), config, protocol.Room{}, game.Deal{Cards: 5, Hands: 1}.Play)
	if err != nil {
		log.Fatal(err)
	}
	for i, seat := range seats {
		fmt.Printf("seat %d holds %v\n", i, game.Standard().Cards(seat.View.Faces(seat.Result.Hands[i])))
	}
	fmt.Println("the deal with", config.Argument.Name(), "is", seats[0].Verdict)
}
