package terminal

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A pace is how long a screen dwells on things.
type pace struct {
	beat, linger time.Duration
	// lag is the longest that a view may wait to be shown.
	lag time.Duration
	// warning is when the user is told that a question's time is running out.
	warning time.Duration
	// stall is how long a deal may take before the user is told why it might.
	stall time.Duration
}

// never is longer than anybody will sit at a table.
const never = 100 * 365 * 24 * time.Hour

// paceFor returns the pace at a table with this time limit, or with none. The
// seat's clock runs through the pauses before its turn, so they may take only a
// fifth of its time.
func paceFor(limit time.Duration) pace {
	const beat, linger, lag = 600 * time.Millisecond, 5 * time.Second, 15 * time.Second
	if limit == 0 {
		return pace{beat: beat, linger: never, lag: never, warning: never, stall: never}
	}
	return pace{beat: min(beat, limit/100), linger: min(linger, limit/10), lag: min(lag, limit/5), warning: limit / 2, stall: linger}
}

type (
	// changedMsg says that the queue has changed.
	changedMsg struct{}
	// timeMsg says that a pause may have ended. One that comes late does no harm.
	timeMsg struct{}
	// tickMsg says that the countdown has lost a second.
	tickMsg struct{}
	// wipedMsg says that the lines under the invites have had time to be wiped.
	wipedMsg struct{}
)

// A model is the state of a screen: which view it shows, and for how long.
type model struct {
	painter
	queue *queue
	pace  pace
	// wait is the command that returns when the queue next changes.
	wait          tea.Cmd
	width, height int

	// shown is the item on the screen, and form its question while that is open.
	shown *item
	form  *form
	// pause is the one under way, which lasts until pauseEnds at the latest.
	pause     view.Pause
	pauseEnds time.Time
	// hurried skips the pauses before other seats' turns until the user is next needed.
	hurried bool
	// timerAt is when the latest timer is due.
	timerAt time.Time
	// askedAt is when the open question was first asked, and askedID its number.
	askedAt time.Time
	askedID int

	// ticking says that a tickMsg is due, and rings that the bell is.
	ticking, rings bool
	hosts          bool
	// compact says that the screen is drawn under earlier output. It must wipe those lines
	// before it takes the whole terminal, or they would be there again at the end.
	compact, wiping bool

	aside                aside
	problem              string
	leaving, interrupted bool
}

func newModel(queue *queue, pace pace) *model {
	return &model{queue: queue, pace: pace, shown: &item{}}
}

func (m *model) Init() tea.Cmd { return m.wait }

func (m *model) View() tea.View {
	if m.wiping {
		return tea.NewView(" ")
	}
	v := tea.NewView(m.render())
	v.AltScreen = !m.compact
	return v
}

func (m *model) wantsInline() bool { return m.inLobby() || m.aside.page == invitePage }

// wipe switches between a few lines under the invites and the whole terminal.
func (m *model) wipe() tea.Cmd {
	const someFrames = 100 * time.Millisecond
	if m.wiping || !m.compact || m.wantsInline() {
		m.compact = m.compact || m.wantsInline()
		return nil
	}
	m.wiping = true
	return tea.Tick(someFrames, func(time.Time) tea.Msg { return wipedMsg{} })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		if m.aside.typing() && msg.Text != "" {
			m.write(msg.Text)
		} else {
			command = m.press(strings.ToLower(msg.String()))
		}
	case tea.PasteMsg:
		if m.aside.typing() {
			m.write(msg.Content)
		}
	case changedMsg:
		command = m.wait
	case tickMsg:
		m.ticking = false
	case wipedMsg:
		m.compact, m.wiping = false, false
	}
	next := m.advance(time.Now())
	return m, tea.Batch(command, next, m.tick(), m.ring(), m.wipe())
}

// tick has the countdown drawn again when its next second is over.
func (m *model) tick() tea.Cmd {
	clock := m.clock()
	if clock == nil || m.ticking || clock.Left(time.Now()) == 0 {
		return nil
	}
	m.ticking = true
	return tea.Tick(clock.Left(time.Now())%time.Second+time.Millisecond, func(time.Time) tea.Msg { return tickMsg{} })
}

func (m *model) ring() tea.Cmd {
	if !m.rings {
		return nil
	}
	m.rings = false
	return tea.Raw("\a")
}

