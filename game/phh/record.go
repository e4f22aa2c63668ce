package phh

import (
	"errors"
	"slices"
	"strconv"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// ErrUnfinished reports a history whose actions stop at a forfeit or a void, which
// the format cannot express. The rest of the hand is there as commentary, and the
// finishing stacks are true, but it does not replay.
var ErrUnfinished = errors.New("PHH has no actions for the rest of the hand")

// A Recorder makes histories of a poker table's public events. Cards that were
// never shown are "??", whichever seat it listens from. The variant must have Rounds.
type Recorder struct {
	// Hand is given every hand as it ends, and either nil or ErrUnfinished. A hand that
	// was called off before anything was staked has no history.
	Hand func(*History, error)

	setup   poker.Setup
	updates []poker.Update
}

// Observe is a [protocol.Observer].
func (r *Recorder) Observe(_ protocol.View, event protocol.Event) {
	switch event := event.(type) {
	case poker.Update:
		if event.Kind == poker.Began || event.Kind == poker.Posted {
			r.setup, r.updates = event.Setup, r.updates[:0]
		}
		r.updates = append(r.updates, event)
	case poker.Result:
		if event.CalledOff || len(event.State.Variant.Rounds) == 0 {
			return
		}
		hand := recorded{setup: r.setup, seats: r.setup.Clockwise(), updates: r.updates, result: event}
		if h, ok := hand.withFolds(); ok {
			r.Hand(h, nil)
		} else {
			r.Hand(hand.withCommentary(), ErrUnfinished)
		}
	}
}

// recorded is all that a table told of one hand.
type recorded struct {
	setup poker.Setup
	// seats has the table's seat for each player.
	seats   []int
	updates []poker.Update
	result  poker.Result
}

// withFolds writes a forfeit as a fold or a muck, and reports whether that replays to
// the true stacks.
func (r recorded) withFolds() (*History, bool) {
	h, variant := r.outline(), r.result.State.Variant
	lines := r.lines()
	if post, ok := r.coveringPost(); ok {
		lines = post.apply(h, lines)
	}
	t := newTranscript(h, variant)
	for _, l := range lines {
		t.follow(l)
	}
	t.muckTheGone()
	outcome, err := h.ReplayAs(variant)
	return h, r.result.Void == "" && t.err == nil && err == nil && outcome.Mismatch == ""
}

// withCommentary writes the actions up to the first forfeit, and the rest as commentary.
func (r recorded) withCommentary() *History {
	h, prefix := r.outline(), ""
	for _, l := range r.lines() {
		if l.forfeit {
			prefix = "# "
		}
		h.Actions = append(h.Actions, prefix+l.text)
	}
	if r.result.Void != "" {
		h.Actions = append(h.Actions, "# the hand is void")
	}
	return h
}

// outline returns a history without its actions.
func (r recorded) outline() *History {
	setup, result, variant := r.setup, r.result, r.result.State.Variant
	h := &History{Number: result.Hand, ID: strconv.Itoa(result.Hand), Variant: codeOf(variant), TrimAntes: setup.TrimAntes}
	if variant.Limit == poker.FixedLimit {
		h.SmallBet, h.BigBet = &Amount{Units: setup.MinBet}, &Amount{Units: setup.BigBet}
	} else {
		h.MinBet = &Amount{Units: setup.MinBet}
	}
	for _, seat := range r.seats {
		h.StartingStacks = append(h.StartingStacks, Amount{Units: setup.Seats[seat].Stack})
		h.FinishingStacks = append(h.FinishingStacks, Amount{Units: result.Stacks[seat]})
		h.Players, h.Seats = append(h.Players, result.State.Who(seat)), append(h.Seats, seat+1)
	}
	for _, seat := range poker.BlindOrder(r.seats) {
		stake := setup.Seats[seat]
		blind := stake.Blind + stake.Post
		if stake.Blind == 0 {
			blind = -stake.Post
		}
		h.Antes, h.Blinds = append(h.Antes, Amount{Units: stake.Ante}), append(h.Blinds, Amount{Units: blind})
	}
	if variant.Opening != poker.ByPosition {
		h.Blinds, h.BringIn = nil, &Amount{Units: setup.BringIn}
	}
	return h
}

// An addedPost is one that a history adds where a blind was short. At a table the others
// must call that blind in full, but PokerKit has them call only what was posted. So the
// first player who put in the full amount is written as having posted it, which leaves
// every turn and every stack as it was.
type addedPost struct {
	player int
	// blind is the player's new entry among the blinds. It is negative, as for a newcomer.
	blind poker.Chips
	// noTurn says that with the post made, the player has nothing left to decide.
	noTurn bool
}

// coveringPost returns the added post that the hand needs, if it needs one.
func (r recorded) coveringPost() (post addedPost, needed bool) {
	var full, posted, highest poker.Chips
	for _, seat := range r.seats {
		full, posted = max(full, r.setup.Seats[seat].Blind), max(posted, r.updates[0].State.Seats[seat].Bet)
	}
	var first poker.Update
	for _, u := range r.updates {
		if u.Kind != poker.Acted || u.State.Round > 0 {
			continue
		}
		if bet := min(u.State.Seats[u.Seat].Bet, full); bet > highest {
			first, highest = u, bet
		}
	}
	if highest <= posted {
		return post, false
	}
	post = addedPost{player: slices.Index(r.seats, first.Seat), blind: -highest}
	couldRaise := slices.ContainsFunc(r.seats, func(seat int) bool {
		s := first.State.Seats[seat]
		return seat != first.Seat && s.Status == poker.Live && s.Bet+s.Stack > highest
	})
	post.noTurn = first.Action.Verb == poker.Call && (first.State.Seats[first.Seat].Stack == 0 || !couldRaise)
	return post, true
}

// apply changes the history's blinds, and returns the lines that go with them.
func (p addedPost) apply(h *History, lines []line) []line {
	h.Blinds[p.player] = Amount{Units: p.blind}
	if p.noTurn {
		call := slices.IndexFunc(lines, func(l line) bool { return l.text == says(p.player, checkOrCall) })
		lines = slices.Delete(lines, call, call+1)
	}
	return slices.Insert(lines, 0, line{text: "# a short blind was called in full, which is written as a post by " + playerName(p.player)})
}
