package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/protocol"
)

const (
	// fullWidth leaves the last of 80 columns free, where a terminal might wrap.
	fullWidth = 79
	// frameHeight is the header and the footer, each with its rule.
	frameHeight = 6
	// tallStory keeps the prompt near the table in a tall terminal.
	tallStory = 12
)

func (m *model) table() []string {
	if m.names == nil {
		return nil
	}
	return m.board.draw(&m.scene)
}

func (m *model) fits() bool { return m.width >= fullWidth && m.height >= len(m.table())+frameHeight }

func (m *model) render() string {
	table := m.table()
	if !m.fits() {
		message := fmt.Sprintf("The table needs 80×24, and this terminal is %d×%d. Enlarge it to play on, or press Ctrl-C to leave.", m.width, m.height)
		if m.leaving {
			message = "Leave the table? Press y to leave."
		}
		return ansi.Wrap(message, m.width, "")
	}
	rule := faint(strings.Repeat("─", fullWidth))
	lines := slices.Concat(
		[]string{spread(bold(m.board.title()), m.proofs()), rule},
		table, m.latest(min(tallStory, m.height-frameHeight-len(table))), []string{rule}, m.footer())
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, fullWidth, "…")
	}
	return strings.Join(lines, "\n")
}

func (m *model) proofs() string {
	switch {
	case m.names == nil:
		return ""
	case m.config.Mode == protocol.Showdown:
		return "no proofs: checked after the hand"
	case m.shuffles == 0:
		return "shuffling…"
	case m.shuffles == 1:
		return green("✓") + " 1 shuffle verified"
	}
	return fmt.Sprintf("%s %d shuffles verified", green(strings.Repeat("✓", m.shuffles)), m.shuffles)
}

// latest returns the end of the story in exactly that many lines, the first of
// them blank if there are a few.
func (m *model) latest(height int) []string {
	lines := make([]string, height)
	room := lines
	if height > 3 {
		room = lines[1:]
	}
	for i, line := range m.story[max(0, len(m.story)-len(room)):] {
		room[i] = "  " + line
	}
	return lines
}

func (m *model) footer() []string {
	var status, keys string
	switch {
	case m.leaving && m.seat == protocol.Spectator:
		return []string{bold(" Stop watching?"), "", " " + hints("y", "stop", "any other key", "stay")}
	case m.leaving:
		return []string{bold(" Leave the table? You cannot come back."), "", " " + hints("y", "leave", "any other key", "stay")}
	case m.answer != nil:
		status, keys = m.board.prompt(&m.scene)
	case m.pause == linger:
		status, keys = bold(m.result), hints("Enter", "continue")
	case m.turn != nobody && m.turn != m.seat:
		status = fmt.Sprintf("Waiting for %s…", m.name(m.turn))
	default:
		status = "Dealing…"
	}
	if m.pause == beat {
		keys = hints("Space", "hurry")
	}
	return []string{" " + status, " " + warning(cmp.Or(m.problem, m.alert, m.notice)), spread(keys, hints("q", "leave"))}
}
