package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

// A visit is one user's time at a table on a relay, in a seat or watching.
type visit struct {
	outputFlags
	invite  relay.Invite
	options relay.Options

	// store is nil for a watcher.
	store         protocol.Store
	name          string
	allowShowdown bool
	// hosting is nil for all but the host.
	hosting *hosting
	// terminal replaces standard input and output for the screen.
	terminal []tea.ProgramOption

	// alert says something at once, on the screen if there is one.
	alert func(text string)
}

// notes is where all but the results of hands go.
func (v *visit) notes() io.Writer {
	if v.JSON {
		return os.Stderr
	}
	return os.Stdout
}

func (v *visit) say(format string, args ...any) { fmt.Fprintf(v.notes(), format+"\n", args...) }

// run stays until the table closes or the user goes. In that case the report has
// no verdict.
func (v *visit) run(ctx context.Context) (protocol.Report, error) {
	report, err := v.attend(ctx)
	if errors.Is(err, protocol.ErrClosed) {
		v.say("\nYour seat at this table is finished. Following it as a watcher.")
		v.store = nil
		report, err = v.attend(ctx)
	}
	if v.store != nil && errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "Your seat is kept. Run the same command again to resume, before it is timed out.")
	}
	return report, err
}

func (v *visit) attend(ctx context.Context) (report protocol.Report, err error) {
	options := v.options
	v.alert = func(text string) { fmt.Fprintln(os.Stderr, cmp.Or(text, "The relay is back.")) }
	options.OnLink = func(up bool) {
		if up {
			v.alert("")
		} else {
			v.alert("The relay is not answering, or cannot store entries. Waiting…")
		}
	}
	options.OnLow = func(left int64) {
		v.alert(fmt.Sprintf("This seat may write only %d KiB more to the relay, and will then be timed out. Finish or leave soon.", left>>10))
	}
	connection, err := relay.Open(ctx, v.invite, options)
	if err != nil {
		return report, err
	}
	defer connection.Close()
	var log protocol.Log = connection
	if v.Log != "" {
		file, failure := logfile.Continue(v.Log)
		if failure != nil {
			return report, fmt.Errorf("--log: %w: choose a new file, or this table's log, in a folder that can be written", failure)
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		log = protocol.Recorded(log, file.Record)
	}
	t := seating{visit: v, connection: connection}
	if err := t.find(ctx, log); err != nil {
		return report, err
	}
	show := t.onScreen
	if v.Auto {
		show = t.inLines
	}
	if report, err = show(ctx); err == nil {
		connection.Done(ctx)
	}
	return report, err
}
