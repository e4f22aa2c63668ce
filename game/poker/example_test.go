package poker_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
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
		fmt.Println("seat", pot.Winners[0].Seat, "wins", pot.Amount)
	}
	// Output:
	// seat 0 wins 300
	// seat 1 wins 400
}

// Straight poker has five cards each, and one round of betting.
func ExampleVariant() {
	straight := poker.Variant{Name: "straight", Version: 1, MaxSeats: 10, Streets: func(ctx context.Context, h *poker.Hand) error {
		if _, err := h.Deal(ctx, "deal", 5); err != nil {
			return err
		}
		return h.Bet(ctx, protocol.Effect{Withdraw: true})
	}}
	rules := poker.Standard(1000, 1)
	config, err := straight.Config(rules, protocol.Config{Seats: 3})
	if err != nil {
		log.Fatal(err)
	}
	room := protocol.Room{Player: poker.Bot{}}
	outcomes, err := protocol.Local(context.Background(), config, room, func(ctx context.Context, t *protocol.Table) (poker.Standings, error) {
		return straight.Play(ctx, t, rules)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcomes[0].Verdict, "after hand", outcomes[0].Result.Hands)
	// Output: complete after hand 1
}
