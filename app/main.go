//go:build !js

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
	"example.com/mentalpoker/app/internal/page"
	"example.com/mentalpoker/app/internal/play"
	"example.com/mentalpoker/app/internal/relay"
)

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
		play.Command(playable), network.Host(playable), network.Join(), network.Watch(), relay.Command(), page.Command(), audit.Command(p.Exports),
	}
	return append(common, p.Commands...)
}
