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
	// Bought has all the chips that each seat has bought. It is set only at an open table.
	Bought []Chips `json:"bought,omitempty"`
	// Out lists the seats that were put out. Leaving while ahead is no win, so whoever
	// ranks a match or pays on it should place them last.
	Out []int `json:"out,omitempty"`
}

// Play plays a match, as a [protocol.Game] would. The last seat has the first button.
//
// At an open table players come, go and rebuy between hands, and observers hear [Books].
func (v Variant) Play(ctx context.Context, t *protocol.Table, r Rules) (Standings, error) {
	if err := v.check(r, t.Config()); err != nil {
		return Standings{}, err
	}
	m := &match{table: t, rules: r, state: state{Orbit: orbit{Button: Nobody, BigBlind: Nobody}}}
	for range t.Seats() {
		m.addSeat()
	}
	for m.Hands < r.Hands {
		if v.resumable() {
			if err := t.Checkpoint(ctx, &m.state); err != nil {
				return m.Standings, err
			}
		}
		seats, err := m.beginHand(ctx)
		if err != nil || seats == nil {
			m.noteOut()
			return m.Standings, err
		}
		if err := m.playHand(ctx, v, seats); err != nil {
			return m.Standings, err
		}
	}
	return m.Standings, nil
}

// A match is one participant's copy of a game of poker.
type match struct {
	table *protocol.Table
	rules Rules
	state
}

// A state is all that a match remembers between hands. It is stored in checkpoints, and
// does not grow with the hands.
type state struct {
	Standings
	Orbit orbit `json:"orbit"`
}

// addSeat gives the next seat its chips and the first free chair.
func (m *match) addSeat() {
	taken := map[int]bool{}
	for _, seat := range m.table.Attendance().Present() {
		if seat < len(m.Orbit.Chairs) {
			taken[m.Orbit.Chairs[seat]] = true
		}
	}
	chair := len(m.Stacks)
	if m.table.Config().Open {
		chair = 0
		for taken[chair] {
			chair++
		}
		m.Bought = append(m.Bought, m.rules.Stack)
	}
	m.Stacks = append(m.Stacks, m.rules.Stack)
	m.Orbit.Chairs = append(m.Orbit.Chairs, chair)
	m.Orbit.Owes = append(m.Orbit.Owes, m.Hands > 0)
}

// beginHand begins the next hand and returns its seats, or none if the match is over.
// Only an open table reads posts. At any other, no host can end or reshape the match.
func (m *match) beginHand(ctx context.Context) ([]int, error) {
	if m.table.Config().Open {
		return m.takeBreak(ctx)
	}
	seats := m.withChips(m.table.InHand())
	if len(seats) < 2 {
		return nil, nil
	}
	return seats, m.table.BeginHand(seats...)
}

func (m *match) withChips(seats []int) []int {
	return slices.DeleteFunc(slices.Clone(seats), func(seat int) bool { return m.Stacks[seat] == 0 })
}

func (m *match) positions(o orbit, seats []int) turnOfBlinds {
	if m.table.Config().Version == 1 {
		return o.advanceButton(seats)
	}
	return o.advance(seats)
}

func (m *match) playHand(ctx context.Context, v Variant, seats []int) error {
	number := m.Hands + 1
	rules, blinds := m.rules.At(number), m.positions(m.Orbit, seats)
	plan := handPlan{number: number, setup: m.Orbit.setup(blinds, rules, m.Stacks), stacks: m.Stacks}
	if number < rules.Hands {
		plan.next = m.positions(m.Orbit.after(blinds), seats).order
	}
	if m.table.Config().Open {
		plan.without = func(gone []int) Setup {
			left := slices.DeleteFunc(slices.Clone(seats), func(seat int) bool { return slices.Contains(gone, seat) })
			blinds = m.positions(m.Orbit, left)
			return m.Orbit.setup(blinds, rules, m.Stacks)
		}
	}
	result, err := v.playHand(ctx, m.table, plan)
	if err != nil {
		return err
	}
	if !result.CalledOff {
		m.Hands, m.Stacks, m.Orbit = number, slices.Clone(result.Stacks), m.Orbit.after(blinds)
	}
	m.noteOut()
	m.table.Tell(result)
	if m.rules.Freezeout && m.table.Config().Open {
		m.chargeAbsent(v.orbitCost(rules, len(blinds.order)), blinds.order)
	}
	return nil
}

// noteOut lists the seats that are out, in the order in which they went.
func (m *match) noteOut() {
	m.Out = slices.DeleteFunc(m.Out, func(seat int) bool { return m.table.Out(seat) == nil })
	for seat := range m.table.Seats() {
		if m.table.Out(seat) != nil && !slices.Contains(m.Out, seat) {
			m.Out = append(m.Out, seat)
		}
	}
	if len(m.Out) == 0 {
		m.Out = nil // as it is when read from a checkpoint
	}
}
