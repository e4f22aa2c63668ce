package network

import (
	"context"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// Watch returns the watch command.
func Watch() cli.Command {
	return cli.Command{Name: "watch", Summary: "Follow and verify a table from its start.", Flags: &watchCommand{}}
}

type watchCommand struct {
	inviteFlags
	Log   cli.Path `placeholder:"FILE" help:"Write the table's log to this file, for audit."`
	Auto  bool     `help:"Print each hand's result instead of showing the table. That is the default without a terminal."`
	JSON  bool     `help:"Print a line of JSON for each hand."`
	Stdio bool     `help:"Print every view of the table as a line of JSON, for another program."`
	commonFlags
}

func (*watchCommand) Help() string {
	return `Checks every step from the start of the table, however late you come, and shows only what is public. Either invite will do. A spectator is not announced and keeps no state, so --name and --state, which it shares with join, have no effect. As with audit, only a complete table exits with 0.

Examples:

	${program} watch mp2-watch-...
	${program} watch --invite-file invite.txt --json --log table.log`
}

func (c *watchCommand) Run(ctx context.Context, program cli.Program) error {
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	return c.advised(program, c.watch(ctx, program))
}

func (c *watchCommand) watch(ctx context.Context, program cli.Program) error {
	noScreen := !c.Stdio && !console.IsTerminal(os.Stdout)
	flags := match.OutputFlags{Log: c.Log, Auto: c.Auto || c.JSON || noScreen, JSON: c.JSON, Stdio: c.Stdio}
	if err := flags.Check("watch", true); err != nil {
		return err
	}
	r, err := newRun(program, c.commonFlags, flags)
	if err != nil {
		return err
	}
	invite, err := c.read(ctx)
	if err != nil {
		return err
	}
	report, err := r.attend(ctx, func(ctx context.Context, options session.Options) (*session.Table, error) {
		return session.Watch(ctx, invite, options)
	})
	if err == nil && report.Verdict != "" && report.Verdict != protocol.VerdictComplete {
		return cli.ErrFailed
	}
	return err
}
