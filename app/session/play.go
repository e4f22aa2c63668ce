package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// ErrLeft reports that the participant has left a table that goes on without it.
var ErrLeft = errors.New("left the table")

// Play takes the seat, or returns to it, and plays until the table closes. For a
// watcher, and for a seat that was finished in an earlier run, it only follows the table.
//
// Cancelling ctx keeps the seat, for a later run with the same storage.
func (t *Table) Play(ctx context.Context, seat Seat) (protocol.Outcome[any], error) {
	if err := t.checkConsent(seat.Accept); err != nil {
		return protocol.Outcome[any]{}, err
	}
	if t.host != nil {
		return t.host.play(ctx, seat)
	}
	return t.attend(ctx, seat)
}

// attend is Play without a host's duties.
func (t *Table) attend(ctx context.Context, seat Seat) (protocol.Outcome[any], error) {
	t.announceSeats()
	if t.stage == finished {
		t.options.notify(Progress, "Your seat at this table is finished. Following it as a watcher.")
	}
	outcome, err := t.run(ctx, seat)
	if err == nil || errors.Is(err, ErrLeft) {
		t.connection.Done(ctx)
	}
	return outcome, err
}

// run follows the game to its end, in the seat or as a spectator.
func (t *Table) run(ctx context.Context, seat Seat) (outcome protocol.Outcome[any], err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	follower, player := t.roles(seat)
	t.follower.Store(follower)

	// A guest that is leaving goes once the table has no more need of it.
	unneeded, release := context.WithCancel(context.Background())
	defer release()
	if !t.plays() {
		release()
	}
	if t.host == nil {
		go t.stopOnLeaving(ctx, unneeded, stop)
	}
	var need need
	silence := t.watchSilence()
	observer := func(sees protocol.View, event protocol.Event) {
		silence.end()
		follower.Observe(sees, event)
		if seat.Observer != nil {
			seat.Observer(sees, event)
		}
		if need.over(follower.Last()) {
			release()
		}
		if t.host != nil {
			t.host.people.observe(sees, event, follower.Last())
		}
	}

	if t.plays() {
		// Consent was checked already, and a seat that resumes needs none.
		own := protocol.Seat{Name: seat.Name, Player: t.leaver(player), Observer: observer, Store: t.store(), AllowShowdown: true}
		outcome, err = protocol.Play(ctx, t.lobby, own, t.Match.Play)
	} else {
		outcome, err = protocol.Watch(ctx, t.lobby, observer, t.Match.Play)
	}
	return outcome, causeOf(ctx, unlessFromLog(err))
}

// roles fills in a seat's defaults.
func (t *Table) roles(seat Seat) (*view.Follower, protocol.Player) {
	display, player := seat.Display, seat.Player
	if display == nil {
		display = view.ShowFunc(func(view.View) {})
		if player == nil {
			player = t.Match.Bot
		}
	}
	follower := t.Match.Follow(display)
	if player == nil {
		player = follower
	}
	return follower, player
}

// leaver wraps a player so that [Table.Leave] answers for it, even in the middle of a question.
func (t *Table) leaver(player protocol.Player) protocol.Player {
	return protocol.PlayerFunc(func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		if t.leaving.Err() != nil {
			return nil, protocol.ErrLeave
		}
		asking, withdraw := context.WithCancel(ctx)
		defer withdraw()
		defer context.AfterFunc(t.leaving, withdraw)()
		move, err := player.Move(asking, sees, question)
		if errors.Is(err, protocol.ErrLeave) {
			t.leave()
		}
		if err != nil && ctx.Err() == nil && t.leaving.Err() != nil {
			return nil, protocol.ErrLeave
		}
		return move, err
	})
}

func (t *Table) stopOnLeaving(ctx, unneeded context.Context, stop context.CancelCauseFunc) {
	for _, condition := range []context.Context{t.leaving, unneeded} {
		select {
		case <-condition.Done():
		case <-ctx.Done():
			return
		}
	}
	stop(ErrLeft)
}

// A need follows whether a table still awaits anything from a seat.
type need struct {
	// done says that the seat will be asked no more, which was so from the hand doneAt.
	done   bool
	doneAt int
}

// over takes each view in turn. A seat with no chips is still needed until the next
// hand begins, because if there is none it must sign the end of the table.
func (n *need) over(v view.View) bool {
	if v.Done && !n.done {
		n.doneAt = v.Hand
	}
	n.done = v.Done
	return v.Out || v.Done && v.Hand > n.doneAt
}

// A silence tells a watcher that nobody is writing to the table, and when that ends.
type silence struct {
	options Options
	told    bool
}

func (t *Table) watchSilence() *silence {
	s := &silence{options: t.options}
	t.lobby.OnSilence(func(length time.Duration) {
		s.told = true
		s.options.notify(Warning, fmt.Sprintf("Nobody has written to this table for %v. Waiting…", length.Round(time.Second)))
	})
	return s
}

func (s *silence) end() {
	if s.told {
		s.told = false
		s.options.notify(AllClear, "The table is moving again.")
	}
}

// causeOf returns why ctx was cancelled, if that is all that err says. A signal has
// no cause to add.
func causeOf(ctx context.Context, err error) error {
	cause := context.Cause(ctx)
	if errors.Is(err, context.Canceled) && cause != nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return err
}
