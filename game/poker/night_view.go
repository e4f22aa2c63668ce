package poker

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A nightNarrator tells of an open table. It leaves the hands to the narrator of a match,
// and adds who has bought what.
type nightNarrator struct {
	*narrator
	books Books
	// inHand says that a hand is being played, so that the books are those of its start.
	inHand bool
	over   bool
}

// Hear implements [view.Narrator].
func (n *nightNarrator) Hear(s *view.Story, event protocol.Event) view.Pause {
	pause := n.narrator.Hear(s, event)
	switch event := event.(type) {
	case protocol.Step, protocol.Asking:
		return pause
	case Update:
		n.inHand = true
	case Result:
		n.books.Stacks, n.inHand = event.Stacks, false
		s.SetAccounts(accounts(n.books.Stacks, n.books.Bought))
	case Books:
		n.books, s.Standing = event, stacksBySeat(event.Stacks)
		s.SetAccounts(accounts(event.Stacks, event.Bought))
		if event.Buyer != Nobody {
			s.Announce("%s.", s.Does(event.Buyer, fmt.Sprintf("buys %d chips", event.Amount)))
		}
	case MissedBlinds:
		s.Announce("%s.", s.Does(event.Seat, fmt.Sprintf("pays %d in missed blinds", event.Amount)))
	case view.Ended:
		n.over = true
	}
	n.judge(s)
	return pause
}

// judge says how the night stands for the participant, whatever the match's narrator said.
func (n *nightNarrator) judge(s *view.Story) {
	seat := s.Seat()
	if seat == protocol.Spectator {
		return
	}
	stack, bought, who := n.books.Stacks[seat], n.books.Bought[seat], s.Sees.Attendance().Seats[seat]
	canRebuy := n.rules.refuseRebuy(who, 0, n.books.Bought) == nil
	s.Done, s.Notice = n.over || who.Gone || stack == 0 && !canRebuy, ""
	s.Verdict = fmt.Sprintf("You bought %d chips, and have %d (%+d).", bought, stack, stack-bought)
	switch {
	case n.over && stack == sum(n.books.Bought) && stack > bought:
		s.Verdict = fmt.Sprintf("You win the match, with all %d chips (%+d).", stack, stack-bought)
	case stack > 0 || n.over || who.Gone:
	case canRebuy:
		s.Notice = "You are out of chips. Rebuy to play on."
	default:
		s.Notice = "You are out of chips. Watch the others play on, or leave."
	}
}

func sum(amounts []Chips) (total Chips) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}

// Draw implements [view.Narrator]. It adds the seats that the latest hand did not know.
func (n *nightNarrator) Draw(s *view.Story) view.Table {
	table := n.narrator.Draw(s)
	for seat, stack := range n.books.Stacks {
		if seat == len(table.Seats) {
			table.Seats = append(table.Seats, n.newcomer(table))
		}
		drawn := &table.Seats[seat]
		if !n.inHand {
			drawn.Counters[0].Value = int64(stack)
		}
		if seat < len(n.state.Seats) && n.state.Seats[seat].Status == Absent && stack > 0 {
			drawn.Status = "not dealt in"
		}
	}
	present := slices.DeleteFunc(s.Sees.Attendance().Present(), func(seat int) bool { return seat >= len(n.books.Chairs) })
	table.Order = orbit{Chairs: n.books.Chairs}.clockwise(present, Nobody)
	return table
}

// newcomer returns a seat with no cards, and the same counters as the others.
func (*nightNarrator) newcomer(table view.Table) view.Seat {
	second := view.Counter{Name: "bet", Quiet: true}
	if len(table.Seats) > 0 {
		second.Name = table.Seats[0].Counters[1].Name
	}
	return view.Seat{Counters: []view.Counter{{Name: "stack"}, second}, Piles: []view.Pile{{Name: "hand", Cards: []view.Card{}}}}
}

// Posts implements [view.PostOfferer].
func (n *nightNarrator) Posts(s *view.Story) []view.GamePost {
	post := view.GamePost{PostOption: view.PostOption{Name: "rebuy", Key: "r"}, Move: Rebuy().Move}
	seat := s.Seat()
	if seat == protocol.Spectator {
		return []view.GamePost{post}
	}
	// A seat that is all-in can ask already, and so miss no hand if it loses.
	stack := n.books.Stacks[seat]
	post.Label = fmt.Sprint("top up to ", n.rules.Stack)
	if stack == 0 {
		post.Label, post.Urgent = fmt.Sprint("rebuy ", n.rules.Stack), true
	} else if n.inHand && n.state.Seats[seat].AllIn() {
		stack, post.Label = 0, fmt.Sprintf("top up to %d if I lose", n.rules.Stack)
	}
	post.Refusal = n.rules.refuseRebuy(s.Sees.Attendance().Seats[seat], stack, n.books.Bought)
	return []view.GamePost{post}
}

func accounts(stacks, bought []Chips) view.Accounts {
	list := make(view.Accounts, len(stacks))
	for seat, stack := range stacks {
		list[seat] = view.Account{Bought: int64(bought[seat]), Stack: int64(stack)}
	}
	return list
}

// A matchNarrator tells of a table that is not open, where each seat buys one stack.
type matchNarrator struct{ *narrator }

// Hear implements [view.Narrator].
func (n matchNarrator) Hear(s *view.Story, event protocol.Event) view.Pause {
	keep := func(stacks []Chips) {
		s.SetAccounts(accounts(stacks, slices.Repeat([]Chips{n.rules.Stack}, len(stacks))))
	}
	switch event := event.(type) {
	case Update:
		if event.Kind == Began {
			var stacks []Chips
			for _, seat := range event.State.Seats {
				stacks = append(stacks, seat.Stack+seat.Staked)
			}
			keep(stacks)
		}
	case Result:
		keep(event.Stacks)
	case view.Ended:
		if standings, ok := event.Result.(Standings); ok {
			keep(standings.Stacks)
		}
	}
	return n.narrator.Hear(s, event)
}
