package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/cmd/mentalpoker/internal/screen"
	"example.com/mentalpoker/protocol"
)

// botBeat is long enough to see what a bot did.
const botBeat = 600 * time.Millisecond

func (p playCommand) playOnScreen(ctx context.Context, m match, record func(protocol.Entry) error, terminal ...tea.ProgramOption) error {
	display := screen.New(m.board, screen.Options{Cards: cli.NewCardNamer(m.config.Cards).Line, Beat: botBeat, Linger: protocol.Forever}, terminal...)
	showing, closeScreen := context.WithCancel(ctx)
	defer closeScreen()

	// Bots stay until the user's seat is done, so that leaving never wins by forfeit.
	var closed, left, busted atomic.Bool
	room := m.room(record, func() bool { return closed.Load() && (left.Load() || busted.Load()) })
	room.Seats[userSeat] = protocol.Seat{Name: "Player", Player: display, Observer: func(view protocol.View, event protocol.Event) {
		if fault, ok := event.(*protocol.Fault); ok && fault.Seat == userSeat {
			left.Store(true)
		} else if busts(event, userSeat) {
			busted.Store(true)
		}
		display.Observe(view, event)
	}}

	var report protocol.Report
	played := make(chan error)
	go func() {
		var err error
		report, err = m.run(ctx, room, screen.Introduced(m.play))
		closeScreen()
		played <- err
	}()
	shown := display.Run(showing)
	closed.Store(true)
	signal.Reset(os.Interrupt) // from here, Ctrl-C ends a long step at once
	if err := awaitClose(played); err != nil {
		return err
	}
	verdict := display.Verdict()
	if left.Load() {
		verdict = strings.TrimSpace("You left the table. " + verdict)
	}
	_, err := fmt.Printf("%s\n%s", verdict, p.epilogue(m, report))
	return errors.Join(shown, err, ctx.Err())
}

// awaitClose explains the wait, if a slow group makes one.
func awaitClose(played <-chan error) error {
	select {
	case err := <-played:
		return err
	case <-time.After(time.Second):
		fmt.Fprintln(os.Stderr, "Closing the table. Ctrl-C stops at once, and leaves its log unfinished.")
		return <-played
	}
}
