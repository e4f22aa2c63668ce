package poker_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
)

type chips = []poker.Chips

// setup gives the last seat the button, and the first seats the blinds.
func setup(stacks chips, blinds ...poker.Chips) poker.Setup {
	s := poker.Setup{Button: len(stacks) - 1, MinBet: 2}
	for seat, stack := range stacks {
		if s.Seats = append(s.Seats, poker.Stake{Stack: stack}); seat < len(blinds) {
			s.Seats[seat].Blind = blinds[seat]
		}
	}
	return s
}

// play takes words such as 2f, 2c and 2r30, each with the seat whose turn it must
// be; 2x forfeits, 2m mucks, and / ends a round, which must be complete.
func play(t *testing.T, s poker.Setup, script string) *poker.Betting {
	t.Helper()
	b, err := poker.NewBetting(s)
	pokertest.Must(t, err)
	for word := range strings.FieldsSeq(script) {
		seat := int(word[0] - '0')
		switch {
		case word == "/" && b.Turn() == poker.Nobody:
			b.EndRound()
		case word[1:] == "x":
			b.Forfeit(seat)
		case word[1:] == "m":
			b.Muck(seat)
		case word == "/" || b.Turn() != seat:
			t.Fatalf("at %s it is seat %d's turn", word, b.Turn())
		default:
			to, _ := strconv.Atoi(word[2:]) // none for a fold or call
			pokertest.Must(t, b.Act(poker.Action{Verb: poker.Verb(strings.IndexByte("fcr", word[1])), To: poker.Chips(to)}))
		}
	}
	return b
}

func stacks(b *poker.Betting, seats int) (all chips) {
	for seat := range seats {
		all = append(all, b.Account(seat).Stack)
	}
	return all
}

