package poker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game/view"
)

// Draw implements [view.Narrator].
func (n *narrator) Draw(s *view.Story) view.Table {
	down, up, board := n.variant.Totals()
	table := view.Table{Title: cmp.Or(n.variant.Title, n.variant.Name), HandSize: down + up, Stage: string(n.state.Street)}
	if n.state.Seats == nil {
		return table
	}
	table.Title = n.title()
	for seat := range n.state.Seats {
		table.Seats = append(table.Seats, n.drawSeat(s, seat))
	}
	if board > 0 || len(n.state.Board) > 0 {
		table.Piles = []view.Pile{{Name: "board", Cards: view.CardsOf(n.state.Board), Size: max(board, len(n.state.Board))}}
	}

	total, pots := n.state.Total(), n.state.Pots
	if n.result != nil {
		// The stakes have been paid out, so only the result still has them.
		pots = n.result.Pots
		for _, pot := range pots {
			total += pot.Amount
		}
	}
	table.Counters = []view.Counter{{Name: "pot", Value: int64(total)}}
	if len(pots) > 1 {
		var sides []string
		for _, pot := range pots[1:] {
			sides = append(sides, fmt.Sprint(pot.Amount))
		}
		table.Note = fmt.Sprintf("main pot %d, side %s", pots[0].Amount, strings.Join(sides, ", "))
	}
	return table
}

func (n *narrator) drawSeat(s *view.Story, seat int) view.Seat {
	account := n.state.Seats[seat]
	drawn := view.Seat{Turn: seat == n.state.Turn, Dealer: seat == n.state.Button, Status: standing(account.Account)}
	second := view.Counter{Name: "bet", Value: int64(account.Bet), Quiet: true}
	if n.result != nil {
		second = view.Counter{Name: "net", Value: int64(n.result.Net[seat]), Quiet: true, Signed: true}
	}
	drawn.Counters = []view.Counter{{Name: "stack", Value: int64(account.Stack)}, second}

	drawn.Piles = n.drawCards(s, seat)
	if account.Status == Live {
		drawn.Note = n.note(seat)
	}
	return drawn
}

// drawCards returns the pile "hand", with the cards that were dealt face down. In a variant
// that has upcards, the pile "up" follows with those, in the order dealt.
func (n *narrator) drawCards(s *view.Story, seat int) []view.Pile {
	account := n.state.Seats[seat]
	down, up, _ := n.variant.Totals()
	hand := view.Pile{Name: "hand", Size: down, Cards: []view.Card{}}
	upcards := view.Pile{Name: "up", Size: up, Cards: view.CardsOf(account.Up)}
	var rank string
	switch {
	case seat == s.Seat():
		hand.Cards, rank = view.CardsOf(without(n.own, account.Up)), n.state.Describe(n.own)
	case account.Shown != nil || account.Status == Live:
		hand.Cards = view.CardsOf(descending(without(account.Shown, account.Up)))
		hidden := len(account.Cards) - len(hand.Cards) - len(account.Up)
		hand.Cards = append(hand.Cards, slices.Repeat([]view.Card{view.Hidden}, hidden)...)
	}
	if up == 0 {
		hand.Note = rank
		return []view.Pile{hand}
	}
	if seat == s.Seat() {
		hand.Note, upcards.Note = "face down", "face up"
		if rank != "" {
			upcards.Note += " · " + rank
		}
	}
	return []view.Pile{hand, upcards}
}

// note says what matters most about a live seat.
func (n *narrator) note(seat int) string {
	account, deed := n.state.Seats[seat], n.deeds[seat]
	switch rank, low := n.state.Describe(account.Shown), n.state.name(n.variant.Low, account.Shown); {
	case low != "":
		kind, _, _ := strings.Cut(n.state.name(n.variant.Ranking, account.Shown), ",") // a row has no room for both in full
		return kind + "; " + low
	case rank != "":
		return rank
	case n.result != nil:
		return ""
	case deed == "" && account.AllIn():
		return "all-in"
	case account.Drew != NotDrawn && deed != (Update{Kind: Discarded, Seat: seat, State: n.state}).Deed():
		return strings.TrimSpace(fmt.Sprintf("drew %d  %s", account.Drew, deed))
	}
	return deed
}

const outOfChips = "out of chips"

// standing says why a seat is not in the hand, if it is not.
func standing(account Account) string {
	switch {
	case account.Status == Live:
		return ""
	case account.Status == Absent && account.Stack == 0:
		return outOfChips
	}
	return string(account.Status)
}
