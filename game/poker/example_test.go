package poker_test

import (
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
)

func ExampleRank() {
	cards, _ := game.ParseCards("Kc Kd 4h 4s 2c 2d As")
	fmt.Println(poker.Rank(cards))
	// Output: two pair, kings and fours <nil>
}

func ExampleBetting() {
	b, _ := poker.NewBetting(poker.Setup{
		Seats:  []poker.Stake{{Stack: 100, Blind: 1}, {Stack: 300, Blind: 2}, {Stack: 300}},
		Button: 2, MinBet: 2,
	})
	_ = b.Act(poker.Action{Verb: poker.Raise, To: 300})
	for b.Turn() != poker.Nobody {
		_ = b.Act(poker.Action{Verb: poker.Call})
	}
	for _, pot := range b.Settle([]poker.Strength{3, 2, 1}) {
		fmt.Printf("%+v\n", pot.Winners)
	}
	// Output:
	// [{Seat:0 Amount:300}]
	// [{Seat:1 Amount:400}]
}
