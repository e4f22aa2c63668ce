package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

type hostCommand struct {
	matchFlags
	Bots       int           `placeholder:"N" help:"Seats that bots in this process take."`
	Timeout    time.Duration `default:"1m" placeholder:"D" help:"How long a seat may take to move, or to come back (default ${default})."`
	Listen     string        `placeholder:"ADDR" help:"HOST:PORT for the built-in relay. Port 0 is any free one. The default, 127.0.0.1:0, admits only this machine; 0.0.0.0:7352 admits others."`
	Advertise  string        `placeholder:"ADDR" help:"The HOST:PORT to put in the invites, if others reach this machine by another address, as through a router."`
	InviteFile string        `placeholder:"FILE" help:"Also write the player invite, alone, to this file."`
	Replicas   int           `placeholder:"N" help:"Copies of the log on a NATS cluster (default 3)."`
	New        bool          `help:"Abandon an unfinished table in --state, instead of resuming it."`
	outputFlags
	networkFlags
}

func (hostCommand) Help() string {
	return `Prints an invite for players and one for watchers, and begins when every seat is taken. You are seat 0. After Ctrl-C or a crash, the same command with the same --state resumes the table at the same address, and completes the same --log.

Examples:

	mentalpoker host holdem --players 4 --listen 0.0.0.0:7352 --name NAME
	mentalpoker host draw --players 3 --bots 1 --invite-file invite.txt
	mentalpoker host gin --relay relay.example:7352 --timeout 5m`
}

// A hosting is a table as its host runs it.
type hosting struct {
	hostCommand
	match match
	visit *visit
	fail  context.CancelCauseFunc
	// departed says that the user has closed the screen, to leave.
	departed atomic.Bool
}

func (c hostCommand) Run(ctx context.Context) error {
	h := &hosting{hostCommand: c}
	if err := h.readFlags(); err != nil {
		return err
	}
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	return cheatFails(h.run(ctx))
}

func (h *hosting) readFlags() (err error) {
	if h.match, err = h.matchFlags.match(); err != nil {
		return err
	}
	if _, err := within("--bots", &h.Bots, 0, 0, h.match.config.Seats-1); err != nil {
		return err
	}
	if _, err := within("--replicas", &h.Replicas, 0, 0, 5); err != nil {
		return err
	}
	if h.Timeout == 0 {
		return errors.New("--timeout cannot be 0: a table needs a limit, such as 5m or 24h")
	}
	h.match.config.TimeLimit = h.Timeout
	if h.match.config, err = h.match.config.Complete(); err != nil {
		return fmt.Errorf("--timeout: %w", err)
	}
	switch {
	case h.Relay != "" && h.Listen+h.Advertise != "":
		return errors.New("--listen and --advertise are for the built-in relay: leave them out with --relay")
	case h.Relay == "" && (h.Creds+h.TLSCA+h.TLSCert != "" || h.Replicas != 0):
		return errors.New("--creds, --replicas and the TLS flags are for another relay: name it with --relay")
	}
	if h.Advertise != "" {
		if _, err := relay.ParseServers(h.Advertise); err != nil {
			return fmt.Errorf("--advertise: %w", err)
		}
	}
	h.visit = &visit{outputFlags: h.outputFlags, name: h.Name, hosting: h}
	if h.visit.options, err = h.options(); err != nil {
		return err
	}
	h.visit.options.Replicas = h.Replicas
	return h.check("host", cli.IsTerminal(os.Stdin))
}

func (h *hosting) run(ctx context.Context) (report protocol.Report, err error) {
	ctx, h.fail = context.WithCancelCause(ctx)
	defer h.fail(nil)
	venue, err := h.openVenue(ctx)
	if err != nil {
		return report, err
	}
	finished := false
	defer func() { err = errors.Join(err, venue.close(finished)) }()
	h.visit.options.Dir = venue.seatDir(userSeat)
	state, err := openState(filepath.Join(h.visit.options.Dir, seatFile))
	if err != nil {
		return report, err
	}
	h.visit.store = state

	var bots sync.WaitGroup
	for seat := 1; seat <= h.Bots; seat++ {
		bots.Go(func() {
			if err := h.runBot(ctx, seat, venue.seatDir(seat)); err != nil {
				h.fail(fmt.Errorf("bot %d: %w", seat, err))
			}
		})
	}
	if report, err = h.visit.run(ctx); err != nil {
		h.fail(err)
	}
	bots.Wait()
	if err = errors.Join(causeOf(ctx, err), state.Close()); err != nil {
		return report, err
	}
	finished = venue.drain(ctx, h.readers(report), h.Timeout)
	return report, nil
}

// readers counts the seats that will say when they no longer need the log.
func (h *hosting) readers(report protocol.Report) int {
	n := h.match.config.Seats
	for _, fault := range report.Out {
		if fault.Seat > h.Bots && fault.Cause != protocol.Left {
			n--
		}
	}
	return n
}

// runBot plays one of the first seats. It leaves only when the host has, and no
// person is left to play against.
func (h *hosting) runBot(ctx context.Context, number int, dir string) (err error) {
	state, err := openState(filepath.Join(dir, seatFile))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, state.Close()) }()
	options := h.visit.options
	options.Dir = dir
	log, err := relay.Open(ctx, h.visit.invite, options)
	if err != nil {
		return err
	}
	defer log.Close()
	lobby, err := protocol.Join(ctx, log, h.match.config)
	if err != nil {
		return err
	}
	people := []int{userSeat}
	for seat := h.Bots + 1; seat < h.match.config.Seats; seat++ {
		people = append(people, seat)
	}
	seat := h.match.botSeat(number, func() bool { return h.departed.Load() && len(people) == 0 })
	seat.Store, seat.After = state, number
	seat.Observer = func(_ protocol.View, event protocol.Event) {
		people = slices.DeleteFunc(people, func(seat int) bool { return retires(event, seat) })
	}
	if _, err := protocol.Play(ctx, lobby, seat, h.match.play); err != nil && !errors.Is(err, protocol.ErrClosed) && !protocol.FromLog(err) {
		return err
	}
	log.Done(ctx)
	return nil
}

// announce gives out the invites. It comes after the bots are seated, so that no
// guest takes a bot's place.
func (h *hosting) announce() {
	invite := h.visit.invite
	if h.InviteFile != "" {
		if err := writeInviteFile(h.InviteFile, invite); err != nil {
			h.fail(fmt.Errorf("--invite-file: %w: choose a new file in a folder that can be written", err))
			return
		}
	}
	h.visit.say("\nTo take a seat:\n  mentalpoker join %s\nTo watch:\n  mentalpoker watch %s\n", invite.Reveal(), invite.Watching().Reveal())
	if onlyLoopback(invite.Servers()) && h.Relay == "" {
		h.visit.say("These work only on this machine. For others, host with --listen 0.0.0.0:7352.")
	}
	if free := h.match.config.Seats - 1 - h.Bots; free > 0 {
		h.visit.say("Waiting for %s.", view.Count(free, "player"))
	}
}
