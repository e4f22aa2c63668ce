package terminal

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
)

// The renderer drops the colours under NO_COLOR, so none may carry meaning alone.
func bold(text string) string  { return ansi.Style{}.Bold().Styled(text) }
func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }
func green(text string) string { return ansi.Style{}.ForegroundColor(ansi.Green).Styled(text) }
func warning(text string) string {
	return ansi.Style{}.Bold().ForegroundColor(ansi.Yellow).Styled(text)
}

// gap returns the spaces that bring text to a width.
func gap(text string, width int) string {
	return strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

func pad(text string, width int) string { return text + gap(text, width) }

// spread puts two texts at the ends of a line. The right one is never cut.
func spread(left, right string) string {
	left = ansi.Truncate(left, fullWidth-3-ansi.StringWidth(right), "…")
	return " " + left + gap(left+right, fullWidth-2) + right
}

// hints lists keys, each followed by what it does.
func hints(pairs ...string) string {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, bold("["+pairs[i]+"]")+" "+pairs[i+1])
	}
	return strings.Join(all, "  ")
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence gives an error's text a capital and a full stop.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return capital(strings.TrimSuffix(text, ".")) + "."
}

const (
	// The column of names grows with the names, between these widths.
	narrowestName, widestName = 10, 22
	// widestCard bounds what is printed on a card of a game's own deck.
	widestCard = 12
)

// A painter turns a view's text and cards into what a terminal shows. All of a
// view's text passes through it, so that none can steer the terminal.
type painter struct {
	// letters writes suits as letters, for a terminal with no colours.
	letters bool

	// names are by seat, short enough for their column, with "You" for the user's.
	names     []string
	nameWidth int
	// shorten replaces the long names in a sentence.
	shorten *strings.Replacer
}

// meet takes the names from a view.
func (p *painter) meet(v view.View) {
	p.names, p.nameWidth = nil, narrowestName
	var long []int
	for seat, s := range v.Seats {
		name := view.Clean(s.Name)
		if seat == v.Seat {
			name = "You"
		} else if ansi.StringWidth(name) > widestName {
			name = view.Numbered(ansi.Truncate(name, widestName-len(view.Numbered("", seat)), "…"), seat)
			long = append(long, seat)
		}
		p.names, p.nameWidth = append(p.names, name), max(p.nameWidth, ansi.StringWidth(name))
	}
	// One name may begin with another, so the longest are replaced first.
	slices.SortFunc(long, func(a, b int) int { return cmp.Compare(len(v.Seats[b].Name), len(v.Seats[a].Name)) })
	var pairs []string
	for _, seat := range long {
		pairs = append(pairs, v.Seats[seat].Name, p.names[seat])
	}
	p.shorten = strings.NewReplacer(pairs...)
}

// text draws a sentence, with its cards in colour.
func (p *painter) text(text string) string {
	if p.shorten != nil {
		text = p.shorten.Replace(text)
	}
	return view.ReplaceCards(view.Clean(text), p.card)
}

// absent is a place where no card lies.
const absent view.Card = ""

// card draws one card within a line.
func (p *painter) card(card view.Card) string {
	switch {
	case card == absent:
		return "  "
	case card == view.Hidden:
		return faint("░░")
	case !card.Standard():
		return bold(pad(ansi.Truncate(view.Clean(string(card)), widestCard, "…"), 2))
	case p.letters:
		return string(card)
	}
	// The four-colour deck, with spades in the terminal's own colour.
	style := ansi.Style{}.Bold()
	switch card[1] {
	case 'c':
		style = style.ForegroundColor(ansi.Green)
	case 'd':
		style = style.ForegroundColor(ansi.BrightBlue)
	case 'h':
		style = style.ForegroundColor(ansi.BrightRed)
	}
	return style.Styled(card.Text())
}

// inline draws cards within a line.
func (p *painter) inline(cards []view.Card) string {
	drawn := make([]string, len(cards))
	for i, card := range cards {
		drawn[i] = p.card(card)
	}
	return strings.Join(drawn, " ")
}

// label returns a seat's name in its column, marked if it is to move.
func (p *painter) label(seat int, turn bool) string {
	if turn {
		return bold("▶ " + pad(p.names[seat], p.nameWidth))
	}
	return "  " + pad(p.names[seat], p.nameWidth)
}

// A block is three lines of cards in boxes, and a line under them.
type block [4]string

func (b block) width() (width int) {
	for _, line := range b {
		width = max(width, ansi.StringWidth(line))
	}
	return width
}

// padded returns the block with every line at least that wide.
func (b block) padded(width int) block {
	width = max(width, b.width())
	for i := range b {
		b[i] = pad(b[i], width)
	}
	return b
}

// beside joins blocks from left to right.
func beside(blocks ...block) (joined block) {
	for _, b := range blocks {
		for i, line := range b.padded(0) {
			joined[i] += line
		}
	}
	return joined
}

// caption puts text level with the faces of boxed cards.
func caption(text string) block { return block{1: text} }

// box draws a card with its edges, and a mark under it.
func (p *painter) box(card view.Card, mark string) block {
	face := p.card(card)
	edge := strings.Repeat("─", ansi.StringWidth(face))
	if card == absent {
		return block{faint("╭" + edge + "╮"), faint("│" + face + "│"), faint("╰" + edge + "╯")}
	}
	return block{"╭" + edge + "╮", "│" + face + "│", "╰" + edge + "╯", " " + mark}
}
