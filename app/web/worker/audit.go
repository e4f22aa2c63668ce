package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// AuditFile verifies a log file of any of the games. It posts the story that the audit
// command prints, and then an [End]. A damaged log gets a verdict; a file that is no
// log, or is of an unknown game, gets a [Problem].
func AuditFile(ctx context.Context, file *io.SectionReader, games game.Registry, post func(Message)) {
	if err := audit(ctx, file, games, post); err != nil {
		post(Message{Problem: explain(err)})
	}
}

func audit(ctx context.Context, file *io.SectionReader, games game.Registry, post func(Message)) error {
	if file == nil {
		return logfile.ErrFormat
	}
	a := auditor{file: &meteredFile{file: file}, post: post}
	report := protocol.Report{Verdict: protocol.VerdictTruncated}
	log, err := logfile.NewReader(a.file)
	if err == nil {
		report, err = session.Audit(ctx, log, games, a.begin)
	}
	if err != nil && !errors.Is(err, protocol.ErrTruncated) {
		return err
	}
	end := newEnd(a.last, report, a.steps)
	if err != nil {
		end.Findings = append(end.Findings, sentence(err.Error()))
	}
	post(Message{End: end})
	return nil
}

type auditor struct {
	file  *meteredFile
	post  func(Message)
	last  view.View
	steps int
}

func (a *auditor) begin(match game.Match) (protocol.Observer, error) {
	config := match.Config
	terms := fmt.Sprintf("%d seats on %s, in %v mode. Game: %v.", config.Seats, config.Group.Info().Name, config.Mode, match)
	a.tell([]view.Line{{Kind: view.Remark, Text: terms}})
	follower := match.Follow(view.ShowFunc(func(v view.View) {
		a.last = v
		if len(v.News) > 0 {
			a.tell(v.News)
		}
	}))
	return func(sees protocol.View, event protocol.Event) {
		if _, isStep := event.(protocol.Step); isStep {
			a.steps++
		}
		follower.Observe(sees, event)
	}, nil
}

func (a *auditor) tell(lines []view.Line) {
	a.post(Message{Audit: &Audit{Lines: lines, Progress: a.file.progress()}})
}

// A meteredFile can tell one goroutine how much of it another has read.
type meteredFile struct {
	file *io.SectionReader
	read atomic.Int64
}

func (m *meteredFile) Read(b []byte) (int, error) {
	n, err := m.file.Read(b)
	m.read.Add(int64(n))
	return n, err
}

func (m *meteredFile) progress() float64 { return float64(m.read.Load()) / float64(m.file.Size()) }
