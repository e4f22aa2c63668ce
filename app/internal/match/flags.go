// Package match has what the commands that run a match share: the flags that choose
// its game and its output, and the lines that report its hands.
package match

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// Flags choose a game and its terms. Most of them depend on the program's games.
type Flags struct {
	kong.Plugins
	Group string `default:"ristretto255" help:"One of ${groups}."`

	games game.Registry
	name  *string
	// options has each flag's value as it was typed, or nil if it was not given.
	options map[string]**string
	// switches has the flags that take no value.
	switches map[string]*bool
}

// NewFlags returns an argument that names one of the games, and a flag for each
// option that any of them has.
func NewFlags(games game.Registry) Flags {
	f := Flags{games: games, options: map[string]**string{}, switches: map[string]*bool{}}
	var names []string
	for _, definition := range games {
		names = append(names, definition.Name)
	}
	help := "The game, which can only be " + names[0] + "."
	if len(names) > 1 {
		help = fmt.Sprintf("One of %s. The default is %s. Name one before --help to see its own options.", strings.Join(names, ", "), names[0])
	}
	plugin, name := console.NewFlag[string]("game", help, fmt.Sprintf(`arg:"" optional:"" enum:%q default:%q`, strings.Join(names, ","), names[0]))
	f.Plugins, f.name = append(f.Plugins, plugin), name

	for _, definition := range games {
		for _, option := range definition.AllOptions() {
			switch {
			case f.options[option.Name] != nil || f.switches[option.Name] != nil:
			case option.Switch:
				plugin, value := console.NewFlag[bool](option.Name, option.Help, "")
				f.Plugins, f.switches[option.Name] = append(f.Plugins, plugin), value
			default:
				plugin, value := console.NewFlag[*string](option.Name, optionHelp(option, games), fmt.Sprintf("placeholder:%q", option.Placeholder()))
				f.Plugins, f.options[option.Name] = append(f.Plugins, plugin), value
			}
		}
	}
	return f
}

// optionHelp follows an option's help with its range, if that is the same in all the games
// that have it.
func optionHelp(option game.Option, games game.Registry) string {
	for _, definition := range games {
		differs := func(other game.Option) bool { return other.Name == option.Name && other.Range() != option.Range() }
		if slices.ContainsFunc(definition.AllOptions(), differs) {
			return strings.TrimSpace(option.Help + " Its range depends on the game.")
		}
	}
	subject := "It"
	if option.Parts != nil {
		subject = "Each"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s is %s.", option.Help, subject, option.Range()))
}

// Game returns the game that the user chose.
func (f Flags) Game() game.Definition {
	definition, _ := f.games.Lookup(*f.name) // The parser has checked the name.
	return definition
}

// Given returns the options that the user set, as typed.
func (f Flags) Given() map[string]string {
	given := map[string]string{}
	for name, value := range f.options {
		if *value != nil {
			given[name] = **value
		}
	}
	for name, on := range f.switches {
		if *on {
			given[name] = "true"
		}
	}
	return given
}

// Base returns the terms that are not the game's own.
func (f Flags) Base() (protocol.Config, error) {
	g, err := catalog.Lookup(f.Group)
	if err != nil {
		return protocol.Config{}, fmt.Errorf("--group: %w", err)
	}
	return protocol.Config{Group: g}, nil
}

// OutputFlags say who plays the user's seat, and what is shown and kept.
type OutputFlags struct {
	Log   cli.Path `placeholder:"FILE" help:"Write the table's log to a file, for audit. None is ever overwritten."`
	Auto  bool     `help:"Give your seat to a bot, and print each hand's result. Needs no terminal."`
	JSON  bool     `help:"With --auto, print a line of JSON for each hand."`
	Stdio bool     `help:"Let another program play your seat, through lines of JSON on standard input and output."`
}

// Check returns an error unless the flags go together, and a screen has its terminal.
func (f OutputFlags) Check(command string, hasKeyboard bool) error {
	switch {
	case f.Stdio && (f.Auto || f.JSON):
		return errors.New("--stdio has its own lines of JSON: leave out --auto and --json")
	case f.JSON && !f.Auto:
		return errors.New("--json is for a match among bots: add --auto")
	case !f.Auto && !f.Stdio && (!hasKeyboard || !console.IsTerminal(os.Stdout)):
		return fmt.Errorf("%s needs a terminal for its screen and keys: run it in one, "+
			"or add --auto to let a bot take your seat, or --stdio to let your program take it", command)
	}
	return nil
}
