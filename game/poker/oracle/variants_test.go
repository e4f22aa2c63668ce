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

// An agreement checks that two rankings map one to one, in opposite orders.
type agreement map[poker.Strength]cardrank.EvalRank

func (a agreement) note(t *testing.T, cards []game.Card, ours poker.Strength, theirs cardrank.EvalRank) {
	if before, seen := a[ours]; seen && before != theirs {
		t.Fatalf("cardrank puts %v at %d, and an equal hand at %d", cards, theirs, before)
	}
	a[ours] = theirs
}

func (a agreement) checkOrder(t *testing.T, atLeast int) {
	ours := slices.Sorted(maps.Keys(a))
	for i := 1; i < len(ours); i++ {
		if a[ours[i]] >= a[ours[i-1]] {
			t.Fatalf("our %d and %d are %d and %d for cardrank", ours[i-1], ours[i], a[ours[i-1]], a[ours[i]])
		}
	}
	if len(ours) < atLeast {
		t.Errorf("only %d ranks were compared", len(ours))
	}
}

func theirDeck(ours []game.Card) (deck game.Deck[cardrank.Card]) {
	for _, c := range ours {
		deck = append(deck, cardrank.FromString(c.String()))
	}
	return deck
}

func eachFive(faces []int, below int, visit func([]int)) {
	if len(faces) == 5 {
		visit(faces)
		return
	}
	for face := range below {
		eachFive(append(faces, face), face, visit)
	}
}

// Where cardrank gives a rank from the limit up, the hand is left out. For razz that is the
// paired hands, which cardrank orders with aces high. So is A-5-4-3-2 of one suit in
// deuce-to-seven, which cardrank does not take for the lowest flush with an ace.
func TestEveryFiveCardsOfTheOtherRankings(t *testing.T) {
	steelWheel := poker.Evaluate(poker.SetOf(0, 4, 8, 12, 48))
	for name, c := range map[string]struct {
		ours     poker.Ranking
		lowest   game.Rank
		theirs   cardrank.RankFunc
		limit    cardrank.EvalRank
		distinct int
	}{
		"short deck":      {poker.ShortDeck{}, game.Six, cardrank.RankShort, cardrank.Invalid, 1404},
		"deuce to seven":  {poker.DeuceToSeven{}, game.Two, cardrank.RankLowball, cardrank.Invalid, 7461},
		"ace to five":     {poker.AceToFive{}, game.Two, cardrank.RankRazz, cardrank.AceFiveLow, 1287},
		"eight or better": {poker.EightOrBetter{}, game.Two, cardrank.RankEightOrBetter, 1 << 8, 56},
	} {
		t.Run(name, func(t *testing.T) {
			deck, seen := poker.Variant{Lowest: c.lowest}.Deck(), agreement{}
			same := theirDeck(deck)
			eachFive(nil, len(deck), func(f []int) {
				cards := poker.SetOf(deck.Cards(f)...)
				theirs := c.theirs(same[f[0]], same[f[1]], same[f[2]], same[f[3]], same[f[4]])
				if theirs < c.limit && (c.ours != poker.DeuceToSeven{} || poker.Evaluate(cards) != steelWheel) {
					seen.note(t, deck.Cards(f), c.ours.Rank(cards, 0), theirs)
				}
			})
			seen.checkOrder(t, c.distinct)
		})
	}
}

func TestRandomOmahaHands(t *testing.T) {
	deck, random := game.Standard(), rand.New(rand.NewPCG(1, 1))
	same, highs, lows := theirDeck(deck), agreement{}, agreement{}
	for range 100_000 {
		faces := random.Perm(len(deck))[:9]
		own, board := poker.SetOf(deck.Cards(faces[:4])...), poker.SetOf(deck.Cards(faces[4:])...)
		theirs := cardrank.OmahaHiLo.Eval(same.Cards(faces[:4]), same.Cards(faces[4:]))
		highs.note(t, deck.Cards(faces), poker.TwoAndThree{Ranking: poker.High{}}.Rank(own, board), theirs.HiRank)
		lows.note(t, deck.Cards(faces), poker.TwoAndThree{Ranking: poker.EightOrBetter{}}.Rank(own, board), theirs.LoRank)
	}
	highs.checkOrder(t, 4000)
	lows.checkOrder(t, 57)
}
