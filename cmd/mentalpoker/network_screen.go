package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/cmd/mentalpoker/internal/screen"
	"example.com/mentalpoker/protocol"
)

// handLinger is long enough to read how a hand ended.
const handLinger = 5 * time.Second

// errDeparted ends the run of a user who has gone, at a table that goes on.
var errDeparted = errors.New("departed")

// onScreen opens the screen once the table is full, so that until then the invites
// and the roster stay in view. Ctrl-C keeps the seat, and only q gives it up.
func (t *seating) onScreen(ctx context.Context) (report protocol.Report, _ error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	limit := t.match.config.TimeLimit
	display := screen.New(t.match.board, screen.Options{
		Cards: cli.NewCardNamer(t.match.config.Cards).Line, Behind: t.connection.Behind,
		// The clock runs through these pauses.
		Beat: min(botBeat, limit/100), Linger: min(handLinger, limit/10),
	}, t.terminal...)
	user := &attendee{display: display, limit: limit, closed: make(chan struct{}), done: make(chan struct{})}
	if t.store == nil {
		user.finish()
	}
	plainly := t.alert
	t.alert = func(text string) {
		if isClosed(t.full) && !isClosed(user.closed) {
			display.Alert(text)
		} else {
			plainly(text)
		}
	}

	var failure error
	playing, played := context.WithCancel(context.Background())
	go func() {
		defer played()
		report, failure = t.play(ctx, user.player(ctx), user.observe, screen.Introduced(t.match.play))
	}()
	select {
	case <-t.full:
	case <-playing.Done():
		if failure != nil {
			return report, causeOf(ctx, failure)
		}
	}
	showing, closeScreen := context.WithCancel(ctx)
	defer context.AfterFunc(playing, closeScreen)()
	if err := display.Run(showing); err != nil {
		stop(err)
	}
	close(user.closed)
	if ctx.Err() == nil && playing.Err() == nil {
		t.depart(user, playing.Done(), func() { stop(errDeparted) })
	}
	<-playing.Done()
	if failure = causeOf(ctx, failure); errors.Is(failure, errDeparted) {
		t.say("You left. The table goes on, so its log here is not the whole of it.")
		return protocol.Report{}, nil
	} else if failure != nil {
		return report, failure
	}
	t.conclude(display.Verdict(), report)
	return report, nil
}

// depart waits until a user who has closed the screen is no longer needed.
func (t *seating) depart(user *attendee, played <-chan struct{}, leave func()) {
	if t.hosting != nil {
		fmt.Fprintln(os.Stderr, "Leaving at your next turn. This process hosts the table, so it stays until the others finish.")
		t.hosting.departed.Store(true)
		return
	}
	if !isClosed(user.done) {
		fmt.Fprintln(os.Stderr, "Leaving at your next turn. Ctrl-C stops at once, and the others must then wait for a timeout.")
	}
	select {
	case <-user.done:
		leave()
	case <-played:
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// An attendee is the person at a screen.
type attendee struct {
	display *screen.Screen
	limit   time.Duration
	// closed is closed once the screen is, and done once the seat will be asked no more.
	closed, done chan struct{}
	once         sync.Once
}

func (a *attendee) finish() { a.once.Do(func() { close(a.done) }) }

func (a *attendee) observe(view protocol.View, event protocol.Event) {
	if view.Seat() != protocol.Spectator && retires(event, view.Seat()) {
		a.finish()
	}
	a.display.Observe(view, event)
}

// retires reports whether an event ends a seat's part in the match.
func retires(event protocol.Event, seat int) bool {
	fault, ok := event.(*protocol.Fault)
	return ok && fault.Seat == seat || busts(event, seat)
}

// player leaves the table only if the screen was closed with the run still on.
func (a *attendee) player(run context.Context) protocol.Player {
	return protocol.PlayerFunc(func(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		warned := make(chan struct{})
		warning := time.AfterFunc(a.limit/2, func() {
			defer close(warned)
			a.display.Alert("Half of your time is gone. A seat that runs out of it is out of the table.")
		})
		move, err := a.display.Move(ctx, view, question)
		if !warning.Stop() {
			<-warned
			a.display.Alert("")
		}
		if errors.Is(err, protocol.ErrLeave) {
			<-a.closed
			err = cmp.Or(run.Err(), err)
		}
		return move, err
	})
}
