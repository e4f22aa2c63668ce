package session_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

func ExamplePlay() {
	ctx := context.Background()
	folder := must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(folder) }()
	invite, wait := hostElsewhere(ctx, folder)
	defer wait()

	seat := session.Seat{Name: "My bot", Player: holdem.Bot{}}
	outcome, err := session.Play(ctx, invite, folder, seat, holdem.Definition())
	fmt.Println(outcome.Names, outcome.Verdict, err)
	// Output: [Host My bot] complete <nil>
}

// hostElsewhere stands for another machine, where someone runs a relay and hosts a table on it.
func hostElsewhere(ctx context.Context, folder string) (invite string, wait func()) {
	running := must(server.Start(server.Options{Dir: folder + "/relay"}))
	invites, done := make(chan string), make(chan struct{})

	plan := session.Plan{Game: holdem.Definition(), Options: map[string]string{"players": "2", "hands": "1"}}
	plan.OnInvite = func(invite relay.Invite) error {
		invites <- invite.Reveal()
		return nil
	}
	options := session.Options{Storage: session.Folder(folder), Relay: relay.Options{Servers: running.Addr().String()}}
	table := must(session.Host(ctx, plan, options))
	go func() {
		defer close(done)
		must(table.Play(ctx, session.Seat{Name: "Host"}))
	}()
	return <-invites, func() {
		<-done
		if err := errors.Join(table.Close(ctx), running.Close()); err != nil {
			log.Fatal(err)
		}
	}
}
