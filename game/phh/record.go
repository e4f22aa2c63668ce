package phh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// ErrInexpressible reports a hand that the format has no actions for.
var ErrInexpressible = errors.New("PHH cannot express it")

// A Recorder makes histories of a hold'em table's public events. Cards that were
// never shown are "??", whichever seat it listens from.
type Recorder struct {
	// Hand is given each hand as it ends, or its Number and ErrInexpressible.
	Hand func(*History, error)

	updates []poker.Update
}

// Observe is a [protocol.Observer].
func (r *Recorder) Observe(_ protocol.View, event protocol.Event) {
	switch event := event.(type) {
	case poker.Update:
		if event.Kind == poker.Began {
			r.updates = r.updates[:0]
		}
		r.updates = append(r.updates, event)
	case poker.Result:
		r.Hand(record(r.updates, event))
	}
}

// A transcript is a history being written, with a replay of it so far.
type transcript struct {
	*History
	table *table
	gone  []int // the players that have forfeited
	err   error
}

func record(updates []poker.Update, result poker.Result) (*History, error) {
	h, seats := outline(updates[0].Setup, result)
	if result.Void != "" {
		return h, fmt.Errorf("%w: the hand is void", ErrInexpressible)
	}
	t := transcript{History: h}
	t.table, t.err = newTable(h, 0)
	for player, seat := range seats {
		hole := strings.Repeat(unknownCard, holdem.HoleCards)
		if shown := result.State.Seats[seat].Shown; shown != nil {
			hole = run(shown)
		}
		t.write(fmt.Sprintf("d %s %s %s", dealHole, playerName(player), hole))
	}
	for _, u := range updates {
		t.follow(u, slices.Index(seats, u.Seat))
	}
	for _, player := range t.gone {
		if t.err == nil && t.table.betting.Account(player).Status == poker.Live && !t.table.won() {
			t.write(fmt.Sprintf("%s %s # put out of the table", playerName(player), showOrMuck))
		}
	}
	if outcome, err := h.Replay(); t.err != nil || err != nil || outcome.Mismatch != "" {
		return h, fmt.Errorf("%w: a seat was put out where no fold or muck has the same effect", ErrInexpressible)
	}
	return h, nil
}

// outline returns a history without its actions, and the table's seat for each player.
func outline(setup poker.Setup, result poker.Result) (*History, []int) {
	h := &History{
		Number: result.Hand, ID: strconv.Itoa(result.Hand), Variant: NoLimitHoldem,
		TrimAntes: setup.TrimAntes, MinBet: &Amount{Units: setup.MinBet},
	}
	var seats []int
	for i := range setup.Seats {
		if seat := (setup.Button + 1 + i) % len(setup.Seats); setup.Seats[seat].Stack > 0 {
			seats = append(seats, seat)
			h.StartingStacks = append(h.StartingStacks, Amount{Units: setup.Seats[seat].Stack})
			h.FinishingStacks = append(h.FinishingStacks, Amount{Units: result.Stacks[seat]})
			h.Players, h.Seats = append(h.Players, result.State.Who(seat)), append(h.Seats, seat+1)
		}
	}
	for _, seat := range poker.BlindOrder(seats) {
		h.Antes = append(h.Antes, Amount{Units: setup.Seats[seat].Ante})
		h.Blinds = append(h.Blinds, Amount{Units: setup.Seats[seat].Blind})
	}
	return h, seats
}

func (t *transcript) follow(u poker.Update, player int) {
	name := playerName(player)
	switch {
	case u.Kind == poker.Acted && u.Action.Verb == poker.Raise:
		t.write(fmt.Sprintf("%s %s %d", name, betOrRaise, u.Action.To))
	case u.Kind == poker.Acted && u.Action.Verb == poker.Call:
		t.write(fmt.Sprintf("%s %s", name, checkOrCall))
	case u.Kind == poker.Acted:
		t.write(fmt.Sprintf("%s %s", name, fold))
	case u.Kind == poker.Turned:
		t.write(fmt.Sprintf("d %s %s", dealBoard, run(u.Cards)))
	case u.Kind == poker.Showed:
		t.write(fmt.Sprintf("%s %s %s", name, showOrMuck, run(u.Cards)))
	case u.Kind == poker.Muck:
		t.write(fmt.Sprintf("%s %s", name, showOrMuck))
	case u.Kind == poker.Forfeit:
		t.gone = append(t.gone, player)
	}
	// The format has no forfeit, so a seat that is out folds when its turn comes.
	for t.err == nil && t.table.open && slices.Contains(t.gone, t.table.betting.Turn()) {
		t.write(fmt.Sprintf("%s %s # put out of the table", playerName(t.table.betting.Turn()), fold))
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

func run(cards []game.Card) (text string) {
	for _, c := range cards {
		text += c.String()
	}
	return text
}
