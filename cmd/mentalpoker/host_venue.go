package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

// A booking is what a host stores, to resume its table.
type booking struct {
	Version int    `json:"version"`
	Invite  string `json:"invite"`
	// Listen is the built-in relay's address, with the port that it got.
	Listen string `json:"listen,omitempty"`
	// Terms spell out the flags that must be the same on resuming.
	Terms string `json:"terms"`
}

// A venue is where a host's table is kept: its state on disk, and any built-in relay.
type venue struct {
	dir     string
	booking *logfile.State
	server  *relay.Server
}

func (v *venue) bookingPath() string { return filepath.Join(v.dir, "booking") }

func (v *venue) tablePath(name string) string { return filepath.Join(v.dir, "table", name) }

// seatFile is a seat's state, in its folder.
const seatFile = "state"

func (v *venue) seatDir(seat int) string { return v.tablePath(fmt.Sprint("seat-", seat)) }

// openVenue resumes the table in the state folder, or else makes one.
func (h *hosting) openVenue(ctx context.Context) (_ *venue, err error) {
	v := &venue{}
	if v.dir, err = h.folder("host"); err != nil {
		return nil, err
	}
	if v.booking, err = openState(v.bookingPath()); err != nil {
		return nil, err
	}
	if err := h.book(ctx, v); err != nil {
		return nil, errors.Join(err, v.close(false))
	}
	return v, nil
}

func (h *hosting) terms() string {
	config := h.match.config
	place := "the built-in relay on " + cmp.Or(h.Listen, "loopback")
	if h.Relay != "" {
		place = "another relay"
	} else if h.Advertise != "" {
		place += " as " + h.Advertise
	}
	return fmt.Sprintf("%s; %d seats with %s; %s; %v a move; %s",
		h.match.rules(), config.Seats, view.Count(h.Bots, "bot"), config.Group.Info().Name, config.TimeLimit, place)
}

func (h *hosting) book(ctx context.Context, v *venue) (err error) {
	terms := h.terms()
	if !h.New {
		stored, err := v.booking.Load()
		if err != nil {
			return fmt.Errorf("--state: %w", err)
		} else if stored != nil {
			return h.resume(v, stored, terms)
		}
	}
	if _, err := os.Stat(h.Log); err == nil {
		return fmt.Errorf("--log: %q: %w", h.Log, logfile.ErrDiffers)
	}
	if err := v.clear(); err != nil {
		return err
	}
	b, servers := booking{Version: relay.Version, Terms: terms}, h.Relay
	if h.Relay == "" {
		if err := h.startRelay(v, h.Listen); err != nil {
			return blameFlag(err)
		}
		b.Listen, servers = v.server.Addr().String(), cmp.Or(h.Advertise, publicAddresses(v.server.Addr()))
	}
	if h.visit.invite, err = relay.NewInvite(servers); err != nil {
		return err
	}
	log, err := relay.Create(ctx, h.visit.invite, h.match.config, h.visit.options)
	if err != nil {
		return err
	}
	log.Close()
	b.Invite = h.visit.invite.Reveal()
	stored, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return v.booking.Save(stored)
}

func (h *hosting) resume(v *venue, stored []byte, terms string) (err error) {
	const abandon = "add --new to abandon it, or host under another --state"
	var b booking
	if err = json.Unmarshal(stored, &b); err == nil {
		h.visit.invite, err = relay.ParseInvite(b.Invite)
	}
	switch {
	case err != nil || b.Version != relay.Version:
		return fmt.Errorf("%q is damaged, or of another version: %s", v.bookingPath(), abandon)
	case b.Terms != terms:
		return fmt.Errorf("%q holds an unfinished table (%s): repeat its flags to resume it, %s", v.dir, b.Terms, abandon)
	}
	h.visit.say("Resuming the unfinished table in %s. To start another instead, add --new.", cli.ShellWord(v.dir))
	if b.Listen == "" {
		return nil
	}
	if err := h.startRelay(v, b.Listen); errors.Is(err, relay.ErrListen) {
		return fmt.Errorf("the table's invites name %s: %w: free that address, %s", b.Listen, err, abandon)
	} else if err != nil {
		return fmt.Errorf("--state: %w: make that folder writable, %s", err, abandon)
	}
	return nil
}

func (h *hosting) startRelay(v *venue, listen string) (err error) {
	// The host's players are connected for as long as it runs, so its table never expires.
	v.server, err = relay.Start(relay.ServerOptions{Dir: v.tablePath("relay"), Listen: listen, Hosted: true, Warn: warnOfRelay, Limits: relay.Limits{Tables: 1}})
	if err == nil {
		h.visit.options.Servers = localAddress(v.server.Addr())
	}
	return err
}

// maxDrain bounds the wait for someone who neither reads on nor goes.
const maxDrain = time.Minute

// drain keeps a built-in relay up until everyone has read the end. A guest who is
// away has the table's time limit to return. It reports false if it was interrupted.
func (v *venue) drain(ctx context.Context, readers int, limit time.Duration) bool {
	if v.server == nil {
		return true
	}
	notice := time.AfterFunc(3*time.Second, func() { fmt.Fprintln(os.Stderr, "Waiting for the others to read the end of the table.") })
	defer notice.Stop()
	forPresent, cancel := context.WithTimeout(ctx, maxDrain)
	defer cancel()
	forAbsent, cancel := context.WithTimeout(forPresent, limit)
	defer cancel()
	if v.server.Drain(forAbsent, readers) != nil {
		_ = v.server.Drain(forPresent, 0) // the host goes either way
	}
	return ctx.Err() == nil
}

// clear removes the booking first, so that a crash leaves no half of a table to resume.
func (v *venue) clear() error {
	if err := os.RemoveAll(v.bookingPath()); err != nil {
		return err
	}
	return os.RemoveAll(v.tablePath(""))
}

func (v *venue) close(finished bool) (err error) {
	if v.server != nil {
		err = v.server.Close()
	}
	if finished {
		err = errors.Join(err, v.clear())
	}
	return errors.Join(err, v.booking.Close())
}
