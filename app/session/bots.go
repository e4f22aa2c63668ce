package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A bot plays one of a host's first seats. It has its own connection and its own
// stored secrets, and resumes as a guest does.
type bot struct {
	number int
	table  *Table
	// firstGuest is the seat after those of the host's bots.
	firstGuest int
	// dismissed says that no person is left to play against.
	dismissed func() bool
}

func (h *host) newBot(number int) bot {
	options := h.table.options
	options.Record, options.Notify = nil, nil
	return bot{number, newTable(h.table.invite, options, hostedState(number)), h.people.first, func() bool {
		return h.table.leaving.Err() != nil && h.people.gone.Load()
	}}
}

func (b bot) run(ctx context.Context) error {
	t := b.table
	defer t.disconnect()
	if err := t.connect(ctx); err != nil {
		return err
	}
	seat := BotSeat(t.Match.Bot, b.number, b.dismissed)
	seat.Store, seat.After, seat.AllowShowdown = t.store(), b.number, true
	if t.Match.Config.Open {
		care := &caretaker{poster: &protocol.Poster{}, firstGuest: b.firstGuest}
		defer care.stop()
		seat.Player, seat.Bot, seat.Poster, seat.Observer = paced(t.Match.Bot), true, care.poster, care.observe
	}
	_, err := protocol.Play(ctx, t.lobby, seat, t.Match.Play)
	if unlessFromLog(err) != nil && !errors.Is(err, protocol.ErrClosed) {
		return err
	}
	t.connection.Done(ctx)
	return nil
}

// BotSeat returns a seat for a game's bot, named by its number. Once dismissed
// reports true, the bot leaves the table when it is next asked.
func BotSeat(player protocol.Player, number int, dismissed func() bool) protocol.Seat {
	move := func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		if dismissed() {
			return nil, protocol.ErrLeave
		}
		return player.Move(ctx, sees, question)
	}
	return protocol.Seat{Name: fmt.Sprint("Bot ", number), Player: protocol.PlayerFunc(move)}
}

// people follows, from the host's seat, whether any person is still playing at a table that
// is not open. It knows no rules, so it takes a guest who made no step in a whole hand to be out of the match.
type people struct {
	// first is the first guest's seat.
	first int
	// active says that a guest has made a step in this hand, and idle that
	// none did in the last.
	active, idle bool
	// hand is the number of the hand that is being followed.
	hand int

	gone atomic.Bool
}

func (p *people) observe(sees protocol.View, event protocol.Event, own view.View) {
	if own.Hand != p.hand {
		// The first hand that a resumed host hears may not be a whole one.
		p.idle = p.hand > 0 && !p.active
		p.hand, p.active = own.Hand, false
	}
	if step, ok := event.(protocol.Step); ok && step.Seat >= p.first {
		p.active, p.idle = true, false
	}
	guests := sees.Config().Seats - p.first
	out := slices.DeleteFunc(slices.Clone(sees.Out()), func(f *protocol.Fault) bool { return f.Seat < p.first })
	// The bots wait for the host's own seat, so that it cannot win by leaving last.
	hostIsDone := own.Done || own.Seat == protocol.Spectator
	p.gone.Store(hostIsDone && (p.idle || len(out) == guests))
}
