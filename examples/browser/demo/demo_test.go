package demo

import (
	"slices"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func dealt(t *testing.T, r Request) (steps []*Step, hand *Hand) {
	t.Helper()
	err := Deal(t.Context(), r, func(e Event) {
		if hand = e.Hand; e.Step != nil {
			steps = append(steps, e.Step)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return steps, hand
}

func distinct(cards []string) int { return len(slices.Compact(slices.Sorted(slices.Values(cards)))) }

func TestEachShuffleShowsItsOwnDeck(t *testing.T) {
	steps, _ := dealt(t, Request{Group: "ristretto255", Players: 4})
	var shown []string
	for _, step := range steps {
		if (step.Action == protocol.Shuffling) != (len(step.Deck) == 52) {
			t.Errorf("step %+v has the wrong deck", step)
		}
		if step.Deck != nil {
			shown = append(shown, step.Deck[0]+step.Deck[51])
		}
	}
	if distinct(shown) != 4 {
		t.Errorf("four shuffles showed the decks %v", shown)
	}
}

func TestASeatSeesOnlyItsOwnCards(t *testing.T) {
	_, hand := dealt(t, Request{Group: "circl-ristretto255", Players: 3})
	cards := hand.Board
	for viewer, view := range hand.Views {
		for seat, names := range view {
			if hidden := slices.Equal(names, []string{"", ""}); hidden == (seat == viewer) {
				t.Errorf("seat %d sees seat %d's cards as %q", viewer, seat, names)
			}
		}
		cards = append(cards, view[viewer]...)
	}
	if distinct(cards) != 11 {
		t.Errorf("dealt %q", cards)
	}
}

func TestEveryFaultIsCaughtAtEverySeat(t *testing.T) {
	for kind, cause := range map[protocoltest.Kind]protocol.Cause{
		protocoltest.DuplicateCard: protocol.Cheated, protocoltest.ForeignCard: protocol.Cheated,
		protocoltest.WrongKey: protocol.Cheated, protocoltest.BadStrip: protocol.Cheated, protocoltest.Vanish: protocol.TimedOut,
	} {
		for cheat := range 3 {
			steps, hand := dealt(t, Request{"ristretto255", 3, kind, cheat})
			faults := slices.DeleteFunc(steps, func(s *Step) bool { return s.Cause == "" })
			if len(faults) != 1 || faults[0].Seat != cheat || faults[0].Cause != cause {
				t.Fatalf("%s by seat %d gave the faults %+v", kind, cheat, faults)
			}
			if hand.Witnesses != 2 || len(hand.Board) != 5 {
				t.Errorf("%s by seat %d ended with %+v", kind, cheat, hand)
			}
			if deck := faults[0].Deck; kind == protocoltest.DuplicateCard && deck[0] != deck[1] {
				t.Errorf("the refused deck %v does not show its duplicate", deck)
			}
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for _, r := range []Request{
		{"rot13", 2, "", 0}, {"ristretto255", -1, "", 0}, {"ristretto255", 24, "", 0},
		{"ristretto255", 2, "bribe", 0}, {"ristretto255", 2, protocoltest.BadStrip, 2},
	} {
		if err := Deal(t.Context(), r, func(e Event) { t.Errorf("%+v told %+v", r, e) }); err == nil {
			t.Errorf("%+v was accepted", r)
		}
	}
}
