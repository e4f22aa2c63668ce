package bench

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/protocol"
)

func TestReplayOnANetwork(t *testing.T) {
	const ms = time.Millisecond
	hand := trace{seats: 2, phases: []string{"first", "second"}, events: []event{
		{seat: 0, kind: computed, cpu: 5 * ms},
		{seat: 0, kind: sent, message: 1, size: 1000},     // at the relay after 5+1+10
		{seat: 0, kind: sent, message: 2, size: 2000},     // queued: 6+2+10
		{seat: 1, kind: received, message: 1, size: 1000}, // 16+1+10
		{seat: 1, kind: computed, cpu: 7 * ms},            // 34, after message 2 has come at 30
		{seat: 1, kind: received, message: 2, size: 2000},
		{seat: 1, phase: 1, kind: sent, message: 3, size: 1000},
		{seat: 0, phase: 1, kind: received, message: 3, size: 1000}, // 34+2·(1+10)
	}}
	if got := (Network{10 * ms, 8e6}).replay(hand, coreEach); !slices.Equal(got, []time.Duration{34 * ms, 22 * ms}) {
		t.Errorf("times %v", got)
	}
	if got := hand.hops(); !slices.Equal(got, []int{1, 1}) {
		t.Errorf("hops %v", got)
	}
}

func TestAReleaseWaitsForTheLastDeposit(t *testing.T) {
	const ms = time.Millisecond
	round := trace{seats: 2, phases: []string{"held"}, events: []event{
		{seat: 1, kind: computed, cpu: 30 * ms},
		{seat: 1, kind: deposited, message: 2, release: 9, size: 2000}, // at the relay after 30+2+10
		{seat: 0, kind: deposited, message: 1, release: 9, size: 1000},
		{seat: 0, kind: received, message: 1, size: 1000},
		{seat: 0, kind: received, message: 9, size: 3000}, // 42+3+10
	}}
	if got := (Network{10 * ms, 8e6}).replay(round, coreEach); got[0] != 55*ms || round.hops()[0] != 1 {
		t.Errorf("%v, in %v hops", got, round.hops())
	}
}

func TestDealingTogetherAgainstInTurn(t *testing.T) {
	sweep := Sweep{
		Groups: []group.Group{ristretto255.New()}, Players: []int{3}, Decks: []int{11},
		Modes: []protocol.Mode{protocol.Proved, protocol.Showdown}, Dealings: []protocol.Dealing{protocol.Together, protocol.InTurn},
	}
	results := measure(t, Plan{Cases: sweep.Cases(), Streets: true, Network: &Network{Latency: time.Hour / 2}})
	wants := []struct {
		dealing   string
		hops      []int
		deposits  int64
		firstCard time.Duration
	}{
		{"together", []int{4, 3, 3, 1, 1, 1, 1, 1}, 4 * 3, 7 * time.Hour},
		{"in-turn", []int{4, 3, 3, 3, 3, 3, 1}, 0, 6 * time.Hour},
		{"in-turn", []int{4, 3, 3, 3, 3, 3, 3, 1}, 0, 6 * time.Hour},
	}
	if len(results) != len(wants) {
		t.Fatalf("%d results", len(results))
	}
	for i, want := range wants {
		r := results[i]
		hops, firstCard := column(r.Phases, func(c Cost) int { return c.Hops }), r.FirstCard.Median.Round(time.Hour)
		if r.Dealing != want.dealing || !slices.Equal(hops, want.hops) || r.Deal.Deposits != want.deposits || firstCard != want.firstCard {
			t.Errorf("%s: hops %v, %d deposits, first card after %v", r.Dealing, hops, r.Deal.Deposits, firstCard)
		}
	}
	if flop := results[0].Phases[4]; flop.Name != PhaseFlop || flop.Messages != 3+1 || flop.DepositBytes == 0 {
		t.Errorf("three receipts and a release are counted as %+v", flop.Counts)
	}
}

func TestSeatsTakeTurnsOnOneCore(t *testing.T) {
	both := trace{seats: 2, phases: []string{"verify"}, events: []event{{seat: 0, cpu: 5}, {seat: 1, cpu: 7}}}
	if apart, shared := (Network{}).replay(both, coreEach), (Network{}).replay(both, oneCore); apart[0] != 7 || shared[0] != 12 {
		t.Errorf("%v with a core each, and %v on one", apart, shared)
	}
}

func TestOnOneCoreAMoveIsChargedToItsOwnPhase(t *testing.T) {
	early := trace{seats: 2, phases: []string{"open", "shuffle"}, events: []event{{seat: 0, phase: 1, cpu: 100}, {seat: 1, cpu: 1}}}
	if got := (Network{}).replay(early, oneCore); !slices.Equal(got, []time.Duration{1, 100}) {
		t.Errorf("times %v", got)
	}
}

