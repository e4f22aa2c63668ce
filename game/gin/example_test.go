package gin_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
)

func Example() {
	match := gin.Match{Target: gin.UsualTarget}
	config, err := match.Config(protocol.Config{Seats: 2})
	if err != nil {
		log.Fatal(err)
	}
	room := protocol.Room{Player: gin.Bot{}}
	outcomes, err := protocol.Local(context.Background(), config, room, match.Play)
	if err != nil {
		log.Fatal(err)
	}
	result := outcomes[0].Result
	fmt.Println(outcomes[0].Verdict, result.Totals[result.Winner] >= match.Target)
	// Output: complete true
}

func ExampleArrange() {
	cards, _ := game.ParseCards("8h 8d 8c 5s 6s 7s Kh Kd Kc 5d")
	fmt.Println(gin.Arrange(gin.SetOf(cards...)))
	// Output: [8c 8d 8h] [Kc Kd Kh] [5s 6s 7s] deadwood 5d (5)
}
