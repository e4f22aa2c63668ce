package poker

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Draw implements [view.Narrator].
func (n *narrator) Draw(s *view.Story) view.Table {
	table := view.Table{Title: n.variant.Title, HandSize: n.variant.HandSize, Stage: string(n.state.Street)}
	if n.state.Seats == nil {
		return table
	}
	table.Title = n.title()
	for seat := range n.state.Seats {
		table.Seats = append(table.Seats, n.drawSeat(s, seat))
	}
	if n.variant.BoardSize > 0 {
		table.Piles = []view.Pile{{Name: "board", Cards: view.CardsOf(n.state.Board), Size: n.variant.BoardSize}}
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

	hand := view.Pile{Name: "hand", Size: n.variant.HandSize, Cards: []view.Card{}}
	switch {
	case seat == s.Seat():
		hand.Cards = view.CardsOf(n.own)
		if strength := n.state.Strength(n.own); strength != 0 && len(n.own) > 0 {
			hand.Note = strength.String()
		}
	case account.Shown != nil:
		hand.Cards = view.CardsOf(descending(account.Shown))
	case account.Status == Live:
		hand.Cards = slices.Repeat([]view.Card{view.Hidden}, len(account.Cards))
	}
	drawn.Piles = []view.Pile{hand}
	if account.Status == Live {
		drawn.Note = n.note(seat)
	}
	return drawn
}

// note says what matters most about a live seat.
func (n *narrator) note(seat int) string {
	account, deed := n.state.Seats[seat], n.deeds[seat]
	switch strength := n.state.shownStrength(seat); {
	case strength != 0:
		return strength.String()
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

// Ask implements [view.Narrator].
func (n *narrator) Ask(s *view.Story, question protocol.Question) view.Question {
	return view.Offer(s, question)
}

// Offer implements [view.Offerer]. The options are fold, check or call, and raise,
// which is also the name of an opening bet.
func (q Turn) Offer(*view.Story) view.Question {
	fold, call := view.Fixed("fold", Action{Verb: Fold}.Move(), "f"), view.Fixed("call", Action{Verb: Call}.Move(), "c")
	prompt := fmt.Sprintf("It is %d to call.", q.Call)
	call.Label = fmt.Sprint("call ", q.Call)
	if q.Call == 0 {
		prompt, fold.Caution = "There is nothing to call.", "Checking is free."
		call.Name, call.Label = "check", ""
	}
	if q.Call == q.State.Seats[q.State.Turn].Stack {
		call.Label += ", all-in"
	}
	offer := view.Question{Prompt: prompt, Options: []view.Option{fold, call}}
	if q.CanRaise() {
		offer.Options = append(offer.Options, q.raiseOption())
	}
	return offer
}

func (q Turn) raiseOption() view.Option {
	raise := view.Option{Name: "raise", Keys: []string{"r", "b"}}
	raise.Amount = &view.Amount{
		Label: "raise to", Min: int64(q.MinRaise), Max: int64(q.MaxRaise), Step: int64(q.State.BigBlind),
		Presets: []view.Preset{{Name: "all-in", Key: "a", Amount: int64(q.MaxRaise)}},
	}
	if q.Opening {
		raise.Label, raise.Amount.Label, raise.Keys = "bet", "bet", []string{"b", "r"}
	}
	raise.Move = func(answer view.Answer) (protocol.Move, error) {
		return Action{Verb: Raise, To: Chips(*answer.Amount)}.Move(), nil
	}
	return raise
}

// Offer implements [view.Offerer]. The options are show and muck.
func (q Reveal) Offer(s *view.Story) view.Question {
	prompt := "Show your cards to claim the pot."
	if q.Beaten(s.Sees) {
		prompt = "A better hand is showing. Mucked cards stay secret for good."
	}
	return view.Question{
		Title: "Showdown.", Prompt: prompt,
		Options: []view.Option{view.Fixed("show", q.Show(), "s"), view.Fixed("muck", q.Muck(), "m")},
	}
}