func TestOptions(t *testing.T) {
	deep := chips{100, 100, 100, 100}
	post := setup(deep, 1, 2)
	post.Seats[2].Post = 2
	for name, c := range map[string]struct {
		setup          poker.Setup
		script         string
		turn           int
		call, min, max poker.Chips
		barred         error
	}{
		"under the gun":                    {setup(deep, 1, 2), "", 2, 2, 4, 100, nil},
		"the big blind has the option":     {setup(deep, 1, 2), "2c 3c 0c", 1, 0, 4, 100, nil},
		"a raise sets the next":            {setup(deep, 1, 2), "2r10", 3, 10, 18, 100, nil},
		"a new round resets it":            {setup(deep, 1, 2), "2r10 3c 0f 1c /", 1, 0, 2, 90, nil},
		"a check-raise":                    {setup(deep, 1, 2), "2f 3c 0f 1c / 1c 3r2", 1, 2, 4, 98, nil},
		"a straddle is a big blind":        {setup(deep, 1, 2, 4), "", 3, 4, 8, 100, nil},
		"the straddler acts last":          {setup(deep, 1, 2, 4), "3c 0c 1c", 2, 0, 8, 100, nil},
		"a button straddle":                {setup(deep, 1, 2, 0, 4), "", 0, 3, 8, 100, nil},
		"equal blinds":                     {setup(deep, 2, 2), "", 2, 2, 4, 100, nil},
		"no blinds":                        {setup(deep), "", 0, 0, 2, 100, nil},
		"a post keeps the order":           {post, "", 2, 0, 4, 100, nil},
		"heads-up the button is first":     {setup(deep[:2], 2, 1), "", 1, 1, 4, 100, nil},
		"even with equal blinds":           {setup(deep[:2], 2, 2), "", 1, 0, 4, 100, nil},
		"and last after the flop":          {setup(deep[:2], 2, 1), "1c 0c /", 0, 0, 2, 98, nil},
		"an empty seat is passed":          {setup(chips{100, 100, 0, 100}, 1, 2), "", 3, 2, 4, 100, nil},
		"a short big blind counts in full": {setup(chips{100, 3, 100}, 5, 10), "", 2, 10, 20, 100, nil},
		"unless nobody else can act":       {setup(chips{100, 7, 100}, 5, 10), "2f", 0, 2, 0, 0, poker.ErrNobodyCalls},
		"all-in for less than a raise":     {setup(chips{100, 100, 3}, 1, 2), "", 2, 2, 3, 3, nil},
		"a call for less":                  {setup(chips{100, 100, 100, 7}, 1, 2), "2r10", 3, 7, 0, 0, poker.ErrTooShort},
		"a call for all":                   {setup(chips{100, 100, 100, 10}, 1, 2), "2r10", 3, 10, 0, 0, poker.ErrTooShort},
		"nobody is left to raise":          {setup(chips{100, 100, 10}, 1, 2), "2r10 0f", 1, 8, 0, 0, poker.ErrNobodyCalls},
		"a raise need only cover the rest": {setup(chips{100, 13, 100}, 1, 2), "2f 0r10 1c /", 0, 0, 2, 90, nil},
		"however small that is":            {setup(chips{100, 11, 100}, 1, 2), "2f 0r10 1c /", 0, 0, 1, 90, nil},
		"a short all-in does not reopen":   {setup(chips{19, 100, 16, 100}, 1, 2), "2r16 3c 0r19 1c", 3, 3, 0, 0, poker.ErrNotReopened},
		"but is open to one yet to act":    {setup(chips{19, 100, 16, 100}, 1, 2), "2r16 3c 0r19", 1, 17, 33, 100, nil},
		"whose full raise reopens":         {setup(chips{19, 100, 16, 100}, 1, 2), "2r16 3c 0r19 1r33", 3, 17, 47, 100, nil},
		"short all-ins add up":             {setup(chips{18, 100, 100, 14}, 1, 2), "2r10 3r14 0r18 1c", 2, 8, 26, 100, nil},
		"but not to one chip less":         {setup(chips{17, 100, 100, 14}, 1, 2), "2r10 3r14 0r17 1c", 2, 7, 0, 0, poker.ErrNotReopened},
		"nor for one who called between":   {setup(chips{100, 18, 100, 14}, 1, 2), "2r10 3r14 0c 1r18 2c", 0, 4, 0, 0, poker.ErrNotReopened},
		"nor does a short bet, to a check": {setup(chips{100, 3, 100}, 1, 2), "2c 0c 1c / 0c 1r1 2c", 0, 1, 0, 0, poker.ErrNotReopened},
		"a forfeit passes the turn":        {setup(deep, 1, 2), "2x", 3, 2, 4, 100, nil},
		"and out of turn keeps it":         {setup(deep, 1, 2), "1x", 2, 2, 4, 100, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := play(t, c.setup, c.script)
			if b.Turn() != c.turn {
				t.Fatalf("it is seat %d's turn", b.Turn())
			}
			if o := b.Options(); o.Call != c.call || o.MinRaise != c.min || o.MaxRaise != c.max {
				t.Fatalf("the options are %+v", o)
			}
			before := stacks(b, len(c.setup.Seats))
			for _, to := range (chips{c.min - 1, c.max + 1, math.MinInt64, math.MaxInt64}) {
				err := b.Act(poker.Action{Verb: poker.Raise, To: to})
				if _, wrongSize := errors.AsType[*poker.SizeError](err); c.barred == nil && !wrongSize || c.barred != nil && !errors.Is(err, c.barred) {
					t.Errorf("a raise to %d: %v", to, err)
				}
			}
			if b.Turn() != c.turn || !slices.Equal(stacks(b, len(before)), before) {
				t.Error("an illegal action changed the hand")
			}
		})
	}
}

func TestMalformedActions(t *testing.T) {
	b := play(t, setup(chips{9, 9, 9}, 1, 2), "")
	for _, a := range []poker.Action{{Verb: -1}, {Verb: 3}, {Verb: poker.Call, To: 2}} {
		if b.Act(a) == nil {
			t.Errorf("%v is allowed", a)
		}
	}
	if play(t, setup(chips{9, 9, 9}, 1, 2), "2f 0f").Act(poker.Action{Verb: poker.Call}) == nil {
		t.Error("a call is allowed after the hand is won")
	}
}

