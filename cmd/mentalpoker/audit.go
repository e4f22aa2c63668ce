package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

type auditCommand struct {
	File string `arg:"" help:"A log that --log wrote."`
	JSON bool   `help:"Print one line of JSON instead of the story."`
	PHH  string `name:"phh" placeholder:"OUT" help:"Also write a hold'em log's hands to this new file, as PHH hand histories."`
}

func (auditCommand) Help() string {
	return `Checks every signature, proof, rule and payout. The verdict is the first that applies of cheated, truncated, timeouts and complete. Only complete exits with 0.

Examples:

	mentalpoker audit hand.log
	mentalpoker audit hand.log --json
	mentalpoker audit holdem.log --phh hands.phhs`
}

func (a auditCommand) Run(ctx context.Context) error {
	file, err := os.Open(a.File)
	if err != nil {
		return fmt.Errorf("%w: name a log that --log wrote", err)
	}
	defer func() { _ = file.Close() }() // it was only read
	out := bufio.NewWriter(os.Stdout)
	story := newStory(out, file)
	if a.JSON {
		story.out = io.Discard
	}
	report, err := a.verify(ctx, file, story)
	story.progress.Clear()
	var cut error
	if errors.Is(err, protocol.ErrTruncated) {
		cut, err = err, nil
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot audit %q: %w", a.File, err), out.Flush())
	}
	if story.conclude(report, cut); a.JSON {
		err = json.NewEncoder(out).Encode(reportJSON(report, cut))
	}
	if err = errors.Join(err, out.Flush()); err == nil && report.Verdict != protocol.VerdictComplete {
		return cli.ErrFailed
	}
	return err
}

func (a auditCommand) verify(ctx context.Context, file io.Reader, story *story) (protocol.Report, error) {
	unopened := protocol.Report{Verdict: protocol.VerdictTruncated}
	log, err := logfile.NewReader(file)
	if err != nil {
		return unopened, err
	}
	lobby, err := protocol.Find(ctx, log, protocol.Known{})
	if err != nil {
		return unopened, err
	}
	rules, err := games.Find(lobby.Config())
	if err != nil {
		return unopened, err
	}
	if a.PHH == "" {
		story.begin(lobby.Config(), rules.Summary)
		return rules.Watch(ctx, lobby, story.observe)
	}
	export, err := newExport(a.PHH, lobby.Config())
	if err != nil {
		return unopened, err
	}
	story.begin(lobby.Config(), rules.Summary)
	report, err := rules.Watch(ctx, lobby, func(view protocol.View, event protocol.Event) {
		story.observe(view, event)
		export.recorder.Observe(view, event)
	})
	if err != nil && !errors.Is(err, protocol.ErrTruncated) {
		return report, errors.Join(err, export.abandon())
	}
	if failure := export.finish(story); failure != nil {
		return report, failure
	}
	return report, err
}

type auditJSON struct {
	Verdict  protocol.Verdict `json:"verdict"`
	Head     string           `json:"head"`
	Out      []cli.Out        `json:"out"`
	Unsigned []int            `json:"unsigned,omitempty"`
	Problem  string           `json:"problem,omitempty"`
}

func reportJSON(report protocol.Report, cut error) auditJSON {
	line := auditJSON{Verdict: report.Verdict, Head: hex.EncodeToString(report.Head[:]), Out: cli.Outs(report.Out), Unsigned: report.Unsigned}
	if cut != nil {
		line.Problem = cut.Error()
	}
	return line
}
