package game_test

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func ExampleDeal() {
	rules := game.Deal{Cards: 2, Board: 5, Hands: 1}
	config, err := rules.Config(protocol.Config{Seats: 3})
	if err != nil {
		fmt.Println(err)
		return
	}
	seats, err := protocol.Local(context.Background(), config, protocol.Room{}, rules.Play)
	if err != nil {
		fmt.Println(err)
		return
	}
	for i, seat := range seats {
		_, seen := game.Standard().Seen(seat.View, seat.Result.Hands[1][0])
		fmt.Printf("seat %d has seen seat 1's first card: %v\n", i, seen)
	}
	// Output:
	// seat 0 has seen seat 1's first card: false
	// seat 1 has seen seat 1's first card: true
	// seat 2 has seen seat 1's first card: false
}

func ExampleParseCards() {
	fmt.Println(game.ParseCards("10s, J♦ qh"))
	// Output: [Ts Jd Qh] <nil>
}
