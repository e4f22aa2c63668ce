package network

import (
	"context"
	"errors"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay"
)

// Join returns the join command.
func Join() cli.Command {
	return cli.Command{Name: "join", Summary: "Take a seat at a table, or return to it.", Flags: &joinCommand{}}
}

type joinCommand struct {
	inviteFlags
	match.OutputFlags
	commonFlags
	AllowShowdown     bool `help:"Sit down even in showdown mode, which reveals every card after each hand."`
	AllowInTurn       bool `help:"Sit down even if cards are dealt in turn, so that the last seat sees one first and can back out."`
	AllowVariableTime bool `help:"Sit down even if the table's group is not constant-time, so that timing may give your cards away."`
}

func (*joinCommand) Help() string {
	return `Shows the game, its rules, who runs the relay and who is seated, and takes a free seat. q leaves the table for good. After Ctrl-C, a crash or a lost connection, the same command with the same --state returns to the seat and completes the same --log.

Examples:

	${program} join mp2-play-... --name NAME
	${program} join --invite-file invite.txt --log table.log
	${program} join --auto --state ./second-seat < invite.txt`
}

func (c *joinCommand) Run(ctx context.Context, program cli.Program) error {
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	return c.advised(program, c.join(ctx, program))
}

func (c *joinCommand) join(ctx context.Context, program cli.Program) error {
	r, err := newRun(program, c.commonFlags, c.OutputFlags)
	if err != nil {
		return err
	}
	if c.Stdio && c.fromStandardInput() {
		return errors.New("--stdio needs standard input for the moves: give the invite with --invite-file")
	}
	invite, err := c.read(ctx)
	if err != nil {
		return err
	}
	if !invite.CanPlay() {
		return relay.ErrWatchOnly
	}
	// The screen finds the keyboard even if standard input brought the invite.
	if err := c.Check("join", true); err != nil {
		return err
	}
	if err := r.asPlayer(c.commonFlags); err != nil {
		return err
	}
	for risk, allowed := range map[session.Risk]bool{
		session.Showdown: c.AllowShowdown, session.InTurn: c.AllowInTurn, session.VariableTime: c.AllowVariableTime,
	} {
		if allowed {
			r.seat.Accept = append(r.seat.Accept, risk)
		}
	}
	return seatStatus(r.attend(ctx, func(ctx context.Context, options session.Options) (*session.Table, error) {
		return session.Join(ctx, invite, options)
	}))
}
