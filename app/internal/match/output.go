package match

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/stdio"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// PrintHand prints the public result of a hand, if the view is the one that ends it.
func (f OutputFlags) PrintHand(v view.View) (err error) {
	switch {
	case v.Record == nil:
	case f.JSON:
		err = json.NewEncoder(os.Stdout).Encode(v.Record)
	default:
		lines := strings.Split(v.Record.String(), "\n")
		for i, line := range lines {
			lines[i] = view.Clean(line)
		}
		_, err = fmt.Println(strings.Join(lines, "\n"))
	}
	return err
}

// Epilogue says how a finished match was checked, and how to check it again.
func (f OutputFlags) Epilogue(program cli.Program, config protocol.Config, report protocol.Report) string {
	text := fmt.Sprintf("Every step was proved, on %s.\n", console.DescribeGroup(config))
	if config.Mode == protocol.Showdown {
		text = fmt.Sprintf("Each hand was checked by revealing its keys, on %s.\n", console.DescribeGroup(config))
	}
	if f.Log != "" {
		text += fmt.Sprintf("Anyone can check the log (%s) with: %s audit %s\n", console.ByteSize(report.Bytes), program.Name, console.ShellWord(f.Log))
	}
	return text
}

// OpenStdio gives standard input and output to the user's program. If that program
// goes away, fail is called.
func OpenStdio(ctx context.Context, fail func(error)) *stdio.Lines {
	// By default a closed pipe kills the process, which could then not close its table.
	signal.Ignore(syscall.SIGPIPE)
	return stdio.New(ctx, os.Stdin, os.Stdout, fail)
}

// Standing returns how a match stands, as a line to follow those of its hands. It
// is empty for a game that keeps no score.
func Standing(last view.View) string {
	if last.Standing == "" {
		return ""
	}
	return "\n" + last.Standing
}

// Ledger returns a view's ledger as lines to follow its verdict. It is empty for a game
// that keeps none.
func Ledger(last view.View) string {
	if last.Ledger == nil {
		return ""
	}
	return "\n" + last.Ledger.String()
}
