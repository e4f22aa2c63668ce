package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
)

// A page is something that takes the table's place on the screen, and its keys.
type page string

const (
	noPage     page = ""
	menuPage   page = "Menu"
	ledgerPage page = "Ledger"
	handsPage  page = "Earlier hands"
	chatPage   page = "Chat"
	invitePage page = "Invites"
	// postPage asks for what a post takes: a text, a target or a confirmation.
	postPage page = "Post"
)

// An aside is whatever the user is doing instead of playing. While there is one, no key
// makes a move, so a word typed into the chat can never fold a hand.
type aside struct {
	page page
	// scroll is how many lines of the page are passed over, and hand is the index of the one
	// that is shown, counted back from the latest.
	scroll, hand int

	option view.PostOption
	typed  string
	target int
}

// typing reports whether the keys are text for a post.
func (a aside) typing() bool { return a.page == postPage && a.option.MaxText > 0 }

// An entry is one line of the menu.
type entry struct {
	key, label string
	page       page
	option     view.PostOption
}

// entries lists the pages and the posts. A post whose key is taken gets a digit.
func (m *model) entries() []entry {
	v, room := m.shown.view, m.queue.currentRoom()
	var all []entry
	if v.Ledger != nil {
		all = append(all, entry{key: "l", label: "the ledger", page: ledgerPage})
	}
	all = append(all, entry{key: "h", label: "earlier hands", page: handsPage})
	if len(m.queue.currentChat()) > 0 {
		all = append(all, entry{key: "m", label: "all messages", page: chatPage})
	}
	if m.hosts && room.Chairs > 0 {
		all = append(all, entry{key: "i", label: "the invites", page: invitePage})
	}
	for _, option := range room.Posts {
		key := option.Key
		for digit := 1; key == "" || slices.ContainsFunc(all, func(e entry) bool { return e.key == key }); digit++ {
			key = fmt.Sprint(digit)
		}
		all = append(all, entry{key: key, label: option.Label, option: option})
	}
	return all
}

// begin starts a post, and makes it at once if it needs nothing more.
func (m *model) begin(option view.PostOption) {
	m.aside = aside{page: postPage, option: option}
	switch {
	case option.Name == view.Leave:
		m.aside, m.leaving = aside{}, true
	case option.MaxText == 0 && option.Targets == nil && option.Caution == "":
		m.submit()
	}
}

func (m *model) submit() {
	a := m.aside
	post := view.Post{Name: a.option.Name, Text: a.typed}
	if a.option.Targets != nil {
		post.Seat = &a.option.Targets[a.target].Seat
	}
	m.aside = aside{}
	if a.typing() && strings.TrimSpace(a.typed) == "" {
		return
	}
	if err := m.queue.post(post); err != nil {
		m.problem = sentence(err.Error())
		if a.typing() {
			m.aside = a // so that the text is not lost
		}
	}
}

// write adds typed or pasted text to a post, as far as it has room.
func (m *model) write(text string) {
	typed := []rune(m.aside.typed + view.Clean(text))
	m.aside.typed = string(typed[:min(len(typed), m.aside.option.MaxText)])
}

// pressAside takes a key while a page is open.
func (m *model) pressAside(key string) {
	a := &m.aside
	step := map[string]int{"up": -1, "down": 1, "left": -1, "right": 1}[key]
	switch {
	case key == "esc" || key == "tab":
		*a = aside{}
	case a.typing() && key == "backspace":
		_, size := utf8.DecodeLastRuneInString(a.typed)
		a.typed = a.typed[:len(a.typed)-size]
	case a.page == postPage && key == "enter":
		m.submit()
	case a.page == postPage && a.option.Targets != nil:
		a.target = (a.target + step + len(a.option.Targets)) % len(a.option.Targets)
	case a.page == postPage:
	case a.page == menuPage && step == 0:
		m.choose(key)
	case a.page == handsPage && (key == "left" || key == "right"):
		a.hand, a.scroll = max(min(a.hand-step, len(m.shown.view.Earlier)-1), 0), 0
	case key == "q" || key == "enter":
		*a = aside{}
	default:
		a.scroll = max(min(a.scroll+step, len(m.pageLines())-m.pageHeight()), 0)
	}
}

