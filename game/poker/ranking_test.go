package poker_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
)

func set(t *testing.T, cards string) poker.CardSet { return poker.SetOf(pokertest.Cards(t, cards)...) }

// Each list goes from the worst hand to the best. A slash parts a seat's cards from the board.
func TestTheOrderAndNamesOfEachRanking(t *testing.T) {
	for ranking, hands := range map[poker.Ranking][]string{
		poker.High{}: {"2c3c4c5c7c7d / 7h7s9d: four of a kind, sevens"},
		poker.TwoAndThree{Ranking: poker.High{}}: {
			"Ah3c4d8s / 2h7h9hJhKc: ace high", "AcAdAhAs / 2c7d9hJsKc: one pair, aces",
			"AcKd3h4s / 9c9d9h9s2c: three of a kind, nines", "Ah3h4d8s / 2h7h9hJcKc: flush, ace high",
		},
		poker.TwoAndThree{Ranking: poker.EightOrBetter{}}: {"Ac2d3h4s / 6c7d8hKsKc: 8-7-6-2-A", "Ac2d3hKs / As4c5d9hTs: 5-4-3-2-A"},
		poker.ShortDeck{}: {
			"AcAdAh6s7c: three of a kind, aces", "Ac6d7h8s9c AdAh: straight, nine high", "Ac6d7h8s9cTd: straight, ten high",
			"AcAdAhKsKc: full house, aces full of kings", "6c7c8c9cJc: flush, jack high", "6c6d6h6s7c: four of a kind, sixes",
			"Ac6c7c8c9c Kc: straight flush, nine high",
		},
		poker.DeuceToSeven{}: {
			"Ac2c3c4c5c: flush, ace high", "7c2c3c4c5c: flush, seven high", "2c3d4h5s6c: straight, six high", "2c2d3h4s5c: one pair, twos",
			"Ac2d3h4s6c: A-6-4-3-2", "Ac2d3h4s5c: A-5-4-3-2", "KcQdJhTs8c: K-Q-J-T-8", "7c6d4h3s2c: 7-6-4-3-2", "7c5d4h3s2c: 7-5-4-3-2",
		},
		poker.AceToFive{}: {
			"KcKdKhKsQc: four of a kind, kings", "2c2d2h2s3c3d3h: full house, twos full of threes", "2c2d2h2s3c4d: three of a kind, twos",
			"AcAd2h2s3c3d3h: two pair, aces and twos", "2c2d3h4s5c: one pair, twos", "AcAdKhKsQcQdJc: one pair, aces",
			"KcQdJhTs9c: K-Q-J-T-9", "6c5d4h3s2c: 6-5-4-3-2", "Ac2c3c4c5c KdAh: 5-4-3-2-A",
		},
		poker.Badugi{}: {
			"KcKdKhKs: one card, K", "Ac2c3c4c: one card, A", "Ac2d3c4d: two cards, 2-A", "2c2dAc3h: three cards, 3-2-A",
			"KcQdJhTs: badugi, K-Q-J-T", "8c7d2hAs: badugi, 8-7-2-A", "8c6d5h4s: badugi, 8-6-5-4", "4c3d2hAs: badugi, 4-3-2-A",
		},
	} {
		var last poker.Strength
		for _, hand := range hands {
			cards, want, _ := strings.Cut(hand, ": ")
			own, board, _ := strings.Cut(cards, "/")
			strength := ranking.Rank(set(t, own), set(t, board))
			if strength <= last || ranking.Name(strength) != want {
				t.Errorf("%T: %s is %s (%d), after %d", ranking, cards, ranking.Name(strength), strength, last)
			}
			last = strength
		}
	}
}

func TestCardsThatMakeNoHand(t *testing.T) {
	low := poker.EightOrBetter{}
	for _, c := range []struct {
		ranking    poker.Ranking
		own, board string
	}{
		{poker.High{}, "AcAd", "AhAs"}, {poker.AceToFive{}, "Ac2d3h4s", ""}, {poker.DeuceToSeven{}, "2d3h4s7c", ""}, {poker.Badugi{}, "", ""},
		{low, "Ac2d3h4s9c4dKh", ""}, {poker.TwoAndThree{Ranking: low}, "AcKdQhJs", "2c3d4h5s6c"}, {poker.TwoAndThree{Ranking: low}, "Ac2d3h4s", "5c6dKhQsJc"},
	} {
		if strength := c.ranking.Rank(set(t, c.own), set(t, c.board)); strength != 0 {
			t.Errorf("%T makes %s of %s with %s", c.ranking, c.ranking.Name(strength), c.own, c.board)
		}
	}
}

