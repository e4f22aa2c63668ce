package protocoltest_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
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
