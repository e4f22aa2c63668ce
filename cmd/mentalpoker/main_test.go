package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Many of these tests only wait for a process or a time limit, so more can run than there are cores.
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"mentalpoker": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "damage": damage, "distinct": distinct},
	})
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

// exits STATUS ARG... runs mentalpoker, and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("mentalpoker", args[1:]...)); ok {
		status = exit.ExitCode()
	}
	if status != number(ts, args[0]) {
		ts.Fatalf("exit status %d", status)
	}
}

// damage cut|flip|add N FILE prints FILE cut off, changed or lengthened, N bytes before its end.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	b := []byte(ts.ReadFile(args[2]))
	switch at := len(b) - number(ts, args[1]); args[0] {
	case "cut":
		b = b[:at]
	case "flip":
		b[at] ^= 1
	default:
		b = slices.Insert(b, at, 0)
	}
	_, err := ts.Stdout().Write(b)
	ts.Check(err)
}

// distinct N checks that each hand of the latest --json output has N different cards.
func distinct(ts *testscript.TestScript, _ bool, args []string) {
	for line := range bytes.Lines([]byte(ts.ReadFile("stdout"))) {
		var hand struct {
			Hands [][]string
			Board []string
		}
		ts.Check(json.Unmarshal(line, &hand))
		cards := slices.Sorted(slices.Values(slices.Concat(append(hand.Hands, hand.Board)...)))
		if n := number(ts, args[0]); len(cards) != n || len(slices.Compact(cards)) != n {
			ts.Fatalf("the cards are %v", cards)
		}
	}
}
