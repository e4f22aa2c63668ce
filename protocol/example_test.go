package protocol_test

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// cut turns up a card for each seat.
func cut(ctx context.Context, t *protocol.Table) ([]int, error) {
	stock, err := t.Shuffle(ctx, 52)
	if err != nil {
		return nil, err
	}
	return t.Open(ctx, stock.Take(t.Seats()))
}

func ExampleLocal() {
	seats, err := protocol.Local(context.Background(), protocol.Config{Seats: 3}, protocol.Room{}, cut)
	fmt.Println(len(seats[0].Result), slices.Equal(seats[0].Result, seats[2].Result), seats[0].Verdict, err)
	// Output: 3 true complete <nil>
}

// Each seat could as well be in a process of its own, on a file or a relay.
func ExamplePlay() {
	ctx, config := context.Background(), protocol.Config{Seats: 2, Game: "cut"}
	logs := protocol.Memory(2, nil)
	var host sync.WaitGroup
	defer host.Wait()
	host.Go(func() {
		defer logs[0].Close()
		if lobby, err := protocol.Host(logs[0], config); err == nil {
			_, _ = protocol.Play(ctx, lobby, protocol.Seat{Name: "north"}, cut)
		}
	})

	defer logs[1].Close()
	lobby, err := protocol.Join(ctx, logs[1], config)
	if err != nil {
		fmt.Println(err)
		return
	}
	outcome, err := protocol.Play(ctx, lobby, protocol.Seat{Name: "south"}, cut)
	fmt.Println(outcome.Names, outcome.Verdict, err)
	// Output: [north south] complete <nil>
}

func ExampleWatch() {
	ctx, config := context.Background(), protocol.Config{Seats: 2, Game: "cut"}
	var log protocoltest.Recording
	if _, err := protocol.Local(ctx, config, protocol.Room{Record: log.Record}, cut); err != nil {
		fmt.Println(err)
		return
	}

	lobby, err := protocol.Join(ctx, log.Replay(), config)
	if err != nil {
		fmt.Println(err)
		return
	}
	audit, err := protocol.Watch(ctx, lobby, func(_ protocol.View, event protocol.Event) { fmt.Println(event) }, cut)
	fmt.Println(audit.Verdict, err)
	// Output:
	// step 2: seat 0: confirm
	// step 3: seat 1: confirm
	// step 4: seat 0: shuffle 52
	// step 5: seat 1: shuffle 52
	// step 6: seat 0: seal 2
	// step 7: seat 1: seal 2
	// step 8: seat 0: unseal 2
	// step 9: seat 1: unseal 2
	// complete <nil>
}

func ExampleTable_Ask() {
	toss := func(ctx context.Context, t *protocol.Table) (string, error) {
		question := protocol.Choice{Prompt: "Call it", Options: []string{"red", "black"}}
		move, err := t.Ask(ctx, 1, question)
		if err != nil {
			return "", err
		}
		t.Tell(protocol.Note("seat 1 has called"))
		return question.Options[move[0]], nil
	}
	room := protocol.Room{Player: protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
		return protocol.Move{1}, nil
	})}
	room.Seats = []protocol.Seat{{Observer: func(_ protocol.View, event protocol.Event) {
		if note, ok := event.(protocol.Note); ok {
			fmt.Println(note)
		}
	}}}
	seats, err := protocol.Local(context.Background(), protocol.Config{Seats: 2}, room, toss)
	fmt.Println(seats[0].Result, err)
	// Output:
	// seat 1 has called
	// black <nil>
}