func TestEveryNetworkIsModelled(t *testing.T) {
	r := measure(t, Plan{Cases: []Case{{Players: 2, Deck: 9}}, Networks: []Network{{Latency: time.Hour}, {Latency: 5 * time.Hour}}})[0]
	if len(r.Networks) != 2 || r.FirstCardHops != 2+2+1 || r.FirstCard.Median != r.Networks[0].Modelled.FirstCard.Median {
		t.Fatalf("%+v", r)
	}
	for _, n := range r.Networks {
		if got := n.Modelled.Deal.Median.Round(time.Hour); got != 2*n.Latency*time.Duration(r.Deal.Hops) || n.Measured.Deal.Runs > 0 {
			t.Errorf("%d round trips at %v take %v", r.Deal.Hops, n.Latency, got)
		}
	}
}

func TestTheCostOfADropout(t *testing.T) {
	for _, c := range []struct {
		Case
		phases string
		hops   []int
	}{
		// The recovery is the leave, and two turns of those who are left. It loses the seals.
		{Case{Players: 4}, "open shuffle seal hole recover flop turn river close", []int{5, 4, 4, 1, 7, 4, 4, 4, 1}},
		{Case{Players: 4, Dealing: protocol.InTurn}, "open shuffle hole recover flop turn river close", []int{5, 4, 4, 7, 3, 3, 3, 1}},
		{Case{Players: 2}, "open shuffle seal hole recover flop turn river close", []int{3, 2, 2, 1, 3, 1, 1, 1, 1}},
	} {
		c.Deck, c.Dropout = 14, true
		r := measure(t, Plan{Cases: []Case{c.Case}})[0]
		names, hops := column(r.Phases, func(c Cost) string { return c.Name }), column(r.Phases, func(c Cost) int { return c.Hops })
		if !r.Dropout || strings.Join(names, " ") != c.phases || !slices.Equal(hops, c.hops) {
			t.Errorf("%d players, %s: %v take %v", r.Players, r.Dealing, names, hops)
		}
	}
}

// A prepared deck is made while the bots think, when the meter's clock is not stopped.
func TestAPreparedDeckIsCounted(t *testing.T) {
	read := 0
	twoHands := NewGame("gin", gin.Match{Target: 1000, Hands: 2}.Play, func(int) protocol.Seat { return protocol.Seat{Player: gin.Bot{}} })
	config, err := Case{Game: twoHands, Players: 2}.config()
	if err != nil {
		t.Fatal(err)
	}
	m := newMeter(2, false, func(string) {})
	if err := m.play(t.Context(), config, twoHands.script); err != nil {
		t.Fatal(err)
	}
	logged := map[uint64]bool{}
	for _, e := range m.events {
		switch {
		case e.kind == sent || e.kind == deposited:
			logged[e.message], logged[e.release] = true, true
		case e.kind == received && !logged[e.message]:
			t.Fatalf("seat %d read an entry before it was sent", e.seat)
		case e.kind == received && e.seat == 1:
			read++
		}
	}
	if want := len(logged) - 1; read != want { // a plain entry has the release 0
		t.Errorf("%d of %d entries are replayed", read, want)
	}
}

// inMemory is a relay with no network. Its log runs in lock step, so it cannot serve a
// seat that stops reading.
func inMemory(_ context.Context, _ Network, config protocol.Config) (logs []protocol.Log, stop func() error, err error) {
	for _, log := range protocol.Memory(config.Seats, nil) {
		logs = append(logs, log)
	}
	return logs, func() error { return nil }, nil
}

func TestARelayThatFailsGetsNoFigure(t *testing.T) {
	broken := errors.New("broken")
	for name, relay := range map[string]Relay{
		"at the start": func(context.Context, Network, protocol.Config) ([]protocol.Log, func() error, error) {
			return nil, nil, broken
		},
		"at the end": func(ctx context.Context, n Network, config protocol.Config) ([]protocol.Log, func() error, error) {
			logs, _, err := inMemory(ctx, n, config)
			return logs, func() error { return broken }, err
		},
	} {
		r, err := Run(t.Context(), Plan{Cases: []Case{{Players: 2, Deck: 9}}, Network: &Network{}, Relay: relay})
		if times := r.Results[0].Networks[0]; !errors.Is(err, broken) || times.Measured.Deal.Runs > 0 || times.Modelled.Deal.Runs != 1 {
			t.Errorf("%s: %+v (%v)", name, times, err)
		}
	}
}
