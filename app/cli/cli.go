// Package cli is for a program that adds commands, or formats for audit to export, to
// those of package app.
package cli

import (
	"errors"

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
