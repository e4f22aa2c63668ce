// Customgroup teaches the engine a new group, the curve secp256k1, and deals in it.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() {
	deck := game.Standard()[game.NewCard(game.Ten, game.Clubs):] // a short deck suits slow arithmetic
	config := protocol.Config{Seats: 2, Cards: len(deck), Group: newGroup()}
	seats, err := protocol.Local(context.Background(), config, protocol.Room{}, game.Deal{Cards: 5, Hands: 1}.Play)
	if err != nil {
		log.Fatal(err)
	}
	for i, seat := range seats {
		fmt.Printf("seat %d holds %v\n", i, deck.Cards(seat.View.Faces(seat.Result.Hands[i])))
	}
	fmt.Println("the deal on", config.Group.Info().Name, "is", seats[0].Verdict)
}
