// Package app turns games into a program, with the commands play, host, join, watch,
// relay and audit. A whole main function is:
//
//	func main() { app.Main(game.Define("mine", play)) }
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/audit"
	"example.com/mentalpoker/app/internal/network"
	"example.com/mentalpoker/app/internal/play"
	"example.com/mentalpoker/app/internal/relay"
	"example.com/mentalpoker/game"
)

// Main runs the command that the process was started with, for these games. If that
// fails, it exits. The program is named after its file.
func Main(games ...game.Definition) { Program{Games: games}.Main() }

// A Program is [Main] with more to choose. Only Games is required.
type Program struct {
	// Name is how users call the program. It also names the default state folder.
	Name string
	// Description opens the help.
	Description string
	// Games are what it can play, host, join, watch and audit.
	Games game.Registry
	// Exports are the formats that its audit command can write.
	Exports []cli.Export
	// Commands are its own, besides those that every program has.
	Commands []cli.Command
}

const (
	exitFailed      = 1
	exitUnusable    = 2
	exitInterrupted = 130
)

// Main runs the command that the process was started with. If that fails, it exits:
// with 1 if a check failed, 130 after an interruption, and otherwise 2.
func (p Program) Main() {
	if p.Name == "" {
		p.Name = strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	}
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

// commands lists the program's commands, in the order of its help.
func (p Program) commands() []cli.Command {
	playable := p.Games.Playable()
	common := []cli.Command{
		play.Command(playable), network.Host(playable), network.Join(), network.Watch(), relay.Command(), audit.Command(p.Exports),
	}
	return append(common, p.Commands...)
}
