package demo

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// Audit verifies a log file of any built-in game. It tells the terms, each line
// of the story with the progress made, and then the [Verdict]. A damaged log gets a verdict; a
// file that is no log, or of an unknown game, gets an error.
func Audit(ctx context.Context, file *io.SectionReader, tell func(Event)) error {
	a := auditor{file: file, tell: tell, verdict: Verdict{Verdict: protocol.VerdictTruncated}}
	if err := a.verify(ctx); errors.Is(err, protocol.ErrTruncated) {
		a.verdict.Findings = append(a.verdict.Findings, err.Error())
	} else if err != nil {
		return err
	}
	a.verdict.Meaning = view.Explain(a.verdict.Verdict)
	tell(Event{Verdict: &a.verdict})
	return nil
}

type auditor struct {
	file    *io.SectionReader
	tell    func(Event)
	percent int64
	verdict Verdict
}

func (a *auditor) verify(ctx context.Context) error {
	log, err := logfile.NewReader(a.file)
	if err != nil {
		return err
	}
	lobby, err := protocol.Find(ctx, log, protocol.Known{})
	if err != nil {
		return err
	}
	config := lobby.Config()
	match, err := builtin.Games().Find(config)
	if err != nil {
		return err
	}
	a.tell(Event{Terms: fmt.Sprintf("%d seats on %s, in %v mode. Game: %v.",
		config.Seats, config.Group.Info().Name, config.Mode, match)})

	follower := match.Follow(view.ShowFunc(a.show))
	outcome, err := protocol.Watch(ctx, lobby, func(sees protocol.View, event protocol.Event) {
		if _, isStep := event.(protocol.Step); isStep {
			a.step()
		}
		follower.Observe(sees, event)
	}, match.Play)
	report := outcome.Report
	a.verdict.Verdict, a.verdict.Head = report.Verdict, hex.EncodeToString(report.Head[:])
	for _, fault := range report.Out {
		a.verdict.Findings = append(a.verdict.Findings, fault.Error())
	}
	for _, seat := range report.Unsigned {
		a.verdict.Findings = append(a.verdict.Findings, fmt.Sprintf("seat %d has not signed the end of the table", seat))
	}
	return err
}

// show tells the story, which is the one that the audit command prints.
func (a *auditor) show(v view.View) {
	for _, line := range v.News {
		a.tell(Event{Line: &line})
	}
}

func (a *auditor) step() {
	a.verdict.Steps++
	offset, _ := a.file.Seek(0, io.SeekCurrent) // cannot fail
	if percent := 100 * offset / a.file.Size(); percent > a.percent {
		a.percent = percent
		a.tell(Event{Progress: float64(percent) / 100})
	}
}
