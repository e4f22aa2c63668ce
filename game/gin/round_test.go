package gin_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
)

func after(t *testing.T, r gin.Round, action gin.Action, shed gin.Set) gin.Round {
	t.Helper()
	r, err := r.After(action, shed)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOrderOfPlay(t *testing.T) {
	r := gin.NewRound(1, cards("7h")[0])
	for i, step := range []struct {
		seat   int
		legal  []gin.Action
		action gin.Action
		shed   string
	}{
		{0, []gin.Action{gin.Take, gin.Pass}, gin.Pass, ""},
		{1, []gin.Action{gin.Take, gin.Pass}, gin.Pass, ""},
		{0, []gin.Action{gin.Draw}, gin.Draw, ""},
		{0, []gin.Action{gin.Discard, gin.Knock}, gin.Discard, "Kc"},
		{1, []gin.Action{gin.Take, gin.Draw}, gin.Take, ""},
		{1, []gin.Action{gin.Discard, gin.Knock}, gin.Discard, "2d"},
		{0, []gin.Action{gin.Take, gin.Draw}, gin.Draw, ""},
		{0, []gin.Action{gin.Discard, gin.Knock}, gin.Knock, ""},
	} {
		for action := gin.Pass - 1; action <= gin.Knock+1; action++ {
			if _, err := r.After(action, set("As")); r.Turn != step.seat || (err == nil) != slices.Contains(step.legal, action) {
				t.Fatalf("step %d, seat %d, %v: %v", i, r.Turn, action, err)
			}
		}
		r = after(t, r, step.action, set(step.shed))
	}
	if r.Phase != gin.Knocked || r.Turn != 0 || r.Stock != 29 || !slices.Equal(r.Discards, cards("7h 2d")) || r.Legal() != nil {
		t.Errorf("got %+v", r)
	}
}

func TestATakenCardStaysForOneTurn(t *testing.T) {
	r := after(t, gin.NewRound(0, cards("7h")[0]), gin.Take, 0)
	if _, ok := r.Upcard(); ok {
		t.Error("the pile is not empty")
	}
	for _, action := range []gin.Action{gin.Discard, gin.Knock} {
		if _, err := r.After(action, set("7h")); err == nil {
			t.Errorf("%v put the card back", action)
		}
	}
	for _, shed := range []string{"", "2c 3c"} {
		if _, err := r.After(gin.Discard, set(shed)); err == nil {
			t.Errorf("discarded %q", shed)
		}
	}
	r = after(t, after(t, r, gin.Discard, set("2c")), gin.Draw, 0)
	r = after(t, after(t, r, gin.Discard, set("3c")), gin.Draw, 0)
	after(t, r, gin.Discard, set("7h"))
}

func TestDrawnHands(t *testing.T) {
	for pickUp, want := range map[gin.Action]struct{ turns, stock int }{gin.Draw: {30, 2}, gin.Take: {gin.MaxTurns, 31}} {
		r := after(t, after(t, gin.NewRound(0, 0), gin.Take, 0), gin.Discard, gin.SetOf(1))
		for i := 2; r.Phase == gin.Drawing && i < 1000; i++ {
			r = after(t, r, pickUp, 0)
			after(t, r, gin.Knock, 0) // even on the last turn
			r = after(t, r, gin.Discard, gin.SetOf(game.Card(i%52)))
		}
		if r.Phase != gin.Exhausted || r.Turns != want.turns || r.Stock != want.stock {
			t.Errorf("always %v: %+v", pickUp, r)
		}
	}
}

func TestStanding(t *testing.T) {
	match := gin.Match{Target: 100}
	s := gin.Standing{}.After(gin.Score{Winner: gin.Nobody})
	if s != (gin.Standing{Played: 1}) || s.Leader() != gin.Nobody {
		t.Errorf("after a draw: %+v", s)
	}
	if s = s.After(gin.Score{Winner: 1, Points: 99}); s.Lead != 1 || s.Leader() != 1 || match.Over(s) {
		t.Errorf("at 99: %+v", s)
	}
	if !(gin.Match{Target: 100, Hands: 2}).Over(s) || (gin.Match{Target: 100, Hands: 3}).Over(s) {
		t.Error("the limit on hands is wrong")
	}
	if s = s.After(gin.Score{Winner: 1, Points: 1}); s.Lead != 0 || !match.Over(s) {
		t.Errorf("at 100: %+v", s)
	}
}

func TestTerms(t *testing.T) {
	want := gin.Match{Target: 250, Hands: 7}
	good, err := want.Config(protocol.Config{Seats: 2})
	if got, parsed := gin.Parse(good); err != nil || parsed != nil || got != want {
		t.Fatalf("got %+v, %v, %v", got, err, parsed)
	}
	for name, spoil := range map[string]func(*protocol.Config){
		"game":      func(c *protocol.Config) { c.Game = "deal" },
		"version":   func(c *protocol.Config) { c.GameVersion++ },
		"seats":     func(c *protocol.Config) { c.Seats = 3 },
		"cards":     func(c *protocol.Config) { c.Cards = 51 },
		"no rules":  func(c *protocol.Config) { c.Rules = nil },
		"short":     func(c *protocol.Config) { c.Rules = c.Rules[:5] },
		"long":      func(c *protocol.Config) { c.Rules = slices.Concat(c.Rules, []byte{0}) },
		"no target": func(c *protocol.Config) { c.Rules = make([]byte, 6) },
		"hands":     func(c *protocol.Config) { c.Rules = []byte{0, 1, 0x80, 0, 0, 0} },
	} {
		config := good
		spoil(&config)
		if _, err := gin.Parse(config); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	for _, match := range []gin.Match{{}, {Target: math.MaxUint16 + 2}, {Target: 1, Hands: -1}} {
		if _, err := match.Config(protocol.Config{Seats: 2}); err == nil {
			t.Errorf("%+v: accepted", match)
		}
	}
}

func TestMatchesAreWorded(t *testing.T) {
	for match, want := range map[gin.Match]string{{Target: 100}: "a match to 100", {Target: 50, Hands: 3}: "a match to 50 that stops after hand 3"} {
		if match.String() != want {
			t.Errorf("got %q, want %q", match, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte{0, 100, 0, 0, 0, 0})
	f.Add([]byte{0xff, 0xff, 0x7f, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, encoded []byte) {
		config := protocol.Config{Seats: gin.Seats, Cards: 52, Game: gin.Name, GameVersion: 1, Rules: encoded}
		match, err := gin.Parse(config)
		if err != nil {
			return
		}
		if again, err := match.Config(config); err != nil || !slices.Equal(again.Rules, encoded) || match.Over(gin.Standing{}) {
			t.Errorf("%x is read as %+v, and written as %x: %v", encoded, match, again.Rules, err)
		}
	})
}

func TestAdvise(t *testing.T) {
	const ten = "2c 3c 4c 9d 9h Js Qs 5h 7d Ad"
	for _, c := range []struct {
		name           string
		phase          gin.Phase
		upcard         string
		hand, opponent string
		action         gin.Action
		card           string
	}{
		{"completes a meld", gin.Drawing, "9s", ten, "", gin.Take, "9s"},
		{"leaves a stray card", gin.Drawing, "2s", ten, "", gin.Draw, ""},
		{"passes a stray card", gin.Offering, "2s", ten, "", gin.Pass, ""},
		{"must draw", gin.Refused, "9s", ten, "", gin.Draw, ""},
		{"takes a stray card to knock", gin.Drawing, "As", "2c 3c 4c 9d 9h 9s Js Qs 2h Ks", "", gin.Take, "As"},
		{"knocks", gin.Discarding, "8c", "2c 3c 4c 9d 9h 9s Js Qs Ks 2h Td", "", gin.Knock, "Td"},
		{"keeps its pairs", gin.Discarding, "8c", ten + " Kh", "", gin.Discard, "Kh"},
		{"does not feed", gin.Discarding, "8c", ten + " Kh", "Kc Kd", gin.Discard, "Js"},
	} {
		r := gin.Round{Phase: c.phase, Discards: cards(c.upcard)}
		action, card := gin.Advise(r, set(c.hand), set(c.opponent))
		if action != c.action || c.card != "" && card.String() != c.card {
			t.Errorf("%s: %v %v", c.name, action, card)
		}
	}
}

// The bot plays on the bare rules, against a seat that discards at random.
func TestBotBeatsRandomDiscards(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const hands = 100
	var won [gin.Seats]int
	for n := range hands {
		deck := game.Standard()
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		held := [gin.Seats]gin.Set{gin.SetOf(deck[31:41]...), gin.SetOf(deck[41:51]...)}
		r := gin.NewRound(n%2, deck[51])
		for len(r.Legal()) > 0 {
			action, card := gin.Advise(r, held[r.Turn], 0)
			if choices := (held[1] &^ r.Taken).Cards(); r.Turn == 1 && action == gin.Discard {
				card = choices[random.IntN(len(choices))]
			} else if action == gin.Draw {
				card = deck[r.Stock-1]
			}
			if action != gin.Pass {
				held[r.Turn] ^= gin.SetOf(card)
			}
			r = after(t, r, action, gin.SetOf(card))
		}
		if r.Phase == gin.Knocked {
			score, err := gin.Settle(held, r.Turn)
			if err != nil {
				t.Fatal(err)
			}
			won[score.Winner]++
		}
	}
	if won[0] < hands*3/4 {
		t.Errorf("of %d hands the bot won %d and lost %d", hands, won[0], won[1])
	}
}
