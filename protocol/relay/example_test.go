package relay_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A host and a guest deal a hand through a relay. Each would be a program of its own.
func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "relay"))
	defer func() { _ = os.RemoveAll(dir) }()
	running := must(server.Start(server.Options{Dir: dir}))
	defer func() { _ = running.Close() }()

	deal := game.Deal{Cards: 2, Hands: 1}
	config := must(deal.Config(protocol.Config{Seats: 2}))
	invite := must(relay.NewInvite(running.Addr().String()))
	hosts := must(relay.Create(ctx, invite, config, relay.Options{}))
	defer hosts.Close()

	verdict := make(chan protocol.Verdict)
	go func(sent string) {
		guests := must(relay.Open(ctx, must(relay.ParseInvite(sent)), relay.Options{}))
		defer guests.Close()
		lobby := must(protocol.Join(ctx, guests, config))
		verdict <- must(protocol.Play(ctx, lobby, protocol.Seat{Name: "Guest"}, deal.Play)).Verdict
	}(invite.Reveal())

	outcome := must(protocol.Play(ctx, must(protocol.Host(hosts, config)), protocol.Seat{Name: "Host"}, deal.Play))
	fmt.Println(outcome.Names, outcome.Verdict, <-verdict)
	// Output: [Host Guest] complete complete
}

// A table has a fixed number of seats, and a first entry takes one.
func ExampleCreate() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "relay"))
	defer func() { _ = os.RemoveAll(dir) }()
	running := must(server.Start(server.Options{Dir: dir}))
	defer func() { _ = running.Close() }()

	invite := must(relay.NewInvite(running.Addr().String()))
	must(relay.Create(ctx, invite, protocol.Config{Seats: 2}, relay.Options{})).Close()
	for range 3 {
		player := must(relay.Open(ctx, invite, relay.Options{}))
		fmt.Println(player.Append(ctx, []byte("hello")))
		player.Close()
	}
	// Output:
	// <nil>
	// <nil>
	// the table is full: other keys hold all of its places on the relay
}

// With a folder, a player keeps its seat from one run to the next.
func ExampleOpen() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "relay"))
	defer func() { _ = os.RemoveAll(dir) }()
	running := must(server.Start(server.Options{Dir: dir + "/relay"}))
	defer func() { _ = running.Close() }()
	invite := must(relay.NewInvite(running.Addr().String()))
	must(relay.Create(ctx, invite, protocol.Config{Seats: 2}, relay.Options{})).Close()

	for _, run := range []string{"first", "second", "third"} {
		player := must(relay.Open(ctx, invite, relay.Options{Dir: dir + "/player"}))
		if err := player.Append(ctx, []byte(run)); err != nil {
			fmt.Println(err)
		}
		player.Close()
	}
	watcher := must(relay.Open(ctx, invite.Watching(), relay.Options{}))
	defer watcher.Close()
	for range 3 {
		fmt.Printf("%s\n", must(watcher.Next(ctx, protocol.Forever)).Data)
	}
	// Output:
	// first
	// second
	// third
}
