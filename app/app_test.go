//go:build !js

package app

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

var rounds = game.Option{Name: "rounds", Help: "Cuts to make, at $1 each.", Min: 1, Max: 20, Default: 2}

// cut stands for a user's game, with no view and no bot of its own.
func cut(ctx context.Context, t *protocol.Table) (string, error) {
	for round := range rounds.At(t) {
		stock, err := t.Shuffle(ctx, 52)
		if err != nil {
			return "", err
		}
		faces, err := t.Open(ctx, stock[:1])
		if err != nil {
			return "", err
		}
		t.Tell(view.HandOver(fmt.Sprintf("round %d cuts %v", round+1, game.Card(faces[0]))))
		if err := t.EndHand(ctx); err != nil {
			return "", err
		}
	}
	return "all cut", nil
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cutter": func() { Main(game.Define("cut", cut, rounds)) }})
}

func TestAUsersProgram(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": func(ts *testscript.TestScript, _ bool, args []string) {
				for start := time.Now(); !exists(ts.MkAbs(args[0])); time.Sleep(5 * time.Millisecond) {
					if time.Since(start) > time.Minute {
						ts.Fatalf("it never appeared")
					}
				}
			},
		},
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestMistakesOfAProgramsAuthorAreNamed(t *testing.T) {
	clash := game.Option{Name: "timeout", Max: 9}
	for want, games := range map[string]game.Registry{
		"no game to play":          nil,
		"two games are named":      {game.Define("cut", cut), game.Define("cut", cut)},
		"duplicate flag --timeout": {game.Define("cut", cut, clash)},
	} {
		if err := (Program{Name: "cutter", Games: games}).run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// This walks every flag of every command, so that a new one cannot be forgotten.
func TestEveryPathExpandsATildeAndEveryNumberIsDecimal(t *testing.T) {
	parser, err := Program{Name: "cutter", Games: game.Registry{game.Define("cut", cut)}}.parser(t.Context(), []string{"--help"})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", "/home")
	t.Setenv("USERPROFILE", "/home")
	paths, numbers := 0, 0
	for _, command := range parser.Model.Children {
		for _, flag := range command.Flags {
			read := func(text string) string {
				value := reflect.New(flag.Target.Type()).Elem()
				if err := flag.Parse(kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: text}), value); err != nil {
					return err.Error()
				}
				return fmt.Sprint(value)
			}
			isNumber := (flag.Target.CanInt() || flag.Target.CanUint()) && flag.Target.Type() != reflect.TypeFor[time.Duration]()
			switch {
			case regexp.MustCompile("FILE|DIR").MatchString(flag.PlaceHolder) || flag.Target.Type() == reflect.TypeFor[cli.Path]():
				paths++
				if read("~/a") != "/home/a" || read("~") != "/home" || read("a/~") != "a/~" {
					t.Errorf("%s --%s reads ~/a as %s", command.Name, flag.Name, read("~/a"))
				}
			case isNumber:
				numbers++
				if read("0100") != "100" {
					t.Errorf("%s --%s reads 0100 as %s", command.Name, flag.Name, read("0100"))
				}
			}
		}
	}
	if paths < 20 || numbers < 5 {
		t.Errorf("only %d paths and %d numbers were found", paths, numbers)
	}
}
