package screen

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/protocol"
)

// A Board is the part of a screen that belongs to one game.
type Board interface {
	// observe follows an event, which is nil if a question is withdrawn.
	observe(s *scene, view protocol.View, event protocol.Event) pause
	// ask opens a question, or reports that it is not one of the game's.
	ask(s *scene, view protocol.View, question protocol.Question) bool
	// press takes a key while a question is open. It returns the move once there
	// is a legal one, or else perhaps something to tell the user.
	press(s *scene, key string) (move protocol.Move, problem string)
	// prompt returns what the open question asks, and the keys that answer it.
	prompt(s *scene) (question, keys string)
	title() string
	draw(s *scene) []string
}

// A pause is how long an event holds up the table.
type pause int

const (
	noPause pause = iota
	beat
	linger
)

type (
	eventMsg struct {
		view  protocol.View
		event protocol.Event
		shown chan<- struct{}
	}
	questionMsg struct {
		view     protocol.View
		question protocol.Question
		answer   chan<- protocol.Move
	}
	// resumeMsg ends the pause that it names, unless a key did already.
	resumeMsg chan<- struct{}
	alertMsg  string
)

// A model is what all games' screens share: pacing, leaving and the frame.
type model struct {
	scene
	board         Board
	width, height int

	// At most one of answer and paused is set, and the table waits for it.
	answer chan<- protocol.Move
	paused chan<- struct{}
	pause  pause
	// latestEvent names the last one that was taken in.
	latestEvent chan<- struct{}
	// hurried skips beats until the user is next needed.
	hurried        bool
	problem, alert string

	leaving, interrupted bool
	err                  error
}

func newModel(board Board, options Options) *model {
	return &model{scene: scene{Options: options, seat: protocol.Spectator, turn: nobody}, board: board}
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) View() tea.View {
	view := tea.NewView(m.render())
	view.AltScreen = true
	return view
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return m, m.press(strings.ToLower(msg.String()))
	case eventMsg:
		return m, m.observe(msg)
	case questionMsg:
		return m, m.ask(msg)
	case alertMsg:
		m.alert = string(msg)
	case resumeMsg:
		if m.paused == msg {
			m.resume()
		}
	}
	return m, nil
}

func (m *model) observe(msg eventMsg) tea.Cmd {
	m.answer, m.problem, m.seat = nil, "", msg.view.Seat()
	m.follow(msg.event)
	m.latestEvent, m.paused, m.pause = msg.shown, msg.shown, m.board.observe(&m.scene, msg.view, msg.event)
	var wait time.Duration
	if m.pause == linger {
		wait, m.hurried = m.Linger, false
	} else if m.pause == beat && !m.hurried {
		wait = m.Beat
	}
	if m.Behind != nil && m.Behind() {
		wait = 0
	}
	switch wait {
	case 0:
		m.resume()
	case protocol.Forever:
	default:
		return tea.Tick(wait, func(time.Time) tea.Msg { return resumeMsg(msg.shown) })
	}
	return nil
}

func (m *model) resume() {
	close(m.paused)
	m.paused, m.pause = nil, noPause
}

func (m *model) ask(msg questionMsg) tea.Cmd {
	if !m.board.ask(&m.scene, msg.view, msg.question) {
		m.err = errUnknownQuestion
		return tea.Quit
	}
	m.answer, m.hurried, m.turn = msg.answer, false, m.seat
	return nil
}

func (m *model) press(key string) tea.Cmd {
	switch m.problem = ""; {
	case key == "ctrl+c":
		m.interrupted = true
		return tea.Quit
	case key == "ctrl+z":
		return tea.Suspend
	case m.leaving && key == "y":
		return tea.Quit
	case m.leaving || key == "q":
		m.leaving = !m.leaving
	case !m.fits():
		// No move is made blind.
	case m.answer != nil:
		var move protocol.Move
		if move, m.problem = m.board.press(&m.scene, key); move != nil {
			m.answer <- move
			m.answer = nil
		}
	case m.pause == linger && key == "enter":
		m.resume()
	case m.pause == beat && key == "space":
		m.hurried = true
		m.resume()
	}
	return nil
}
