// Table deals two proved cards to each of six seats, and prints what each one sees.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() {
	seats, err := protocol.Local(context.Background(), protocol.Config{Seats: 6}, protocol.Room{},
		func(ctx context.Context, t *protocol.Table) ([]protocol.Pile, error) {
			stock, err := t.Shuffle(ctx, 52)
			if err != nil {
				return nil, err
			}
			return t.Deal(ctx, stock.Take(2*len(t.InHand())), protocol.RoundRobin)
		})
	if err != nil {
		log.Fatal(err)
	}
	for i, seat := range seats {
		fmt.Printf("seat %d holds %v\n", i, game.Standard().Cards(seat.View.Faces(seat.Result[i])))
	}
}
