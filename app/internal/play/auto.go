package play

import (
	"context"
	"fmt"
	"time"

	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// amongBots gives the user's seat to a bot too, and prints each hand's result. The
// progress bar runs to mostHands, unless that is 0.
func (t table) amongBots(ctx context.Context, mostHands int64) error {
	ctx, dismiss := context.WithCancelCause(ctx)
	defer dismiss(nil)
	dismissed := func() bool { return ctx.Err() != nil }
	progress := console.NewProgress()
	follower := t.match.Follow(view.ShowFunc(func(v view.View) {
		if v.Record != nil {
			progress.MakeRoom()
		}
		if err := t.output.PrintHand(v); err != nil {
			dismiss(err)
		}
	}))
	user := session.BotSeat(t.match.Bot, userSeat, dismissed)
	user.Observer = func(sees protocol.View, event protocol.Event) {
		follower.Observe(sees, event)
		if step, ok := event.(protocol.Step); ok && progress.Due() {
			hand, done := max(follower.Last().Hand, 1), 0.0
			if mostHands > 0 {
				done = float64(hand-1) / float64(mostHands)
			}
			progress.Show(done, fmt.Sprintf("hand %d, seat %d: %s", hand, step.Seat, step.Action))
		}
	}

	start := time.Now()
	outcome, err := t.run(ctx, user, t.match.Bot, dismissed)
	progress.Clear()
	if err == nil && !t.output.JSON {
		last := follower.Last()
		_, err = fmt.Printf("%s\n%s in %s. %s", match.Standing(last), view.Count(max(last.Hand, 1), "hand"), console.Elapsed(start), t.epilogue(outcome))
	}
	if err != nil {
		return err
	}
	return context.Cause(ctx)
}
