package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

const (
	// fullWidth leaves the last of 80 columns free, where a terminal might wrap.
	fullWidth = 79
	// usualHeight is the height into which every table must fit.
	usualHeight = 24
	// frameHeight is the header and the footer, each with its rule.
	frameHeight = 6
	// The story has at least shortStory lines. No more than tallStory keeps the
	// prompt near the table in a tall terminal.
	shortStory, tallStory = 2, 12
	// mostTicks is as many as fit beside a title.
	mostTicks = 12
)

// table draws everything between the header and the story.
func (m *model) table() []string {
	if len(m.shown.view.Seats) == 0 {
		return nil
	}
	t := table{painter: &m.painter, View: m.shown.view, form: m.form}
	return t.draw(max(m.height, usualHeight) - frameHeight - shortStory)
}

func (m *model) fits() bool { return m.hasRoomFor(m.table()) }

func (m *model) hasRoomFor(table []string) bool {
	return m.width >= fullWidth && m.height >= len(table)+frameHeight
}

func (m *model) render() string {
	if m.wantsInline() {
		return m.renderInline()
	}
	table := m.table()
	if !m.hasRoomFor(table) {
		message := fmt.Sprintf("The table needs 80×24, and this terminal is %d×%d. Enlarge it to play on, or press Ctrl-C to leave.", m.width, m.height)
		if m.leaving {
			message = "Leave the table? Press y to leave."
		}
		return ansi.Wrap(message, m.width, "")
	}
	header := spread(bold(m.text(m.shown.view.Title)), proofs(m.shown.view))
	body := m.page()
	if body == nil {
		body = slices.Concat(table, m.story(min(tallStory, m.height-frameHeight-len(table))))
	}
	return clip(slices.Concat([]string{header, rule()}, body, []string{rule()}, m.footer()), fullWidth)
}

// renderInline draws a few lines under what was printed before the screen opened.
func (m *model) renderInline() string {
	body := m.pageLines()
	if body == nil && m.inLobby() {
		body = m.lobby()
	}
	return clip(slices.Concat([]string{rule()}, body, m.footer()), min(fullWidth, cmp.Or(m.width, fullWidth)))
}

func rule() string { return faint(strings.Repeat("─", fullWidth)) }

func clip(lines []string, width int) string {
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width, "…")
	}
	return strings.Join(lines, "\n")
}

func proofs(v view.View) string {
	switch {
	case len(v.Seats) == 0 || v.Room.Phase != view.Playing && v.Shuffles == 0:
		return ""
	case !v.Proved:
		return "no proofs: checked after the hand"
	case v.Shuffles == 0 && (v.Done || slices.ContainsFunc(v.Seats, isPlaying)): // as with dice
		return ""
	case v.Shuffles == 0:
		return "shuffling…"
	}
	return fmt.Sprintf("%s %s verified", green(strings.Repeat("✓", min(v.Shuffles, mostTicks))), view.Count(v.Shuffles, "shuffle"))
}

func isPlaying(seat view.Seat) bool { return seat.Turn || slices.ContainsFunc(seat.Piles, isDice) }

func isDice(pile view.Pile) bool { return pile.Sides > 0 }

// story returns the latest happenings, and under them any fresh chat, in exactly that
// many lines. The first is blank if there are a few.
func (m *model) story(height int) []string {
	lines := make([]string, height)
	room := lines
	if height > 3 {
		room = lines[1:]
	}
	chat := m.recentChat(len(room) / 2)
	copy(room[len(room)-len(chat):], chat)
	room = room[:len(room)-len(chat)]
	told := slices.DeleteFunc(slices.Clone(m.shown.view.Story), func(line view.Line) bool {
		// An open table also announces a fault in the chat.
		inChat := slices.Contains(chat, "  "+m.message(heard{Message: view.Message{Text: line.Text}}))
		return line.Kind != view.Happening && (line.Kind != view.Fault || inChat)
	})
	for i, line := range told[max(0, len(told)-len(room)):] {
		room[i] = "  " + m.text(line.Text)
	}
	return lines
}

// footer returns three lines: what is going on, any warning, and the keys.
func (m *model) footer() []string {
	v, room := m.shown.view, m.queue.currentRoom()
	var status, menu, keys, late string
	switch {
	case m.leaving:
		return m.leavingFooter()
	case m.aside.page != noPage:
		return m.asideFooter()
	case m.form != nil:
		status, menu, keys = m.form.prompt()
		late = m.lateness(room)
	case m.pause == view.Linger:
		status, keys = bold(m.text(v.Result)), hints("Enter", "continue")
	case v.Room.Phase != view.Playing:
		status = m.text(cmp.Or(room.Wait, v.Room.Wait))
	default:
		status = m.waitingFor()
	}
	if m.pause == view.Beat {
		keys = hints("Space", "hurry")
	}
	keys = strings.TrimSpace(keys + "  " + m.roomKeys())
	// A menu is needed to answer, so a lasting warning takes the prompt's line instead.
	second := menu
	if alert := cmp.Or(m.problem, m.queue.currentAlert(), late, room.Own, v.Notice); alert != "" && menu != "" {
		status = warning(m.text(alert))
	} else if alert != "" {
		second = warning(m.text(alert))
	}
	first := " " + status
	if countdown := m.countdown(); countdown != "" {
		first = spread(status, countdown)
	}
	return []string{first, " " + second, spread(keys, m.standingKeys(keys))}
}

// lateness warns of what will happen if the open question is not answered.
func (m *model) lateness(room view.Room) string {
	switch {
	case time.Since(m.askedAt) < m.pace.warning:
		return ""
	case room.Chairs > 0:
		return "If your time runs out, a safe move is made for you, and you sit out."
	}
	return "Half of your time is gone. A seat that runs out of it is out of the table."
}

func (m *model) leavingFooter() []string {
	if m.shown.view.Seat == protocol.Spectator {
		return []string{bold(" Stop watching?"), "", " " + hints("y", "stop", "any other key", "stay")}
	}
	keys, others, note := []string{"y", "leave"}, "any other key", ""
	for _, option := range m.waysOut() {
		keys, others = append(keys, option.Key, m.text(option.Label)), "Esc"
	}
	if m.queue.currentRoom().Chairs > 0 && !m.shown.view.Out {
		note = " You give up any hand that you are in, and keep the rest."
	}
	return []string{bold(" Leave the table? You cannot come back."), note, " " + hints(append(keys, others, "stay")...)}
}

// waitingFor says why nothing is asked of the user.
func (m *model) waitingFor() string {
	v := m.shown.view
	var awaited []string
	dealt := false
	for seat, s := range v.Seats {
		if s.Turn && seat != v.Seat {
			awaited = append(awaited, m.names[seat])
		}
		dealt = dealt || slices.ContainsFunc(s.Piles, func(p view.Pile) bool { return len(p.Cards) > 0 })
	}
	switch {
	case len(awaited) > 0:
		return fmt.Sprintf("Waiting for %s…", strings.Join(awaited, ", "))
	case len(v.Seats) > 0 && m.pace.stall != never && time.Since(m.shown.arrived) >= m.pace.stall:
		return "Somebody is not answering. Play goes on when they do, or are timed out."
	case dealt && v.Stage == "" && v.Result == "":
		return "Waiting for the others…"
	}
	return "Dealing…"
}
