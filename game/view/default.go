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

// Points is an event with each seat's score. The [Default] narrator shows them beside the
// seats, and adds nothing to the story.
type Points []int

// String lists the scores, as in "seat 0 has 12, seat 1 has 9".
func (p Points) String() string {
	scores := make([]string, len(p))
	for seat, points := range p {
		scores[seat] = fmt.Sprintf("seat %d has %d", seat, points)
	}
	return strings.Join(scores, ", ")
}

// Default is the [Narrator] of a game that has none. It draws every live card and die by
// who holds it, tells each event by its String, and offers each question as
// [Offer] does. Where an event says "seat 3", the story has that seat's name.
type Default struct {
	// Title heads the table. The default is the game's name.
	Title string

	// held is the cards as they lay when there last were any, so that the end of a
	// hand still shows them.
	held []protocol.Holding
	// met is the cards that were last seen in this hand, with their holders. Once none of
	// them is left, a new hand has begun.
	met map[protocol.Card]int
	// faceUp has the face-up cards, in the order in which they were turned.
	faceUp protocol.Pile
	// showed has the cards that each seat last turned up from its hand.
	showed map[int][]Card
	// asked is the seats that the table is waiting for.
	asked  []int
	dice   defaultDice
	points Points
}

// Hear implements [Narrator].
func (d *Default) Hear(s *Story, event protocol.Event) Pause {
	asked := d.asked
	d.asked = nil
	switch event := event.(type) {
	case protocol.Step:
		// Of several seats that were asked at once, the others are still awaited.
		d.asked = slices.DeleteFunc(slices.Clone(asked), func(seat int) bool { return seat == event.Seat })
		pause := d.step(s, event)
		if pause == Unchanged && len(d.asked) > 0 && len(d.asked) < len(asked) {
			return NoPause
		}
		return pause
	case protocol.Asking:
		d.look(s, true)
		d.asked = event.Seats
		if slices.Contains(event.Seats, s.Seat()) {
			return NoPause
		}
		return Beat
	case *protocol.Fault:
		return Beat
	case protocol.Seated, protocol.Posted, protocol.Waiting, Accounts: // the Follower tells these
		return Unchanged
	case Points:
		d.points = slices.Clone(event)
		return Unchanged // The next view has them.
	case protocol.Rolled:
		d.look(s, true)
		d.dice.roll = &event
		s.Tell("%s", sentence(s, event))
		return Beat
	case HandOver, Ended:
		d.look(s, true)
		text := Clean(sentence(s, event))
		record := defaultRecord{Hand: s.Hand(), Result: event, text: Plain(text)}
		if ended, last := event.(Ended); last {
			record.Hand, record.Result, s.Verdict = 0, ended.Result, text
		}
		s.Add(Outcome, text)
		s.EndHand(text, record)
		return Linger
	}
	// The game's own event is taken to tell of any card that has just been shown.
	d.look(s, false)
	s.Tell("%s", sentence(s, event))
	return NoPause
}

// step looks at the cards between the operations of a game that tells nothing.
func (d *Default) step(s *Story, step protocol.Step) Pause {
	switch step.Action {
	case protocol.Confirming, protocol.Shuffling, protocol.Relocking, protocol.Sealing, protocol.Recovering, protocol.Counting:
		// A new deck lies face up until its shuffle is over, so these steps draw nothing. But a
		// seat that mixes its cards gets new handles for them. Those are noted here, or the
		// last seat's mix would look like the start of a new hand.
		if step.Action != protocol.Shuffling {
			return Unchanged
		}
		if now := holders(s.Sees.Cards()); d.anyMet(now) {
			d.met = now
		}
		return Unchanged
	default:
		faceUp := len(d.faceUp)
		d.look(s, true)
		if len(d.faceUp) > faceUp {
			return Beat
		}
		return Unchanged
	}
}

// A defaultRecord is the result of a hand or, with no number, of the match.
type defaultRecord struct {
	Hand   int `json:"hand,omitempty"`
	Result any `json:"result"`
	text   string
}

