package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
)

const (
	// chatKept bounds the messages that a screen remembers.
	chatKept = 500
	// chatShown is how long a message stays under the table.
	chatShown = 30 * time.Second
)

// A heard message is one of the chat, with when it came.
type heard struct {
	view.Message
	at time.Time
}

// message draws a line of chat. The table's own are faint, and have no speaker, so that no
// player can pass for it.
func (m *model) message(h heard) string {
	if h.Name == "" {
		return faint("· " + ansi.Strip(m.text(h.Text)))
	}
	name := view.Clean(h.Name)
	if h.Seat < len(m.names) {
		name = m.names[h.Seat]
	}
	return bold(name+":") + " " + view.Clean(h.Text)
}

// recentChat returns at most that many of the messages that are still fresh.
func (m *model) recentChat(most int) (lines []string) {
	chat := m.queue.currentChat()
	for _, h := range chat[max(0, len(chat)-most):] {
		if time.Since(h.at) < chatShown {
			lines = append(lines, "  "+m.message(h))
		}
	}
	return lines
}

// offered returns the post of that name, if it may be made now.
func (m *model) offered(name string) (view.PostOption, bool) {
	posts := m.queue.currentRoom().Posts
	i := slices.IndexFunc(posts, func(option view.PostOption) bool { return option.Name == name })
	if i < 0 {
		return view.PostOption{}, false
	}
	return posts[i], true
}

// urgent returns the posts that have a key of their own, outside the menu. They wait for
// the screen to catch up, or a rebuy would give away how the hand ends.
func (m *model) urgent() []view.PostOption {
	_, lagging := m.queue.oldest()
	return slices.DeleteFunc(slices.Clone(m.queue.currentRoom().Posts), func(option view.PostOption) bool {
		spoils := lagging && m.shown.view.Result == "" && option.Name != "back"
		return !option.Urgent || option.Key == "" || spoils || m.form != nil
	})
}

// roomKeys lists the urgent posts.
func (m *model) roomKeys() string {
	var pairs []string
	for _, option := range m.urgent() {
		pairs = append(pairs, keyName(option.Key), m.text(option.Label))
	}
	return hints(pairs...)
}

// standingKeys lists the keys that always work, as far as there is room beside the others.
func (m *model) standingKeys(others string) string {
	pairs := []string{"Tab", "menu", "q", "leave"}
	if _, chats := m.offered("chat"); chats {
		pairs = slices.Concat([]string{"/", "chat"}, pairs)
	}
	for len(pairs) > 2 && ansi.StringWidth(others+hints(pairs...))+4 > fullWidth {
		pairs = pairs[2:]
	}
	return hints(pairs...)
}

// clock returns the countdown that is running, if the screen shows the live table.
func (m *model) clock() *view.Clock {
	if _, lagging := m.queue.oldest(); lagging && m.form == nil || m.shown.view.Question != nil && m.form == nil {
		return nil
	}
	return m.shown.view.Clock
}

// countdown draws the time that is left, as in "0:42".
func (m *model) countdown() string {
	clock := m.clock()
	if clock == nil {
		return ""
	}
	seconds := int((clock.Left(time.Now()) + time.Second - 1) / time.Second)
	text := fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	if seconds >= 3600 {
		text = fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	if clock.Left(time.Now()).Milliseconds() < clock.Length/4 {
		return warning(text)
	}
	return text
}

// inLobby reports whether play has yet to begin. The screen then takes only a few lines
// of the terminal, so that the invites above it can be read and copied.
func (m *model) inLobby() bool {
	return m.shown.view.Room.Phase == view.Gathering && m.queue.currentRoom().Phase == view.Gathering
}

// lobby draws who has sat down, and the chat.
func (m *model) lobby() []string {
	const mostChat = 4
	v := m.shown.view
	var names []string
	for _, seat := range v.Order {
		name := m.names[seat]
		if v.Seats[seat].Host {
			name += faint(" (host)")
		}
		if presence := v.Seats[seat].Presence; presence != view.Here {
			name += faint(" (" + string(presence) + ")")
		}
		names = append(names, name)
	}
	lines := wrap(bold("At the table: ") + strings.Join(names, ", "))
	chat := slices.DeleteFunc(slices.Clone(m.queue.currentChat()), func(h heard) bool { return h.Name == "" })
	for _, h := range chat[max(0, len(chat)-mostChat):] {
		lines = append(lines, "  "+m.message(h))
	}
	return lines
}

// wrap breaks a text into lines that are indented and fit the screen.
func wrap(text string) []string {
	lines := strings.Split(ansi.Wrap(text, fullWidth-4, ""), "\n")
	for i := range lines {
		lines[i] = "  " + lines[i]
		if i > 0 {
			lines[i] = "  " + lines[i]
		}
	}
	return lines
}
