package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/mentalpoker/game/view"
)

// mostDigits is how many cards can each have a digit for a key.
const mostDigits = 9

// A picker is the cards of a question, and which of them the user has picked.
//
// If every option takes exactly one card, it is the one under a cursor. Otherwise
// the user marks cards: with digits, or with the cursor if there are too many.
type picker struct {
	// cards are as they are drawn. With inHand they are the user's hand, which has
	// every candidate and perhaps more; otherwise they get a row of their own.
	cards  []view.Card
	inHand bool
	// candidates are in the order drawn, and at has each one's index among the cards.
	candidates []view.Candidate
	at         []int

	single bool
	cursor int
	// marked has indices of candidates, in the order in which they were marked.
	marked  []int
	ordered bool
}

func newPicker(question view.Question, hand []view.Card) *picker {
	p := &picker{cards: hand, inHand: true, single: true}
	if !p.find(question.Cards) {
		p.cards, p.inHand, p.candidates, p.at = nil, false, question.Cards, nil
		for i, candidate := range question.Cards {
			p.cards, p.at = append(p.cards, candidate.Card), append(p.at, i)
		}
	}
	for _, option := range question.Options {
		if pick := option.Pick; pick != nil {
			p.single, p.ordered = p.single && pick.Min == 1 && pick.Max == 1, p.ordered || pick.Ordered
		}
	}
	p.cursor = max(0, slices.IndexFunc(p.candidates, func(c view.Candidate) bool { return c.Suggested }))
	return p
}

// find matches each candidate with a card of the hand, and reports whether all have
// one. Hidden cards look alike, so they match nothing.
func (p *picker) find(candidates []view.Candidate) bool {
	waiting := map[view.Card][]view.Candidate{}
	for _, candidate := range candidates {
		waiting[candidate.Card] = append(waiting[candidate.Card], candidate)
	}
	for i, card := range p.cards {
		if same := waiting[card]; len(same) > 0 && card != view.Hidden {
			p.candidates, p.at, waiting[card] = append(p.candidates, same[0]), append(p.at, i), same[1:]
		}
	}
	return len(p.candidates) == len(candidates)
}

func (p *picker) byDigits() bool { return !p.single && len(p.candidates) <= mostDigits }

// press takes a key, and reports whether it was one of the picker's.
func (p *picker) press(key string) bool {
	count := len(p.candidates)
	digit, err := strconv.Atoi(key)
	switch {
	case p.byDigits() && err == nil && digit >= 1 && digit <= count:
		p.toggle(digit - 1)
	case p.byDigits():
		return false
	case key == "left":
		p.cursor = (p.cursor + count - 1) % count
	case key == "right":
		p.cursor = (p.cursor + 1) % count
	case key == "space" && !p.single:
		p.toggle(p.cursor)
	default:
		return false
	}
	return true
}

func (p *picker) toggle(candidate int) {
	if i := slices.Index(p.marked, candidate); i >= 0 {
		p.marked = slices.Delete(p.marked, i, i+1)
	} else {
		p.marked = append(p.marked, candidate)
	}
}

// picked returns the cards that an option would take now, by name and as drawn.
func (p *picker) picked(option view.Option) (names []string, cards []view.Card) {
	chosen := slices.Clone(p.marked)
	switch {
	case p.single:
		chosen = []int{p.cursor}
	case !option.Pick.Ordered:
		slices.Sort(chosen)
	case option.Pick.Min == len(p.candidates):
		// When all the cards are being ordered, the unmarked ones follow as they lie.
		for i := range p.candidates {
			if !slices.Contains(p.marked, i) {
				chosen = append(chosen, i)
			}
		}
	}
	for _, i := range chosen {
		names, cards = append(names, p.candidates[i].Name), append(cards, p.candidates[i].Card)
	}
	return names, cards
}

// refusal says why an option does not take the card under the cursor, if it does not.
func (p *picker) refusal(option view.Option) string {
	if candidate := p.candidates[p.cursor]; p.single && !slices.Contains(option.Pick.From, candidate.Name) {
		return cmp.Or(candidate.Refusal, "Choose another card.")
	}
	return ""
}

func (p *picker) note() string {
	if p.byDigits() {
		return ""
	}
	return p.candidates[p.cursor].Note
}

func (p *picker) hints() string {
	switch {
	case p.single:
		return hints("←→", "choose")
	case len(p.candidates) == 1:
		return hints("1", "mark or unmark")
	case p.byDigits():
		return hints(fmt.Sprint("1-", len(p.candidates)), "mark or unmark")
	}
	return hints("←→", "choose", "Space", "mark")
}

func (p *picker) marks() marks {
	m := marks{under: make([]string, len(p.cards)), focus: p.at[p.cursor]}
	for i, at := range p.at {
		m.under[at] = p.mark(i)
	}
	return m
}

// mark returns what is drawn under one candidate.
func (p *picker) mark(candidate int) string {
	var mark string
	if p.byDigits() {
		mark = strconv.Itoa(candidate + 1)
	} else if candidate == p.cursor {
		mark = "▲"
	}
	order := slices.Index(p.marked, candidate)
	switch {
	case order >= 0 && p.ordered:
		return warning(fmt.Sprint("#", order+1))
	case order >= 0:
		return warning(mark + "×")
	case mark == "▲":
		return warning("▲▲")
	}
	return mark
}
