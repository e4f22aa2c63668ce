package protocoltest_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func topThree(ctx context.Context, t *protocol.Table) ([]int, error) {
	stock, err := t.Shuffle(ctx, 52)
	if err != nil {
		return nil, err
	}
	return t.Open(ctx, stock.Take(3))
}

func ExampleRun() {
	result, err := protocoltest.Run(context.Background(), protocoltest.Setup{
		Config: protocol.Config{Seats: 3},
		Stack:  [][]int{{51, 7}},
		Faults: []protocoltest.Fault{{Seat: 2, Kind: protocoltest.DuplicateCard}},
	}, topThree)
	fmt.Println(result.Audit.Result, err)
	fmt.Println(result.Audit.Out[0])
	// Output:
	// [51 7 0] <nil>
	// seat 2 cheated at step 8 (shuffle): invalid proof: its equations do not hold
}

func TestOnlyASeedRepeatsALog(t *testing.T) {
	record := func(seed string) (log protocoltest.Recording) {
		if _, err := protocoltest.Run(t.Context(), protocoltest.Setup{
			Config: protocol.Config{Seats: 4}, Room: protocol.Room{Record: log.Record}, Seed: seed,
			Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 3}},
		}, topThree); err != nil {
			t.Fatal(err)
		}
		return log
	}
	a, unseeded := record("a"), record("")
	if !reflect.DeepEqual(a, record("a")) || reflect.DeepEqual(a, record("b")) || reflect.DeepEqual(unseeded, record("")) {
		t.Error("logs should be equal for equal seeds, and only then")
	}
}

func TestAGameThatDivergesIsCaught(t *testing.T) {
	var copies atomic.Int32
	_, err := protocoltest.Run(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}},
		func(context.Context, *protocol.Table) (int32, error) { return copies.Add(1), nil })
	if !errors.Is(err, protocoltest.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestAMistypedFaultIsAnError(t *testing.T) {
	for _, fault := range []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish}, {Seat: -1, Kind: protocoltest.Vanish}, {Kind: "vanishes"}} {
		if _, err := protocoltest.Run(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}, Faults: []protocoltest.Fault{fault}}, topThree); err == nil {
			t.Errorf("%v was accepted", fault)
		}
	}
}

func TestADivergenceNamesTheFirstEventThatDiffers(t *testing.T) {
	var copies atomic.Int32
	_, err := protocoltest.Run(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}},
		func(_ context.Context, t *protocol.Table) (int, error) {
			n := copies.Add(1)
			t.Tell(protocol.Note(fmt.Sprint("first ", n)))
			t.Tell(protocol.Note(fmt.Sprint("second ", n)))
			return 0, nil
		})
	if !errors.Is(err, protocoltest.ErrDiverged) || !strings.Contains(err.Error(), "on event 2") || strings.Count(err.Error(), ": first ") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestASetupWithNoEffectIsAnError(t *testing.T) {
	for want, setup := range map[string]protocoltest.Setup{
		"seat 1 sent 6 messages, and had no chance for duplicate-card after 3": {Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.DuplicateCard, After: 3}}},
		"stacked 1 of 2 decks": {Stack: [][]int{{1}, {2}}},
		"stacked 0 of 1 decks": {Stack: [][]int{{1}}, Faults: []protocoltest.Fault{{Kind: protocoltest.Vanish, After: 1}}},
	} {
		setup.Config.Seats = 2
		result, err := protocoltest.Run(t.Context(), setup, topThree)
		if !errors.Is(err, protocoltest.ErrUnused) || !strings.Contains(err.Error(), want) || len(result.Audit.Result) != 3 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleEachDropout() {
	setup := protocoltest.Setup{Config: protocol.Config{Seats: 3}}
	fmt.Println(protocoltest.EachDropout(context.Background(), setup, 1, topThree, func(run protocoltest.Result[[]int]) error {
		fmt.Printf("%d cards, although %v\n", len(run.Audit.Result), run.Audit.Out[0])
		return nil
	}))
	// Output:
	// 3 cards, although seat 1 timed out at step 4 (confirm): no move within the time limit
	// 3 cards, although seat 1 timed out at step 7 (shuffle): no move within the time limit
	// 3 cards, although seat 1 timed out at step 10 (seal): no move within the time limit
	// 3 cards, although seat 1 timed out at step 13 (unseal): no move within the time limit
	// <nil>
}

func TestEachDropoutSaysWhichRunFailed(t *testing.T) {
	wrong := errors.New("wrong")
	err := protocoltest.EachDropout(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}}, 1, topThree,
		func(protocoltest.Result[[]int]) error { return wrong })
	if !errors.Is(err, wrong) || !strings.Contains(err.Error(), "seat 1 vanishing after message 1") {
		t.Errorf("got %v", err)
	}
}

func TestEachDropoutReportsAGameThatFailsBeforeTheDropout(t *testing.T) {
	broken := errors.New("broken")
	err := protocoltest.EachDropout(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}}, 1,
		func(_ context.Context, t *protocol.Table) (int, error) {
			if t.Out(1) == nil {
				return 0, broken
			}
			return 0, nil
		}, func(protocoltest.Result[int]) error { return nil })
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestEachDropoutEndsForASeatThatNeverCloses(t *testing.T) {
	runs := 0
	err := protocoltest.EachDropout(t.Context(), protocoltest.Setup{Config: protocol.Config{Seats: 2}}, 1,
		func(_ context.Context, t *protocol.Table) (int, error) {
			t.Withdraw(1)
			return 0, nil
		}, func(protocoltest.Result[int]) error {
			runs++
			return nil
		})
	if err != nil || runs != 1 {
		t.Errorf("%d runs: %v", runs, err)
	}
}

func TestMorePlayersThanSeatsIsAnError(t *testing.T) {
	setup := protocoltest.Setup{Config: protocol.Config{Seats: 2}, Room: protocol.Room{Seats: make([]protocol.Seat, 3)}}
	if _, err := protocoltest.Run(t.Context(), setup, topThree); err == nil || !strings.Contains(err.Error(), "3 players for 2 seats") {
		t.Errorf("got %v", err)
	}
}
