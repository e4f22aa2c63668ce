package screen

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// A pokerQuestion is an open question, with as much of its answer as has been typed.
type pokerQuestion interface {
	prompt(s *scene) (question, keys string)
	press(key string) (move protocol.Move, problem string)
}

func (b *pokerBoard) ask(_ *scene, view protocol.View, question protocol.Question) bool {
	switch q := question.(type) {
	case poker.Turn:
		b.open = &betQuestion{Turn: q}
	case poker.Reveal:
		b.open = revealQuestion{q, q.Beaten(view)}
	case draw.Discard:
		b.open = &discardQuestion{Discard: q, dealt: view.Faces(q.Cards), shown: b.own, marked: make([]bool, len(b.own))}
	default:
		return false
	}
	return true
}

func (b *pokerBoard) prompt(s *scene) (question, keys string) { return b.open.prompt(s) }

func (b *pokerBoard) press(_ *scene, key string) (protocol.Move, string) { return b.open.press(key) }

type revealQuestion struct {
	poker.Reveal
	beaten bool
}

func (q revealQuestion) prompt(*scene) (question, keys string) {
	question = " Show your cards to claim the pot."
	if q.beaten {
		question = " A better hand is showing. Mucked cards stay secret for good."
	}
	return bold("Showdown.") + question, hints("s", "show", "m", "muck")
}

func (q revealQuestion) press(key string) (protocol.Move, string) {
	switch key {
	case "s":
		return q.Show(), ""
	case "m":
		return q.Muck(), ""
	}
	return nil, wrongKey(key)
}

type discardQuestion struct {
	draw.Discard
	// dealt has the faces in the move's order; shown and marked are in the screen's.
	dealt  []int
	shown  []game.Card
	marked []bool
}

func (q *discardQuestion) chosen() (cards []game.Card) {
	for i, c := range q.shown {
		if q.marked[i] {
			cards = append(cards, c)
		}
	}
	return cards
}

func (q *discardQuestion) marks() (line string) {
	for i, marked := range q.marked {
		if marked {
			line += warning(fmt.Sprintf(" %d× ", i+1))
		} else {
			line += fmt.Sprintf(" %d  ", i+1)
		}
	}
	return line
}

func (q *discardQuestion) prompt(s *scene) (question, keys string) {
	enter := "keep all five"
	if cards := q.chosen(); len(cards) > 0 {
		enter = "exchange " + s.cards(cards)
	}
	return bold("The draw.") + " Mark the cards that you want to exchange.", hints("1-5", "mark or unmark", "Enter", enter)
}

func (q *discardQuestion) press(key string) (protocol.Move, string) {
	if n, err := strconv.Atoi(key); err == nil && n >= 1 && n <= len(q.marked) {
		q.marked[n-1] = !q.marked[n-1]
		return nil, ""
	}
	if key != "enter" {
		return nil, wrongKey(key)
	}
	var indices []int
	for i, face := range q.dealt {
		if slices.Contains(q.chosen(), game.Card(face)) {
			indices = append(indices, i)
		}
	}
	// Standing pat is an empty move, which must not be taken for none.
	return append(protocol.Move{}, q.Move(indices...)...), ""
}
