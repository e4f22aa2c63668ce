package poker_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game/poker"
)

func withLimit(limit poker.Limit, s poker.Setup) poker.Setup {
	s.Limit, s.BigBet = limit, 2*s.MinBet
	return s
}

// withBringIn has a bring-in of 3, which falls to seat 0, and a small bet of 10.
func withBringIn(stacks ...poker.Chips) poker.Setup {
	s := setup(stacks)
	s.MinBet, s.BringIn = 10, 3
	return withLimit(poker.FixedLimit, s)
}

func TestLimits(t *testing.T) {
	deep := chips{100, 100, 100}
	pot, fixed := withLimit(poker.PotLimit, setup(deep, 1, 2)), withLimit(poker.FixedLimit, setup(deep, 1, 2))
	inFull := withBringIn(2, 99, 99)
	inFull.FullBringIn = true
	for name, c := range map[string]struct {
		setup          poker.Setup
		script         string
		call, min, max poker.Chips
		barred         error
	}{
		"the pot counts the call":          {pot, "", 2, 4, 7, nil},
		"and a blind only once":            {pot, "2r7", 6, 12, 23, nil},
		"and earlier rounds":               {pot, "2r7 0f 1c /", 0, 2, 15, nil},
		"and antes":                        {withAntes(withLimit(poker.PotLimit, setup(deep, 1, 2)), true, 1, 1, 1), "", 2, 4, 10, nil},
		"but not past the stack":           {pot, "2r7 0r23 1r76", 69, 100, 100, nil},
		"a fixed raise":                    {fixed, "2r4", 3, 6, 6, nil},
		"even over a straddle":             {withLimit(poker.FixedLimit, setup(deep, 1, 2, 4)), "", 3, 6, 6, nil},
		"or a short all-in":                {withLimit(poker.FixedLimit, setup(chips{99, 99, 3}, 1, 2)), "2r3", 2, 5, 5, nil},
		"which does not reopen":            {withLimit(poker.FixedLimit, setup(chips{5, 99, 99}, 1, 2)), "2r4 0r5 1c", 1, 0, 0, poker.ErrNotReopened},
		"the cap":                          {fixed, "2r4 0r6 1r8 2r10", 4, 0, 0, poker.ErrCapped},
		"is lifted in the next round":      {fixed, "2r4 0r6 1r8 2r10 0c 1c /", 0, 2, 2, nil},
		"bring in or complete":             {withBringIn(deep...), "", 3, 10, 10, nil},
		"a completion is no raise":         {withBringIn(deep...), "0c", 3, 10, 10, nil},
		"but reopens":                      {withBringIn(deep...), "0c 1c 2r10", 7, 20, 20, nil},
		"the bring-in has no option":       {withBringIn(deep...), "0c 1c 2c /", 0, 10, 10, nil},
		"a short bring-in":                 {withBringIn(2, 99, 99), "", 2, 0, 0, poker.ErrTooShort},
		"is called as posted":              {withBringIn(2, 99, 99), "0c", 2, 10, 10, nil},
		"or in full":                       {inFull, "0c", 3, 10, 10, nil},
		"a forfeit passes the bring-in on": {withBringIn(deep...), "0x", 3, 10, 10, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := play(t, c.setup, c.script)
			if o := b.Options(); o.Call != c.call || o.MinRaise != c.min || o.MaxRaise != c.max {
				t.Fatalf("the options are %+v", o)
			}
			for _, to := range (chips{c.min - 1, c.max + 1}) {
				if err := b.Act(poker.Action{Verb: poker.Raise, To: to}); err == nil || c.barred != nil && !errors.Is(err, c.barred) {
					t.Errorf("a raise to %d: %v", to, err)
				}
			}
		})
	}
}

func TestHighAndLowPots(t *testing.T) {
	type ranks = []poker.Strength
	allIn := func(stacks ...poker.Chips) poker.Setup { return withAntes(setup(stacks), true, stacks...) }
	for name, c := range map[string]struct {
		setup       poker.Setup
		script      string
		highs, lows ranks
		want        chips
	}{
		"no low":                      {allIn(5, 5, 5), "", ranks{1, 3, 2}, ranks{0, 0, 0}, chips{0, 15, 0}},
		"the odd chip goes high":      {allIn(5, 5, 5), "", ranks{1, 3, 2}, ranks{1, 0, 0}, chips{7, 8, 0}},
		"a scoop":                     {allIn(5, 5, 5), "", ranks{1, 3, 2}, ranks{1, 2, 0}, chips{0, 15, 0}},
		"each half has its odd chips": {allIn(6, 6, 6), "", ranks{1, 3, 3}, ranks{2, 0, 2}, chips{5, 5, 8}},
		"a side pot with no low":      {setup(chips{4, 10, 10}), "0r4 1r10 2c", ranks{1, 2, 3}, ranks{1, 0, 0}, chips{6, 0, 18}},
		"or a low of its own":         {setup(chips{4, 10, 10}), "0r4 1r10 2c", ranks{1, 2, 3}, ranks{2, 1, 0}, chips{6, 6, 12}},
		"a mucked low wins nothing":   {allIn(5, 5, 5), "0m", ranks{1, 3, 2}, ranks{9, 0, 0}, chips{0, 15, 0}},
	} {
		b := play(t, c.setup, c.script+" /")
		if pots := b.SettleHighLow(c.highs, c.lows); !slices.Equal(stacks(b, 3), c.want) {
			t.Errorf("%s: the stacks are %v after %v", name, stacks(b, 3), pots)
		}
	}
}

func TestTheOrderNeedNotFollowSeatNumbers(t *testing.T) {
	s := setup(chips{20, 0, 20, 20, 20}, 0, 0, 0, 2, 1)
	s.Order, s.Button = []int{4, 3, 0, 2}, 2
	pots := play(t, s, "0c 2c 4f 3c / 3c 0c 2c /").Settle([]poker.Strength{1, 0, 0, 1, 0})
	if got := fmt.Sprint(pots); got != "[{7 [3 0 2] [{3 4 } {0 3 }]}]" {
		t.Error(got)
	}
	for _, s.Order = range [][]int{{4, 3, 0}, {4, 3, 0, 0}, {4, 3, 0, 1}, {4, 3, 0, 5}, {4, 3, 0, -1}} {
		if _, err := poker.NewBetting(s); err == nil {
			t.Errorf("the order %v is accepted", s.Order)
		}
	}
}
