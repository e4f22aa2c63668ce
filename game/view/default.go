package view

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/mentalpoker/protocol"
)

// HandOver is an event with which a game that has the [Default] narrator sums up a
// hand. A screen stays on it for a moment.
type HandOver string

// String returns the text.
func (h HandOver) String() string { return string(h) }

// Default is the [Narrator] of a game that has none. It draws every live card by
// who holds it, tells each event by its String, and offers each question as
// [Offer] does. Where an event says "seat 3", the story has that seat's name.
type Default struct {
	// Title heads the table. The default is the game's name.
	Title string

	// held is the cards as they lay when there last were any, so that the end of a
	// hand still shows them.
	held []protocol.Holding
	// upAt numbers the face-up cards in the order in which they were turned.
	upAt map[protocol.Card]int
}

// Hear implements [Narrator].
func (d *Default) Hear(s *Story, event protocol.Event) Pause {
	moved := d.look(s)
	switch event := event.(type) {
	case protocol.Step:
		if event.Action == protocol.Answering {
			return s.PauseFor(event.Seat)
		}
		if !moved {
			return Unchanged
		}
		return NoPause
	case *protocol.Fault:
		return Beat
	case HandOver:
		s.EndHand(sentence(s, event), event)
		s.Add(Outcome, s.result)
		return Linger
	case Ended:
		s.Verdict = Clean(sentence(s, event))
		s.EndHand(s.Verdict, event)
		s.Add(Outcome, s.Verdict)
		return Linger
	}
	s.Tell("%s", sentence(s, event))
	return Beat
}

// look notes where the cards lie, and reports whether any has moved or been turned.
func (d *Default) look(s *Story) bool {
	held := s.Sees.Cards()
	if len(held) == 0 {
		return false
	}
	// The engine does not announce hands. One begins when all the cards are new.
	if !shareACard(held, d.held) {
		shuffles := s.shuffles - s.earlierShuffles
		s.BeginHand(s.Hand()+1, fmt.Sprintf("Hand %d.", s.Hand()+1))
		s.shuffles, d.upAt = shuffles, nil
	}
	s.earlierShuffles = min(s.shuffles, len(s.Names()))
	turned := d.noteTurned(held)
	same := slices.EqualFunc(held, d.held, func(a, b protocol.Holding) bool {
		return a.Holder == b.Holder && slices.Equal(a.Cards, b.Cards)
	})
	d.held = held
	return turned || !same
}

func shareACard(a, b []protocol.Holding) bool {
	inA := map[protocol.Card]bool{}
	for _, holding := range a {
		for _, card := range holding.Cards {
			inA[card] = true
		}
	}
	return slices.ContainsFunc(b, func(holding protocol.Holding) bool {
		return slices.ContainsFunc(holding.Cards, func(card protocol.Card) bool { return inA[card] })
	})
}

// noteTurned numbers the cards that are newly face up, and forgets those that are gone.
func (d *Default) noteTurned(held []protocol.Holding) (turned bool) {
	latest := 0
	for _, at := range d.upAt {
		latest = max(latest, at)
	}
	upAt := map[protocol.Card]int{}
	for _, holding := range held {
		for _, card := range holding.Cards {
			if _, up := card.Face(); up {
				turned = turned || d.upAt[card] == 0
				upAt[card] = cmp.Or(d.upAt[card], latest+1)
			}
		}
	}
	d.upAt = upAt
	return turned
}

// Draw implements [Narrator].
func (d *Default) Draw(s *Story) Table {
	table := Table{Title: cmp.Or(d.Title, s.Sees.Config().Game), Seats: make([]Seat, len(s.Names()))}
	if s.Hand() > 1 {
		table.Title += " · " + HandOf(s.Hand(), 0)
	}
	for _, holding := range d.held {
		cards := slices.Clone(holding.Cards)
		switch holding.Holder {
		case protocol.Nobody:
			table.Piles = append(table.Piles, Pile{Name: "stock", Cards: []Card{Hidden}, Stacked: true, Size: len(cards)})
		case protocol.Everyone:
			slices.SortStableFunc(cards, func(a, b protocol.Card) int { return d.upAt[a] - d.upAt[b] })
			table.Piles = append(table.Piles, Pile{Name: "face up", Cards: s.Cards(cards)})
		default:
			table.Seats[holding.Holder].Piles = []Pile{{Cards: s.Cards(cards)}}
		}
	}
	return table
}

// Ask implements [Narrator].
func (d *Default) Ask(s *Story, question protocol.Question) Question {
	d.look(s)
	return Offer(s, question)
}

var seatInText = regexp.MustCompile(`\b[Ss]eat (\d+)('s\b| \w+|\b)`)

// sentence words an event with a capital, a full stop, and names for its seats.
func sentence(s *Story, event protocol.Event) string {
	text := strings.TrimSpace(event.String())
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	text = string(unicode.ToUpper(first)) + text[size:]
	if !strings.ContainsAny(text[len(text)-1:], ".!?") {
		text += "."
	}
	return seatInText.ReplaceAllStringFunc(text, func(mention string) string {
		parts := seatInText.FindStringSubmatch(mention)
		seat, err := strconv.Atoi(parts[1])
		if err != nil || seat >= len(s.Names()) {
			return mention
		}
		// Only at the start of a sentence is the next word surely the seat's verb.
		if verb, found := strings.CutPrefix(parts[2], " "); found && mention[0] == 'S' {
			return s.Does(seat, verb)
		}
		return s.Names()[seat] + parts[2]
	})
}
