package poker_test

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestTheNightsTermsFollowTheOthers(t *testing.T) {
	const plain = "00000000000003e8" + "0000000000000005" + "000000000000000a" + "0000000000000000" + "0000000000000000" + "00000009"
	rules := holdem.Rules(poker.Standard(1000, 9))
	night := rules
	night.RiseEvery, night.Start, night.Freezeout = 258, 3, true
	for want, r := range map[string]holdem.Rules{plain: rules, plain + "00000102" + "03" + "01": night} {
		config, err := r.Config(protocol.Config{Seats: 4})
		read, parsing := holdem.Parse(config)
		if hex.EncodeToString(config.Rules) != want || err != nil || parsing != nil || read != r {
			t.Errorf("%x reads as %+v: %v, %v", config.Rules, read, err, parsing)
		}
	}
	config, _ := rules.Config(protocol.Config{Seats: 4})
	for _, tail := range []string{"000000000000", "000000000002", "000000000100", "000000000500", "ffffffff0000", "00000001"} {
		config.Rules, _ = hex.DecodeString(plain + tail)
		if _, err := holdem.Parse(config); err == nil {
			t.Errorf("terms that end in %s were accepted", tail)
		}
	}
	if _, err := night.Config(protocol.Config{Seats: 4, Version: 1}); err == nil {
		t.Error("a table of version 1 was given the night's terms")
	}
}

// staking returns a player that calls and shows. With shove, it goes all-in when it can.
func staking(shove bool) protocol.Player {
	return protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
		turn, ok := question.(poker.Turn)
		switch {
		case !ok:
			return poker.Reveal{}.Show(), nil
		case shove && turn.CanRaise():
			return poker.Action{Verb: poker.Raise, To: turn.MaxRaise}.Move(), nil
		}
		return poker.Action{Verb: poker.Call}.Move(), nil
	})
}

func TestOnlyAPersonRebuysAndNotInAFreezeout(t *testing.T) {
	for _, c := range []struct {
		bot, freezeout bool
		hands          int
	}{{false, false, 2}, {true, false, 1}, {false, true, 1}} {
		rules := holdem.Rules(poker.Standard(100, 2))
		rules.Freezeout = c.freezeout
		config, _ := rules.Config(protocol.Config{Seats: 2, Open: true})
		// The guest gets deuces, and the host aces.
		setup := protocoltest.Setup{Config: config, Seed: "rebuy", Stack: [][]int{{48, 0, 49, 1, 22, 27, 33, 38, 44}}}
		poster := &protocol.Poster{}
		setup.Room = protocol.Room{Player: staking(true), Seats: []protocol.Seat{{}, {Bot: c.bot, Poster: poster, Observer: func(_ protocol.View, event protocol.Event) {
			if u, ok := event.(poker.Update); ok && u.Kind == poker.Began && u.State.Hand == 1 {
				_ = poster.Post(protocol.Post{Kind: protocol.PostGame, Move: protocol.Move{1, 500}})
				_ = poster.Post(poker.Rebuy())
			}
		}}}}
		result, err := protocoltest.Run(t.Context(), setup, rules.Play)
		if got := result.Audit.Result; err != nil || got.Hands != c.hands || !slices.Equal(got.Bought, []poker.Chips{100, 100 * poker.Chips(c.hands)}) {
			t.Errorf("%+v: %+v, %v", c, got, err)
		}
	}
}

func TestABreakInAFreezeoutCostsTheBlinds(t *testing.T) {
	for _, c := range []struct {
		freezeout bool
		faults    []protocoltest.Fault
		want      string
	}{
		{false, nil, "[]"},
		{true, nil, "[{2 19} {2 19} {2 19} {2 1}]"},
		{true, []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: 2}}, "[{2 19} {2 19} {2 19} {2 3}]"},
	} {
		rules := holdem.Rules{Stack: 60, SmallBlind: 5, BigBlind: 10, Ante: 2, Hands: 12, Freezeout: c.freezeout}
		config, _ := rules.Config(protocol.Config{Seats: 3, Open: true})
		setup := protocoltest.Setup{Config: config, Seed: "blinded off", Faults: c.faults, Room: protocol.Room{Player: folder}}
		if c.faults == nil {
			setup.Room.Seats = []protocol.Seat{{}, {}, sitsOutAfterOneHand()}
		}
		var charged []any
		setup.Auditor = func(_ protocol.View, event protocol.Event) {
			if missed, ok := event.(poker.MissedBlinds); ok {
				charged = append(charged, struct{ seat, amount int }{missed.Seat, int(missed.Amount)})
			}
		}
		result, err := protocoltest.Run(t.Context(), setup, rules.Play)
		stacks := result.Audit.Result.Stacks
		if err != nil || fmt.Sprint(charged) != c.want || stacks[0]+stacks[1]+stacks[2] != 180 || (stacks[2] == 0) != c.freezeout {
			t.Errorf("%+v: charged %v, leaving %v: %v", c, charged, stacks, err)
		}
	}
}

