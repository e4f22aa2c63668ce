// Package app turns games into a program, with the commands play, host, join, watch,
// relay, web and audit, and a page on which browsers play. A whole main function is:
//
//	func main() { app.Main(game.Define("mine", play)) }
package app

import (
	"example.com/mentalpoker/app/cli"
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
