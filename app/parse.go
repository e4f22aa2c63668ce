package app

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/relay"
	"example.com/mentalpoker/group/catalog"
)

// globalFlags are the flags that need no command.
type globalFlags struct {
	Version kong.VersionFlag `help:"Print the version."`
}

// run reads a command line, and runs its command.
func (p Program) run(ctx context.Context, args []string) error {
	parser, err := p.parser(ctx)
	if err != nil {
		return err
	}
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		command := p.Name
		if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context.Selected() != nil {
			command = wrong.Context.Selected().FullPath()
		}
		return fmt.Errorf("%s\nRun '%s --help' for usage", cli.WithoutSecrets(err.Error()), command)
	}
	return parsed.Run()
}

func (p Program) parser(ctx context.Context) (*kong.Kong, error) {
	program := cli.Program{Name: p.Name, Games: p.Games, FirstGame: "holdem"}
	options := []kong.Option{
		kong.Name(p.Name), kong.Description(p.Description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(program),
		kong.KindMapper(reflect.Int, decimal), kong.KindMapper(reflect.Int64, decimal),
		kong.Vars{"program": p.Name, "game": program.FirstGame, "groups": strings.Join(catalog.Names(), ", "), "version": p.version()},
		relay.Defaults(),
	}
	for _, command := range p.commands() {
		options = append(options, kong.DynamicCommand(command.Name, command.Summary, "", command.Flags))
	}
	parser, err := kong.New(&globalFlags{}, options...)
	if err != nil {
		return nil, err
	}
	// kong fills in variables everywhere but in a command's longer help.
	names := strings.NewReplacer("${program}", p.Name, "${game}", program.FirstGame)
	for _, command := range parser.Model.Children {
		command.Detail = names.Replace(command.Detail)
	}
	return parser, nil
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
