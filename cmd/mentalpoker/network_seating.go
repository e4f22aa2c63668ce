package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A seating is a visit that has found its table.
type seating struct {
	*visit
	connection *relay.Log
	lobby      *protocol.Lobby
	match      match
	// full is closed once every seat is taken.
	full chan struct{}
}

// find shows the table's terms, and refuses those that the user has not accepted.
func (t *seating) find(ctx context.Context, log protocol.Log) (err error) {
	if t.hosting != nil && t.store != nil {
		t.lobby, err = protocol.Host(log, t.hosting.match.config)
	} else {
		t.lobby, err = protocol.Find(ctx, log, protocol.Known{})
	}
	if err != nil {
		return err
	}
	config := t.lobby.Config()
	if t.match, err = matchOf(config); err != nil {
		return fmt.Errorf("cannot follow this table: %w", err)
	}
	t.say("Game: %s.\n%d seats on %s, in %v mode. A seat has %v for each move.\n%s",
		t.match.rules(), config.Seats, cli.DescribeGroup(config), config.Mode, config.TimeLimit, t.describeRelay())
	if config.Mode == protocol.Showdown && t.store != nil && !t.allowShowdown {
		return errors.New("this table is in showdown mode, which shows everyone all cards after each hand, folded ones too, " +
			"and finds cheats only then: add --allow-showdown to sit down all the same")
	}
	t.full = make(chan struct{})
	t.lobby.OnSeat(func(seat int, name string) {
		t.say("Seat %d: %s (%d of %d)", seat, cmp.Or(name, "no name"), seat+1, config.Seats)
		if t.hosting != nil && seat == t.hosting.Bots {
			t.hosting.announce()
		}
		if seat == config.Seats-1 {
			close(t.full)
		}
	})
	return nil
}

func (t *seating) describeRelay() string {
	operator := map[relay.Operator]string{
		relay.Host:    "run by the host, who also has a seat",
		relay.Shared:  "a shared relay, run by whoever has that address",
		relay.Foreign: "a NATS server, run by whoever has that address",
	}[t.connection.Operator()]
	return fmt.Sprintf("Relay: %s, %s.\nIt cannot read cards or forge moves, but it can get a seat timed out.", t.connection.Address(), operator)
}

// play runs the game as the user's seat, or as a watcher.
func (t *seating) play(ctx context.Context, player protocol.Player, observer protocol.Observer, game protocol.Game[struct{}]) (protocol.Report, error) {
	var outcome protocol.Outcome[struct{}]
	var err error
	if t.store == nil {
		outcome, err = protocol.Watch(ctx, t.lobby, observer, game)
	} else {
		seat := protocol.Seat{Name: t.name, Player: player, Observer: observer, Store: t.store, AllowShowdown: t.allowShowdown}
		outcome, err = protocol.Play(ctx, t.lobby, seat, game)
	}
	if protocol.FromLog(err) {
		err = nil // the table closed in good order, and the report says why
	}
	return outcome.Report, err
}

func (t *seating) inLines(ctx context.Context) (protocol.Report, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	lines := handLines{json: t.JSON, progress: &cli.Progress{}}
	report, err := t.play(ctx, t.match.bot, func(_ protocol.View, event protocol.Event) {
		if fault, ok := event.(*protocol.Fault); ok {
			t.say("! %v", fault)
		} else if err := lines.observe(event); err != nil {
			fail(err)
		}
	}, t.match.play)
	if err != nil {
		return report, causeOf(ctx, err)
	}
	t.conclude("\n"+lines.standing, report)
	return report, nil
}

// causeOf returns why ctx was cancelled, if that is all that err says. A signal has
// no cause to add.
func causeOf(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); errors.Is(err, context.Canceled) && cause != nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return err
}

func (t *seating) conclude(result string, report protocol.Report) {
	t.say("%s", result)
	fmt.Fprint(t.notes(), t.epilogue(t.match, report))
	t.say("%sHead: %x", cli.DescribeVerdict(report), report.Head)
	t.say("If another player's head differs, the relay forked the table.")
}

// cheatFails gives a seat's exit status. A timeout is part of play.
func cheatFails(report protocol.Report, err error) error {
	if err == nil && report.Verdict == protocol.VerdictCheated {
		return cli.ErrFailed
	}
	return advised(err)
}
