// Highcard plays one seat of the smallest game, over a log file that two processes
// share. Run it in two terminals; a process that is killed resumes when run again.
//
//	go run ./examples/highcard -host table.log a.seat
//	go run ./examples/highcard table.log b.seat
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() {
	host := flag.Bool("host", false, "open the table, instead of joining it")
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: highcard [-host] LOG STATE")
	}
	outcome, err := place{flag.Arg(0), flag.Arg(1), *host}.sit(context.Background(), protocol.PlayerFunc(bot))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("this is seat %d; %s\n", outcome.View.Seat(), announce(outcome.Result))
}

// bot shows an eight or better.
func bot(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	card, seen := game.Standard().Seen(view, question.(protocol.Pick).From[0])
	if seen && card.Rank() >= game.Eight {
		return protocol.Move{0}, nil
	}
	return nil, nil
}
