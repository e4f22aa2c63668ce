package poker

import (
	"context"
	"errors"
	"slices"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// playUnstaked plays a hand whose forced bets wait for the first cards, at which seats 2, 0
// and 1 sit in that order. Each of the vanishing seats goes after so many messages.
func playUnstaked(t *testing.T, after int, vanishing ...int) (result Result, kinds []Kind) {
	variant := Variant{Name: "straight", MaxSeats: 3, Rounds: []Round{{Down: 5}}, Ranking: High{}}
	among := func(gone []int) Setup {
		order := slices.DeleteFunc([]int{2, 0, 1}, func(seat int) bool { return slices.Contains(gone, seat) })
		setup := Setup{Seats: make([]Stake, 3), Order: order, Button: order[len(order)-1], MinBet: 2}
		for i, seat := range BlindOrder(order) {
			setup.Seats[seat] = Stake{Stack: 100, Blind: []Chips{1, 2, 0}[i]}
		}
		return setup
	}
	setup := protocoltest.Setup{Config: protocol.Config{Seats: 3}, Seed: "unstaked"}
	setup.Room.Player = protocol.PlayerFunc(func(_ context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		return Passive(view, q), nil
	})
	setup.Auditor = func(_ protocol.View, event protocol.Event) {
		if u, ok := event.(Update); ok {
			kinds = append(kinds, u.Kind)
		}
	}
	for _, seat := range vanishing {
		setup.Faults = append(setup.Faults, protocoltest.Fault{Seat: seat, Kind: protocoltest.Vanish, After: after})
	}
	run, err := protocoltest.Run(t.Context(), setup, func(ctx context.Context, table *protocol.Table) (Result, error) {
		if err := table.BeginHand(0, 1, 2); err != nil {
			return Result{}, err
		}
		return variant.playHand(ctx, table, handPlan{number: 1, setup: among(nil), stacks: []Chips{100, 100, 100}, without: among})
	})
	if err != nil && !errors.Is(err, protocoltest.ErrUnused) {
		t.Fatal(err)
	}
	return run.Audit.Result, kinds
}

func TestASeatThatGoesBeforeItsCardsForfeitsNothing(t *testing.T) {
	// The big blind goes before it shuffles, before it seals, and before it gives up its key.
	for after := 2; after <= 4; after++ {
		result, kinds := playUnstaked(t, after, 0)
		if !slices.Equal(result.Stacks, []Chips{100, 99, 101}) || !slices.Equal(result.Missed, []int{0}) || result.Forfeited != nil ||
			result.State.Seats[0].Status != Absent || !slices.Equal(kinds[:3], []Kind{Began, Posted, Dealt}) {
			t.Errorf("after %d messages: %+v, with the updates %v", after, result, kinds)
		}
		result, kinds = playUnstaked(t, after, 0, 2)
		if !result.CalledOff || !slices.Equal(result.Stacks, []Chips{100, 100, 100}) || len(kinds) != 1 {
			t.Errorf("after %d messages of two seats: %+v, with the updates %v", after, result, kinds)
		}
	}
}

func TestASeatThatHasItsCardsHasPosted(t *testing.T) {
	if result, _ := playUnstaked(t, 5, 2); !slices.Equal(result.Stacks, []Chips{101, 100, 99}) || !slices.Equal(result.Forfeited, []int{2}) {
		t.Errorf("%+v", result)
	}
}
