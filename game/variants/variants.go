// Package variants describes the usual kinds of poker: the eleven of the PHH format, and
// five-card draw. Each function returns a new description, which may be changed to make
// another variant; give that one a Name of its own, and no Code.
package variants

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
)

// All returns every variant.
func All() []poker.Variant {
	return []poker.Variant{
		holdem.Variant(), LimitHoldem(), ShortDeck(), Omaha(), OmahaHiLo(),
		Stud(), StudHiLo(), Razz(), draw.Variant(), SingleDraw(), TripleDraw(), Badugi(),
	}
}

// LimitHoldem is fixed-limit Texas hold'em.
func LimitHoldem() poker.Variant {
	return poker.Variant{
		Name: "limit-holdem", Version: 1, Title: "Limit hold'em", Code: "FT", MaxSeats: 10, UsualSeats: 6,
		Rounds: flopRounds(2), Limit: poker.FixedLimit, Ranking: poker.High{},
	}
}

// ShortDeck is no-limit hold'em without the twos to fives.
func ShortDeck() poker.Variant {
	return poker.Variant{
		Name: "short-deck", Version: 1, Title: "Short-deck hold'em", Code: "NS", MaxSeats: 10, UsualSeats: 6,
		Lowest: game.Six, Rounds: flopRounds(2), Ranking: poker.ShortDeck{},
	}
}

// Omaha is pot-limit Omaha.
func Omaha() poker.Variant {
	return poker.Variant{
		Name: "omaha", Version: 1, Title: "Pot-limit Omaha", Code: "PO", MaxSeats: 10, UsualSeats: 6,
		Rounds: flopRounds(4), Limit: poker.PotLimit, Ranking: poker.TwoAndThree{Ranking: poker.High{}},
	}
}

// OmahaHiLo is fixed-limit Omaha, with half of the pot for a low of eight or better.
func OmahaHiLo() poker.Variant {
	return poker.Variant{
		Name: "omaha-hi-lo", Version: 1, Title: "Omaha hi-lo", Code: "FO/8", MaxSeats: 10, UsualSeats: 6,
		Rounds: flopRounds(4), Limit: poker.FixedLimit,
		Ranking: poker.TwoAndThree{Ranking: poker.High{}}, Low: poker.TwoAndThree{Ranking: poker.EightOrBetter{}},
	}
}

// Stud is fixed-limit seven-card stud.
func Stud() poker.Variant {
	return poker.Variant{
		Name: "stud", Version: 1, Title: "Seven-card stud", Code: "F7S", MaxSeats: 8, UsualSeats: 6,
		Rounds: studRounds(), Opening: poker.ByHighCards, Limit: poker.FixedLimit, Ranking: poker.High{},
	}
}

// StudHiLo is stud, with half of the pot for a low of eight or better.
func StudHiLo() poker.Variant {
	return poker.Variant{
		Name: "stud-hi-lo", Version: 1, Title: "Stud hi-lo", Code: "F7S/8", MaxSeats: 8, UsualSeats: 6,
		Rounds: studRounds(), Opening: poker.ByHighCards, Limit: poker.FixedLimit,
		Ranking: poker.High{}, Low: poker.EightOrBetter{},
	}
}

// Razz is stud in which the lowest hand wins, with aces low.
func Razz() poker.Variant {
	return poker.Variant{
		Name: "razz", Version: 1, Title: "Razz", Code: "FR", MaxSeats: 8, UsualSeats: 6,
		Rounds: studRounds(), Opening: poker.ByLowCards, Limit: poker.FixedLimit, Ranking: poker.AceToFive{},
	}
}

// SingleDraw is no-limit deuce-to-seven lowball, with one draw.
func SingleDraw() poker.Variant {
	return poker.Variant{
		Name: "single-draw", Version: 1, Title: "2-7 single draw", Code: "N2L1D", MaxSeats: 7, UsualSeats: 4,
		Rounds: draw.Variant().Rounds, Ranking: poker.DeuceToSeven{},
	}
}

// TripleDraw is fixed-limit deuce-to-seven lowball, with three draws.
func TripleDraw() poker.Variant {
	return poker.Variant{
		Name: "triple-draw", Version: 1, Title: "2-7 triple draw", Code: "F2L3D", MaxSeats: 6, UsualSeats: 4,
		Rounds: threeDraws(5), Limit: poker.FixedLimit, Ranking: poker.DeuceToSeven{},
	}
}

// Badugi is fixed-limit badugi, with four cards and three draws.
func Badugi() poker.Variant {
	return poker.Variant{
		Name: "badugi", Version: 1, Title: "Badugi", Code: "FB", MaxSeats: 8, UsualSeats: 4,
		Rounds: threeDraws(4), Limit: poker.FixedLimit, Ranking: poker.Badugi{},
	}
}

// flopRounds returns hold'em's rounds, with some number of hole cards.
func flopRounds(holeCards int) []poker.Round {
	rounds := holdem.Variant().Rounds
	rounds[0].Down = holeCards
	return rounds
}

func studRounds() []poker.Round {
	return []poker.Round{
		{Street: "third street", Down: 2, Up: 1},
		{Street: "fourth street", Up: 1},
		{Street: "fifth street", Up: 1, BigBet: true},
		{Street: "sixth street", Up: 1, BigBet: true},
		{Street: "seventh street", Down: 1, BigBet: true},
	}
}

func threeDraws(cards int) []poker.Round {
	return []poker.Round{
		{Street: "before the draws", Down: cards},
		{Draw: "first draw", Street: "after the first draw"},
		{Draw: "second draw", Street: "after the second draw", BigBet: true},
		{Draw: "last draw", Street: "after the last draw", BigBet: true},
	}
}
