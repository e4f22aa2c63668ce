package variants_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// oneHand has a big blind of 10. So stud has an ante of 1, a bring-in of 3, and bets of 10 and 20.
func oneHand(variant poker.Variant, stack poker.Chips) pokertest.Match {
	return pokertest.Of(variant, poker.Rules{Stack: stack, SmallBlind: 5, BigBlind: 10, Hands: 1})
}

// dealing stacks the deck with whole hands, from the button's left, and then the board.
func dealing(t *testing.T, board string, hands ...string) protocoltest.Setup {
	return protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, board, hands...)}}
}

// stepsAfterTheDeal returns the steps that moved cards once the first were dealt, with a
// bar wherever the game told something in between.
func stepsAfterTheDeal(r *pokertest.Record) string {
	var words []string
	dealt := false
	for _, event := range r.Events {
		switch event := event.(type) {
		case poker.Update:
			dealt = dealt || event.Kind == poker.Dealt
			words = append(words, "|")
		case protocol.Step:
			if dealt && event.Action != protocol.Answering {
				words = append(words, string(event.Action))
			}
		}
	}
	return strings.Trim(strings.Join(slices.Compact(words), " "), "| ")
}

func TestAHandOfStud(t *testing.T) {
	setup := dealing(t, "", "AhAd Ks 4c 9c Kd 7s", "3c5d 2d 8c 8d 8h 8s", "QhQd 2c Ac 5h 5s Jd")
	r := pokertest.Play(t, oneHand(variants.Stud(), 100), setup, pokertest.Scripts("10 call call 20", "fold", "call call call call call call muck")...)
	// Seat 1's fold gives its eights to nobody.
	r.WantStory(t, `hand 1: seat 2 has the button |
		seat 0 gets Ks face up | seat 1 gets 2d face up | seat 2 gets 2c face up |
		seat 2 brings in for 3 | seat 0 completes to 10 | seat 1 folds | seat 2 calls 7 |
		seat 0 gets 4c face up | seat 2 gets Ac face up | seat 2 checks | seat 0 checks |
		seat 0 gets 9c face up | seat 2 gets 5h face up | seat 2 checks | seat 0 checks |
		seat 0 gets Kd face up | seat 2 gets 5s face up | seat 0 bets 20 | seat 2 calls 20 |
		seat 0 checks | seat 2 checks | seat 0 shows Ah Ad Ks 4c 9c Kd 7s | seat 2 mucks |
		hand 1: seat 0 wins 63 with two pair, aces and kings`)
	if steps := stepsAfterTheDeal(r); steps != "unseal | unseal | unseal | unseal" {
		t.Errorf("each street should be one round, but the steps are: %s", steps)
	}
	mucked := r.View.Faces(r.Results[0].State.Seats[2].Cards)
	if hidden := slices.DeleteFunc(mucked, func(face int) bool { return face != protocol.Unknown }); len(hidden) != 3 {
		t.Errorf("a spectator sees all but %d of a mucked hand", len(hidden))
	}
}

func TestWhoOpensInRazz(t *testing.T) {
	setup := dealing(t, "", "2h3d Kh 4c Kc 6d 7s", "2c3c As Ad 8d 9h Ts", "2d3h Ks Qc 5h 5s Jd")
	r := pokertest.Play(t, oneHand(variants.Razz(), 100), setup, pokertest.Scripts("", "", "")...)
	var openers []int
	for _, u := range r.Updates {
		if u.Kind == poker.Acted && u.State.Round == len(openers) {
			openers = append(openers, u.Seat)
		}
	}
	// The king of spades brings in. Then K-4 is lowest, then the one hand with no pair, then the aces.
	if !slices.Equal(openers, []int{2, 0, 2, 1, 1}) || !strings.HasSuffix(r.Story(), "seat 0 wins 12 with 7-6-4-3-2\n") {
		t.Errorf("%v opened in:\n%s", openers, r.Story())
	}
}

func TestEightAtStudRunOutOfCards(t *testing.T) {
	// Each of the two early folds leaves three cards undealt, which with the stock serve the other six.
	for folds, board := range map[int]int{0: 1, 2: 0} {
		scripts := slices.Concat(slices.Repeat([]string{"call fold"}, folds), make([]string, 8-folds))
		r := pokertest.Play(t, oneHand(variants.Stud(), 100), protocoltest.Setup{}, pokertest.Scripts(scripts...)...)
		result := r.Results[0]
		if len(result.Board) != board || len(result.Shown) != 8-folds || len(result.Shown[0].Cards) != 7-board || result.Shown[0].Rank == "" {
			t.Errorf("with %d folds:\n%s", folds, r.Story())
		}
		wantReplay(t, r)
	}
}

func TestAnAllInAtStud(t *testing.T) {
	setup := dealing(t, "", "AhAd Ks 4c 9c Kd 7s", "3c5d 2d 8c 8d 8h 8s", "QhQd 2c Qc 5h 5s Jd")
	play := func() *pokertest.Record {
		return pokertest.Play(t, oneHand(variants.StudHiLo(), 11), setup, pokertest.Scripts("", "fold", "10")...)
	}
	r := play()
	// The last cards go to their seats. Then one round shows the hands and opens the upcards.
	if steps := stepsAfterTheDeal(r); steps != "unseal" || r.Count(protocol.Unsealing) != 3*3 {
		t.Errorf("%d unsealings, and the steps are: %s", r.Count(protocol.Unsealing), steps)
	}
	if !strings.HasSuffix(r.Story(), "seat 2 wins 23 with full house, queens full of fives\n") {
		t.Error(r.Story())
	}
	wantReplay(t, r)

	// Seat 2 has sent its join, confirmation, shuffle, seals, key, bet, and those two rounds.
	setup.Faults = []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: 8}}
	if lost := play(); lost.Story() != r.Story() {
		t.Errorf("a shown hand was lost with its connection:\n%s", lost.Story())
	}
}

func TestAfterARecoveryTheStreetsAreSealedAgain(t *testing.T) {
	setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 5}}}
	r := pokertest.Play(t, oneHand(variants.Stud(), 100), setup, pokertest.Scripts("", "", "")...)
	if steps := stepsAfterTheDeal(r); steps != "recover seal unseal | seal | unseal | unseal | unseal" {
		t.Errorf("the steps are: %s", steps)
	}
}

func TestADropoutAtEveryStepOfStud(t *testing.T) {
	for name, stack := range map[string]poker.Chips{"deep": 100, "all-in": 4} {
		for after := 2; ; after += pokertest.Scale(3, 1) {
			setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: after % 3, Kind: protocoltest.Vanish, After: after}}}
			r, unused := pokertest.Try(t, oneHand(variants.Stud(), stack), setup, pokertest.Scripts("", "", "")...)
			if unused != nil {
				break
			}
			result := r.Results[0]
			whole := !slices.ContainsFunc(result.Shown, func(hand poker.ShownHand) bool { return len(hand.Cards) != 7 })
			if result.Void != "" || len(result.Shown) < 2 || !whole || len(result.Forfeited) > 0 && result.Net[after%3] > 0 {
				t.Errorf("%s, after %d messages:\n%s", name, after, r.Story())
			}
		}
	}
}
