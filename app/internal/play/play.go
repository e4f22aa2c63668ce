// Package play is the command that plays a game against bots in one process.
package play

import (
	"context"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// Command returns the play command for these games.
func Command(games game.Registry) cli.Command {
	return cli.Command{Name: "play", Summary: "Play ${games} against bots.", Flags: &command{Flags: match.NewFlags(games)}}
}

type command struct {
	match.Flags
	match.OutputFlags
}

func (*command) Help() string {
	return `You are seat 0. Each bot is a separate seat with its own secrets, and cannot see your cards. The screen shows the keys. q or Ctrl-C leaves the table, and closes its log.

Examples:

	${program} play ${game}
	${program} play ${game} --log table.log
	${program} play ${game} --auto --json`
}

func (c *command) Run(ctx context.Context, program cli.Program) error {
	base, err := c.Base()
	if err != nil {
		return err
	}
	chosen, err := c.Game().New(base, c.Given())
	if err != nil {
		return err
	}
	if err := c.Check("play", console.IsTerminal(os.Stdin)); err != nil {
		return err
	}
	// A signal asks the seats to leave, so that the log is closed and signed.
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	return console.Recording(c.Log, func(record func(protocol.Entry) error) error {
		t := table{program: program, output: c.OutputFlags, match: chosen, record: record}
		switch {
		case c.Auto:
			values, _ := c.Game().Values(c.Given()) // New has checked them.
			return t.amongBots(ctx, values["hands"])
		case c.Stdio:
			return t.overStdio(ctx)
		}
		return t.onScreen(ctx)
	})
}

const (
	userSeat = 0
	userName = "Player"
)

// A table is one match in this process.
type table struct {
	program cli.Program
	output  match.OutputFlags
	match   game.Match
	record  func(protocol.Entry) error
}

// run plays the match, with bot in every seat but the user's. The bots leave once they
// are dismissed. It outlives ctx, because only seats that leave can close the log.
func (t table) run(ctx context.Context, user protocol.Seat, bot protocol.Player, dismissed func() bool) (protocol.Outcome[any], error) {
	room := protocol.Room{Seats: []protocol.Seat{user}, Record: t.record}
	for number := 1; number < t.match.Config.Seats; number++ {
		room.Seats = append(room.Seats, session.BotSeat(bot, number, dismissed))
	}
	outcomes, err := protocol.Local(context.WithoutCancel(ctx), t.match.Config, room, t.match.Play)
	// An error from the log ended the game, and the table still closed in good order.
	if err != nil && !protocol.FromLog(err) {
		return protocol.Outcome[any]{}, err
	}
	return outcomes[userSeat], nil
}

// epilogue takes the terms from the table, where their defaults are filled in.
func (t table) epilogue(outcome protocol.Outcome[any]) string {
	return t.output.Epilogue(t.program, outcome.View.Config(), outcome.Report)
}
