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
		if event.Action == protocol.Shuffling && event.Cards < deckSize {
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
	n.state, n.own = u.State, descending(u.State.Own(s.Sees))
	if s.Seat() != protocol.Spectator && standing(n.state.Seats[s.Seat()].Account) == outOfChips {
		s.Done = true // a resumed seat may not have heard the hand that it lost
	}
	drawn := slices.DeleteFunc(slices.Clone(n.own), func(c game.Card) bool { return slices.Contains(had, c) })
	if len(drawn) > 0 && n.state.Seats[s.Seat()].Drew > 0 {
		s.Tell("You get %s.", symbols(drawn))
	}
}

func (n *narrator) tell(s *view.Story, u Update) view.Pause {
	switch u.Kind {
	case Began:
		s.BeginHand(u.State.Hand, fmt.Sprintf("Hand %d: %s the button.", u.State.Hand, s.Does(u.Seat, "has")))
		for seat, account := range u.State.Seats {
			if account.Staked > 0 {
				s.Add(view.Aside, s.Does(seat, fmt.Sprintf("posts %d.", account.Staked)))
			}
			if u.Setup.Seats[seat].Blind > 0 {
				n.deeds[seat] = "blind"
			}
		}
	case Dealt:
		s.Dealt()
	case Awaiting:
		n.deeds[u.Seat] = ""
		return s.PauseFor(u.Seat)
	case Turned:
		s.Tell("The %s is %s.", u.State.Street, symbols(u.Cards))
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
	if r.Void != "" {
		return "The hand cannot be finished, so the bets go back."
	}
	won := make([]Chips, len(r.Stacks))
	for _, pot := range r.Pots {
		for _, share := range pot.Winners {
			won[share.Seat] += share.Amount
		}
	}
	var wins []string
	var strength Strength
	for seat, amount := range won {
		if amount > 0 {
			wins = append(wins, s.Does(seat, fmt.Sprint("wins ", amount)))
			strength = r.State.shownStrength(seat)
		}
	}
	if len(wins) == 1 && strength != 0 {
		return fmt.Sprintf("%s with %v.", wins[0], strength)
	}
	return strings.Join(wins, ". ") + "."
}

// shownStrength ranks a seat's cards if they are face up, and is otherwise zero.
func (s State) shownStrength(seat int) Strength {
	if s.Seats[seat].Shown == nil {
		return 0
	}
	return s.Strength(s.Seats[seat].Shown)
}

func descending(cards []game.Card) []game.Card {
	return slices.SortedFunc(slices.Values(cards), func(a, b game.Card) int { return cmp.Compare(b, a) })
}

func symbols(cards []game.Card) string { return view.Spell(view.CardsOf(cards)) }
