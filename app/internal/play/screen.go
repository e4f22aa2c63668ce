package play

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"time"

	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/terminal"
	"example.com/mentalpoker/protocol"
)

// onScreen gives the user's seat to the person at the terminal.
func (t table) onScreen(ctx context.Context) error {
	screen := terminal.New(terminal.Options{})
	follower := t.match.Follow(screen)
	user := protocol.Seat{Name: userName, Player: follower, Observer: follower.Observe}

	// The bots keep to the screen's pace, or they would finish the match while a user
	// with no chips was still looking at an early hand.
	bot := func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		screen.Wait(ctx)
		return t.match.Bot.Move(ctx, sees, question)
	}
	// They stay until the user's seat is done, so that leaving never wins by forfeit.
	var closed atomic.Bool
	dismissed := func() bool { return closed.Load() && follower.Last().Done }

	var outcome protocol.Outcome[any]
	showing, closeScreen := context.WithCancel(ctx)
	defer closeScreen()
	played := make(chan error, 1)
	go func() {
		var err error
		outcome, err = t.run(ctx, user, protocol.PlayerFunc(bot), dismissed)
		if err != nil {
			closeScreen()
		}
		screen.End()
		played <- err
	}()
	shown := screen.Run(showing)
	closed.Store(true)
	signal.Reset(os.Interrupt) // From here, Ctrl-C ends a long step at once.
	if err := awaitClose(played); err != nil {
		return err
	}

	verdict := follower.Last().Verdict
	if follower.Last().Out {
		verdict = strings.TrimSpace("You left the table. " + verdict)
	}
	_, err := fmt.Printf("%s%s\n%s", verdict, match.Ledger(follower.Last()), t.epilogue(outcome))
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
