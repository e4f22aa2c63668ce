package play

import (
	"context"
	"errors"

	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/protocol"
)

// overStdio gives the user's seat to the program on standard input and output.
func (t table) overStdio(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	lines := match.OpenStdio(ctx, fail)
	follower := t.match.Follow(lines)

	// Nothing here can be resumed, so whatever stops the program from answering
	// makes its seat leave: the end of its input, a closed pipe, or a signal.
	player := func(asked context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		asked, withdraw := context.WithCancel(asked)
		defer withdraw()
		defer context.AfterFunc(ctx, withdraw)()
		move, err := follower.Move(asked, sees, question)
		if err != nil {
			return nil, protocol.ErrLeave
		}
		return move, nil
	}
	// The bots stay until the user's seat is done, so that leaving never wins by forfeit.
	dismissed := func() bool {
		last := follower.Last()
		return last.Out || last.Done && ctx.Err() != nil
	}
	user := protocol.Seat{Name: userName, Player: protocol.PlayerFunc(player), Observer: follower.Observe}
	outcome, err := t.run(ctx, user, t.match.Bot, dismissed)
	if err != nil {
		return errors.Join(err, lines.Close())
	}
	lines.End(outcome.Report)
	if err := lines.Close(); err != nil {
		return err
	}
	return context.Cause(ctx)
}
