package phh_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
)

// limit writes a history with bets of 2 and 4.
func limit(variant, stacks, actions string) string {
	return hand(stacks, actions, "variant = '"+variant+"'", "small_bet = 2", "big_bet = 4", "# min_bet = ")
}

// stud writes a history with an ante of 1, a bring-in of 3, and bets of 10 and 20.
func stud(variant, stacks, actions string, fields ...string) string {
	antes := "antes = [1" + strings.Repeat(", 1", strings.Count(stacks, ",")) + "]"
	return hand(stacks, actions, append(fields, "variant = '"+variant+"'", antes, "bring_in = 3", "small_bet = 10", "big_bet = 20",
		"# min_bet = ", "# blinds_or_straddles = ")...)
}

const (
	third      = "d dh p1 AhAdKs, d dh p2 3c5dKd, d dh p3 QhQd2c, "
	tiedFourth = third + "p3 pb, p1 cc, p2 cc, d dh p1 9c, d dh p2 9d, d dh p3 4h, "
	badugiDeal = "d dh p1 ????????, d dh p2 Ac2d3hKs, d dh p3 5c6d7h8s, "
	toTheDraw  = badugiDeal + "p3 cc, p1 f, p2 cc, "
	omahaDeal  = "d dh p1 Ac2cKdQd, d dh p2 KsKh9s9h, d dh p3 QsQhJsJh, "
)

func TestLegalHandsOfOtherVariants(t *testing.T) {
	shortBringIn := third + "p3 pb, p1 cc, p2 cc, d dh p1 9c, d dh p2 8d, d dh p3 4h, p1 cbr 10, p2 f, " +
		"d dh p1 7c, d dh p3 5h, d dh p1 7d, d dh p3 9h, d dh p1 Jc, d dh p3 Js"
	for name, c := range map[string][2]string{
		"the bring-in may raise a completion": {stud("F7S", deep, third+"p3 pb, p1 cbr 10, p2 f, p3 cbr 20, p1 f"), "[89 99 112]"},
		"a short bring-in called as posted":   {stud("F7S", "100, 100, 2", shortBringIn), "[104 98 0]"},
		"or in full":                          {stud("F7S", "100, 100, 2", shortBringIn, "finishing_stacks = [106, 96, 0]"), "[106 96 0] match"},
		"equal upcards open by position":      {stud("F7S", deep, tiedFourth+"p1 cbr 10, p2 f, p3 f"), "[108 96 96]"},
		"or by suit":                          {stud("F7S", deep, tiedFourth+"p2 cbr 10, p3 f, p1 f"), "[96 108 96]"},
		"unknown upcards":                     {stud("FR", deep, "d dh p1 ??????, d dh p2 ??????, d dh p3 ??????, p2 pb, p3 f, p1 f"), "[99 102 99]"},
		"a short all-in is completed":         {limit("FT", "100, 100, 3", known+"p3 cbr 3, p1 cbr 4, p2 f, "+board), "[105 98 0]"},
		"or raised":                           {limit("FT", "100, 100, 3", known+"p3 cbr 3, p1 cbr 5, p2 f, "+board), "[105 98 0]"},
		"a blind that covers all gets no turn": {
			hand("5, 1, 4", known+"p3 cc, "+board, "blinds_or_straddles = [-5, 2, 0]"), "[10 0 0]",
		},
		"a low that is not in the side pot": {
			limit("FO/8", "2, 4, 4", omahaDeal+"p3 cbr 4, p1 cc, p2 cc, d db 3c5d8h, d db Tc, d db 6d"), "[3 7 0]",
		},
		"discards named late": {
			limit("FB", deep, badugiDeal+"p3 f, p1 cc, p2 cc, p1 sd 9c??, d dh p1 ????, p2 sd, p1 cbr 2, p2 f"), "[102 98 100]",
		},
	} {
		if got := results(c[0]); got != "1: "+c[1] {
			t.Errorf("%s: got %s, want %s", name, got, c[1])
		}
	}
}

