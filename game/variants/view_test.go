package variants_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A caller checks, calls and shows from its views, and keeps those that asked it something.
type caller struct{ asked []view.View }

func (*caller) Show(view.View) {}

func (c *caller) Ask(_ context.Context, v view.View) (view.Answer, error) {
	c.asked = append(c.asked, v)
	i := slices.IndexFunc(v.Question.Options, func(o view.Option) bool { return o.Name != "fold" })
	return view.Answer{Choose: v.Question.Options[i].Name}, nil
}

// watchSeatZero plays one hand of two seats, and returns seat 0's questions and last view.
func watchSeatZero(t *testing.T, variant poker.Variant, setup protocoltest.Setup) (asked []view.View, last view.View) {
	match, err := variant.Definition().New(protocol.Config{}, map[string]string{"players": "2", "hands": "1"})
	pokertest.Must(t, err)
	var display caller
	follower := match.Follow(&display)
	setup.Config, setup.Room.Seats = match.Config, []protocol.Seat{{Player: follower, Observer: follower.Observe}, {Name: "Wren", Player: pokertest.Script("")}}
	_, err = protocoltest.Run(t.Context(), setup, match.Play)
	pokertest.Must(t, err)
	return display.asked, follower.Last()
}

func TestTheViewOfUpcardsAndASplitPot(t *testing.T) {
	asked, last := watchSeatZero(t, variants.StudHiLo(), dealing(t, "", "Ah3d 2c 4c 7c Kd Qs", "QhQd Ks Qc 5h 5s Jd"))
	var labels []string
	for _, option := range asked[0].Question.Options {
		labels = append(labels, option.Label)
	}
	river := asked[4]
	for _, c := range [][2]string{
		{strings.Join(labels, ", "), "bring in for 3, complete to 10"},
		{fmt.Sprint(river.Seats[0].Piles[0].Cards, river.Seats[0].Piles[1].Cards), "[Ah Qs 3d] [2c 4c 7c Kd]"},
		{river.Seats[0].Piles[1].Note, "face up · ace high; 7-4-3-2-A low"},
		{fmt.Sprint(river.Seats[1].Piles[0].Cards, river.Seats[1].Piles[1].Cards), "[?? ?? ??] [Ks Qc 5h 5s]"},
		{last.Seats[0].Note, "ace high; 7-4-3-2-A"},
		{last.Result, "You win 4 for low. Wren wins 4 for high."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestThePresetsOfARaise(t *testing.T) {
	for want, variant := range map[string]poker.Variant{
		"[{¾ pot  25} {pot p 30}]":                variants.Omaha(),
		"[{¾ pot  25} {pot  30} {all-in a 1000}]": variants.ShortDeck(),
		"[]": variants.LimitHoldem(),
	} {
		asked, _ := watchSeatZero(t, variant, protocoltest.Setup{})
		if got := fmt.Sprint(asked[0].Question.Options[2].Amount.Presets); got != want {
			t.Errorf("%s: got %s", variant.Name, got)
		}
	}
}
