package screen

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// The renderer drops the colours under NO_COLOR, so none may carry meaning alone.
func bold(text string) string  { return ansi.Style{}.Bold().Styled(text) }
func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }
func green(text string) string { return ansi.Style{}.ForegroundColor(ansi.Green).Styled(text) }
func warning(text string) string {
	return ansi.Style{}.Bold().ForegroundColor(ansi.Yellow).Styled(text)
}

func gap(text string, width int) string {
	return strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

func pad(text string, width int) string { return text + gap(text, width) }

// spread puts two texts at the ends of a line.
func spread(left, right string) string { return " " + left + gap(left+right, fullWidth-2) + right }

// hints lists keys, each followed by what it does.
func hints(pairs ...string) string {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, bold("["+pairs[i]+"]")+" "+pairs[i+1])
	}
	return strings.Join(all, "  ")
}

func facesOf(cards ...game.Card) []int {
	faces := make([]int, len(cards))
	for i, c := range cards {
		faces[i] = int(c)
	}
	return faces
}

// absent is the face of a place where no card lies.
const absent = protocol.Unknown - 1

func (s *scene) face(face int) string {
	switch face {
	case absent:
		return "  "
	case protocol.Unknown:
		return faint("░░")
	}
	return s.Cards([]int{face})
}

// inline draws cards within a line.
func (s *scene) inline(faces ...int) string {
	names := make([]string, len(faces))
	for i, face := range faces {
		names[i] = s.face(face)
	}
	return strings.Join(names, " ")
}

func (s *scene) cards(cards []game.Card) string { return s.inline(facesOf(cards...)...) }

// places returns the cards' faces, and empty places up to n.
func places(cards []game.Card, n int) []int {
	return append(facesOf(cards...), slices.Repeat([]int{absent}, max(0, n-len(cards)))...)
}

// A block is three lines of equal width.
type block [3]string

const boxWidth = 4

// boxes draws cards side by side.
func (s *scene) boxes(faces ...int) (b block) {
	for _, face := range faces {
		edge := func(text string) string { return text }
		if face == absent {
			edge = faint
		}
		b = beside(b, block{edge("╭──╮"), edge("│") + s.face(face) + edge("│"), edge("╰──╯")})
	}
	return b
}

// caption puts text in the middle line of a block.
func caption(text string) block {
	blank := gap("", ansi.StringWidth(text))
	return block{blank, text, blank}
}

func padBlock(b block, width int) block {
	return block{pad(b[0], width), pad(b[1], width), pad(b[2], width)}
}

func beside(blocks ...block) (joined block) {
	for _, b := range blocks {
		for i := range joined {
			joined[i] += b[i]
		}
	}
	return joined
}
