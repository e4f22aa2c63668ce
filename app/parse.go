//go:build !js

package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/relay"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/console"
)

// globalFlags are the flags that need no command.
type globalFlags struct {
	Version kong.VersionFlag `help:"Print the version."`
}

// run reads a command line, and runs its command.
func (p Program) run(ctx context.Context, args []string) error {
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	parser, err := p.narrowedForHelp(args).parser(ctx, args)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		command := p.Name
		if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context.Selected() != nil {
			command = wrong.Context.Selected().FullPath()
		}
		return fmt.Errorf("%s\nRun '%s --help' for usage", console.WithoutSecrets(err.Error()), command)
	}
	return parsed.Run()
}

// narrowedForHelp returns the program with only one game, if the command line asks for help
// on that game, as in "play omaha --help". The help then has its options and no other's.
func (p Program) narrowedForHelp(args []string) Program {
	if len(args) < 2 || !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		return p
	}
	if i := slices.IndexFunc(p.Games, func(d game.Definition) bool { return d.Name == args[1] && !d.WatchOnly }); i >= 0 {
		p.Games = p.Games[i : i+1]
	}
	return p
}

// commandsFor returns the commands that a command line can need. Setting up
// the flags of all the others would add half to the time that the program takes to start.
func (p Program) commandsFor(args []string) []cli.Command {
	if slices.Equal(args, []string{"--version"}) {
		return nil
	}
	all := p.commands()
	if i := slices.IndexFunc(all, func(c cli.Command) bool { return c.Name == args[0] }); i >= 0 {
		return all[i : i+1]
	}
	return all
}

// parser returns an error if the program's author has made a mistake.
func (p Program) parser(ctx context.Context, args []string) (*kong.Kong, error) {
	playable := p.Games.Playable()
	if err := p.Games.Check(); err != nil {
		return nil, err
	}
	if len(playable) == 0 {
		return nil, errors.New("the program has no game to play: pass one to app.Main")
	}
	program := cli.Program{Name: p.Name, Games: p.Games, FirstGame: playable[0].Name}
	options := []kong.Option{
		kong.Name(p.Name), kong.Description(p.description()),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(program),
		kong.KindMapper(reflect.Int, decimal), kong.KindMapper(reflect.Int64, decimal),
		kong.Vars{"program": p.Name, "game": program.FirstGame, "games": listGames(playable), "groups": strings.Join(catalog.Names(), ", "), "version": p.version()},
		relay.Defaults(),
	}
	for _, command := range p.commandsFor(args) {
		options = append(options, kong.DynamicCommand(command.Name, command.Summary, "", command.Flags))
	}
	parser, err := kong.New(&globalFlags{}, options...)
	if err != nil {
		return nil, fmt.Errorf("%w: each option of a game needs a name that play and host do not use for a flag", err)
	}
	// kong fills in variables everywhere but in a command's longer help.
	names := strings.NewReplacer("${program}", p.Name, "${game}", program.FirstGame)
	for _, command := range parser.Model.Children {
		command.Detail = names.Replace(command.Detail)
	}
	return parser, nil
}

func (p Program) description() string {
	const usual = `Play ${games} with no dealer, among people who need not trust each other.

Examples:

	${program} play ${game}
	${program} host ${game} --listen 0.0.0.0:7352`
	const footer = "Seats count from 0. The exit status is 1 if a check fails, and 2 for a wrong flag or an unusable file."
	// A dollar sign in the author's text would begin one of kong's variables.
	return cmp.Or(strings.ReplaceAll(p.Description, "$", "$$"), usual) + "\n\n" + footer
}

// listGames lists games for a sentence, as in "holdem, draw or gin", or counts them
// if they are many.
func listGames(games game.Registry) string {
	var names []string
	for _, definition := range games {
		names = append(names, definition.Name)
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	if last >= 4 {
		return fmt.Sprintf("%s or one of %d other games", names[0], last)
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// decimal reads every number flag in base ten, where kong would take 0100 for octal.
var decimal kong.MapperFunc = func(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("number")
	if err != nil {
		return err
	}
	n, err := strconv.ParseInt(token.String(), 10, target.Type().Bits())
	if errors.Is(err, strconv.ErrRange) {
		return fmt.Errorf("%s is far too large", token)
	} else if err != nil {
		return fmt.Errorf("expected a whole number, in digits alone, but got %q", token)
	}
	target.SetInt(n)
	return nil
}

func (p Program) version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return p.Name + " (unknown version)"
	}
	return fmt.Sprintf("%s %s, built with %s", p.Name, build.Main.Version, build.GoVersion)
}
