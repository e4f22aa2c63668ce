package phh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// ErrUnfinished reports a history whose actions stop at a forfeit or a void, which
// the format cannot express. The rest of the hand is there as commentary, and the
// finishing stacks are true, but it does not replay.
var ErrUnfinished = errors.New("PHH has no actions for the rest of the hand")

// A Recorder makes histories of a hold'em table's public events. Cards that were
// never shown are "??", whichever seat it listens from.
type Recorder struct {
	// Hand is given every hand as it ends, and either nil or ErrUnfinished.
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
		if h, ok := withFolds(r.updates, event); ok {
			r.Hand(h, nil)
		} else {
			r.Hand(withCommentary(r.updates, event), ErrUnfinished)
		}
	}
}

// withFolds writes a forfeit as a fold or a muck, and reports whether that replays to
// the true stacks.
func withFolds(updates []poker.Update, result poker.Result) (*History, bool) {
	h, seats := outline(updates[0].Setup, result)
	t := transcript{History: h}
	t.table, t.err = newTable(h, 0)
	for _, text := range holeCards(seats, result) {
		t.write(text)
	}
	for _, u := range updates {
		t.follow(u, slices.Index(seats, u.Seat))
	}
	for _, player := range t.gone {
		if t.err == nil && t.table.betting.Account(player).Status == poker.Live && !t.table.won() {
			t.write(putOut(player, showOrMuck))
		}
	}
	outcome, err := h.Replay()
	return h, result.Void == "" && t.err == nil && err == nil && outcome.Mismatch == ""
}

// withCommentary writes the actions up to the first forfeit, and the rest as commentary.
func withCommentary(updates []poker.Update, result poker.Result) *History {
	h, seats := outline(updates[0].Setup, result)
	h.Actions = holeCards(seats, result)
	prefix := ""
	for _, u := range updates {
		player := slices.Index(seats, u.Seat)
		if u.Kind == poker.Forfeit {
			prefix = "# "
			h.Actions = append(h.Actions, fmt.Sprintf("# %s is put out of the table, and %s", playerName(player), u.Deed()))
		} else if text := spell(u, player); text != "" {
			h.Actions = append(h.Actions, prefix+text)
		}
	}
	if result.Void != "" {
		h.Actions = append(h.Actions, "# the hand is void")
	}
	return h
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
