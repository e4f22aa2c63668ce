package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A table draws one view's seats and cards.
type table struct {
	*painter
	view.View
	// form is the open question, if there is one.
	form *form
}

// largeHand is the most cards that still read well in a row of the list of seats.
const largeHand = 7

// draw returns at most height lines. Two players with large hands face each other
// across the middle; any other table is a list of seats above the cards.
func (t table) draw(height int) []string {
	if len(t.Seats) == 2 && t.HandSize > largeHand && t.offered() == nil {
		near := max(t.Seat, 0)
		middle := beside(caption("      "), t.middle(fullWidth-6))
		return slices.Concat(t.facing(1-near), middle[:3], t.facing(near))
	}
	cards := slices.Concat(t.cards(), t.offered())
	rows := t.rows(height - len(cards))
	if len(rows)+len(cards) < height-1 {
		rows = append(rows, "")
	}
	return append(rows, cards...)
}

// facing returns a seat's heading, with its cards in boxes below.
func (t table) facing(seat int) []string {
	s := t.Seats[seat]
	heading := t.label(seat, s.Turn)
	for _, counter := range s.Counters {
		heading += fmt.Sprintf(" %3s %s", number(counter), t.text(counter.Name))
	}
	if s.Dealer {
		heading += faint("  dealer")
	}
	heading += "  " + t.text(strings.TrimSpace(s.Status+" "+s.Note))
	var marks marks
	if seat == t.Seat {
		marks = t.form.marksInHand()
	}
	hand := t.hand(s.Piles, marks)
	return append([]string{heading}, hand[:]...)
}

func number(counter view.Counter) string {
	switch {
	case counter.Quiet && counter.Value == 0:
		return ""
	case counter.Signed:
		return fmt.Sprintf("%+d", counter.Value)
	}
	return fmt.Sprint(counter.Value)
}

// rows lists the seats in at most height lines, under the names of their counters.
func (t table) rows(height int) (lines []string) {
	// All the columns have room for the largest total with a sign, so that they stay
	// put while chips move between the seats and the middle.
	var total int64
	for _, counter := range t.Counters {
		if t.Result == "" { // after that the seats have been paid
			total += counter.Value
		}
	}
	for _, s := range t.Seats {
		if len(s.Counters) > 0 {
			total += max(s.Counters[0].Value, -s.Counters[0].Value)
		}
	}
	var widths []int
	heading := gap("", len("> ")+t.nameWidth+len(" (D)"))
	for _, counter := range t.Seats[0].Counters {
		name := t.text(counter.Name)
		width := max(len("stack"), ansi.StringWidth(name), len(fmt.Sprint(total))+1)
		widths, heading = append(widths, width), heading+" "+gap(name, width)+name
	}
	if len(widths) > 0 {
		lines = append(lines, faint(heading))
	}
	listed, room := t.listed(height-len(lines)), 3*t.handRoom()+2
	for _, seat := range listed {
		lines = append(lines, t.row(seat, widths, room))
	}
	if left := len(t.order()) - len(listed); left > 0 {
		lines = append(lines, faint(fmt.Sprintf("  and %d more", left)))
	}
	return lines
}

// listed returns the seats that get a row. If not all can, the user's own and those
// whose turn it is go first, and one line is kept to count the rest.
func (t table) listed(height int) []int {
	var first, others []int
	for _, seat := range t.order() {
		if seat == t.Seat || t.Seats[seat].Turn {
			first = append(first, seat)
		} else {
			others = append(others, seat)
		}
	}
	seats := slices.Concat(first, others)
	if len(seats) > height {
		seats = seats[:max(height-1, 0)]
	}
	return slices.DeleteFunc(t.order(), func(seat int) bool { return !slices.Contains(seats, seat) })
}

// order returns the seats that have a chair, clockwise.
func (t table) order() []int {
	if t.Order != nil {
		return slices.Clone(t.Order)
	}
	seats := make([]int, len(t.Seats))
	for seat := range seats {
		seats[seat] = seat
	}
	return seats
}

