package draw_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// Two players fold whenever they can, and leave any other question to the bot.
func Example() {
	rules := draw.Rules(poker.Standard(1000, 3))
	config, err := rules.Config(protocol.Config{Seats: 2})
	if err != nil {
		log.Fatal(err)
	}
	timid := protocol.PlayerFunc(func(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		if _, betting := question.(poker.Turn); betting {
			return poker.Action{Verb: poker.Fold}.Move(), nil
		}
		return draw.Bot{}.Move(ctx, view, question)
	})
	room := protocol.Room{Seats: []protocol.Seat{{Name: "Ann", Player: timid}, {Name: "Bob", Player: timid}}}
	room.Seats[0].Observer = func(_ protocol.View, event protocol.Event) {
		if result, ok := event.(poker.Result); ok {
			fmt.Println(result, result.Stacks)
		}
	}
	if _, err := protocol.Local(context.Background(), config, room, rules.Play); err != nil {
		log.Fatal(err)
	}
	// Output:
	// hand 1: Ann wins 10 [1005 995]
	// hand 2: Bob wins 10 [1000 1000]
	// hand 3: Ann wins 10 [1005 995]
}