func TestIllegalActionsOfOtherVariants(t *testing.T) {
	for text, want := range map[string]string{
		stud("F7S", deep, third+"p1 pb"):                                              "it is p3's turn",
		stud("FR", deep, third+"p2 pb"):                                               "it is p1's turn",
		stud("F7S", deep, third+"p3 f"):                                               "must bring in or complete, and cannot fold",
		stud("F7S", deep, third+"p3 cc"):                                              "has nothing to call",
		stud("F7S", deep, third+"p3 pb, p1 pb"):                                       "no bring-in is due",
		stud("F7S", deep, third+"p3 pb, p1 cbr 13"):                                   "13 is not the fixed limit: the bet or raise is to 10",
		stud("F7S", deep, tiedFourth+"p3 cc"):                                         "it is p1's turn",
		stud("F7S", deep, third+"p3 pb, p1 cc, p2 cc, d db 9c"):                       `p1 has yet to be dealt its cards for "fourth street"`,
		stud("F7S", deep, third+"p3 pb, p1 cc, p2 f, d dh p2 9c"):                     "p2 has folded",
		stud("F7S", deep, third+"p3 pb, p1 cc, p2 f, d dh p1 9c8c"):                   "p1 is due 1 of these cards, not 2",
		strings.Replace(stud("F7S", deep, third), "bring_in", "#", 1):                 "bring_in is missing",
		strings.Replace(stud("F7S", deep, third), "= 3", "= 10", 1):                   "less than the small bet",
		strings.Replace(limit("FT", deep, known), "big_bet", "#", 1):                  "big_bet is missing",
		limit("FT", deep, known+"p3 cbr 4, p1 cbr 6, p2 cbr 8, p3 cbr 10, p1 cbr 12"): "has had its four bets and raises",
		limit("FB", deep, toTheDraw+"p3 sd"):                                          "it is p2's turn to discard or stand pat",
		limit("FB", deep, toTheDraw+"p2 sd Qs"):                                       "p2 was dealt other cards",
		limit("FB", deep, toTheDraw+"p2 sd ??????????"):                               "has 4 cards to discard, not 5",
		limit("FB", deep, toTheDraw+"p2 sd Ks, p3 sd, d dh p3 4s"):                    "p3 is due no cards",
		limit("FB", deep, toTheDraw+"p2 sd Ks, p3 sd, d dh p2 Ks"):                    "Ks appears twice",
		hand(deep, omahaDeal+"p3 cbr 8", "variant = 'PO'"):                            "8 is more than the pot limit, which is 7",
		hand(deep, "d dh p1 Ah5c", "variant = 'NS'"):                                  "5c is not in this variant's deck",
	} {
		wantError(t, text, want)
	}
}

// Eight players see sixth street, which leaves four cards.
func TestStudRunsOutOfCards(t *testing.T) {
	deck := game.Standard()
	var actions []string
	for player := range 8 {
		actions = append(actions, fmt.Sprintf("d dh p%d %v%v%v", player+1, deck[player], deck[8+player], deck[16+player]))
	}
	actions = append(actions, "p1 pb")
	for player := 1; player < 8; player++ {
		actions = append(actions, fmt.Sprintf("p%d cc", player+1))
	}
	for i, card := range deck[24:48] {
		actions = append(actions, fmt.Sprintf("d dh p%d %v", i%8+1, card))
	}
	toSeventh := strings.Join(actions, ", ")
	const stacks = "4, 4, 4, 4, 4, 4, 4, 4"
	if got := results(stud("F7S", stacks, toSeventh+", d db As")); got != "1: [0 0 0 0 0 0 0 32]" {
		t.Error(got)
	}
	wantError(t, stud("F7S", stacks, toSeventh+", d db Kc"), "Kc appears twice")
	wantError(t, stud("F7S", stacks, toSeventh+", d dh p1 Ac, d db As"), "p2 has yet to be dealt")
}
