package poker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A narrator tells every variant's story to one participant.
type narrator struct {
	variant Variant
	rules   Rules

	// state is that of the latest update. It has no seats before the first.
	state State
	// own is the participant's cards, highest first.
	own []game.Card
	// deeds has what each seat did last in this street.
	deeds []string
	// result is set once the hand is paid.
	result *Result
}

// Hear implements [view.Narrator].
func (n *narrator) Hear(s *view.Story, event protocol.Event) view.Pause {
	switch event := event.(type) {
	case protocol.Step:
		// Only the discards are ever shuffled without the rest of the deck.
		if event.Action == protocol.Shuffling && event.Cards < n.variant.DeckSize() {
			s.CountShuffle()
			s.Tell("%s.", s.Does(event.Seat, "shuffles the discards into the stock"))
		}
	case Update:
		n.follow(s, event)
		return n.tell(s, event)
	case Result:
		n.conclude(s, event)
		return view.Linger
	case view.Ended:
		n.end(s, event)
	}
	return view.Unchanged
}

// follow takes in the state after an update.
func (n *narrator) follow(s *view.Story, u Update) {
	had := n.own
	if u.Kind == Began || n.deeds == nil {
		n.result, n.deeds, had = nil, make([]string, len(u.State.Seats)), nil
	}
	// The blinds are posted before the first street has its name, and belong to it.
	if u.State.Street != n.state.Street && n.state.Street != "" {
		clear(n.deeds)
	}
	// The first cards need no words, since the table shows them.
	dealtIn := len(had) > 0 || s.Seat() != protocol.Spectator && u.State.Seats[s.Seat()].Drew > 0
	n.state, n.own = u.State, descending(u.State.Own(s.Sees))
	if s.Seat() != protocol.Spectator && standing(n.state.Seats[s.Seat()].Account) == outOfChips {
		s.Done = true // a resumed seat may not have heard the hand that it lost
	}
	if !dealtIn || n.state.Seats[s.Seat()].Shown != nil {
		return
	}
	if drawn := without(without(n.own, had), n.state.Seats[s.Seat()].Up); len(drawn) > 0 {
		s.Tell("You get %s.", symbols(drawn))
	}
}

// tellForcedBets says who posted what.
func (n *narrator) tellForcedBets(s *view.Story, u Update) {
	for seat, account := range u.State.Seats {
		if account.Staked > 0 {
			s.Add(view.Aside, s.Does(seat, fmt.Sprintf("posts %d.", account.Staked)))
		}
		if u.Setup.Seats[seat].Blind > 0 {
			n.deeds[seat] = "blind"
		}
	}
}

func (n *narrator) tell(s *view.Story, u Update) view.Pause {
	switch u.Kind {
	case Began:
		s.BeginHand(u.State.Hand, fmt.Sprintf("Hand %d: %s the button.", u.State.Hand, s.Does(u.Seat, "has")))
		n.tellForcedBets(s, u)
	case Posted:
		n.tellForcedBets(s, u)
	case Dealt:
		s.Dealt()
		if u.State.Round > 0 && !n.variant.Rounds[u.State.Round].draws() {
			s.Tell("The cards of %s are dealt.", u.State.Street)
			return view.Beat
		}
	case Upturned:
		s.Add(view.Aside, s.Does(u.Seat, u.deed(symbols))+".")
	case Awaiting:
		n.deeds[u.Seat] = ""
		return s.PauseFor(u.Seat)
	case Turned:
		if rounds := n.variant.Rounds; rounds != nil && rounds[u.State.Round].Board == 0 {
			s.Tell("Too few cards are left, so all share the %s.", symbols(u.Cards))
		} else {
			s.Tell("The %s is %s.", u.State.Street, symbols(u.Cards))
		}
		return view.Beat
	default:
		s.Tell("%s.", s.Does(u.Seat, u.deed(symbols)))
		if u.Kind == Showed {
			return view.Beat
		}
		if u.Kind != Returned {
			n.deeds[u.Seat] = u.Deed()
		}
	}
	return view.NoPause
}

func (n *narrator) conclude(s *view.Story, r Result) {
	n.state, n.result = r.State, &r
	for _, line := range r.lines(s.Does) {
		s.Add(view.Outcome, line+".")
	}
	s.Add(view.Aside, fmt.Sprintf("Stacks: %s.", strings.Trim(fmt.Sprint(r.Stacks), "[]")))
	s.EndHand(payouts(s, r), r.named(s.Names()))
	s.Standing = stacksBySeat(r.Stacks)
	n.judge(s, r)
}

// end gives the stacks to a participant that has heard no hand's result, because it
// was resumed after the last one or because none was played.
func (n *narrator) end(s *view.Story, ended view.Ended) {
	standings, ok := ended.Result.(Standings)
	if !ok || s.Standing != "" {
		return
	}
	s.Standing = stacksBySeat(standings.Stacks)
	s.Verdict = "The match is over."
	if s.Seat() != protocol.Spectator {
		stack := standings.Stacks[s.Seat()]
		s.Verdict = fmt.Sprintf("The match is over, and you have %d chips (%+d).", stack, stack-n.rules.Stack)
	}
}

func stacksBySeat(stacks []Chips) string { return fmt.Sprint("Stacks by seat: ", stacks) }

// named returns the result with names that tell the seats apart.
func (r Result) named(names []string) Result {
	r.State.Seats = slices.Clone(r.State.Seats)
	for seat := range r.State.Seats {
		if r.State.Seats[seat].Name != "" {
			r.State.Seats[seat].Name = names[seat]
		}
	}
	return r
}

// payouts sums up a result in one line, with each seat's pots added together.
func payouts(s *view.Story, r Result) string {
	switch {
	case r.CalledOff:
		return "Too few players got their cards, so the hand is called off."
	case r.Void != "":
		return "The hand cannot be finished, so the bets go back."
	case len(r.Pots) == 0:
		return r.lines(s.Does)[0] + "."
	}
	won, halves := make([]Chips, len(r.Stacks)), make([][]Half, len(r.Stacks))
	for _, pot := range r.Pots {
		for _, share := range pot.Winners {
			won[share.Seat] += share.Amount
			halves[share.Seat] = append(halves[share.Seat], share.Half)
		}
	}
	var wins []string
	var hand string
	for seat, amount := range won {
		if amount > 0 {
			wins = append(wins, s.Does(seat, fmt.Sprint("wins ", amount, forHalves(halves[seat]))))
			hand = r.State.Describe(r.State.Seats[seat].Shown)
		}
	}
	if len(wins) == 1 && hand != "" {
		return fmt.Sprintf("%s with %s.", wins[0], hand)
	}
	return strings.Join(wins, ". ") + "."
}

// forHalves words which sides of the split pots a seat won. A pot that was not split goes to the high hand.
func forHalves(halves []Half) string {
	switch low := slices.Contains(halves, LowHalf); {
	case low && (slices.Contains(halves, HighHalf) || slices.Contains(halves, "")):
		return " for high and low"
	case low:
		return " for low"
	case slices.Contains(halves, HighHalf):
		return " for high"
	}
	return ""
}

// without returns the cards that are not among the others.
func without(cards, others []game.Card) []game.Card {
	return slices.DeleteFunc(slices.Clone(cards), SetOf(others...).Has)
}

func descending(cards []game.Card) []game.Card {
	return slices.SortedFunc(slices.Values(cards), func(a, b game.Card) int { return cmp.Compare(b, a) })
}

func symbols(cards []game.Card) string { return view.Spell(view.CardsOf(cards)) }
