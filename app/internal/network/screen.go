package network

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/app/terminal"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A screenOutput gives the seat to the person at the terminal. Before the game and
// after it, it prints as a textOutput does.
type screenOutput struct {
	textOutput
	// open is nil unless the screen has taken over the terminal.
	open atomic.Pointer[terminal.Screen]
	// invited is closed once a host has printed its invites.
	invited chan struct{}
}

func (o *screenOutput) invite(i invitation) {
	_, height, _ := term.GetSize(int(os.Stdout.Fd())) // A terminal of unknown size gets no QR code.
	o.say(i.text(o.program.Name, height))
	close(o.invited)
}

func (o *screenOutput) notify(notice session.Notice) {
	switch screen := o.open.Load(); {
	case screen == nil:
		o.textOutput.notify(notice)
	case notice.Kind == session.AllClear:
		screen.Alert("")
	case notice.Kind == session.Warning: // The screen itself shows who sits down.
		screen.Alert(notice.Text)
	}
}

// play opens the screen only when the game begins, so that until then the invites and
// the list of seats stay in view. Ctrl-C keeps the seat, and only q gives it up.
func (o *screenOutput) play(ctx context.Context, table *session.Table, seat session.Seat) (protocol.Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	screen := terminal.New(terminal.Options{TimeLimit: table.Match.Config.TimeLimit, Hosts: table.IsHost()})
	display := &lateScreen{Screen: screen, needed: make(chan struct{})}
	seat.Display = display

	var outcome protocol.Outcome[any]
	var err error
	showing, closeScreen := context.WithCancel(ctx)
	defer closeScreen()
	played := make(chan struct{})
	go func() {
		outcome, err = table.Play(ctx, seat)
		close(played)
		if err != nil && !errors.Is(err, session.ErrLeft) { // One who has left still sees the last hand out.
			closeScreen()
		}
		screen.End()
	}()
	awaited := []chan struct{}{display.needed}
	if table.IsHost() {
		awaited = append(awaited, o.invited)
	}
	for _, ready := range awaited {
		select {
		case <-ready:
		case <-played:
			return o.conclude(table, table.Last().Verdict, outcome.Report, err)
		}
	}

	o.open.Store(screen)
	interrupted := screen.Run(showing)
	o.open.Store(nil)
	select {
	case <-played:
	default:
		if interrupted != nil {
			stop(interrupted)
		} else if showing.Err() == nil {
			leave(table)
		}
		<-played
	}
	return o.conclude(table, table.Last().Verdict, outcome.Report, err)
}

// leave gives up the seat of a user who has closed the screen, and explains any wait.
func leave(table *session.Table) {
	switch last := table.Last(); {
	case table.IsHost() && last.Room.Chairs > 0:
		fmt.Fprintln(os.Stderr, "Leaving. This process hosts the table, so it stays for as long as the others play.")
	case last.Room.Chairs > 0:
		if last.Seat != protocol.Spectator && !last.Out && last.Room.Phase == view.Playing {
			fmt.Fprintln(os.Stderr, "Leaving as soon as this hand is over. Ctrl-C stops at once, and may leave your chair taken.")
		}
	case table.IsHost():
		fmt.Fprintln(os.Stderr, "Leaving at your next turn. This process hosts the table, so it stays until the others finish.")
	case last.Seat != protocol.Spectator && !last.Done:
		fmt.Fprintln(os.Stderr, "Leaving at your next turn. Ctrl-C stops at once, and the others must then wait for a timeout.")
	}
	table.Leave()
}

// A lateScreen is a screen that says when it first has something to draw.
type lateScreen struct {
	*terminal.Screen
	needed chan struct{}
	once   sync.Once
}

func (s *lateScreen) Show(v view.View) {
	s.once.Do(func() { close(s.needed) })
	s.Screen.Show(v)
}

// Ask never leaves the table. A screen answers so however it was closed, even by
// Ctrl-C, so the question stays open until play has decided what the user meant.
func (s *lateScreen) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	s.once.Do(func() { close(s.needed) })
	answer, err := s.Screen.Ask(ctx, v)
	if errors.Is(err, protocol.ErrLeave) {
		<-ctx.Done()
		err = ctx.Err()
	}
	return answer, err
}
