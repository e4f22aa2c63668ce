package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/app/stdio"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// An output is one way to show a table and to get the user's moves: lines of text
// with a bot in the seat, a screen, or another program.
type output interface {
	// say shows text that is no part of the game, such as the terms.
	say(text string)
	notify(session.Notice)
	// invite gives out a hosted table's invites.
	invite(invitation)
	// play shows the table until it closes or the user goes.
	play(context.Context, *session.Table, session.Seat) (protocol.Report, error)
	close() error
}

// newOutput returns the output that the flags ask for. It calls fail if it cannot go on.
func newOutput(ctx context.Context, program cli.Program, flags match.OutputFlags, fail func(error)) output {
	text := textOutput{program: program, flags: flags, fail: fail, notes: os.Stdout}
	if flags.JSON {
		text.notes = os.Stderr
	}
	switch {
	case flags.Stdio:
		return stdioOutput{match.OpenStdio(ctx, fail)}
	case flags.Auto:
		return text
	}
	return &screenOutput{textOutput: text, invited: make(chan struct{})}
}

// A textOutput prints each hand's result, while a bot plays the seat.
type textOutput struct {
	program cli.Program
	flags   match.OutputFlags
	fail    func(error)
	// notes is where all but the hands goes.
	notes io.Writer
}

func (o textOutput) say(text string) { fmt.Fprintln(o.notes, text) }

func (o textOutput) notify(notice session.Notice) {
	if notice.Kind == session.Progress {
		o.say(notice.Text)
	} else {
		fmt.Fprintln(os.Stderr, notice.Text)
	}
}

func (o textOutput) invite(i invitation) { o.say(i.text(o.program.Name, 0)) }

func (o textOutput) play(ctx context.Context, table *session.Table, seat session.Seat) (protocol.Report, error) {
	seat.Player = table.Match.Bot
	seat.Display = view.ShowFunc(func(v view.View) {
		for _, line := range v.News {
			if line.Kind == view.Fault {
				o.say(line.String())
			}
		}
		if err := o.flags.PrintHand(v); err != nil {
			o.fail(err)
		}
	})
	outcome, err := table.Play(ctx, seat)
	return o.conclude(table, match.Standing(table.Last()), outcome.Report, err)
}

// conclude says how the table ended, given what its Play returned.
func (o textOutput) conclude(table *session.Table, result string, report protocol.Report, err error) (protocol.Report, error) {
	result += match.Ledger(table.Last())
	if errors.Is(err, session.ErrLeft) {
		if result != "" {
			o.say(result)
		}
		o.say("You left before the table closed, so its log here is not the whole of it.")
		return protocol.Report{}, nil
	} else if err != nil {
		return report, err
	}
	o.say(result)
	o.say(fmt.Sprintf("%s%sHead: %x", o.flags.Epilogue(o.program, table.Match.Config, report), console.DescribeVerdict(report), report.Head))
	o.say("If another player's head differs, the relay forked the table.")
	return report, nil
}

func (textOutput) close() error { return nil }

// A stdioOutput writes nothing but lines of JSON, for the program that plays the seat.
type stdioOutput struct{ lines *stdio.Lines }

func (o stdioOutput) say(text string) { o.lines.Notice(text) }

func (o stdioOutput) notify(notice session.Notice) { o.lines.Notice(notice.Text) }

func (o stdioOutput) invite(i invitation) {
	o.lines.Invite(i.Reveal(), i.Watching().Reveal())
	for _, note := range i.notes() {
		o.say(note)
	}
}

func (o stdioOutput) play(ctx context.Context, table *session.Table, seat session.Seat) (protocol.Report, error) {
	seat.Display = o.lines
	outcome, err := table.Play(ctx, seat)
	if err != nil && !errors.Is(err, session.ErrLeft) {
		return outcome.Report, err
	}
	// For a seat that left a table which goes on, the verdict is truncated, as is its log.
	o.lines.End(outcome.Report)
	return outcome.Report, nil
}

func (o stdioOutput) close() error { return o.lines.Close() }
