// Package replay is the command that runs PHH hand histories through the rules.
package replay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/phh"
)

// Command returns the replay command.
func Command() cli.Command {
	return cli.Command{Name: "replay", Summary: "Run PHH hand histories through the rules of poker.", Flags: &command{}}
}

type command struct {
	Files []cli.Path `arg:"" name:"file" help:"A .phh or .phhs file, or - for standard input."`
	JSON  bool       `help:"Print a line of JSON for each hand."`
}

func (command) Help() string {
	return fmt.Sprintf(`Plays each hand, of any variant of the format, by the rules of 'play', and compares the stacks with the file's result. One bad hand does not stop the rest. The exit status is 1 if any hand has an error or a mismatch, and 2 if a file cannot be read. A file may have up to %d MiB, and a hand up to %d KiB.

Examples:

	mentalpoker replay hand.phh
	mentalpoker replay monday.phhs tuesday.phhs --json
	mentalpoker audit holdem.log --phh hands.phhs && mentalpoker replay hands.phhs`, phh.MaxFileSize>>20, phh.MaxHandSize>>10)
}

func (r command) Run(ctx context.Context) error {
	report := replayReport{out: bufio.NewWriter(os.Stdout), json: r.JSON, named: len(r.Files) > 1}
	var unusable []error
	for _, name := range r.Files {
		if err := report.file(ctx, name.String()); ctx.Err() != nil {
			return errors.Join(ctx.Err(), report.out.Flush())
		} else if err != nil {
			unusable = append(unusable, fmt.Errorf("cannot replay %q: %w", name, err))
		}
	}
	report.summarize()
	if err := errors.Join(append(unusable, report.out.Flush())...); err != nil {
		return err
	}
	if report.mismatched+report.failed > 0 {
		return cli.ErrFailed
	}
	return nil
}

func readHistories(name string) (iter.Seq2[*phh.History, error], error) {
	if name == "-" {
		return phh.Parse(os.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%w: name a .phh or .phhs file", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder: name the .phh or .phhs files in it")
	}
	return phh.Parse(file)
}

func (r *replayReport) file(ctx context.Context, name string) error {
	hands, err := readHistories(name)
	if err != nil {
		return err
	}
	for history, err := range hands {
		var outcome phh.Outcome
		if err == nil {
			outcome, err = history.Replay()
		}
		if hand := (replayedHand{name, history.Number, history.ID}); err != nil {
			r.failed++
			r.print(hand, replayFailure{hand, err.Error()})
		} else {
			r.print(hand, r.tally(hand, outcome))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}
