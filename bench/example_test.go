package bench_test

import (
	"context"
	"fmt"
	"log"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
)

func ExampleRun() {
	sweep := bench.Sweep{Groups: []group.Group{ristretto255.New()}, Players: []int{2, 4}}
	measured, err := bench.Run(context.Background(), bench.Plan{Cases: sweep.Cases(), Runs: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range measured.Results {
		fmt.Println(r.Players, "players:", r.Deal.Messages, "messages in", r.Deal.Hops, "hops")
	}
	// Output:
	// 2 players: 10 messages in 9 hops
	// 4 players: 20 messages in 17 hops
}
