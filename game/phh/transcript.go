package phh

import (
	"slices"

	"example.com/mentalpoker/game/poker"
)

// A transcript is a history being written, with a replay of it so far. The replay says when
// a player that has forfeited would have had to act.
type transcript struct {
	*History
	table *table
	gone  []int // the players that have forfeited
	err   error
}

func newTranscript(h *History, variant *poker.Variant) *transcript {
	t := &transcript{History: h}
	setup, err := h.setup(variant, 0)
	if err == nil {
		setup, _ = asPosted(setup)
		t.table, err = newTable(variant, setup, 0)
	}
	t.err = err
	return t
}

func (t *transcript) follow(l line) {
	if l.forfeit {
		t.gone = append(t.gone, l.player)
	} else {
		t.write(l.text)
	}
	for t.err == nil {
		text := t.dueFromTheGone()
		if text == "" {
			return
		}
		t.write(text)
	}
}

const putOut = " # put out of the table"

// dueFromTheGone returns the least that a player who has forfeited can do, if the hand
// now awaits one.
func (t *transcript) dueFromTheGone() string {
	e := t.table.engine
	switch {
	case t.table.open && slices.Contains(t.gone, e.Turn()):
		return says(e.Turn(), fold) + putOut
	case slices.Contains(t.gone, e.Drawer()):
		return says(e.Drawer(), discard) + putOut
	case e.Drawer() == poker.Nobody && slices.Contains(t.gone, e.Receiver()):
		return dealsTo(e.Receiver(), unknownCards(e.Owed(e.Receiver())))
	}
	return ""
}

// muckTheGone ends the history with a muck by each player who forfeited and never had a turn.
func (t *transcript) muckTheGone() {
	for _, player := range t.gone {
		if t.err == nil && t.table.engine.Account(player).Status == poker.Live && !t.table.won() {
			t.write(says(player, showOrMuck) + putOut)
		}
	}
}

func (t *transcript) write(text string) {
	if t.err != nil {
		return
	}
	t.Actions = append(t.Actions, text)
	a, err := parseAction(text, len(t.StartingStacks))
	if err == nil {
		err = t.table.apply(a)
	}
	t.err = err
}
