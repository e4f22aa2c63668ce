package poker

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol"
)

// Standings are how a match ended.
type Standings struct {
	Hands int `json:"hands"`
	// Stacks are by seat. A seat that was put out keeps what it had not staked.
	Stacks []Chips `json:"stacks"`
	// Out lists the seats that were put out. Leaving while ahead is no win, so whoever
	// ranks a match or pays on it should place them last.
	Out []int `json:"out,omitempty"`
}

// Play plays a match, as a [protocol.Game] would. The last seat has the first button.
func (v Variant) Play(ctx context.Context, t *protocol.Table, r Rules) (Standings, error) {
	if err := v.check(r, t.Config()); err != nil {
		return Standings{}, err
	}
	m := &match{rules: r, Button: Nobody, BigBlind: Nobody}
	m.Stacks = slices.Repeat([]Chips{r.Stack}, t.Seats())
	m.noteOut(t)
	for m.Hands < r.Hands && len(m.players(t)) >= 2 {
		if v.resumable() {
			if err := t.Checkpoint(ctx, m); err != nil {
				return m.Standings, err
			}
		}
		seats := m.players(t)
		if err := t.BeginHand(seats...); err != nil {
			return m.Standings, err
		}
		plan := handPlan{number: m.Hands + 1, setup: m.next(seats), stacks: m.Stacks}
		plan.next = m.likelyNext(seats)
		result, err := v.playHand(ctx, t, plan)
		if err != nil {
			return m.Standings, err
		}
		m.Hands, m.Stacks = result.Hand, slices.Clone(result.Stacks)
		m.noteOut(t)
		t.Tell(result)
	}
	return m.Standings, nil
}

// A match is all that is remembered between hands. It is stored in checkpoints.
type match struct {
	Standings
	// Button and BigBlind are the seats that had them in the last hand.
	Button   int `json:"button"`
	BigBlind int `json:"big_blind"`

	rules Rules
}

// players returns the seats that can be dealt in, in order.
func (m *match) players(t *protocol.Table) []int {
	return slices.DeleteFunc(t.InHand(), func(seat int) bool { return m.Stacks[seat] == 0 })
}

// noteOut lists the seats that have gone out, whether or not that was in a hand.
func (m *match) noteOut(t *protocol.Table) {
	for seat := range t.Seats() {
		if t.Out(seat) != nil && !slices.Contains(m.Out, seat) {
			m.Out = append(m.Out, seat)
		}
	}
}

// likelyNext returns the seats of the hand after this one, from its button's left, if
// nobody comes or goes. It is nil if this hand is the last.
func (m *match) likelyNext(seats []int) []int {
	if m.Hands+1 == m.rules.Hands {
		return nil
	}
	later := *m
	first := slices.Index(seats, later.next(seats).Button) + 1
	return slices.Concat(seats[first:], seats[:first])
}

// next moves the button, and sets up a hand among the seats, which are in order.
func (m *match) next(seats []int) Setup {
	at := len(seats) - 1
	if m.Button != Nobody {
		at = max(slices.IndexFunc(seats, func(seat int) bool { return seat > m.Button }), 0)
	}
	// When a table comes down to two, nobody takes the big blind twice running.
	if len(seats) == 2 && seats[1-at] == m.BigBlind {
		at = 1 - at
	}
	order := BlindOrder(slices.Concat(seats[at+1:], seats[:at+1]))
	m.Button, m.BigBlind = seats[at], order[1]

	setup := Setup{Seats: make([]Stake, len(m.Stacks)), Button: m.Button, MinBet: m.rules.BigBlind, TrimAntes: true}
	blinds := []Chips{m.rules.SmallBlind, m.rules.BigBlind, m.rules.Straddle}
	for i, seat := range order {
		if setup.Seats[seat] = (Stake{Stack: m.Stacks[seat], Ante: m.rules.Ante}); i < len(blinds) {
			setup.Seats[seat].Blind = blinds[i]
		}
	}
	return setup
}
