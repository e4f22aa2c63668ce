package phh_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// export returns the file of a match, and those of its hands that are unfinished.
func export(t *testing.T, r *pokertest.Record) (file string, unfinished []int) {
	t.Helper()
	recorder := phh.Recorder{Hand: func(h *phh.History, err error) {
		if errors.Is(err, phh.ErrUnfinished) {
			unfinished = append(unfinished, h.Number)
		} else {
			pokertest.Must(t, err)
		}
		file += h.PHHS()
	}}
	for _, event := range r.Events {
		recorder.Observe(r.View, event)
	}
	return file, unfinished
}

func oneHand() holdem.Rules { return holdem.Rules(poker.Standard(100, 1)) }

func TestAHeadsUpHandWithAMuck(t *testing.T) {
	setup := protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, "3c8d9h Js 4s", "AhAd", "7c2d")}}
	file, _ := export(t, pokertest.Play(t, oneHand(), setup, pokertest.Scripts("", "6 call call call muck")...))
	want := `[1]
variant = "NT"
ante_trimming_status = true
min_bet = 2
antes = [0, 0]
blinds_or_straddles = [1, 2]
starting_stacks = [100, 100]
finishing_stacks = [106, 94]
actions = ["d dh p1 AhAd", "d dh p2 ????", "p2 cbr 6", "p1 cc", "d db 3c8d9h", "p1 cc", "p2 cc", "d db Js", "p1 cc", "p2 cc", ` +
		`"d db 4s", "p1 cc", "p2 cc", "p1 sm AhAd", "p2 sm"]
hand = 1
players = ["seat 0", "seat 1"]
seats = [1, 2]

`
	if file != want {
		t.Errorf("got:\n%s", file)
	}
}

func TestForfeits(t *testing.T) {
	for name, c := range map[string]struct {
		scripts     []string
		seat, after int
		want        string
	}{
		"in the shuffle": {[]string{"", "", ""}, 1, 2, `"p1 cc", "p2 f # put out of the table"`},
		"on its turn":    {[]string{"", "", ""}, 2, 5, `"p3 f # put out of the table", "p1 cc"`},
		"while all-in":   {[]string{"", "", "all"}, 2, 6, `"p3 sm # put out of the table"`},
	} {
		setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: c.seat, Kind: protocoltest.Vanish, After: c.after}}}
		file, unfinished := export(t, pokertest.Play(t, oneHand(), setup, pokertest.Scripts(c.scripts...)...))
		if unfinished != nil || !strings.Contains(file, c.want) || !strings.HasSuffix(results(file), " match") {
			t.Errorf("%s: %v are unfinished in:\n%s", name, unfinished, file)
		}
	}
}

func TestWhatNoFoldExpressesBecomesCommentary(t *testing.T) {
	vanishing := func(mode protocol.Mode, seat, after int) protocoltest.Setup {
		return protocoltest.Setup{Config: protocol.Config{Mode: mode, Version: 1}, Faults: []protocoltest.Fault{{Seat: seat, Kind: protocoltest.Vanish, After: after}}}
	}
	for want, setup := range map[string]protocoltest.Setup{
		`finishing_stacks = [98, 102]
actions = ["d dh p1 ????", "d dh p2 ????", "# p1 is put out of the table, and forfeits 2"]`: vanishing(protocol.Proved, 0, 2),
		`finishing_stacks = [99, 101, 100]
actions = ["d dh p1 ????", "d dh p2 ????", "d dh p3 ????", "p3 cc", "# p1 is put out of the table, and forfeits 1", "# p2 cc", "# the hand is void"]`: vanishing(protocol.Showdown, 0, 4),
	} {
		scripts := make([]string, strings.Count(want, "d dh"))
		if file, unfinished := export(t, pokertest.Play(t, oneHand(), setup, pokertest.Scripts(scripts...)...)); len(unfinished) != 1 || !strings.Contains(file, want) {
			t.Errorf("%v are unfinished in:\n%s", unfinished, file)
		}
	}
}

func TestNamesAreQuoted(t *testing.T) {
	name := `O'Neil "\ ♠`
	var file string
	recorder := phh.Recorder{Hand: func(h *phh.History, _ error) { file = h.PHH() }}
	config, err := oneHand().Config(protocol.Config{Seats: 2})
	pokertest.Must(t, err)
	room := protocol.Room{Seats: []protocol.Seat{{Name: name, Observer: recorder.Observe}, {Player: pokertest.Script("fold")}}}
	_, err = protocol.Local(t.Context(), config, room, oneHand().Play)
	pokertest.Must(t, err)
	var read struct{ Players, Actions []string }
	if pokertest.Must(t, toml.Unmarshal([]byte(file), &read)); fmt.Sprint(read) != "{["+name+" seat 1] [d dh p1 ???? d dh p2 ???? p2 f]}" {
		t.Errorf("got:\n%s", file)
	}
}

// In the second hand, seat 2 has only 3 for its big blind of 10.
func TestAShortBlindIsWrittenSoThatItIsCalledInFull(t *testing.T) {
	rules := holdem.Rules{Stack: 100, SmallBlind: 5, BigBlind: 10, Hands: 2}
	r := pokertest.Play(t, rules, protocoltest.Setup{}, pokertest.Scripts("call 3 call", "fold call", "97 fold")...)
	file, unfinished := export(t, r)
	if unfinished != nil || !strings.Contains(file, "blinds_or_straddles = [5, 10, -10]") || strings.Count(results(file), " match") != 2 {
		t.Errorf("%v are unfinished in:\n%s", unfinished, file)
	}
}
