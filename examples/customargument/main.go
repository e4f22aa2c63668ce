// Customargument deals at a table whose shuffles are proved by another argument
// than Bayer and Groth's. To write your own, start from a copy of package cutandchoose,
// which is one short file. This program's tests then show how to try it against cheats.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/cipher/proof/cutandchoose"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() {
	config := protocol.Config{Seats: 2, Argument: cutandchoose.Argument{}}
	seats, err := protocol.Local(context.Background(), config, protocol.Room{}, game.Deal{Cards: 5, Hands: 1}.Play)
	if err != nil {
		log.Fatal(err)
	}
	for i, seat := range seats {
		fmt.Printf("seat %d holds %v\n", i, game.Standard().Cards(seat.View.Faces(seat.Result.Hands[i])))
	}
	fmt.Println("the deal with", config.Argument.Name(), "is", seats[0].Verdict)
}
