package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
)

// marks are what is drawn under the cards of a hand while some are being picked.
type marks struct {
	// under has a mark for each card, counting through all the piles. It is nil if
	// no card is being picked.
	under []string
	// focus is the card that must be in sight.
	focus int
}

func (m marks) at(i int) string {
	if i < len(m.under) {
		return m.under[i]
	}
	return ""
}

// withRoom returns a pile's cards, and an empty place for each that is still to come.
func withRoom(pile view.Pile) []view.Card {
	if pile.Stacked {
		return pile.Cards
	}
	return slices.Concat(pile.Cards, slices.Repeat([]view.Card{absent}, max(0, pile.Size-len(pile.Cards))))
}

// hand draws a seat's piles in boxes, each over its note or its marks. A hand that
// is too wide for that is drawn without the boxes.
func (p *painter) hand(piles []view.Pile, marks marks) block {
	drawn, first := caption(""), 0
	for _, pile := range piles {
		var boxes block
		for i, card := range withRoom(pile) {
			boxes = beside(boxes, p.box(card, marks.at(first+i)))
			if boxes.width() > fullWidth {
				return p.wideHand(cardsOf(piles), marks)
			}
		}
		if strings.TrimSpace(boxes[3]) == "" {
			boxes[3] = p.text(pile.Note)
			if boxes[3] == "" && isDice(pile) && len(piles) > 1 {
				boxes[3] = p.text(pile.Name) // or they would pass for cards
			}
			if len(piles) > 1 {
				boxes[3] = faint(" " + boxes[3])
			}
		}
		drawn, first = beside(drawn, caption("  "), boxes), first+len(pile.Cards)
	}
	if drawn.width() > fullWidth {
		return p.wideHand(cardsOf(piles), marks)
	}
	for i := range drawn {
		drawn[i] = strings.TrimRight(drawn[i], " ")
	}
	return drawn
}

// wideHand draws two lines of cards, each over its marks. If there are more lines,
// it draws the two that have the focus, and an ellipsis where the others are.
func (p *painter) wideHand(cards []view.Card, marks marks) block {
	var pages []block
	focused, line := 0, 2
	for i, card := range cards {
		face := p.card(card) + " "
		width := max(ansi.StringWidth(face), ansi.StringWidth(marks.at(i))+1)
		if len(pages) == 0 || ansi.StringWidth(pages[len(pages)-1][line])+width > fullWidth-1 {
			line = (line + 2) % 4
			if line == 0 {
				pages = append(pages, block{"  ", "  ", "  ", "  "})
			}
		}
		page := &pages[len(pages)-1]
		page[line] += pad(face, width)
		page[line+1] += pad(marks.at(i), width)
		if i == marks.focus {
			focused = len(pages) - 1
		}
	}
	if len(pages) == 0 {
		return block{}
	}
	page := pages[focused]
	if focused > 0 {
		page[0] = "…" + page[0][1:]
	}
	if focused < len(pages)-1 {
		page[2] += "…"
	}
	return page
}

// middle draws the piles in the middle of the table, in about the given width.
func (t table) middle(width int) (drawn block) {
	for i, pile := range t.Piles {
		if i > 0 {
			drawn = beside(drawn, caption("    "))
		}
		// Each pile may take its part of the room that the earlier ones have left.
		room := (width - drawn.width()) / (len(t.Piles) - i)
		if pile.Stacked {
			drawn = beside(drawn, t.stack(pile, room))
		} else {
			drawn = beside(drawn, t.spreadOut(pile, room))
		}
	}
	return drawn
}

// stack draws a pile's name, its size and its top card, and then as many of the
// cards under that as are known and fit.
func (t table) stack(pile view.Pile, width int) block {
	top, under := absent, []view.Card(nil)
	if len(pile.Cards) > 0 {
		top, under = pile.Cards[0], pile.Cards[1:]
	}
	drawn := beside(caption(fmt.Sprintf("%s %2d ", t.text(pile.Name), pile.Size)), t.box(top, ""))
	over := faint("  over")
	for i, card := range under {
		longer := over + " " + t.card(card)
		if drawn.width()+ansi.StringWidth(longer) > width {
			under = under[:i]
			break
		}
		over = longer
	}
	if len(under) == 0 {
		return drawn
	}
	return beside(drawn, caption(over))
}

// spreadOut draws a pile's cards side by side. If they do not all fit, it counts the
// first ones and draws the last, which are the latest.
func (t table) spreadOut(pile view.Pile, width int) block {
	var name block
	if pile.Size == 0 || len(t.Piles) > 1 {
		name = caption(t.text(pile.Name) + " ")
	}
	const roomToCount = len("+8192 ")
	cards := withRoom(pile)
	var boxes block
	for i, card := range slices.Backward(cards) {
		more := beside(t.box(card, ""), boxes)
		if name.width()+more.width()+roomToCount > width {
			return beside(name, caption(faint(fmt.Sprintf("+%d ", i+1))), boxes)
		}
		boxes = more
	}
	return beside(name, boxes)
}
