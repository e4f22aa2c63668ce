package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A host has the duties that seat 0 has besides playing: it keeps the booking, runs
// the bots, and may run the relay.
type host struct {
	table   *Table
	plan    Plan
	booking booking
	// server is nil unless the relay is the host's own.
	server Server
	people people

	// resumed says that the table was in the storage already.
	resumed bool
	// discard says that the storage holds nothing worth resuming: either the table is
	// finished, or it is new and nobody has been given its invite.
	discard bool
	// ending is nil until the table has closed.
	ending *protocol.Report
	// fail ends the host's run, and that of its bots.
	fail context.CancelCauseFunc
}

// Host opens a table, or returns to the unfinished one in the storage. If that has
// other choices than the plan, the error is an [*UnfinishedError]. The host is seat
// 0, and guests can sit down once it has called [Table.Play].
func Host(ctx context.Context, plan Plan, options Options) (*Table, error) {
	match, err := plan.match()
	if err != nil {
		return nil, err
	}
	choices, err := plan.choices(match.Config)
	if err != nil {
		return nil, err
	}
	unlock, err := options.Storage.Lock(bookingName)
	if err != nil {
		return nil, &StorageError{err}
	}
	// The bots, and the host when it resumes, read the terms from the log as guests do.
	options.Games = game.Registry{plan.Game}
	known := &options.Relay.Known
	known.Groups = append(slices.Clip(known.Groups), match.Config.Group)
	known.Arguments = append(slices.Clip(known.Arguments), match.Config.Argument)

	t := newTable(relay.Invite{}, options, hostedState(0))
	t.Match, t.unlock = match, unlock
	t.host = &host{table: t, plan: plan, people: people{first: 1 + plan.Bots}}
	if err := t.host.open(ctx, choices); err != nil {
		return nil, errors.Join(err, t.Close(ctx))
	}
	return t, nil
}

// IsHost reports whether the table came from [Host].
func (t *Table) IsHost() bool { return t.host != nil }

// Resumed reports whether [Host] returned to a stored table.
func (t *Table) Resumed() bool { return t.host != nil && t.host.resumed }

func (h *host) open(ctx context.Context, choices Choices) error {
	if h.plan.New {
		return h.create(ctx, choices)
	}
	stored, err := h.table.options.Storage.Load(bookingName)
	if err != nil {
		return &StorageError{err}
	}
	if stored == nil {
		return h.create(ctx, choices)
	}
	h.booking, err = parseBooking(stored)
	if err != nil {
		return err
	}
	err = h.table.loadStage()
	seated := h.table.stage != arriving
	switch {
	case err != nil:
		return err
	case !seated && h.booking.Version == 1:
		// Version 1 saved its booking before the host sat down, and gave out invites only after.
		return h.create(ctx, choices)
	case !seated:
		return fmt.Errorf("%w: %s, which has the host's seat, is missing", ErrBooking, hostedState(0))
	case !h.booking.Choices.sameAs(choices, h.plan.Game):
		return &UnfinishedError{h.booking.Choices}
	}
	return h.resume(ctx)
}

func (h *host) resume(ctx context.Context) (err error) {
	t := h.table
	t.invite, err = relay.ParseInvite(h.booking.Invite)
	if err != nil {
		return errDamagedBooking
	}
	h.resumed = true
	if t.stage == finished {
		t.leave() // The bots then stay only for the guests.
	}
	if h.plan.Own != nil {
		if _, err := h.startRelay(h.booking.Address); err != nil {
			return &ResumeError{fmt.Errorf("the table's invites name %s: %w", h.booking.Address, err)}
		}
	}
	if err := t.connect(ctx); err != nil {
		return &ResumeError{err}
	}
	return nil
}

// A ResumeError reports that a host's unfinished table could not be opened. It is still stored.
type ResumeError struct{ Err error }

// Error gives the cause.
func (e *ResumeError) Error() string { return "cannot resume the unfinished table: " + e.Err.Error() }

// Unwrap returns the cause.
func (e *ResumeError) Unwrap() error { return e.Err }

func (h *host) create(ctx context.Context, choices Choices) (err error) {
	t := h.table
	if h.plan.BeforeNew != nil {
		if err := h.plan.BeforeNew(); err != nil {
			return err
		}
	}
	h.discard, t.stage = true, arriving
	if err := h.clear(); err != nil {
		return &StorageError{err}
	}
	servers, at := t.options.Relay.Servers, Addresses{}
	if own := h.plan.Own; own != nil {
		at, err = h.startRelay(own.Listen)
		if err != nil {
			return err
		}
		servers = cmp.Or(own.Advertise, at.Public)
	}
	t.invite, err = relay.NewInvite(servers)
	if err != nil {
		return err
	}
	connection, err := relay.Create(ctx, t.invite, t.Match.Config, t.relayOptions())
	if err != nil {
		return err
	}
	h.booking = booking{Version: bookingVersion, Invite: t.invite.Reveal(), Address: at.Bound, Choices: choices}
	t.lobby, err = protocol.Host(t.use(connection), t.Match.Config)
	if err == nil {
		t.Match.Config = t.lobby.Config()
	}
	return err
}

func (h *host) startRelay(listen string) (Addresses, error) {
	server, at, err := h.plan.Own.Start(listen)
	if err == nil {
		h.server = server
		h.table.options.Relay.Servers = at.Local
	}
	return at, err
}

// play runs the host's seat and its bots.
func (h *host) play(ctx context.Context, seat Seat) (protocol.Outcome[any], error) {
	ctx, h.fail = context.WithCancelCause(ctx)
	defer h.fail(nil)
	if h.resumed {
		if err := h.invite(); err != nil {
			return protocol.Outcome[any]{}, err
		}
	}
	var bots sync.WaitGroup
	for number := 1; number <= h.plan.Bots; number++ {
		bot := h.newBot(number)
		bots.Go(func() {
			if err := bot.run(ctx); err != nil {
				h.fail(fmt.Errorf("bot %d: %w", number, err))
			}
		})
	}
	outcome, err := h.table.attend(ctx, seat)
	if err != nil {
		h.fail(err)
	}
	bots.Wait()
	if err != nil {
		return outcome, causeOf(ctx, err)
	}
	h.ending = &outcome.Report
	return outcome, nil
}

// seated opens a new table to guests once the last bot has sat down, so that no
// guest takes a bot's seat.
func (h *host) seated(seat int) {
	if h.resumed || seat != h.plan.Bots {
		return
	}
	stored, err := json.Marshal(h.booking)
	if err == nil {
		err = h.table.options.Storage.Save(bookingName, stored)
	}
	if err == nil {
		err = h.invite()
	}
	if err != nil {
		h.fail(err)
		return
	}
	h.discard = false
}

func (h *host) invite() error {
	if h.plan.OnInvite == nil {
		return nil
	}
	return h.plan.OnInvite(h.table.invite)
}