func (m *model) choose(key string) {
	for _, e := range m.entries() {
		switch {
		case e.key != key:
		case e.page == noPage:
			m.begin(e.option)
		default:
			m.aside = aside{page: e.page}
			if e.page == chatPage {
				m.aside.scroll = max(len(m.pageLines())-m.pageHeight(), 0)
			}
		}
	}
}

func (m *model) pageHeight() int { return max(min(m.height, usualHeight)-frameHeight, 1) }

// page returns the lines that cover the table. It is nil if the table stays in view.
func (m *model) page() []string {
	lines := m.pageLines()
	if lines == nil {
		return nil
	}
	shown := make([]string, m.pageHeight())
	copy(shown, lines[min(m.aside.scroll, len(lines)):])
	return shown
}

func (m *model) pageLines() (lines []string) {
	v := m.shown.view
	switch m.aside.page {
	case menuPage:
		for _, e := range m.entries() {
			lines = append(lines, "  "+hints(keyName(e.key), m.text(e.label)))
		}
	case ledgerPage:
		for _, line := range v.Ledger.Lines() {
			lines = append(lines, "  "+m.text(line))
		}
	case chatPage:
		for _, h := range m.queue.currentChat() {
			lines = append(lines, wrap(m.message(h))...)
		}
	case handsPage:
		if len(v.Earlier) == 0 {
			return []string{"  No hand has ended since this screen opened."}
		}
		return m.playedHand(v.Earlier[max(len(v.Earlier)-1-m.aside.hand, 0)])
	default:
	}
	return lines
}

// playedHand tells an earlier hand: the user's cards, the middle, and then its story.
func (m *model) playedHand(hand *view.PlayedHand) []string {
	lines := []string{"  " + bold(m.text(hand.Table.Title))}
	if seat := m.shown.view.Seat; seat >= 0 && seat < len(hand.Table.Seats) {
		if cards := cardsOf(hand.Table.Seats[seat].Piles); len(cards) > 0 {
			lines = append(lines, wrap("Your cards: "+m.inline(cards))...)
		}
	}
	for _, pile := range hand.Table.Piles {
		if len(pile.Cards) > 0 && !pile.Stacked {
			lines = append(lines, wrap(capital(m.text(pile.Name))+": "+m.inline(pile.Cards))...)
		}
	}
	lines = append(append(lines, wrap(bold(m.text(hand.Result)))...), "")
	for _, line := range hand.Story {
		lines = append(lines, wrap(m.text(line.Text))...)
	}
	return lines
}

// asideFooter returns the footer while a page is open.
func (m *model) asideFooter() []string {
	a, note := m.aside, ""
	status, keys := bold(string(a.page)), hints("Esc", "back")
	if len(m.pageLines()) > m.pageHeight() {
		keys = hints("↑↓", "scroll") + "  " + keys
	}
	switch {
	case a.typing():
		const room = fullWidth - len(" Say: █ 0:00:00  ")
		status = bold("Say: ") + ansi.TruncateLeft(a.typed, max(ansi.StringWidth(a.typed)-room, 0), "…") + "█"
		keys = hints("Enter", "send", "Esc", "back")
	case a.page == postPage && a.option.Targets != nil:
		status = bold(capital(m.text(a.option.Label))+": ") + m.text(a.option.Targets[a.target].Name)
		note, keys = m.text(a.option.Caution), hints("←→", "choose", "Enter", "confirm", "Esc", "back")
	case a.page == postPage:
		status = bold(capital(m.text(a.option.Label)) + "?")
		note, keys = m.text(a.option.Caution), hints("Enter", "confirm", "Esc", "back")
	case a.page == handsPage:
		keys = hints("←→", "older, newer") + "  " + keys
	case a.page == invitePage:
		status = "The invites are above."
	}
	turn := ""
	if m.form != nil {
		turn = "It is your turn. Press Esc to play."
	}
	if alert := cmp.Or(m.problem, turn); alert != "" {
		note = warning(m.text(alert))
	}
	return []string{spread(status, m.countdown()), " " + note, " " + keys}
}
