// Package terminal shows one participant's side of a table in a terminal.
//
// A [Screen] is a [view.Display]. It draws views and knows no game, so it serves
// any seat or spectator of any game. Views wait in a queue while the screen pauses
// on an earlier one, so its pace never holds up the table.
package terminal

import (
	"context"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Options are how a screen paces itself, and where it draws.
type Options struct {
	// TimeLimit is how long the seat has for a move. The screen keeps its pauses well
	// within that, and warns when half of it has gone. Zero means that nobody is
	// waiting, so that the end of a hand stays until the user presses Enter.
	TimeLimit time.Duration
	// Hosts says that the table's invites were printed before the screen opened, so that
	// its menu can offer to show them again.
	Hosts bool
	// Terminal can replace standard input and output.
	Terminal []tea.ProgramOption
}

// A Screen is one terminal's side of one table. Any goroutine may call its methods.
type Screen struct {
	options Options
	queue   *queue
	closed  chan struct{}
}

// New returns a screen, which takes views at once and draws them during [Screen.Run].
func New(options Options) *Screen {
	return &Screen{options: options, queue: newQueue(), closed: make(chan struct{})}
}

// Run takes over the terminal, and restores it before it returns. It returns nil
// when the user leaves, when ctx ends, or when the last view before [Screen.End]
// has been shown. After Ctrl-C it returns [context.Canceled]. Call it only once.
func (s *Screen) Run(ctx context.Context) error {
	defer close(s.closed)
	defer s.queue.close()
	m := newModel(s.queue, paceFor(s.options.TimeLimit))
	m.letters, m.hosts = os.Getenv("NO_COLOR") != "", s.options.Hosts
	m.wait = func() tea.Msg {
		select {
		case <-s.queue.changed:
			return changedMsg{}
		case <-ctx.Done():
			return tea.QuitMsg{}
		case <-s.closed:
			return nil
		}
	}
	options := append([]tea.ProgramOption{tea.WithoutSignalHandler()}, s.options.Terminal...)
	_, err := tea.NewProgram(m, options...).Run()
	if err == nil && m.interrupted {
		return context.Canceled
	}
	return err
}

// Show implements [view.Display].
func (s *Screen) Show(v view.View) {
	s.queue.push(&item{view: v, arrived: time.Now()})
}

// Connect implements [view.Connector].
func (s *Screen) Connect(post func(view.Post) error) { s.queue.connect(post) }

// Ask implements [view.Display]. Once the screen has closed, it returns [protocol.ErrLeave].
func (s *Screen) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	asked := &item{view: v, arrived: time.Now(), answer: make(chan view.Answer, 1)}
	s.queue.push(asked)
	select {
	case answer := <-asked.answer:
		return answer, nil
	case <-s.closed:
		return view.Answer{}, protocol.ErrLeave
	case <-ctx.Done():
		asked.withdrawn.Store(true)
		s.queue.signal()
		return view.Answer{}, ctx.Err()
	}
}

// Alert shows a warning until the next call, which may have no text.
func (s *Screen) Alert(text string) { s.queue.setAlert(text) }

// End says that no more views will come. [Screen.Run] returns once it has shown
// those that it has.
func (s *Screen) End() { s.queue.end() }

// Wait returns when the screen has shown every view so far, or has closed, or ctx
// ends. Bots in the user's own process call it before each move, so that they do
// not play out the match while the user is still looking at an earlier hand.
func (s *Screen) Wait(ctx context.Context) {
	select {
	case <-s.queue.whenIdle():
	case <-s.closed:
	case <-ctx.Done():
	}
}