// count ranks every hand of some size from the top of the deck, and counts them by the start of their names.
func count(ranking poker.Ranking, size int, lowest game.Rank) (hands map[string]int, distinct int) {
	byStrength := map[poker.Strength]int{}
	eachHand(0, 52-game.NewCard(lowest, 0), size, func(cards poker.CardSet) { byStrength[ranking.Rank(cards<<lowest, 0)]++ })
	delete(byStrength, 0)
	hands = map[string]int{}
	for strength, n := range byStrength {
		kind, _, named := strings.Cut(strings.Replace(ranking.Name(strength), "royal flush", "straight flush,", 1), ",")
		if !named {
			kind = "no pair"
		}
		hands[kind] += n
	}
	return hands, len(byStrength)
}

// The figures are worked out by counting, and not by any ranking.
func TestCountsOfEachRanking(t *testing.T) {
	const suits, offsuit = 4 * 4 * 4 * 4 * 4, 4*4*4*4*4 - 4
	check := func(ranking poker.Ranking, size int, lowest game.Rank, wantDistinct int, want map[string]int) {
		hands, distinct := count(ranking, size, lowest)
		maps.DeleteFunc(hands, func(kind string, _ int) bool { return want[kind] == 0 })
		if distinct != wantDistinct || !maps.Equal(hands, want) {
			t.Errorf("%T has %d ranks: %v", ranking, distinct, hands)
		}
	}
	// Nine ranks give 126 sets of five, of which six are straights.
	check(poker.ShortDeck{}, 5, game.Six, 2*126+504+2*252+2*72, map[string]int{
		"straight flush": 6 * 4, "four of a kind": 9 * 32, "flush": 120 * 4, "full house": 72 * 24, "straight": 6 * offsuit,
		"three of a kind": 252 * 64, "two pair": 252 * 144, "one pair": 504 * 384, "no pair": 120 * offsuit,
	})
	// Any set of one to four ranks is a hand, and there are 24 ways to suit a badugi.
	check(poker.Badugi{}, 4, game.Two, 715+286+78+13, map[string]int{"badugi": 715 * 24, "one card": 4*715 + 13})
	if pokertest.Scale(true, false) {
		return
	}
	// Thirteen ranks give 1,287 sets of five, and eight give 56.
	check(poker.DeuceToSeven{}, 5, game.Two, 7462, map[string]int{
		"straight flush": 9 * 4, "flush": 1278 * 4, "straight": 9 * offsuit, "no pair": 1278 * offsuit,
	})
	check(poker.AceToFive{}, 5, game.Two, 1287+2860+2*858+2*156, map[string]int{"no pair": 1287 * suits, "one pair": 2860 * 384})
	check(poker.EightOrBetter{}, 5, game.Two, 56, map[string]int{"no pair": 56 * suits})
}

func TestMoreCardsRankAsTheirBestFive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for ranking, lowest := range map[poker.Ranking]game.Rank{
		poker.High{}: game.Six, poker.ShortDeck{}: game.Six, poker.AceToFive{}: game.Ten, poker.EightOrBetter{}: game.Two, poker.DeuceToSeven{}: game.Two,
	} {
		deck := poker.Variant{Lowest: lowest}.Deck()
		for i := range 3000 {
			cards := deck.Cards(random.Perm(len(deck))[:6+i%3])
			var fewer []poker.Strength
			for _, c := range cards {
				fewer = append(fewer, ranking.Rank(poker.SetOf(cards...)&^poker.SetOf(c), 0))
			}
			if got := ranking.Rank(poker.SetOf(cards...), 0); got != slices.Max(fewer) {
				t.Fatalf("%T: %v is %d, but %d with a card fewer", ranking, cards, got, slices.Max(fewer))
			}
		}
	}
}

func TestWhatTheBotKeepsInLowball(t *testing.T) {
	for _, c := range []struct {
		keeper     poker.Keeper
		draws      int
		hand, want string
	}{
		{poker.DeuceToSeven{}, 3, "2c3d5h7s8c", "2c3d5h7s8c"}, {poker.DeuceToSeven{}, 3, "2c3d5h7sTc", "2c3d5h7s"},
		{poker.DeuceToSeven{}, 1, "2c3d5h7sTc", "2c3d5h7sTc"}, {poker.DeuceToSeven{}, 1, "2c3d4h5s6c", "2c3d4h5s"},
		{poker.DeuceToSeven{}, 2, "2c2d7hAsKc", "2c7h"}, {poker.AceToFive{}, 1, "AcAd4h9sKc", "Ac4h"},
		{poker.Badugi{}, 3, "Ac2d3hKs", "Ac2d3h"}, {poker.Badugi{}, 1, "Ac2d3hKs", "Ac2d3hKs"}, {poker.Badugi{}, 2, "Ac2c2d7h", "Ac2d7h"},
	} {
		if got := c.keeper.Keep(set(t, c.hand), c.draws); got != set(t, c.want) {
			t.Errorf("%T keeps %v of %s", c.keeper, got.Cards(), c.hand)
		}
	}
}
