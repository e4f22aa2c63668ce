// Mentalpoker deals and plays cards with no dealer, on one machine or several, and
// audits the logs of such tables.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/group/catalog"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Deal   dealCommand   `cmd:"" help:"Shuffle and deal among separate seats, with every step proved."`
	Audit  auditCommand  `cmd:"" help:"Check a table's log, and tell its public story."`
	Play   playCommand   `cmd:"" help:"Play hold'em, five-card draw or gin rummy against bots."`
	Host   hostCommand   `cmd:"" help:"Open a table for players on other machines, and play at it."`
	Join   joinCommand   `cmd:"" help:"Take a seat at a table, or return to it."`
	Watch  watchCommand  `cmd:"" help:"Follow and verify a table from its start."`
	Relay  relayCommand  `cmd:"" help:"Run a relay that many tables can share."`
	Replay replayCommand `cmd:"" help:"Run PHH hand histories through the hold'em rules."`
	Bench  benchCommand  `cmd:"" help:"Measure and compare the groups."`
	Groups groupsCommand `cmd:"" help:"List the groups, and the code path that each uses on this CPU."`
}

const description = `Shuffle and deal cards among people who do not trust each other, with no dealer.

Examples:

	mentalpoker deal --players 6 --group modp2048 --log hand.log
	mentalpoker audit hand.log
	mentalpoker deal --fault 2:bad-strip
	mentalpoker play holdem
	mentalpoker host holdem --players 3 --listen 0.0.0.0:7352

Seats count from 0. The exit status is 1 if a check fails, and 2 for a wrong flag or an unusable file.`

// errFailed is exit status 1: the command did its job, and has reported bad news.
var errFailed = errors.New("a check failed")

const (
	exitFailed      = 1
	exitUnusable    = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends a long step at once
	switch err := run(ctx, os.Args[1:]); {
	case err == nil:
	case errors.Is(err, errFailed):
		os.Exit(exitFailed)
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "mentalpoker: interrupted")
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "mentalpoker:", err)
		os.Exit(exitUnusable)
	}
}

func version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "mentalpoker (unknown version)"
	}
	return fmt.Sprintf("mentalpoker %s, built with %s", build.Main.Version, build.GoVersion)
}

func run(ctx context.Context, args []string) error {
	parser := kong.Must(&commands{}, kong.Name("mentalpoker"), kong.Description(description),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Vars{"groups": strings.Join(catalog.Names(), ", "), "version": version()}, relayDefaults())
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		command := "mentalpoker"
		if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context.Selected() != nil {
			command = wrong.Context.Selected().FullPath()
		}
		return fmt.Errorf("%s\nRun '%s --help' for usage", withoutSecrets(err.Error()), command)
	}
	return parsed.Run()
}