func withAntes(s poker.Setup, trim bool, antes ...poker.Chips) poker.Setup {
	s.TrimAntes = trim
	for seat, ante := range antes {
		s.Seats[seat].Ante = ante
	}
	return s
}

func TestPayouts(t *testing.T) {
	type ranks = []poker.Strength
	for name, c := range map[string]struct {
		setup     poker.Setup
		script    string
		strengths ranks
		want      chips
	}{
		"a walk":                         {setup(chips{9, 9, 9}, 1, 2), "2f 0f", ranks{0, 0, 0}, chips{8, 10, 9}},
		"a side pot":                     {setup(chips{100, 300, 300}, 1, 2), "2r300 0c 1c", ranks{3, 2, 1}, chips{300, 400, 0}},
		"three pots and an uncalled bet": {setup(chips{10, 20, 30, 50}, 1, 2), "2r30 3c 0c 1c", ranks{4, 3, 2, 1}, chips{40, 30, 20, 20}},
		"the best hand takes them all":   {setup(chips{10, 20, 99}, 1, 2), "2r99 0c 1c", ranks{1, 2, 3}, chips{0, 0, 129}},
		"a folded seat feeds both pots":  {setup(chips{10, 50, 50, 50}, 1, 2), "2r20 3c 0c 1c / 1r5 2c 3f", ranks{3, 1, 2, 9}, chips{40, 25, 65, 30}},
		"the odd chip of 25":             {setup(chips{12, 12, 12}, 1, 2), "2r12 0f 1c", ranks{0, 1, 1}, chips{11, 13, 12}},
		"two odd chips go to two":        {withAntes(setup(chips{9, 9, 9, 9}), false, 2, 1, 1, 1), "0c 1c 2c 3c", ranks{1, 2, 2, 2}, chips{7, 10, 10, 9}},
		"each pot is split apart":        {setup(chips{9, 9, 3, 9, 9}, 1, 2), "2r3 3c 4c 0c 1c / 0r3 1c 3c 4f", ranks{2, 2, 1, 1, 0}, chips{16, 14, 0, 3, 6}},
		"a short big blind":              {setup(chips{100, 3, 100}, 5, 10), "2f", ranks{1, 2, 0}, chips{97, 6, 100}},
		"a trimmed ante":                 {withAntes(setup(chips{2, 50, 50}), true, 5, 5, 5), "1c 2c", ranks{3, 2, 1}, chips{6, 51, 45}},
		"an untrimmed ante":              {withAntes(setup(chips{2, 50, 50}), false, 5, 5, 5), "1c 2c", ranks{3, 2, 1}, chips{12, 45, 45}},
		"a big blind ante is dead":       {withAntes(setup(chips{50, 50, 2}, 1, 2), true, 0, 6), "2c 0c 1c", ranks{1, 2, 3}, chips{48, 42, 12}},
		"the ante comes first":           {withAntes(setup(chips{50, 6, 50}, 1, 2), false, 0, 6), "2c 0c", ranks{1, 3, 2}, chips{48, 6, 52}},
		"a muck loses":                   {setup(chips{9, 9}, 2, 1), "1c 0c 0m", ranks{9, 0}, chips{7, 11}},
		"the last to muck takes a pot":   {setup(chips{10, 30, 30}, 1, 2), "2r30 0c 1c / 2m 1m", ranks{1, 0, 0}, chips{30, 40, 0}},
		"a forfeit loses the best hand":  {setup(chips{9, 9, 9}, 1, 2), "2r9 0c 1c / 2x", ranks{1, 2, 3}, chips{0, 27, 0}},
		"and even an uncalled blind":     {setup(chips{9, 9}, 2, 1), "0x", ranks{0, 0}, chips{7, 11}},
		"and what an all-in never met":   {setup(chips{10, 30, 30}, 1, 2), "2r30 0c 1c / 1x 2x", ranks{0, 0, 0}, chips{70, 0, 0}},
		"if the winner forfeits":         {setup(chips{9, 9, 9}, 1, 2), "2r5 0f 1f / 2x", ranks{0, 0, 0}, chips{10, 10, 7}},
		"if all forfeit":                 {setup(chips{9, 9}, 2, 1), "0x 1x", ranks{0, 0}, chips{9, 9}},
		"the most chips": {
			setup(chips{poker.MaxChips / 2, poker.MaxChips / 2}, poker.MaxChips, poker.MaxChips), "", ranks{1, 2}, chips{0, poker.MaxChips},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := play(t, c.setup, c.script+" /")
			if pots := b.Settle(c.strengths); !slices.Equal(stacks(b, len(c.want)), c.want) {
				t.Errorf("the stacks are %v after %v, want %v", stacks(b, len(c.want)), pots, c.want)
			}
		})
	}
}