var folder = protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
	return poker.Action{Verb: poker.Fold}.Move(), nil
})

func sitsOutAfterOneHand() protocol.Seat {
	poster := &protocol.Poster{}
	return protocol.Seat{Poster: poster, Observer: func(_ protocol.View, event protocol.Event) {
		if u, ok := event.(poker.Update); ok && u.Kind == poker.Began && u.State.Hand == 1 {
			_ = poster.Post(protocol.Post{Kind: protocol.PostSitOut})
		}
	}}
}

func TestAHandThatNobodyCallsStillHasAWinner(t *testing.T) {
	match, err := holdem.Definition().New(protocol.Config{Open: true}, map[string]string{"players": "4", "hands": "2"})
	if err != nil {
		t.Fatal(err)
	}
	// The first big blind sits out, so the next small blind is dead.
	var last view.View
	follower := match.Follow(view.ShowFunc(func(v view.View) {
		if v.Record != nil {
			last = v
		}
	}))
	setup := protocoltest.Setup{Config: match.Config, Room: protocol.Room{Player: folder, Seats: []protocol.Seat{{}, sitsOutAfterOneHand()}}, Auditor: follower.Observe}
	if _, err := protocoltest.Run(t.Context(), setup, match.Play); err != nil {
		t.Fatal(err)
	}
	if last.Result != "Seat 2 wins, with nothing in the pot." || last.Record.Text != "hand 2: seat 2 wins, with nothing in the pot" {
		t.Errorf("%q, recorded as %q", last.Result, last.Record)
	}
}

func TestLateInTheNightIsAsCheapAsEarly(t *testing.T) {
	const seats, hands, shuffleSize = 3, 6, 2500
	rules := holdem.Rules(poker.Standard(1000, hands))
	config, _ := rules.Config(protocol.Config{Seats: seats, Open: true})
	store, shuffles := &guest{}, 0
	var sizes []int
	room := protocol.Room{Player: staking(false), Record: func(entry protocol.Entry) error {
		if len(entry.Data) > shuffleSize && entry.Mark == 0 {
			shuffles++
		}
		return nil
	}}
	room.Seats = []protocol.Seat{{Store: store, Observer: func(_ protocol.View, event protocol.Event) {
		if result, ok := event.(poker.Result); ok {
			sizes = append(sizes, len(store.state))
			if shuffles != seats*min(result.Hand+1, hands) {
				t.Errorf("%d shuffles by the end of hand %d, so the next deck was not prepared", shuffles, result.Hand)
			}
		}
	}}}
	if _, err := protocol.Local(t.Context(), config, room, rules.Play); err != nil {
		t.Fatal(err)
	}
	// Only the digits of a few counters grow.
	if sizes[hands-1] > sizes[1]+32 {
		t.Error("the stored state grows:", sizes)
	}
}

// A seeded table writes the same log on any machine, so its head pins how stored nights read.
func TestAGoldenNight(t *testing.T) {
	rules := holdem.Rules(poker.Standard(1000, 6))
	rules.Ante, rules.RiseEvery, rules.Start = 1, 4, 3
	config, _ := rules.Config(protocol.Config{Seats: 4, Open: true})
	setup := protocoltest.Setup{Config: config, Seed: "golden", Room: protocol.Room{Player: staking(false)}}
	cues := map[[2]int]protocol.Post{ // by seat and hand
		{2, 1}: {Kind: protocol.PostSitOut}, {2, 3}: {Kind: protocol.PostBack}, {0, 2}: poker.Rebuy(), {1, 4}: {Kind: protocol.PostLeave},
	}
	for seat := range config.Seats {
		poster := &protocol.Poster{}
		setup.Room.Seats = append(setup.Room.Seats, protocol.Seat{Poster: poster, Observer: func(_ protocol.View, event protocol.Event) {
			if u, ok := event.(poker.Update); ok && u.Kind == poker.Began {
				_ = poster.Post(cues[[2]int{seat, u.State.Hand}]) // The zero post is refused.
			}
		}})
	}
	var stakes []string
	setup.Auditor = func(_ protocol.View, event protocol.Event) {
		if u, ok := event.(poker.Update); ok && u.Kind == poker.Posted {
			var staked []poker.Chips
			for _, seat := range u.State.Seats {
				staked = append(staked, seat.Staked)
			}
			stakes = append(stakes, fmt.Sprint(staked))
		}
	}
	result, err := protocoltest.Run(t.Context(), setup, rules.Play)
	const want = "[[6 11 1] [1 6 0 11] [11 1 0 6] [6 11 11 1] [2 0 22 2] [2 0 12 22]] " +
		"{6 [978 989 1033 1022] [1022 1000 1000 1000] [1]} abe3950356e6e7d1"
	if got := fmt.Sprintf("%v %v %x", stakes, result.Audit.Result, result.Audit.Head[:8]); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}
