package phh

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
)

// A transcript is a history being written, with a replay of it so far.
type transcript struct {
	*History
	table *table
	gone  []int // the players that have forfeited
	err   error
}

func (t *transcript) follow(u poker.Update, player int) {
	if u.Kind == poker.Forfeit {
		t.gone = append(t.gone, player)
	} else if text := spell(u, player); text != "" {
		t.write(text)
	}
	for t.err == nil && t.table.open && slices.Contains(t.gone, t.table.betting.Turn()) {
		t.write(putOut(t.table.betting.Turn(), fold))
	}
}

func (t *transcript) write(text string) {
	if t.err != nil {
		return
	}
	t.Actions = append(t.Actions, text)
	var a action
	if a, t.err = parseAction(text, len(t.StartingStacks)); t.err == nil {
		t.err = t.table.apply(a)
	}
}

func holeCards(seats []int, result poker.Result) (actions []string) {
	for player, seat := range seats {
		hole := strings.Repeat(unknownCard, holdem.HoleCards)
		if shown := result.State.Seats[seat].Shown; shown != nil {
			hole = run(shown)
		}
		actions = append(actions, fmt.Sprintf("d %s %s %s", dealHole, playerName(player), hole))
	}
	return actions
}

// spell returns the action for an update, or nothing if the format has none.
func spell(u poker.Update, player int) string {
	switch name := playerName(player); {
	case u.Kind == poker.Acted && u.Action.Verb == poker.Raise:
		return fmt.Sprintf("%s %s %d", name, betOrRaise, u.Action.To)
	case u.Kind == poker.Acted && u.Action.Verb == poker.Call:
		return fmt.Sprintf("%s %s", name, checkOrCall)
	case u.Kind == poker.Acted:
		return fmt.Sprintf("%s %s", name, fold)
	case u.Kind == poker.Turned:
		return fmt.Sprintf("d %s %s", dealBoard, run(u.Cards))
	case u.Kind == poker.Showed:
		return fmt.Sprintf("%s %s %s", name, showOrMuck, run(u.Cards))
	case u.Kind == poker.Muck:
		return fmt.Sprintf("%s %s", name, showOrMuck)
	}
	return ""
}

func putOut(player int, as code) string {
	return fmt.Sprintf("%s %s # put out of the table", playerName(player), as)
}

func run(cards []game.Card) (text string) {
	for _, c := range cards {
		text += c.String()
	}
	return text
}
