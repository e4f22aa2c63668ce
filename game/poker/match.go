package poker

import (
	"context"
	"errors"
	"slices"

	"example.com/mentalpoker/protocol"
)

// A Variant is a kind of poker.
type Variant struct {
	// Name and Version are those of [protocol.Config].
	Name     string
	Version  uint32
	MaxSeats int
	// Streets plays a hand from the shuffle to the end of the betting. The blinds
	// before it, and the showdown and payouts after it, are the same in every variant.
	Streets func(context.Context, *Hand) error
}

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
	if err := v.check(r, t.Seats()); err != nil {
		return Standings{}, err
	}
	m := match{rules: r, button: Nobody, bigBlind: Nobody}
	m.Stacks = slices.Repeat([]Chips{r.Stack}, t.Seats())
	for m.Hands < r.Hands {
		seats := slices.DeleteFunc(t.InHand(), func(seat int) bool { return m.Stacks[seat] == 0 })
		if len(seats) < 2 {
			break
		}
		if err := t.BeginHand(seats...); err != nil {
			return m.Standings, err
		}
		result, err := v.playHand(ctx, t, m.Hands+1, m.next(seats), m.Stacks)
		if err != nil {
			return m.Standings, err
		}
		m.Standings = Standings{result.Hand, slices.Clone(result.Stacks), slices.Concat(m.Out, result.Forfeited)}
		t.Tell(result)
	}
	return m.Standings, nil
}

type match struct {
	Standings
	rules            Rules
	button, bigBlind int // of the last hand
}

// next moves the button, and sets up a hand among the seats, which are in order.
func (m *match) next(seats []int) Setup {
	at := len(seats) - 1
	if m.button != Nobody {
		at = max(slices.IndexFunc(seats, func(seat int) bool { return seat > m.button }), 0)
	}
	// When a table comes down to two, nobody takes the big blind twice running.
	if len(seats) == 2 && seats[1-at] == m.bigBlind {
		at = 1 - at
	}
	order := BlindOrder(slices.Concat(seats[at+1:], seats[:at+1]))
	m.button, m.bigBlind = seats[at], order[1]

	setup := Setup{Seats: make([]Stake, len(m.Stacks)), Button: m.button, MinBet: m.rules.BigBlind, TrimAntes: true}
	blinds := []Chips{m.rules.SmallBlind, m.rules.BigBlind, m.rules.Straddle}
	for i, seat := range order {
		if setup.Seats[seat] = (Stake{Stack: m.Stacks[seat], Ante: m.rules.Ante}); i < len(blinds) {
			setup.Seats[seat].Blind = blinds[i]
		}
	}
	return setup
}

func (v Variant) playHand(ctx context.Context, t *protocol.Table, number int, setup Setup, stacks []Chips) (Result, error) {
	h, err := newHand(t, number, setup, stacks)
	if err != nil {
		return Result{}, err
	}
	if err = v.Streets(ctx, h); err == nil {
		err = h.showdown(ctx)
	}
	// In showdown mode the end of the hand can still expose a cheat, so chips move after it.
	if err == nil || errors.Is(err, protocol.ErrUnrecoverable) {
		if ended := t.EndHand(ctx); ended != nil {
			err = ended
		}
	}
	if err != nil && !errors.Is(err, protocol.ErrUnrecoverable) {
		return Result{}, err
	}
	return h.settle(err), nil
}
