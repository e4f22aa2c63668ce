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
// spectator, and for a seat that was finished in an earlier run, it only follows the table.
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
		t.options.notify(Progress, "Your seat at this table is finished. Following it as a spectator.")
		if t.Match.Config.Open && t.host == nil {
			t.options.notify(Progress, "To sit down again as a newcomer, join with another folder for the state.")
		}
	}
	outcome, err := t.run(ctx, seat)
	if err == nil || errors.Is(err, ErrLeft) || errors.Is(err, protocol.ErrFull) {
		t.connection.Done(ctx)
	}
	return outcome, err
}

// run follows the game to its end, in the seat or as a spectator.
func (t *Table) run(ctx context.Context, seat Seat) (outcome protocol.Outcome[any], err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	follower, own := t.roles(seat)
	t.follower.Store(follower)
	t.lobby.OnChat(follower.HearChat)

	// A guest that is leaving goes once the table has no more need of it.
	unneeded, release := context.WithCancel(context.Background())
	defer release()
	if !t.plays() {
		release()
	}
	go t.followLeaving(ctx, unneeded, stop)
	var need need
	care := &caretaker{poster: own.Poster}
	defer care.stop()
	silence := t.watchSilence()
	own.Observer = func(sees protocol.View, event protocol.Event) {
		silence.end()
		follower.Observe(sees, event)
		if seat.Observer != nil {
			seat.Observer(sees, event)
		}
		if need.over(follower.Last()) {
			release()
		}
		if own.Bot {
			care.observe(sees, event)
		}
		if t.host != nil {
			t.host.people.observe(sees, event, follower.Last())
		}
	}

	if !t.plays() {
		outcome, err = protocol.Watch(ctx, t.lobby, own.Observer, t.Match.Play)
		return outcome, causeOf(ctx, unlessFromLog(err))
	}
	outcome, err = protocol.Play(ctx, t.lobby, own, t.Match.Play)
	if unlessFromLog(err) == nil && outcome.View.Seat() == protocol.Spectator {
		return outcome, fmt.Errorf("%w: it closed before it could seat you", protocol.ErrFull)
	}
	return outcome, causeOf(ctx, unlessFromLog(err))
}

// roles returns the participant's follower and, unless it only watches, its seat.
func (t *Table) roles(seat Seat) (*view.Follower, protocol.Seat) {
	display, player := seat.Display, seat.Player
	if display == nil {
		display = view.ShowFunc(func(view.View) {})
		if player == nil {
			player = t.Match.Bot
		}
	}
	follower := t.Match.Follow(display)
	follower.Timed, follower.Behind = true, t.Behind
	if !t.plays() {
		return follower, protocol.Seat{}
	}
	// Consent was checked already, and a seat that resumes needs none.
	own := protocol.Seat{Name: seat.Name, Player: follower, Store: t.store(), Poster: follower.Poster(), AllowShowdown: true}
	switch {
	case player == nil:
	case seat.Person:
		own.Player = follower.Guard(player)
	default:
		// A bot is not sat out for being slow, since it would never ask to come back.
		follower.Timed = false
		own.Player, own.Bot = follower.Guard(paced(player)), true
	}
	return follower, own
}

// followLeaving waits until the player leaves, by [Table.Leave] or by a post, and does the
// other too. It then ends a guest's run as soon as the table can do without it.
func (t *Table) followLeaving(ctx, unneeded context.Context, stop context.CancelCauseFunc) {
	follower := t.follower.Load()
	select {
	case <-follower.Leaving():
		t.leave()
	case <-t.leaving.Done():
		_ = follower.Post(view.Post{Name: view.Leave}) // It is refused only if there is nothing left to do.
	case <-ctx.Done():
		return
	}
	if t.host != nil {
		return
	}
	if !t.awaitsSeat() {
		select {
		case <-unneeded.Done():
		case <-ctx.Done():
			return
		}
	}
	stop(ErrLeft)
}

// awaitsSeat reports whether the participant is a newcomer whom an open table has not seated.
func (t *Table) awaitsSeat() bool {
	last := t.Last()
	return last.Room.Chairs > 0 && last.Seat == protocol.Spectator && (t.stage == arriving || !last.Behind)
}

// A need follows whether a table still awaits anything from a seat.
type need struct {
	// done says that the seat will be asked no more, which was so from the hand doneAt.
	done   bool
	doneAt int
}

// over takes each view in turn. A seat with no chips is still needed until the next
// hand begins, because if there is none it must sign the end of the table. At an open
// table it stays until its leaving is read, which frees its chair.
func (n *need) over(v view.View) bool {
	if v.Done && !n.done {
		n.doneAt = v.Hand
	}
	n.done = v.Done
	return v.Out || v.Room.Chairs == 0 && v.Done && v.Hand > n.doneAt
}

// A silence tells a spectator that nobody is writing to the table, and when that ends.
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