// advance shows the next views, until one needs the user or a pause.
func (m *model) advance(now time.Time) tea.Cmd {
	for {
		if m.form != nil && !m.shown.withdrawn.Load() {
			return m.wakeAt(now, m.askedAt.Add(m.pace.warning))
		}
		if ends := m.endOfPause(); m.pause != view.NoPause && now.Before(ends) && !m.queue.jumps() {
			return m.wakeAt(now, ends)
		}
		m.form, m.pause = nil, view.NoPause
		next, ended := m.queue.pop()
		if ended {
			return tea.Quit
		}
		if next == nil {
			return m.wakeAt(now, m.shown.arrived.Add(m.pace.stall))
		}
		m.show(next, now)
	}
}

// endOfPause cuts a pause short if the next view would otherwise wait too long.
func (m *model) endOfPause() time.Time {
	arrived, found := m.queue.oldest()
	if due := arrived.Add(m.pace.lag); found && due.Before(m.pauseEnds) {
		return due
	}
	return m.pauseEnds
}

// wakeAt starts a timer, unless that moment has one already or will never come.
func (m *model) wakeAt(now, moment time.Time) tea.Cmd {
	wait := moment.Sub(now)
	if wait <= 0 || wait > never/2 || moment.Equal(m.timerAt) {
		return nil
	}
	m.timerAt = moment
	return tea.Tick(wait, func(time.Time) tea.Msg { return timeMsg{} })
}

func (m *model) show(next *item, now time.Time) {
	// Why a post was refused stays on the screen for the hand. What was wrong with an answer
	// goes with its question.
	if m.shown.view.Question != nil || next.view.Hand != m.shown.view.Hand {
		m.problem = ""
	}
	m.shown = next
	m.meet(next.view)
	switch question := next.view.Question; {
	case question != nil && next.withdrawn.Load(): // It lapsed while the screen was behind.
	case question != nil:
		m.form, m.hurried, m.problem = newForm(next.view, &m.painter), false, sentence(question.Problem)
		if question.ID != m.askedID {
			m.askedID, m.askedAt = question.ID, next.arrived
			m.rings = next.view.Clock != nil // Others are waiting.
		}
	case next.view.Pause == view.Linger:
		m.pause, m.pauseEnds, m.hurried = view.Linger, now.Add(m.pace.linger), false
	case next.view.Pause == view.Beat && !m.hurried:
		m.pause, m.pauseEnds = view.Beat, now.Add(m.pace.beat)
	}
}

func (m *model) press(key string) tea.Cmd {
	m.problem = ""
	switch {
	case key == "ctrl+c":
		m.interrupted = true
		return tea.Quit
	case key == "ctrl+z" && canSuspend():
		return tea.Suspend
	case key == "ctrl+z":
		m.problem = "There is no shell here to return to, so play goes on."
	case m.leaving:
		m.leaving = false
		return m.confirmLeaving(key)
	case m.aside.page != noPage:
		m.pressAside(key)
	case key == "q":
		m.leaving = true
	case key == "tab":
		m.aside = aside{page: menuPage}
	case m.pressForRoom(key):
	case !m.fits():
		// No move is made blind.
	case m.form != nil:
		m.answer(key)
	case m.pause == view.Linger && key == "enter":
		m.pause = view.NoPause
	case m.pause == view.Beat && key == "space":
		m.pause, m.hurried = view.NoPause, true
	}
	return nil
}

// confirmLeaving takes the key after q. It may choose a gentler way to go.
func (m *model) confirmLeaving(key string) tea.Cmd {
	if key == "y" {
		return tea.Quit
	}
	for _, option := range m.waysOut() {
		if option.Key == key {
			m.aside = aside{page: postPage, option: option}
			m.submit()
		}
	}
	return nil
}

// waysOut returns the posts that a user who is about to leave may prefer.
func (m *model) waysOut() (options []view.PostOption) {
	for _, name := range []string{view.LeaveAfterHand, string(protocol.PostEnd)} {
		if option, found := m.offered(name); found {
			options = append(options, option)
		}
	}
	return options
}

// pressForRoom takes the keys for chat and for the urgent posts, and reports whether it did.
func (m *model) pressForRoom(key string) bool {
	options := m.urgent()
	if chat, found := m.offered(string(protocol.PostChat)); found {
		chat.Key = "/"
		options = append(options, chat)
	}
	i := slices.IndexFunc(options, func(option view.PostOption) bool { return option.Key == key })
	if i >= 0 {
		m.begin(options[i])
	}
	return i >= 0
}

// answer gives a key to the open question, and sends the answer once there is one.
func (m *model) answer(key string) {
	answer, problem := m.form.press(key)
	m.problem = problem
	if answer != nil {
		m.shown.answer <- *answer
		m.form = nil
	}
}
