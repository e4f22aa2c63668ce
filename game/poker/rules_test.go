package poker_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
)

func variant() poker.Variant {
	return poker.Variant{Name: "test", Version: 1, MaxSeats: 4, Rounds: []poker.Round{{Down: 5}}, Ranking: poker.High{}}
}

func TestRulesAreChecked(t *testing.T) {
	for want, changes := range map[string][]func(*poker.Rules, *protocol.Config){
		"2 to 4 players":  {func(_ *poker.Rules, c *protocol.Config) { c.Seats = 1 }, func(_ *poker.Rules, c *protocol.Config) { c.Seats = 5 }},
		"number of hands": {func(r *poker.Rules, _ *protocol.Config) { r.Hands = 0 }, func(r *poker.Rules, _ *protocol.Config) { r.Hands = poker.MaxHands; r.Hands++ }},
		"a stack":         {func(r *poker.Rules, _ *protocol.Config) { r.Stack = 0 }, func(r *poker.Rules, _ *protocol.Config) { r.Stack = poker.MaxStack + 1 }},
		"big blind is":    {func(r *poker.Rules, _ *protocol.Config) { r.BigBlind = 0 }, func(r *poker.Rules, _ *protocol.Config) { r.BigBlind = math.MaxInt64 }},
		"small blind":     {func(r *poker.Rules, _ *protocol.Config) { r.SmallBlind = -1 }, func(r *poker.Rules, _ *protocol.Config) { r.SmallBlind = 11 }},
		"ante":            {func(r *poker.Rules, _ *protocol.Config) { r.Ante = -1 }, func(r *poker.Rules, _ *protocol.Config) { r.Ante = math.MaxInt64 }},
		"straddle":        {func(r *poker.Rules, _ *protocol.Config) { r.Straddle = 19 }, func(r *poker.Rules, _ *protocol.Config) { r.Straddle = math.MaxInt64 }},
	} {
		for _, change := range changes {
			rules, base := poker.Standard(1000, 1), protocol.Config{Seats: 2}
			change(&rules, &base)
			if _, err := variant().Config(rules, base); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q", rules, err, want)
			}
		}
	}
}

func TestParse(t *testing.T) {
	rules := poker.Rules{Stack: poker.MaxStack, SmallBlind: 2, BigBlind: 3, Ante: 4, Straddle: 7, Hands: poker.MaxHands}
	if want := "stacks of 100000000000000, blinds 2/3, straddle 7, ante 4"; rules.String() != want {
		t.Errorf("got %v", rules)
	}
	if _, err := variant().Config(rules, protocol.Config{Seats: 3, TimeLimit: 1}); err == nil {
		t.Error("the table's own terms are not checked")
	}
	if _, err := variant().Config(poker.Standard(1, 1), protocol.Config{Seats: 2}); err != nil {
		t.Errorf("the least rules, with no straddle: %v", err)
	}
	config, err := variant().Config(rules, protocol.Config{Seats: 3, Cards: 9})
	pokertest.Must(t, err)
	if got, err := variant().Parse(config); got != rules || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	for name, change := range map[string]func(*protocol.Config){
		"game":     func(c *protocol.Config) { c.Game = "other" },
		"version":  func(c *protocol.Config) { c.GameVersion++ },
		"deck":     func(c *protocol.Config) { c.Cards-- },
		"seats":    func(c *protocol.Config) { c.Seats = 5 },
		"short":    func(c *protocol.Config) { c.Rules = c.Rules[1:] },
		"long":     func(c *protocol.Config) { c.Rules = append(c.Rules, 0) },
		"none":     func(c *protocol.Config) { c.Rules = nil },
		"negative": func(c *protocol.Config) { c.Rules = append([]byte{0x80}, c.Rules[1:]...) },
	} {
		changed := config
		change(&changed)
		if _, err := variant().Parse(changed); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// Whatever rules a host gets accepted are written in one way only, and make a hand that conserves its chips.
func FuzzParse(f *testing.F) {
	const most = poker.MaxStack
	for _, rules := range []poker.Rules{poker.Standard(1000, 20), {Stack: most, SmallBlind: 1, BigBlind: most / 2, Ante: most, Straddle: most, Hands: 1}} {
		config, err := variant().Config(rules, protocol.Config{Seats: 3})
		pokertest.Must(f, err)
		f.Add(config.Rules)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		config := protocol.Config{Seats: 3, Cards: 52, Game: variant().Name, GameVersion: variant().Version, Rules: encoded}
		rules, err := variant().Parse(config)
		if err != nil {
			return
		}
		if again, err := variant().Config(rules, config); err != nil || !slices.Equal(again.Rules, encoded) {
			t.Fatalf("%x is read as %+v, and written as %x: %v", encoded, rules, again.Rules, err)
		}
		s := poker.Setup{Button: 2, MinBet: rules.BigBlind, TrimAntes: true}
		for _, blind := range (chips{rules.SmallBlind, rules.BigBlind, rules.Straddle}) {
			s.Seats = append(s.Seats, poker.Stake{Stack: rules.Stack, Ante: rules.Ante, Blind: blind})
		}
		b := play(t, s, "2x")
		b.Settle([]poker.Strength{1, 2, 3})
		if left := stacks(b, 3); slices.Min(left) < 0 || left[0]+left[1]+left[2] != 3*rules.Stack {
			t.Errorf("%+v leaves %v", rules, left)
		}
	})
}

func TestMoves(t *testing.T) {
	turn := poker.Turn{Options: poker.Options{Call: 2, MinRaise: 4, MaxRaise: poker.MaxStack}}
	for _, a := range []poker.Action{{Verb: poker.Fold}, {Verb: poker.Call}, {Verb: poker.Raise, To: 4}, {Verb: poker.Raise, To: poker.MaxStack}} {
		if _, err := turn.Check(a.Move()); err != nil {
			t.Errorf("%v: %v", a, err)
		}
	}
	for _, to := range (chips{3, poker.MaxStack + 1, math.MaxInt64, -5}) {
		_, err := turn.Check(poker.Action{Verb: poker.Raise, To: to}.Move())
		if _, ok := errors.AsType[*poker.SizeError](err); !ok {
			t.Errorf("a raise to %d: %v", to, err)
		}
	}
	for _, m := range []protocol.Move{
		nil, {2}, {3}, {-1}, {0, 0}, {1, 0, 9}, {2, 9}, {2, 0, 9, 0}, {2, 1, -9}, {2, -1, math.MaxInt32}, {2, 0, 1e9}, {2, math.MaxInt, 9},
		{2, math.MaxInt>>8 + 1, 9}, // in 64 bits, that many billions wrap round to none
	} {
		if _, err := turn.Check(m); err == nil {
			t.Errorf("a turn accepts %v", m)
		}
		if _, err := (poker.Reveal{}).Check(m); err == nil {
			t.Errorf("a reveal accepts %v", m)
		}
	}
}
