package main

import (
	"context"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol"
)

type watchCommand struct {
	inviteFlags
	Log  string `placeholder:"FILE" help:"Write the table's log to this file, for audit."`
	Auto bool   `help:"Print each hand's result instead of showing the table. That is the default without a terminal."`
	JSON bool   `help:"Print a line of JSON for each hand."`
	networkFlags
}

func (watchCommand) Help() string {
	return `Checks every step from the start of the table, however late you come, and shows only what is public. Either invite will do. A watcher is not announced and keeps no state, so --name and --state, which it shares with join, have no effect. As with audit, only a complete table exits with 0.

Examples:

	mentalpoker watch mp1-watch-...
	mentalpoker watch --invite-file invite.txt --json --log table.log`
}

func (w watchCommand) Run(ctx context.Context) error {
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	v, err := w.visit(ctx, w.inviteFlags, outputFlags{Log: w.Log, JSON: w.JSON, Auto: w.Auto || w.JSON || !cli.IsTerminal(os.Stdout)})
	if err != nil {
		return advised(err)
	}
	v.invite = v.invite.Watching()
	report, err := v.run(ctx)
	if err == nil && report.Verdict != "" && report.Verdict != protocol.VerdictComplete {
		return cli.ErrFailed
	}
	return advised(err)
}
