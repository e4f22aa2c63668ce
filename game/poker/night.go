package poker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

// Rebuy returns the post that fills a seat's stack up to the starting one, between hands.
func Rebuy() protocol.Post { return protocol.Post{Kind: protocol.PostGame, Move: protocol.Move{1}} }

// Books is the [protocol.Event] that gives an open table's accounts. It is told at the
// start of each break between hands, and whenever chips are bought or paid in that break.
type Books struct {
	// Stacks, Bought and Chairs are by seat. Chairs are numbered clockwise.
	Stacks, Bought []Chips
	Chairs         []int
	// Buyer is the seat that has just rebought Amount, or Nobody.
	Buyer  int
	Amount Chips
}

// String words the rebuy, or else the stacks.
func (b Books) String() string {
	if b.Buyer != Nobody {
		return fmt.Sprintf("seat %d buys %d", b.Buyer, b.Amount)
	}
	return fmt.Sprint("the stacks are ", b.Stacks)
}

func (m *match) tellBooks(buyer int, amount Chips) {
	m.table.Tell(Books{slices.Clone(m.Stacks), slices.Clone(m.Bought), slices.Clone(m.Orbit.Chairs), buyer, amount})
}

// MissedBlinds is the [protocol.Event] that a seat in a freezeout has paid for the blinds
// that it was not there to post.
type MissedBlinds struct {
	Seat   int
	Amount Chips
}

// String words the payment.
func (b MissedBlinds) String() string {
	return fmt.Sprintf("seat %d pays %d in missed blinds", b.Seat, b.Amount)
}

// chargeAbsent keeps a break from being a free way to outlast the others in a freezeout.
// A seat that the big blind has just passed pays the cost of one orbit. Those who played the
// hand, and still have chips, share it.
//
// The chips move between hands and not through the pot, so that a hand's history needs no
// player who was not in it.
func (m *match) chargeAbsent(cost Chips, played []int) {
	paid := m.withChips(played)
	for _, seat := range m.withChips(m.table.Attendance().Present()) {
		if !m.Orbit.Owes[seat] {
			continue
		}
		amount := min(cost, m.Stacks[seat])
		m.Stacks[seat] -= amount
		m.Orbit.Owes[seat] = false
		for _, share := range shareOut(amount, paid, "") {
			m.Stacks[share.Seat] += share.Amount
		}
		m.table.Tell(MissedBlinds{seat, amount})
		m.tellBooks(Nobody, 0)
	}
}

// takeBreak runs the break before a hand at an open table.
func (m *match) takeBreak(ctx context.Context) ([]int, error) {
	m.tellBooks(Nobody, 0)
	return m.table.NextHand(ctx, protocol.Break{
		Start: m.rules.Start, NoLateEntry: m.rules.Freezeout, Post: m.rebuy, Choose: m.choose,
		Seated: func(int) {
			m.addSeat()
			m.tellBooks(Nobody, 0)
		},
	})
}

func (m *match) rebuy(seat int, move protocol.Move) error {
	if !slices.Equal(move, Rebuy().Move) {
		return errors.New("the only post of poker's own is a rebuy")
	}
	if err := m.rules.refuseRebuy(m.table.Attendance().Seats[seat], m.Stacks[seat], m.Bought); err != nil {
		return err
	}
	amount := m.rules.Stack - m.Stacks[seat]
	m.Stacks[seat] += amount
	m.Bought[seat] += amount
	m.tellBooks(seat, amount)
	return nil
}

// refuseRebuy says why a seat with this stack may not fill it up, if so.
func (r Rules) refuseRebuy(who protocol.Attendee, stack Chips, bought []Chips) error {
	// Beyond this, a JSON reader that has only doubles could lose a chip.
	const mostBought Chips = 1 << 53
	switch {
	case r.Freezeout:
		return errors.New("a freezeout has no rebuys")
	case who.Bot:
		return errors.New("bots never rebuy")
	case stack >= r.Stack:
		return fmt.Errorf("a stack can be topped up only to %d, and yours is %d", r.Stack, stack)
	case sum(bought)+r.Stack-stack > mostBought:
		return errors.New("the table holds no more chips")
	}
	return nil
}

// choose deals in everyone who is willing and has chips. If those are too few, the table
// waits for as long as a person could change that.
func (m *match) choose(willing []int) (dealt []int, over bool) {
	if dealt = m.withChips(willing); len(dealt) >= 2 {
		return dealt, false
	}
	a := m.table.Attendance()
	present, mayPlay := a.Present(), 0
	for _, seat := range present {
		who := a.Seats[seat]
		canPlay := m.Stacks[seat] > 0 || m.rules.refuseRebuy(who, 0, m.Bought) == nil
		if canPlay && (!who.Bot || !who.Away) {
			mayPlay++
		}
	}
	// A person who is left alone may be expecting friends, and can end the night as its host.
	alone := len(present) == 1 && a.Host != protocol.Nobody && !m.rules.Freezeout
	return nil, mayPlay < 2 && !alone
}
