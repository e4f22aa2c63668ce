// Package cli has what commands share: the types of their flags, their exit
// statuses, and the wording of their output. Only a program that adds commands of
// its own to those of package app needs it.
package cli

import (
	"context"
	"errors"
	"os/signal"
	"regexp"
	"syscall"

	"example.com/mentalpoker/game"
)

// ErrFailed gives exit status 1: the command did its job, and has already reported
// bad news. Any other error is printed and gives 2, except that an interruption gives 130.
var ErrFailed = errors.New("a check failed")

// A Program is what a command knows of the program that it is part of.
type Program struct {
	// Name is how users call the program. Printed commands begin with it.
	Name string
	// Games are all the games that it knows.
	Games game.Registry
	// FirstGame is the game that examples name.
	FirstGame string
}

// A Command is one subcommand of a program.
type Command struct {
	// Name is the word that chooses the command, and Summary its line in the help.
	Name, Summary string
	// Flags points to a struct with the tags of github.com/alecthomas/kong, and with a
	// method Run, which may take a context.Context and a [Program]. A method Help
	// gives the longer help, where ${program} and ${game} stand for the program's
	// name and its first game.
	Flags any
}

// UntilSignal returns a context that also ends when the process is told to stop, or
// its terminal closes. Ctrl-C ends the context of every command already.
func UntilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	const hangUp = syscall.Signal(1) // This is SIGHUP, which has no name in js/wasm.
	return signal.NotifyContext(ctx, syscall.SIGTERM, hangUp)
}

var secretPattern = regexp.MustCompile(`(?i)mp[0-9]+-(play|watch)-[a-z0-9]*|[^\s"/]+@`)

// WithoutSecrets hides invites and passwords in a message that quotes the command line.
func WithoutSecrets(message string) string {
	return secretPattern.ReplaceAllString(message, "[secret]")
}