func TestTheOddChipGoesLeftOfTheButton(t *testing.T) {
	s := withAntes(setup(chips{12, 12, 12, 12}), false, 0, 1)
	s.Button = 1
	pots := play(t, s, "2c 3r12 0c 1f 2f /").Settle([]poker.Strength{1, 0, 0, 1})
	if got := fmt.Sprint(pots); got != "[{25 [3 0] [{3 13 } {0 12 }]}]" {
		t.Error(got)
	}
}

func TestUncalledBet(t *testing.T) {
	b := play(t, setup(chips{100, 30, 100}, 1, 2), "2r80 0f 1c")
	if seat, uncalled := b.EndRound(); seat != 2 || uncalled != 50 || fmt.Sprint(b.Pots()) != "[{61 [1 2] []}]" {
		t.Errorf("seat %d gets back %d, leaving %v", seat, uncalled, b.Pots())
	}
}

func TestVoidSharesTheForfeitAmongLiveSeats(t *testing.T) {
	b := play(t, setup(chips{50, 50, 50, 50}, 1, 2), "2r7 3c 0f 1c / 1r9 2x")
	if b.Void(); !slices.Equal(stacks(b, 4), chips{50, 54, 43, 53}) {
		t.Error(stacks(b, 4))
	}
	b = play(t, setup(chips{50, 50}, 2, 1), "1r9")
	if pots := b.Void(); pots != nil || !slices.Equal(stacks(b, 2), chips{50, 50}) {
		t.Errorf("with no forfeit: %v and %v", pots, stacks(b, 2))
	}
}

func TestASeatThatIsNotDealtInStaysAbsent(t *testing.T) {
	if b := play(t, setup(chips{9, 9, 0}, 1, 2), "2x 2m"); b.Account(2) != (poker.Account{Status: poker.Absent}) {
		t.Errorf("it has %+v", b.Account(2))
	}
}

func TestSetupIsChecked(t *testing.T) {
	for want, change := range map[string]func(*poker.Setup){
		"negative":    func(s *poker.Setup) { s.Seats[0].Ante = -1 },
		"at most":     func(s *poker.Setup) { s.Seats[0].Stack = poker.MaxChips },
		"holds":       func(s *poker.Setup) { s.Seats[1].Blind = math.MaxInt64 },
		"chips":       func(s *poker.Setup) { s.Seats[1].Stack = math.MaxInt64 },
		"two seats":   func(s *poker.Setup) { s.Seats[0].Stack = 0 },
		"no seat 2":   func(s *poker.Setup) { s.Button = 2 },
		"no seat -1":  func(s *poker.Setup) { s.Button = -1 },
		"minimum bet": func(s *poker.Setup) { s.MinBet = 0 },
		"no more":     func(s *poker.Setup) { s.MinBet = math.MaxInt64 },
	} {
		s := setup(chips{9, 9})
		change(&s)
		if _, err := poker.NewBetting(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
