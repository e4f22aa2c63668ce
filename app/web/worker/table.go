package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// giveUp is how long a seat waits for its relay. A locked phone is cut off for as long
// as it is locked, and closing the tab is the way to stop waiting.
const giveUp = 24 * time.Hour

func (w *worker) options(c Command, s *storage) session.Options {
	return session.Options{
		Games: w.games, Storage: s,
		Relay:  relay.Options{Servers: c.Relay, Token: c.Token, GiveUp: giveUp},
		Notify: func(n session.Notice) { w.post(Message{Notice: &n}) },
	}
}

// open goes to the table of a link: back to its seat if this browser has one there, and
// otherwise to the terms, for the visitor to choose.
func (w *worker) open(ctx context.Context, c Command) error {
	invite, err := relay.ParseInvite(c.Invite)
	if err != nil {
		return err
	}
	if !invite.CanPlay() {
		return w.watch(ctx, c, invite)
	}
	b, err := loadBooking(w.database, invite.Table())
	if err != nil {
		return err
	}
	if b == nil {
		b = &booking{Table: invite.Table(), Invite: invite.Reveal(), Folder: "seats/" + invite.Table()}
	}
	s := &storage{database: w.database, folder: b.Folder}
	if b.End != nil {
		w.offerLog(s.readLog)
		w.post(Message{Terms: &Terms{Title: b.Title, Role: "finished"}})
		w.post(Message{End: b.End})
		return nil
	}
	return keepSeat(s, func() error {
		if b.Plan != nil {
			return w.runHost(ctx, c, s, b)
		}
		return w.join(ctx, c, invite, s, b)
	})
}

// keepSeat runs a seat. A frozen tab that has lost the seat may reconnect as it wakes, and
// so push this one off the relay before it finds that out. This one then connects again.
func keepSeat(s *storage, run func() error) error {
	const mostTries = 4
	for try := 1; ; try++ {
		err := run()
		if !errors.Is(err, relay.ErrReplaced) || try == mostTries {
			return err
		}
		if err := s.check(); err != nil {
			return err
		}
	}
}

func (w *worker) join(ctx context.Context, c Command, invite relay.Invite, s *storage, b *booking) error {
	table, err := session.Join(ctx, invite, w.options(c, s))
	if err != nil {
		return err
	}
	if b.Since == 0 {
		w.post(Message{Terms: termsOf(table, "visitor")})
		var choice Command
		select {
		case choice = <-w.choices:
		case <-ctx.Done():
		}
		if choice.Do != "sit" {
			_ = table.Close(ctx) // A guest's Close cannot fail in this storage.
			return w.watch(ctx, c, invite.Watching())
		}
		// The page has shown each risk beside the button.
		b.Name, b.Accept = choice.Name, table.NeedsConsent()
		if err := b.begin(table, s); err != nil {
			return errors.Join(err, table.Close(ctx))
		}
	}
	w.post(Message{Invite: inviteOf(invite, c.Relay)})
	err = w.play(ctx, table, s, b)
	if errors.Is(err, protocol.ErrFull) && !table.CanResume() {
		return errors.Join(err, forgetTable(w.database, b.Table))
	}
	return err
}

func (b *booking) begin(table *session.Table, s *storage) error {
	b.Title, b.Since = titleOf(table.Match.Definition()), time.Now().UnixMilli()
	return b.save(s)
}

// match returns the match that a plan describes, or what is wrong with the plan.
func (w *worker) match(p Plan, hosted bool) (game.Match, error) {
	definition, found := w.games.Playable().Lookup(p.Game)
	if !found {
		return game.Match{}, fmt.Errorf("there is no game %q here", p.Game)
	}
	base := p.base()
	base.Open = hosted && definition.Open
	match, err := definition.New(base, p.Options)
	if err == nil && (p.Bots < 0 || p.Bots >= match.Config.Seats) {
		err = fmt.Errorf("bots must be from 0 to %d", match.Config.Seats-1)
	}
	return match, err
}

func (p Plan) base() protocol.Config {
	return protocol.Config{TimeLimit: time.Duration(p.Seconds) * time.Second}
}

// host opens a new table. Its name is not known yet, so its folder gets a random one.
func (w *worker) host(ctx context.Context, c Command) error {
	b := &booking{Folder: "hosted/" + rand.Text(), Name: c.Name, Plan: &c.Plan}
	s := &storage{database: w.database, folder: b.Folder}
	err := keepSeat(s, func() error { return w.runHost(ctx, c, s, b) })
	if b.Table == "" {
		_ = w.database.commit(change{clear: []string{b.Folder + "/"}}) // At worst, a few bytes stay.
	}
	return err
}

func (w *worker) runHost(ctx context.Context, c Command, s *storage, b *booking) error {
	definition, _ := w.games.Lookup(b.Plan.Game) // Host refuses a game that is not found.
	plan := session.Plan{Game: definition, Base: b.Plan.base(), Options: b.Plan.Options, Bots: b.Plan.Bots}
	plan.BeforeNew = func() error {
		if b.Table != "" {
			return relay.ErrNoTable // An old link must not open a new table.
		}
		return nil
	}
	var table *session.Table
	plan.OnInvite = func(invite relay.Invite) error {
		if b.Table == "" {
			b.Table, b.Invite = invite.Table(), invite.Reveal()
			if err := b.begin(table, s); err != nil {
				return err
			}
		}
		w.post(Message{Invite: inviteOf(invite, c.Relay)})
		return nil
	}
	table, err := session.Host(ctx, plan, w.options(c, s))
	if err != nil {
		return err
	}
	return w.play(ctx, table, s, b)
}

// play keeps a seat until its table closes or it leaves.
func (w *worker) play(ctx context.Context, table *session.Table, s *storage, b *booking) error {
	w.offerLog(s.readLog)
	w.post(Message{Terms: termsOf(table, "player")})
	end, err := w.attend(ctx, table, session.Seat{Name: b.Name, Accept: b.Accept})
	if err == nil {
		b.End = end
		err = b.save(s)
	}
	if err := errors.Join(err, table.Close(ctx)); err != nil {
		return err
	}
	w.post(Message{End: end})
	return nil
}

func (w *worker) watch(ctx context.Context, c Command, invite relay.Invite) error {
	log, options := newMemoryLog(), w.options(c, nil)
	options.Record = func(live protocol.Log) protocol.Log { return protocol.Recorded(live, log.record) }
	table, err := session.Watch(ctx, invite, options)
	if err != nil {
		return err
	}
	w.offerLog(log.read)
	w.post(Message{Invite: inviteOf(invite, c.Relay)})
	w.post(Message{Terms: termsOf(table, "watcher")})
	end, err := w.attend(ctx, table, session.Seat{})
	if err := errors.Join(err, table.Close(ctx)); err != nil {
		return err
	}
	w.post(Message{End: end})
	return nil
}

// attend shows a table on the page until this participant is done with it.
func (w *worker) attend(ctx context.Context, table *session.Table, seat session.Seat) (*End, error) {
	seat.Display, seat.Observer = w.screen, w.screen.observe
	outcome, err := table.Play(ctx, seat)
	if errors.Is(err, session.ErrLeft) {
		return w.screen.end(table.Last(), protocol.Report{}), nil
	}
	return w.screen.end(table.Last(), outcome.Report), err
}
