package poker_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/outside"
	"example.com/mentalpoker/internal/pokertest"
)

var seven = flag.Bool("seven", false, "also count all 133,784,560 seven-card hands")

type census struct {
	Hands      int
	Distinct   int `json:"distinct_ranks"`
	Categories []struct {
		Name     string
		Hands    int
		Distinct int `json:"distinct_ranks"`
	}
}

type censuses struct {
	Five  census `json:"five_card"`
	Seven census `json:"seven_card"`
}

func eachHand(set poker.CardSet, below game.Card, more int, visit func(poker.CardSet)) {
	if more == 0 {
		visit(set)
		return
	}
	for c := range below {
		eachHand(set|poker.SetOf(c), c, more-1, visit)
	}
}

func checkCensus(t *testing.T, cards int, want census) {
	counts := map[poker.Strength]int{}
	eachHand(0, 52, cards, func(set poker.CardSet) { counts[poker.Evaluate(set)]++ })
	var hands, distinct [poker.StraightFlush + 1]int
	for strength, n := range counts {
		hands[strength.Category()] += n
		distinct[strength.Category()]++
	}
	if len(counts) != want.Distinct || len(want.Categories) != len(hands) {
		t.Errorf("%d distinct ranks, want %d", len(counts), want.Distinct)
	}
	for i, c := range want.Categories {
		if name := poker.Category(i).String(); name != strings.ReplaceAll(c.Name, "_", " ") || hands[i] != c.Hands || distinct[i] != c.Distinct {
			t.Errorf("%s: %d hands of %d ranks, want %+v", name, hands[i], distinct[i], c)
		}
	}
}

func TestAllFiveCardHands(t *testing.T) {
	checkCensus(t, 5, outside.Vectors[censuses](t, "poker-hand-counts.json").Five)
}

func TestAllSevenCardHands(t *testing.T) {
	if !*seven {
		t.Skip("pass -seven")
	}
	checkCensus(t, 7, outside.Vectors[censuses](t, "poker-hand-counts.json").Seven)
}

func rank(t *testing.T, text string) poker.Strength {
	t.Helper()
	strength, err := poker.Rank(pokertest.Cards(t, text))
	pokertest.Must(t, err)
	return strength
}

func TestOrderAndNames(t *testing.T) {
	var last poker.Strength
	for _, c := range [][2]string{
		{"7c5d4h3s2c", "seven high"},
		{"QcKdAh2s3c", "ace high"}, // no straight goes round the corner
		{"AcKdQhJs9c 2d3d", "ace high"},
		{"2c2d5h4s3c", "one pair, twos"},
		{"6c6dAhKs2c", "one pair, sixes"},
		{"6c6dAhKs3c", "one pair, sixes"},
		{"KcKd4h4s2c2d 3s", "two pair, kings and fours"},
		{"KcKd4h4s2c2d 5s", "two pair, kings and fours"},
		{"KcKd5h5s4c4d 2s", "two pair, kings and fives"},
		{"2c2d2hAs3c", "three of a kind, twos"},
		{"Ac2d3h4s5c", "straight, five high"},
		{"Ac2d3h4s5c6d", "straight, six high"},
		{"10s Jd Qc 6d 5c 9hKs", "straight, king high"},
		{"AcKdQhJsTc TdTh", "straight, ace high"},
		{"7c5c4c3c2c 6d", "flush, seven high"},
		{"AcQc9c5c3c2c", "flush, ace high"},
		{"AcQc9c5c4c", "flush, ace high"},
		{"3c3d3h2s2c2d As", "full house, threes full of twos"},
		{"3c3d3h2s2c AdAs", "full house, threes full of aces"},
		{"2c2d2h2s 3c3d3h", "four of a kind, twos"},
		{"2c2d2h2s 3c3d4h", "four of a kind, twos"},
		{"Ah2h3h4h5h 6cKh", "straight flush, five high"},
		{"AhKh QhJhTh", "royal flush"},
	} {
		strength := rank(t, c[0])
		if strength <= last || strength.String() != c[1] {
			t.Errorf("%s is %v (%d), after %v (%d)", c[0], strength, uint32(strength), last, uint32(last))
		}
		last = strength
	}
	if board := "10s Jd Qc 6d 5c "; rank(t, board+"9hKs") <= rank(t, board+"9sAh") {
		t.Error("the straight does not win")
	}
}

func randomCards(random *rand.Rand, n int) []game.Card {
	return game.Standard().Cards(random.Perm(52)[:n])
}

func TestSixAndSevenCardsRankAsTheirBestFive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 100_000 {
		cards := randomCards(random, 6+i%2)
		all := poker.SetOf(cards...)
		var best poker.Strength
		for _, c := range cards {
			best = max(best, poker.Evaluate(all&^poker.SetOf(c)))
		}
		if got := poker.Evaluate(all); got != best {
			t.Fatalf("%v is %v, but %v with a card fewer", cards, got, best)
		}
	}
}

func TestRankRefuses(t *testing.T) {
	for want, cards := range map[string][]game.Card{
		"As appears twice": {51, 1, 2, 3, 51},
		"not 4":            {0, 1, 2, 3},
		"not 8":            {0, 1, 2, 3, 4, 5, 6, 7},
		"no card 52":       {0, 1, 2, 3, 52},
	} {
		if _, err := poker.Rank(cards); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRankDoesNotAllocate(t *testing.T) {
	cards := pokertest.Cards(t, "AhKd9c9s4h3h2c")
	if n := testing.AllocsPerRun(10, func() { _, _ = poker.Rank(cards) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// There are too many hands for a branch predictor to learn.
func BenchmarkRankSeven(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	hands := make([][7]game.Card, 1<<18)
	for i := range hands {
		hands[i] = [7]game.Card(randomCards(random, 7))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := poker.Rank(hands[i&(len(hands)-1)][:]); err != nil {
			b.Fatal(err)
		}
	}
}
