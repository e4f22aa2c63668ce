package recipes

import (
	"context"
	"slices"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// play runs a game among four seats. Seat 0 picks the first card on offer, and the others the second.
func play[R any](t *testing.T, game protocol.Game[R]) (R, *protocoltest.Knowledge) {
	t.Helper()
	player := protocol.PlayerFunc(func(_ context.Context, view protocol.View, _ protocol.Question) (protocol.Move, error) {
		return protocol.Move{min(view.Seat(), 1)}, nil
	})
	knowledge := &protocoltest.Knowledge{}
	setup := protocoltest.Setup{Config: protocol.Config{Seats: 4, Cards: 12}, Room: protocol.Room{Player: player}, Knowledge: knowledge}
	run, err := protocoltest.Run(t.Context(), setup, game)
	if err != nil {
		t.Fatal(err)
	}
	return run.Audit.Result, knowledge
}

func TestOnlyTheSeerLearnsAnotherRole(t *testing.T) {
	roles, knowledge := play(t, func(ctx context.Context, t *protocol.Table) (protocol.Pile, error) {
		roles, err := DealRoles(ctx, t)
		if err != nil {
			return nil, err
		}
		return roles, Investigate(ctx, t, 3, roles)
	})
	if named := knowledge.CouldName(roles, 3); !slices.Equal(named, protocol.Pile{roles[1], roles[3]}) {
		t.Errorf("the seer could name %v", named)
	}
	if named := knowledge.CouldName(roles, 0, 1); !slices.Equal(named, roles[:2]) {
		t.Errorf("seats 0 and 1 together could name %v", named)
	}
}

func TestAVoteCountsTheYeses(t *testing.T) {
	if yes, _ := play(t, func(ctx context.Context, t *protocol.Table) (int, error) { return Vote(ctx, t, []int{0, 2, 3}) }); yes != 2 {
		t.Errorf("got %d, want 2", yes)
	}
}

func TestASeatSeesEveryHandButItsOwn(t *testing.T) {
	hands, knowledge := play(t, func(ctx context.Context, t *protocol.Table) ([]protocol.Pile, error) {
		stock, err := t.Shuffle(ctx, 12)
		if err != nil {
			return nil, err
		}
		return DealFacingOut(ctx, t, &stock, 2)
	})
	all := slices.Concat(hands...)
	for seat, own := range hands {
		if named := knowledge.CouldName(all, seat); !slices.Equal(named, all.Without(own...)) {
			t.Errorf("seat %d could name %v", seat, named)
		}
	}
}

func TestABuilderDrawsItsOwnDiscardsInSecretOrder(t *testing.T) {
	builder, knowledge := play(t, func(ctx context.Context, t *protocol.Table) (*Builder, error) {
		market, err := t.NewDeck(12)
		if err != nil {
			return nil, err
		}
		b := &Builder{Seat: 2, Discard: market.Take(3)}
		return b, b.Draw(ctx, t)
	})
	if own, others := knowledge.Possible(builder.Stock, 2), knowledge.Possible(builder.Hand, 0, 1, 3); len(own[0]) != 2 || len(others[0]) != 3 {
		t.Errorf("its next card is one of %v to itself, and its hand one of %v to the others", own[0], others[0])
	}
}
