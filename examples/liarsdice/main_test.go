package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

var ending = regexp.MustCompile(`Seat (\d) bids (\d+) × (\w+)\. Seat (\d) calls it a lie\.((?: Seat \d shows [\d ]+\.)+) The dice show (\d+) × \w+\. Seat (\d) loses`)

func TestWhoeverIsWrongLosesADie(t *testing.T) {
	for _, bot := range []protocol.Player{definition().Bot, nil} {
		d := definition()
		d.Bot = bot
		match, setup := exampletest.Bots(t, d, map[string]string{"players": "3", "dice": "2"})
		story := exampletest.Story(t, match, setup)
		rounds := ending.FindAllStringSubmatch(story, -1)
		if len(rounds) < 4 || len(rounds) != strings.Count(story, "Hand ") || !strings.HasSuffix(story, "wins the game.") {
			t.Fatalf("%d rounds: %s", len(rounds), story)
		}
		for _, round := range rounds {
			bidder, bid, name, caller, shown, loser := round[1], round[2], round[3], round[4], round[5], round[7]
			values := regexp.MustCompile(`Seat \d`).ReplaceAllString(shown, "")
			found := ""
			for face := range faceNames {
				if faceNames[face] == name {
					found = fmt.Sprint(strings.Count(values, fmt.Sprint(face)))
				}
			}
			if found != round[6] || loser != map[bool]string{true: caller, false: bidder}[found >= bid] {
				t.Error(round[0])
			}
		}
	}
}

func TestABidMustRise(t *testing.T) {
	q := turn{Bid: bid{2, 4}, Dice: 3}
	for legal, moves := range map[bool][]protocol.Move{
		true:  {{}, {2, 5}, {3, 1}},
		false: {{2, 4}, {2, 3}, {1, 6}, {4, 1}, {3, 0}, {3, 7}, {3}},
	} {
		for _, move := range moves {
			if _, err := q.Check(move); legal != (err == nil) {
				t.Errorf("%v: %v", move, err)
			}
		}
	}
	if _, err := (turn{Dice: 3}).Check(nil); err == nil {
		t.Error("a seat can call before any bid")
	}
}

func TestADropoutLosesAllItsDice(t *testing.T) {
	_, setup := exampletest.Bots(t, definition(), map[string]string{"players": "2", "dice": "2"})
	err := protocoltest.EachDropout(t.Context(), setup, 0, liarsDice, func(run protocoltest.Result[winner]) error {
		if run.Audit.Verdict != protocol.VerdictTimeouts || run.Audit.Result != 1 {
			return fmt.Errorf("%s, and %v", run.Audit.Verdict, run.Audit.Result)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