func (t table) row(seat int, widths []int, room int) string {
	s := t.Seats[seat]
	line := t.label(seat, s.Turn) + "    "
	if s.Dealer {
		line = t.label(seat, s.Turn) + " (D)"
	}
	for i, counter := range s.Counters[:min(len(s.Counters), len(widths))] {
		line += " " + gap(number(counter), widths[i]) + number(counter)
	}
	line += "   "
	if s.Status != "" {
		return faint(ansi.Strip(line) + gap("", room) + t.text(s.Status))
	}
	cards, drawn := cardsOf(s.Piles), ""
	for i, pile := range s.Piles {
		if i > 0 && isDice(pile) {
			drawn += " " + faint(t.text(pile.Name)) + " "
		}
		if len(pile.Cards) > 0 {
			drawn += t.inline(pile.Cards) + " "
		}
	}
	if ansi.StringWidth(line+drawn) > fullWidth && len(cards) > largeHand {
		drawn = view.Count(len(cards), "card") + " "
	}
	return line + pad(drawn, room) + t.text(s.Note)
}

// handRoom returns how many cards each row has room for, so that the notes line up.
// One very large hand does not push the others' notes off the screen.
func (t table) handRoom() int {
	const most = 13
	room := t.HandSize
	for _, s := range t.Seats {
		room = max(room, len(cardsOf(s.Piles)))
	}
	return min(room, most)
}

func cardsOf(piles []view.Pile) (cards []view.Card) {
	for _, pile := range piles {
		cards = append(cards, pile.Cards...)
	}
	return cards
}

// The columns at which the middle and its counters begin, when they are beside the hand.
const middleAt, countersAt = 26, 50

// cards returns the user's hand and the middle: side by side if they fit, and
// otherwise with the middle above.
func (t table) cards() []string {
	var hand block
	if t.Seat != protocol.Spectator {
		hand = t.ownHand()
	}
	counters := t.counters()
	// A game that does not say how large its hands are keeps one layout as they grow.
	boxes := block{hand[0], hand[1], hand[2]}
	band := beside(boxes.padded(middleAt), t.middle(fullWidth))
	if t.HandSize > 0 && band.width() <= countersAt {
		band = beside(band.padded(countersAt), counters)
		band[3] = hand[3]
		if note := " " + t.text(t.Note); t.Note != "" {
			band[3] = pad(band[3], min(countersAt-1, fullWidth-ansi.StringWidth(note))) + note
		}
		return band[:]
	}
	middle := beside(caption("  "), t.middle(fullWidth-4-counters.width()), caption("  "), counters)
	middle[3] = "  " + t.text(t.Note)
	switch {
	case t.Seat == protocol.Spectator:
		return middle[:]
	case t.Note == "":
		return slices.Concat(middle[:3], hand[:])
	}
	return slices.Concat(middle[:], hand[:])
}

// ownHand returns the user's cards, with a word on them unless they are being marked.
func (t table) ownHand() block {
	own, marks := t.Seats[t.Seat], t.form.marksInHand()
	hand := t.hand(own.Piles, marks)
	switch {
	case marks.under != nil:
	case own.Status != "":
		hand[3] = "  " + faint(t.text(own.Status))
	case strings.TrimSpace(ansi.Strip(hand[3])) == "" && len(own.Piles) > 0:
		hand[3] = "  " + faint("your cards")
		if isDice(own.Piles[0]) {
			hand[3] = "  " + faint("your dice")
		}
	}
	return hand
}

// offered returns the cards of the open question, if they are not in the user's hand.
func (t table) offered() []string {
	if t.form == nil || t.form.picker == nil || t.form.picker.inHand {
		return nil
	}
	cards := t.hand([]view.Pile{{Cards: t.form.picker.cards}}, t.form.picker.marks())
	return cards[:]
}

func (t table) counters() block {
	var all []string
	for _, counter := range t.Counters {
		if value := number(counter); value != "" {
			all = append(all, t.text(counter.Name)+" "+value)
		}
	}
	return block{faint(t.text(t.Stage)), bold(strings.Join(all, "  "))}
}
