// Package network is the commands that take the user to a table on a relay: host,
// join and watch. They turn flags into a session, and show what it reports.
package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/match"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// A run is one command's time at a table.
type run struct {
	program cli.Program
	flags   match.OutputFlags
	options session.Options
	seat    session.Seat
	// folder is the state folder. It is empty for a spectator.
	folder string

	// These are set while the run is under way.
	log    logFile
	output output
}

// newRun checks the flags that all three commands have. It changes nothing on disk.
func newRun(program cli.Program, common commonFlags, flags match.OutputFlags) (*run, error) {
	relayOptions, err := common.relayOptions(program)
	return &run{program: program, flags: flags, options: session.Options{Games: program.Games, Relay: relayOptions}}, err
}

// asPlayer adds what a seat needs, and a spectator does not.
func (r *run) asPlayer(common commonFlags) (err error) {
	if err := protocol.CheckName(common.Name); err != nil {
		return fmt.Errorf("--name: %w", err)
	}
	r.folder, err = common.Folder(r.program, "")
	r.options.Storage, r.seat.Name = session.Folder(r.folder), common.Name
	return err
}

// attend opens a table, and stays until it closes or the user goes. In that case the
// report has no verdict.
func (r *run) attend(ctx context.Context, open func(context.Context, session.Options) (*session.Table, error)) (report protocol.Report, err error) {
	r.log, err = openLog(r.flags.Log)
	if err != nil {
		return report, err
	}
	began := false
	defer func() { err = errors.Join(err, r.log.close(began || err == nil)) }()
	r.seat.Observer = func(protocol.View, protocol.Event) { began = true }

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	r.output = newOutput(ctx, r.program, r.flags, fail)
	defer func() {
		if closing := r.output.close(); err == nil {
			err = closing
		}
	}()

	r.options.Record, r.options.Notify = r.log.record, r.output.notify
	table, err := open(ctx, r.options)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, table.Close(ctx)) }()
	r.output.say(describe(table))
	report, err = r.output.play(ctx, table, r.seat)
	if errors.Is(err, context.Canceled) && table.CanResume() {
		fmt.Fprintln(os.Stderr, seatKept(table))
	}
	return report, err
}

// seatKept says what an interrupted player stands to lose.
func seatKept(table *session.Table) string {
	if table.Match.Config.Open {
		return "Your seat is kept, with its chips. Run the same command again to return. If you are timed out meanwhile, that costs only the hand in play."
	}
	return "Your seat is kept. Run the same command again to resume, before it is timed out."
}

// describe words a table's terms, and whom its players must trust.
func describe(table *session.Table) string {
	config := table.Match.Config
	var text strings.Builder
	fmt.Fprintf(&text, "Game: %v.\n%d seats on %s, in %v mode. A player has %s for each move.\n",
		table.Match, config.Seats, console.DescribeGroup(config), config.Mode, inWords(view.TimeToMove(config)))
	if config.Dealing == protocol.Together {
		fmt.Fprintln(&text, console.DescribeDealing(config))
	}
	for _, risk := range session.RisksOf(config) {
		// Where consent is needed, the user has either given it or is about to be told why.
		if !slices.Contains(table.NeedsConsent(), risk) {
			fmt.Fprintf(&text, "This table %s.\n", risk.Explain())
		}
	}
	return text.String() + table.Trust()
}

// inWords words a time to the second, as in "1 min 40 s".
func inWords(d time.Duration) string {
	var parts []string
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{time.Hour, "h"}, {time.Minute, "min"}, {time.Second, "s"}} {
		if n := int64(d / unit.length); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", unit.name))
		}
		d %= unit.length
	}
	return cmp.Or(strings.Join(parts, " "), "less than a second")
}

// seatStatus gives the exit status of a player. A timeout is part of play, and cheating is not.
func seatStatus(report protocol.Report, err error) error {
	if err == nil && report.Verdict == protocol.VerdictCheated {
		return cli.ErrFailed
	}
	return err
}