func (r defaultRecord) String() string { return r.text }

// look notes where the cards lie. With tell, the story gets who has shown which.
func (d *Default) look(s *Story, tell bool) {
	held, dice := s.Sees.Cards(), s.Sees.Dice()
	if len(held) == 0 && len(slices.Concat(dice...)) == 0 {
		return
	}
	before, now := holders(d.held), holders(held)
	// The engine does not announce hands. One begins when all the cards and dice are new.
	if !d.anyMet(now) && !d.dice.anyOld(dice) {
		s.BeginHand(s.Hand()+1, fmt.Sprintf("Hand %d.", s.Hand()+1))
		s.Dealt()
		d.showed, d.dice.roll = map[int][]Card{}, nil
	}
	d.faceUp = slices.DeleteFunc(d.faceUp, func(card protocol.Card) bool { return now[card] != protocol.Everyone })
	turned := map[int]protocol.Pile{}
	for _, holding := range held {
		for _, card := range holding.Cards {
			holder, old := before[card]
			if holding.Holder == protocol.Everyone && holder != protocol.Everyone {
				d.faceUp = append(d.faceUp, card)
				if old {
					turned[holder] = append(turned[holder], card)
				}
			}
		}
	}
	for seat := range s.Names() {
		if len(turned[seat]) > 0 {
			d.showed[seat] = s.Cards(turned[seat])
			if tell {
				s.Tell("%s.", s.Does(seat, "shows "+Spell(d.showed[seat])))
			}
		}
	}
	d.held, d.met = held, now
	d.dice.look(s, dice)
}

func (d *Default) anyMet(cards map[protocol.Card]int) bool {
	for card := range cards {
		if _, met := d.met[card]; met {
			return true
		}
	}
	return false
}

// holders returns who holds each card.
func holders(held []protocol.Holding) map[protocol.Card]int {
	byCard := map[protocol.Card]int{}
	for _, holding := range held {
		for _, card := range holding.Cards {
			byCard[card] = holding.Holder
		}
	}
	return byCard
}

// Draw implements [Narrator].
func (d *Default) Draw(s *Story) Table {
	table := Table{Title: cmp.Or(d.Title, s.Sees.Config().Game), Seats: make([]Seat, len(s.Names()))}
	if s.Hand() > 1 {
		table.Title += " · " + HandOf(s.Hand(), 0)
	}
	for _, holding := range d.held {
		switch holding.Holder {
		case protocol.Nobody:
			table.Piles = append(table.Piles, Pile{Name: "stock", Cards: []Card{Hidden}, Stacked: true, Size: len(holding.Cards)})
		case protocol.Everyone:
			table.Piles = append(table.Piles, Pile{Name: "face up", Cards: s.Cards(d.faceUp)})
		default:
			cards := s.Cards(holding.Cards)
			slices.SortFunc(cards, bySuit)
			table.Seats[holding.Holder].Piles = []Pile{{Name: "hand", Cards: cards}}
		}
	}
	d.dice.draw(s, &table)
	if d.points != nil {
		points := append(slices.Clone(d.points), make([]int, len(table.Seats))...) // A newcomer has none.
		for seat := range table.Seats {
			table.Seats[seat].Counters = []Counter{{Name: "points", Value: int64(points[seat])}}
		}
	}
	for seat, cards := range d.showed {
		table.Seats[seat].Note = "showed " + Spell(cards)
	}
	for _, seat := range d.asked {
		table.Seats[seat].Turn = true
	}
	return table
}

// bySuit orders standard cards by suit and then rank, and others by their text.
func bySuit(a, b Card) int {
	if !a.Standard() || !b.Standard() {
		return cmp.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(a[1], b[1]), strings.IndexByte(ranks, a[0])-strings.IndexByte(ranks, b[0]))
}

// Ask implements [Narrator].
func (d *Default) Ask(s *Story, question protocol.Question) Question {
	d.look(s, true)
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
