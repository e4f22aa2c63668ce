// Package audit is the command that checks a table's log, and tells its public story.
package audit

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// Command returns the audit command, with a flag for each of the exports.
func Command(exports []cli.Export) cli.Command {
	c := &command{}
	for _, format := range exports {
		plugin, path := console.NewFlag[cli.Path](format.Flag, format.Help, `placeholder:"OUT"`)
		c.Plugins = append(c.Plugins, plugin)
		c.exports = append(c.exports, &export{format: format, path: path})
	}
	return cli.Command{Name: "audit", Summary: "Check a table's log, and tell its public story.", Flags: c}
}

type command struct {
	File  cli.Path `arg:"" help:"A log that --log wrote."`
	Other cli.Path `arg:"" optional:"" help:"Another player's log of the same table, to compare it with."`
	JSON  bool     `help:"Print one line of JSON instead of the story."`
	kong.Plugins

	exports exports
}

func (*command) Help() string {
	return `Checks every signature, proof, rule and payout. The verdict is the first that applies of cheated, truncated, timeouts and complete. Only complete exits with 0.

Given two logs of one table, it says where they part, which of them rests on a timeout there, and whether a seat cheated by answering on both branches. The verdict on two that part is forked, unless it is cheated.

Examples:

	${program} audit hand.log
	${program} audit hand.log --json
	${program} audit mine.log yours.log`
}

func (c *command) Run(ctx context.Context, program cli.Program) error {
	if c.Other != "" {
		return c.compare(ctx, program.Games)
	}
	file, err := os.Open(c.File.String())
	if err != nil {
		return fmt.Errorf("%w: name a log that --log wrote", err)
	}
	defer func() { _ = file.Close() }() // It was only read.
	out := bufio.NewWriter(os.Stdout)
	story := newStory(out, file, program)
	if c.JSON {
		story.out = io.Discard
	}
	report, err := c.verify(ctx, file, program.Games, story)
	story.progress.Clear()

	// A log that stops early is a finding of the audit, and no failure of it.
	var cut error
	if errors.Is(err, protocol.ErrTruncated) {
		cut, err = err, nil
	}
	if err == nil {
		err = c.exports.finish(story)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot audit %q: %w", c.File, err), c.exports.abandon(), out.Flush())
	}
	story.conclude(report, cut)
	if c.JSON {
		err = json.NewEncoder(out).Encode(newReportJSON(report, cut).withStory(story, report))
	}
	err = errors.Join(err, out.Flush())
	if err == nil && report.Verdict != protocol.VerdictComplete {
		return cli.ErrFailed
	}
	return err
}

func (c *command) verify(ctx context.Context, file io.Reader, games game.Registry, story *story) (protocol.Report, error) {
	log, err := logfile.NewReader(file)
	if err != nil {
		return protocol.Report{}, err
	}
	return session.Audit(ctx, log, games, func(match game.Match) (protocol.Observer, error) {
		if err := c.exports.create(match); err != nil {
			return nil, err
		}
		story.begin(match)
		return func(sees protocol.View, event protocol.Event) {
			story.observe(sees, event)
			c.exports.observe(sees, event)
		}, nil
	})
}

// reportJSON is the line that --json prints.
type reportJSON struct {
	Verdict  protocol.Verdict `json:"verdict"`
	Head     string           `json:"head"`
	Out      []console.Out    `json:"out"`
	Unsigned []int            `json:"unsigned,omitempty"`
	Problem  string           `json:"problem,omitempty"`

	Ledger       []view.Account `json:"ledger,omitempty"`
	Payments     []view.Payment `json:"payments,omitempty"`
	Timeouts     []timeout      `json:"timeouts,omitempty"`
	TimeoutHands []int          `json:"timeout_hands,omitempty"`
}

// withStory adds what only the game's own events tell. The names are as the seats gave them.
func (line reportJSON) withStory(s *story, report protocol.Report) reportJSON {
	if ledger := s.ledger(); ledger != nil {
		line.Payments = ledger.Payments
		for _, account := range ledger.Accounts {
			account.Name = report.Names[account.Seat]
			line.Ledger = append(line.Ledger, account)
		}
	}
	line.Timeouts, line.TimeoutHands = s.timeouts, s.timeoutHands()
	return line
}

func newReportJSON(report protocol.Report, cut error) reportJSON {
	line := reportJSON{Verdict: report.Verdict, Head: hex.EncodeToString(report.Head[:]), Out: console.Outs(report.Out), Unsigned: report.Unsigned}
	if cut != nil {
		line.Problem = cut.Error()
	}
	return line
}
