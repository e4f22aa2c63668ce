package phh_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

var matches = flag.Uint64("matches", 4, "how many matches of each variant to check in PokerKit")

// TestExportsInPokerKit needs a Python that has PokerKit. MENTALPOKER_PYTHON may name one.
func TestExportsInPokerKit(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many hands")
	}
	python := cmp.Or(os.Getenv("MENTALPOKER_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import pokerkit").Run(); err != nil {
		pokertest.Scale(t.Skipf, t.Fatalf)("%s has no PokerKit: %v", python, err)
	}
	for _, variant := range variants.All() {
		if variant.Code == "" {
			continue
		}
		t.Run(variant.Name, func(t *testing.T) {
			var file strings.Builder
			written := 0
			for seed := range *matches {
				var result poker.Result
				recorder := phh.Recorder{Hand: func(h *phh.History, err error) {
					if err != nil {
						t.Fatalf("%v in:\n%s", err, h.PHH())
					}
					if !pokerKitDiffers(result) {
						written++
						h.Number = written
						file.WriteString(h.PHHS())
					}
				}}
				r := playShortStacked(t, variant, seed)
				for _, event := range r.Events {
					result, _ = event.(poker.Result)
					recorder.Observe(r.View, event)
				}
			}
			path := filepath.Join(t.TempDir(), "hands.phhs")
			pokertest.Must(t, os.WriteFile(path, []byte(file.String()), 0o666))
			output, err := exec.Command(python, "testdata/check_pokerkit.py", path).CombinedOutput()
			t.Logf("%s%d have a short blind", output, strings.Count(file.String(), "a short blind"))
			if err != nil || written < int(*matches) {
				t.Errorf("of %d hands: %v", written, err)
			}
		})
	}
}

// playShortStacked plays at random, with stacks so short that they often run out.
func playShortStacked(t *testing.T, variant poker.Variant, seed uint64) *pokertest.Record {
	random := rand.New(rand.NewPCG(seed, 1))
	rules := poker.Rules{Stack: poker.Chips(1100 + random.IntN(9000)), SmallBlind: 500, BigBlind: 1000, Hands: 8}
	rules.Ante, rules.Straddle = poker.Chips(130*random.IntN(2)), poker.Chips(2000*(random.IntN(4)/3))
	var players []protocol.Player
	for seat := range uint64(2 + random.IntN(4)) {
		players = append(players, pokertest.RandomPlayer(rand.New(rand.NewPCG(seed, 2+seat)), false))
	}
	return pokertest.Play(t, pokertest.Of(variant, rules), protocoltest.Setup{Seed: fmt.Sprint(variant.Name, seed)}, players...)
}

// pokerKitDiffers reports the three showdowns that PokerKit settles against the usual rules.
// It takes A-5-4-3-2 for a straight in deuce-to-seven, it splits a side pot that has no low
// if a hand outside that pot has one, and it pays nobody if the last hand left is unknown.
func pokerKitDiffers(result poker.Result) bool {
	hasLow := func(share poker.Share) bool { return share.Half == poker.LowHalf }
	anyLow := slices.ContainsFunc(result.Shown, func(hand poker.ShownHand) bool { return hand.Low != "" })
	lowless := func(pot poker.Pot) bool { return len(pot.Seats) > 1 && !slices.ContainsFunc(pot.Winners, hasLow) }
	return result.State.Street == poker.Showdown && result.Shown == nil ||
		anyLow && slices.ContainsFunc(result.Pots, lowless) ||
		slices.ContainsFunc(result.Shown, func(hand poker.ShownHand) bool { return hand.Rank == "A-5-4-3-2" })
}
