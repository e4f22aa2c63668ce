// Package screen shows one participant's side of a table in a terminal.
//
// A [Screen] is a [protocol.Player] and an observer, and knows only that
// participant's view, events and questions. So it serves any seat, or a
// spectator, on any log.
package screen

import (
	"context"
	"errors"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/protocol"
)

var errUnknownQuestion = errors.New("the screen is not that of the table's game")

// Options are how a screen looks and paces itself.
type Options struct {
	// Cards names known faces, in two columns each with a space between.
	Cards func(faces []int) string
	// Beat is how long the table is held up before another seat's turn.
	Beat time.Duration
	// Linger is how long the end of a hand holds it up, unless a key comes first.
	// Where seats can time out it must be short of the limit.
	Linger time.Duration
	// Behind, if set, says when to skip both, to catch up with a table.
	Behind func() bool
}

// A Screen is one terminal's side of one table.
type Screen struct {
	program *tea.Program
	model   *model
	closed  chan struct{}
}

// New returns a screen for a game, which must be played through [Introduced].
// With no terminal options it uses standard input and output.
func New(board Board, options Options, terminal ...tea.ProgramOption) *Screen {
	m := newModel(board, options)
	return &Screen{tea.NewProgram(m, append(terminal, tea.WithoutSignalHandler())...), m, make(chan struct{})}
}

// seated is the event that tells a screen who plays, and on what terms.
type seated struct {
	names  []string
	config protocol.Config
}

func (s seated) String() string { return "seated: " + strings.Join(s.names, ", ") }

// Introduced returns the game with one more event, first, that a screen needs.
// Nothing is logged for it, so other participants may run the game as it is.
func Introduced[R any](game protocol.Game[R]) protocol.Game[R] {
	return func(ctx context.Context, t *protocol.Table) (R, error) {
		event := seated{config: t.Config()}
		for seat := range t.Seats() {
			event.names = append(event.names, t.Name(seat))
		}
		t.Tell(event)
		return game(ctx, t)
	}
}

// Run takes over the terminal until the user leaves or ctx ends, and then restores
// it. From then on the screen holds nothing up, and answers [protocol.ErrLeave].
func (s *Screen) Run(ctx context.Context) error {
	defer close(s.closed)
	defer context.AfterFunc(ctx, s.program.Quit)()
	_, err := s.program.Run()
	if err == nil && s.model.interrupted {
		return context.Canceled
	}
	return errors.Join(err, s.model.err)
}

// Verdict says how the game ended for this participant, if it got that far. Call
// it once both Run and the game have returned.
func (s *Screen) Verdict() string { return s.model.verdict }

// Observe is a [protocol.Observer]. It returns once the event has been shown for
// long enough, and the view is not used after that.
func (s *Screen) Observe(view protocol.View, event protocol.Event) {
	shown := make(chan struct{})
	msg := eventMsg{view, event, shown}
	s.program.Send(msg)
	select {
	case <-shown:
	case <-s.closed:
		// The verdict must still follow the game to its end.
		if s.model.latestEvent != shown {
			s.model.observe(msg)
		}
	}
}

// Alert shows a warning until the next call, which may have no text.
func (s *Screen) Alert(text string) { s.program.Send(alertMsg(text)) }

// Move implements [protocol.Player].
func (s *Screen) Move(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	answer := make(chan protocol.Move, 1)
	s.program.Send(questionMsg{view, question, answer})
	select {
	case move := <-answer:
		return move, nil
	case <-s.closed:
		return nil, protocol.ErrLeave
	case <-ctx.Done():
		// An empty event withdraws the question, and waits until the view is let go.
		s.Observe(view, nil)
		return nil, ctx.Err()
	}
}
