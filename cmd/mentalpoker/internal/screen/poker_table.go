package screen

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

func (b *pokerBoard) draw(s *scene) []string {
	if b.state.Seats == nil {
		return nil
	}
	// The columns fit all the chips on the table, with a sign.
	width := max(len("stack"), len(fmt.Sprint(-b.rules.Stack*poker.Chips(len(b.state.Seats)))))
	second := "bet"
	if b.result != nil {
		second = "net"
	}
	lines := []string{faint(fmt.Sprintf("%s %*s %*s", gap("", 2+nameWidth+len(" (D)")), width, "stack", width, second))}
	for seat := range b.state.Seats {
		lines = append(lines, b.drawSeat(s, seat, width))
	}
	if len(lines) <= roomySeats {
		lines = append(lines, "")
	}
	return append(lines, b.drawMiddle(s)...)
}

// roomySeats is how many seats leave room in 24 lines for a blank one.
const roomySeats = 9

func (b *pokerBoard) drawSeat(s *scene, seat, width int) string {
	account := b.state.Seats[seat]
	button, amount := "   ", ""
	if seat == b.state.Button {
		button = "(D)"
	}
	if b.result != nil && b.result.Net[seat] != 0 {
		amount = fmt.Sprintf("%+d", b.result.Net[seat])
	} else if account.Bet > 0 {
		amount = fmt.Sprint(account.Bet)
	}
	chips := fmt.Sprintf("%s %s %*d %*s   ", s.label(seat), button, width, account.Stack, width, amount)
	cardsWidth := 3*b.handSize + 2
	if account.Status != poker.Live {
		return faint(chips + gap("", cardsWidth) + b.standing(seat))
	}
	cards, note := s.inline(slices.Repeat([]int{protocol.Unknown}, len(account.Cards))...), b.deeds[seat]
	if account.Shown != nil {
		cards = s.cards(descending(account.Shown))
	} else if seat == s.seat {
		cards = s.cards(b.own)
	}
	switch strength := b.state.Strength(account.Shown); {
	case account.Shown != nil && strength != 0:
		note = strength.String()
	case b.result != nil:
		note = ""
	case note == "" && account.AllIn():
		note = "all-in"
	case b.state.Street == draw.AfterDraw:
		note = fmt.Sprintf("drew %d  %s", account.Drew, note)
	}
	return chips + pad(cards, cardsWidth) + note
}

// standing says why a seat is not in the hand.
func (b *pokerBoard) standing(seat int) string {
	switch account := b.state.Seats[seat]; {
	case account.Status == poker.Folded:
		return "folded"
	case account.Status == poker.Mucked:
		return "mucked"
	case account.Status == poker.Absent && account.Stack == 0:
		return "out of chips"
	}
	return "gone"
}

// drawMiddle returns the participant's cards and the board, with a line under them.
func (b *pokerBoard) drawMiddle(s *scene) []string {
	var cards block
	under := ""
	if s.seat != protocol.Spectator {
		cards, under = beside(caption("  "), s.boxes(places(b.own, b.handSize)...)), "  "+b.underOwn(s)
	}
	const boardAt, potsAt = 26, 50
	if b.boardSize > 0 {
		cards = beside(padBlock(cards, boardAt), s.boxes(places(b.state.Board, b.boardSize)...))
	}
	total, pots := b.state.Total(), b.state.Pots
	if b.result != nil {
		pots = b.result.Pots
	}
	var amounts []string
	for _, pot := range pots {
		if amounts = append(amounts, fmt.Sprint(pot.Amount)); b.result != nil {
			total += pot.Amount
		}
	}
	cards = beside(padBlock(cards, potsAt), block{faint(string(b.state.Street)), bold(fmt.Sprint("pot ", total)), ""})
	if len(amounts) > 1 {
		split := fmt.Sprintf(" main pot %s, side %s", amounts[0], strings.Join(amounts[1:], ", "))
		under = pad(under, min(potsAt-1, fullWidth-len(split))) + split
	}
	return append(cards[:], under)
}

func (b *pokerBoard) underOwn(s *scene) string {
	if q, ok := b.open.(*discardQuestion); ok {
		return q.marks()
	}
	if status := b.state.Seats[s.seat].Status; status != poker.Live {
		return faint(b.standing(s.seat))
	}
	if strength := b.state.Strength(b.own); strength != 0 {
		return strength.String()
	}
	return faint("your cards")
}
