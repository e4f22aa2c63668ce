package bench_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/bench/loopback"
	"example.com/mentalpoker/bench/report"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/protocol"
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
	// 2 players: 13 messages in 9 hops
	// 4 players: 25 messages in 15 hops
}

// The times vary, so this example is compiled but not run.
func ExampleSweep() {
	myGroup, myArgument := circl.P256(), proof.BayerGroth{}

	sweep := bench.Sweep{
		Groups:    []group.Group{ristretto255.New(), myGroup},
		Arguments: []proof.Argument{myArgument},
		Players:   []int{2, 6},
	}
	measured, err := bench.Run(context.Background(), bench.Plan{Cases: sweep.Cases(), Budget: 20 * time.Second})
	if err != nil {
		log.Print(err) // measured still holds whatever came before
	}
	if err := report.Table(os.Stdout, measured); err != nil {
		log.Fatal(err)
	}
}

// The times vary, so this example is compiled but not run.
func ExampleRelay() {
	plan := bench.Plan{
		Cases:    []bench.Case{{Dealing: protocol.Together}, {Dealing: protocol.InTurn}},
		Streets:  true,
		Networks: []bench.Network{{Latency: 10 * time.Millisecond}, {Latency: 50 * time.Millisecond}},
		Relay:    loopback.Relay,
	}
	measured, err := bench.Run(context.Background(), plan)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range measured.Results {
		for _, n := range r.Networks {
			fmt.Println(r.Dealing, n.Latency, n.OneCore.Deal.Median, n.Measured.Deal.Median)
		}
	}
}

func ExampleNewGame() {
	oneHand := gin.Match{Target: gin.UsualTarget, Hands: 1}
	rummy := bench.NewGame("gin", oneHand.Play, func(int) protocol.Seat { return protocol.Seat{Player: gin.Bot{}} })
	plan := bench.Plan{Cases: []bench.Case{{Game: rummy, Players: 2}}, Network: &bench.Network{Latency: 25 * time.Millisecond}}

	plan.Runs = 1
	measured, err := bench.Run(context.Background(), plan)
	if err != nil {
		log.Fatal(err)
	}
	for _, phase := range measured.Results[0].Phases {
		fmt.Println(phase.Name)
	}
	// Output:
	// open
	// play
	// close
}
