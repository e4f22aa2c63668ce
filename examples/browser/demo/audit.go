package demo

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// Audit verifies a log file of any built-in game. It tells the terms, each [Line]
// with the progress made, and then the [Verdict]. A damaged log gets a verdict; a
// file that is no log, or of an unknown game, gets an error.
func Audit(ctx context.Context, file *io.SectionReader, tell func(Event)) error {
	a := auditor{file: file, tell: tell, verdict: Verdict{Verdict: protocol.VerdictTruncated}}
	if err := a.verify(ctx); errors.Is(err, protocol.ErrTruncated) {
		a.verdict.Findings = append(a.verdict.Findings, err.Error())
	} else if err != nil {
		return err
	}
	a.verdict.Meaning = games.Explain(a.verdict.Verdict)
	tell(Event{Verdict: &a.verdict})
	return nil
}

type auditor struct {
	file     *io.SectionReader
	tell     func(Event)
	deckSize int
	percent  int64
	verdict  Verdict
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
	rules, err := games.Find(config)
	if err != nil {
		return err
	}
	a.deckSize = config.Cards
	a.tell(Event{Terms: fmt.Sprintf("%d seats on %s, in %v mode. Game: %s, %s.",
		config.Seats, config.Group.Info().Name, config.Mode, config.Game, rules.Summary)})

	report, err := rules.Watch(ctx, lobby, a.observe)
	a.verdict.Verdict, a.verdict.Head = report.Verdict, hex.EncodeToString(report.Head[:])
	for _, fault := range report.Out {
		a.verdict.Findings = append(a.verdict.Findings, fault.Error())
	}
	for _, seat := range report.Unsigned {
		a.verdict.Findings = append(a.verdict.Findings, fmt.Sprintf("seat %d has not signed the end of the table", seat))
	}
	return err
}

func (a *auditor) observe(_ protocol.View, event protocol.Event) {
	line := Line{Text: event.String()}
	switch event := event.(type) {
	case protocol.Step:
		a.step()
		return
	case *protocol.Fault:
		line.Fault = true
	case game.Dealt:
		if event.Void == nil {
			line.Text = fmt.Sprintf("hand %d is dealt", event.Number)
		}
		if len(event.Board) > 0 {
			line.Text += ", with the board " + strings.Join(cardNames(event.Board, a.deckSize), " ")
		}
	case poker.Update:
		if event.Kind == poker.Awaiting {
			return
		}
	}
	a.tell(Event{Line: &line})
}

func (a *auditor) step() {
	a.verdict.Steps++
	offset, _ := a.file.Seek(0, io.SeekCurrent) // cannot fail
	if percent := 100 * offset / a.file.Size(); percent > a.percent {
		a.percent = percent
		a.tell(Event{Progress: float64(percent) / 100})
	}
}
