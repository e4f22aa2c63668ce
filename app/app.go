// Package app turns games into a program.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/audit"
	"example.com/mentalpoker/app/internal/relay"
	"example.com/mentalpoker/game"
)

// A Program is the commands for some games.
type Program struct {
	// Name is how users call the program.
	Name string
	// Description opens the help.
	Description string
	// Games are what it can play, host, join, watch and audit.
	Games game.Registry
	// Exports are the formats that its audit command can write.
	Exports []cli.Export
	// Commands are the program's own, besides those that every program has.
	Commands []cli.Command
}

const (
	exitFailed      = 1
	exitUnusable    = 2
	exitInterrupted = 130
)

// Main runs the command that the process was started with. If that fails, it exits.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // A second Ctrl-C then ends a long step at once.
	switch err := p.run(ctx, os.Args[1:]); {
	case err == nil:
	case errors.Is(err, cli.ErrFailed):
		os.Exit(exitFailed)
	case errors.Is(err, context.Canceled):
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", p.Name)
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintf(os.Stderr, "%s: %v\n", p.Name, err)
		os.Exit(exitUnusable)
	}
}

func (p Program) commands() []cli.Command {
	return append([]cli.Command{relay.Command(), audit.Command(p.Exports)}, p.Commands...)
}
