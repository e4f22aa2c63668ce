package oracle

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cardrank/cardrank"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
)

// The two rankings must map one to one, in opposite orders: cardrank's best is 1.
func TestAgainstCardrank(t *testing.T) {
	var theirCards game.Deck[cardrank.Card]
	for _, c := range game.Standard() {
		theirCards = append(theirCards, cardrank.FromString(c.String()))
	}
	// Holdem.Eval would rank five cards by the first two alone.
	evaluate := cardrank.NewEval(cardrank.RankCactus)
	theirsOf := map[poker.Strength]cardrank.EvalRank{}
	compare := func(faces []int) {
		cards, same := game.Standard().Cards(faces), theirCards.Cards(faces)
		ours, err := poker.Rank(cards)
		result := cardrank.EvalOf(cardrank.Holdem)
		evaluate(result, same, nil)
		theirs := result.HiRank
		if before, seen := theirsOf[ours]; err != nil || seen && before != theirs {
			t.Fatalf("%v is %v (%v), which cardrank puts at both %d and %d", cards, ours, err, before, theirs)
		}
		theirsOf[ours] = theirs
	}

	var extend func(faces []int, from int)
	extend = func(faces []int, from int) {
		if len(faces) == 5 {
			compare(faces)
			return
		}
		for face := from; face < 52; face++ {
			extend(append(faces, face), face+1)
		}
	}
	extend(nil, 0)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 500_000 {
		compare(random.Perm(52)[:6+i%2])
	}

	for i, ours := range slices.Sorted(maps.Keys(theirsOf)) {
		if want := cardrank.EvalRank(7462 - i); theirsOf[ours] != want {
			t.Fatalf("%v is number %d from the top, and %d for cardrank", ours, want, theirsOf[ours])
		}
	}
}
