// Command wasmseat plays the guest's seat of a test's table, and prints how that ends.
// The test builds it for WebAssembly.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	table := must(relay.Open(ctx, must(relay.ParseInvite(os.Args[1])), relay.Options{}))
	defer table.Close()
	lobby := must(protocol.Find(ctx, table, protocol.Known{}))
	outcome := must(protocol.Play(ctx, lobby, protocol.Seat{Name: "Guest"}, game.Deal{Cards: 2, Board: 5, Hands: 2}.Play))
	table.Done(ctx)
	fmt.Printf("%s %x\n", outcome.Verdict, outcome.Head)
}
