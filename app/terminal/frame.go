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
	table := m.table()
	if !m.hasRoomFor(table) {
		message := fmt.Sprintf("The table needs 80×24, and this terminal is %d×%d. Enlarge it to play on, or press Ctrl-C to leave.", m.width, m.height)
		if m.leaving {
			message = "Leave the table? Press y to leave."
		}
		return ansi.Wrap(message, m.width, "")
	}
	rule := faint(strings.Repeat("─", fullWidth))
	header := spread(bold(m.text(m.shown.view.Title)), proofs(m.shown.view))
	story := m.story(min(tallStory, m.height-frameHeight-len(table)))
	lines := slices.Concat([]string{header, rule}, table, story, []string{rule}, m.footer())
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, fullWidth, "…")
	}
	return strings.Join(lines, "\n")
}

func proofs(v view.View) string {
	switch {
	case len(v.Seats) == 0:
		return ""
	case !v.Proved:
		return "no proofs: checked after the hand"
	case v.Shuffles == 0:
		return "shuffling…"
	}
	return fmt.Sprintf("%s %s verified", green(strings.Repeat("✓", min(v.Shuffles, mostTicks))), view.Count(v.Shuffles, "shuffle"))
}

// story returns the latest happenings in exactly that many lines, the first of
// them blank if there are a few.
func (m *model) story(height int) []string {
	lines := make([]string, height)
	room := lines
	if height > 3 {
		room = lines[1:]
	}
	told := slices.DeleteFunc(slices.Clone(m.shown.view.Story), func(line view.Line) bool {
		return line.Kind != view.Happening && line.Kind != view.Fault
	})
	for i, line := range told[max(0, len(told)-len(room)):] {
		room[i] = "  " + m.text(line.Text)
	}
	return lines
}

// footer returns three lines: what is going on, any warning, and the keys.
func (m *model) footer() []string {
	v := m.shown.view
	var status, menu, keys, late string
	switch {
	case m.leaving && v.Seat == protocol.Spectator:
		return []string{bold(" Stop watching?"), "", " " + hints("y", "stop", "any other key", "stay")}
	case m.leaving:
		return []string{bold(" Leave the table? You cannot come back."), "", " " + hints("y", "leave", "any other key", "stay")}
	case m.form != nil:
		status, menu, keys = m.form.prompt()
		if time.Since(m.askedAt) >= m.pace.warning {
			late = "Half of your time is gone. A seat that runs out of it is out of the table."
		}
	case m.pause == view.Linger:
		status, keys = bold(m.text(v.Result)), hints("Enter", "continue")
	default:
		status = m.waitingFor()
	}
	if m.pause == view.Beat {
		keys = hints("Space", "hurry")
	}
	// A menu is needed to answer, so a lasting warning takes the prompt's line instead.
	second := menu
	if alert := cmp.Or(m.problem, m.queue.currentAlert(), late, v.Notice); alert != "" && menu != "" {
		status = warning(m.text(alert))
	} else if alert != "" {
		second = warning(m.text(alert))
	}
	return []string{" " + status, " " + second, spread(keys, hints("q", "leave"))}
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
	case dealt && v.Stage == "" && v.Result == "":
		return "Waiting for the others…"
	}
	return "Dealing…"
}
