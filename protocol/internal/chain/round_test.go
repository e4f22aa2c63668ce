package chain

import (
	"testing"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

func TestTheHeadCoversEachSeatsOutcome(t *testing.T) {
	answer := func(body byte) wire.Message {
		m, _ := wire.Parse(append([]byte{body}, make([]byte, wire.Overhead)...))
		return m
	}
	possible := []Outcome{{0, Answered, answer(1)}, {0, Answered, answer(2)}, {Result: Deposited}, {Result: TimedOut}, {Result: Junk}}
	heads := map[wire.Head]bool{}
	for _, first := range possible {
		for _, second := range possible {
			for second.Seat = 1; second.Seat <= 2; second.Seat++ {
				heads[headAfter(wire.Head{}, []Outcome{first, second}, nil)] = true
				heads[headAfter(wire.Head{1}, []Outcome{first, second}, nil)] = true
			}
		}
	}
	if want := 4 * len(possible) * len(possible); len(heads) != want {
		t.Errorf("%d different rounds give %d heads", want, len(heads))
	}
}

func TestASideChainIsBoundToItsHeadPlanAndNumber(t *testing.T) {
	heads := map[wire.Head]bool{}
	for i := range 8 {
		c := Chain{head: wire.Head{byte(i & 1)}, plans: i >> 1 & 1}
		heads[c.BeginSide([]byte{byte(i >> 2)}, nil).Head()] = true
	}
	if len(heads) != 8 {
		t.Errorf("only %d first heads differ", len(heads))
	}
}

func TestTheHeadThatTakesASideChainCoversItsSteps(t *testing.T) {
	heads := map[wire.Head]bool{}
	for body := range byte(2) {
		var c Chain
		side := c.BeginSide(nil, []int{0})
		step, _ := wire.Parse(append([]byte{body}, make([]byte, wire.Overhead)...))
		side.add(step)
		c.Absorb(side)
		heads[c.Head()] = true
	}
	if len(heads) != 2 {
		t.Error("two different steps give one head")
	}
}

func TestEveryRoundThatCanBeHeldHasASoundTicket(t *testing.T) {
	const seats = 2
	for body := hold.MaxTotal/seats - 300; body <= hold.MaxTotal/seats; body++ {
		size := depositSize(body)
		if size < wire.Overhead+body || CanHold(seats, body) != (seats*size <= hold.MaxTotal) {
			t.Fatalf("a body of %d bytes has a deposit of %d", body, size)
		}
	}
}
