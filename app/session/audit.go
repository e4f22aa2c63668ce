package session

import (
	"context"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Audit verifies a recorded log of any of the games. Once it has read the table's
// terms it calls begin, which returns an observer for the rest, or nil for none.
//
// A log that stops early gives [protocol.ErrTruncated], with a report of what there is.
// It uses every core, for which it runs the game twice at once, and reads the log on another goroutine.
func Audit(ctx context.Context, log protocol.Log, games game.Registry, begin func(game.Match) (protocol.Observer, error)) (protocol.Report, error) {
	scouted, stop := withScout(ctx, log, func(ctx context.Context, log protocol.Log) {
		_, _ = audit(ctx, log, games, func(game.Match) (protocol.Observer, error) { return nil, nil })
	})
	defer stop()
	return audit(ctx, scouted, games, begin)
}

func audit(ctx context.Context, log protocol.Log, games game.Registry, begin func(game.Match) (protocol.Observer, error)) (protocol.Report, error) {
	unopened := protocol.Report{Verdict: protocol.VerdictTruncated}
	lobby, err := protocol.Find(ctx, log, protocol.Known{})
	if err != nil {
		return unopened, err
	}
	match, err := games.Find(lobby.Config())
	if err != nil {
		return unopened, err
	}
	observer, err := begin(match)
	if err != nil {
		return unopened, err
	}
	outcome, err := protocol.Watch(ctx, lobby, observer, match.Play)
	return outcome.Report, unlessFromLog(err)
}

// Compare audits two recorded logs of one table of any of the games, and says where
// they part.
func Compare(ctx context.Context, a, b protocol.Log, games game.Registry) (protocol.Comparison, error) {
	first, err := protocol.Find(ctx, a, protocol.Known{})
	if err != nil {
		return protocol.Comparison{}, err
	}
	second, err := protocol.Find(ctx, b, protocol.Known{})
	if err != nil {
		return protocol.Comparison{}, err
	}
	match, err := games.Find(first.Config())
	if err != nil {
		return protocol.Comparison{}, err
	}
	return protocol.Compare(ctx, first, second, match.Play)
}

// unlessFromLog drops an error with which the game itself ended. Such a table has
// closed in good order, and its report says why.
func unlessFromLog(err error) error {
	if protocol.FromLog(err) {
		return nil
	}
	return err
}
