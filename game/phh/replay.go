package phh

import (
	"fmt"

	"example.com/mentalpoker/game/poker"
)

// Replay plays the hand by the rules, and compares what comes out with the recorded
// result. The smallest chip is the finest decimal place anywhere in the hand.
//
// If a player is too short for a blind or the bring-in, the others call only what was
// posted, as in PokerKit. Where the history does not fit that, they call in full.
//
// The error names the first illegal action and why, or what else keeps the hand
// from being played to its end.
func (h *History) Replay() (Outcome, error) {
	variant, err := h.variant()
	if err != nil {
		return Outcome{}, err
	}
	return h.ReplayAs(variant)
}

// ReplayAs is [History.Replay] by the rules of the given variant, whichever the history
// names. The variant must have Rounds.
func (h *History) ReplayAs(variant *poker.Variant) (Outcome, error) {
	if err := h.check(variant); err != nil {
		return Outcome{}, err
	}
	r := replay{History: h, variant: variant}
	r.parse()
	inFull, err := h.setup(variant, r.scale)
	if err != nil {
		return Outcome{}, err
	}
	posted, differs := asPosted(inFull)
	outcome, played, err := r.play(posted)
	if !differs || err == nil && outcome.Mismatch == "" {
		return outcome, err
	}
	// If neither way fits, the one that got further has the more useful complaint.
	other, otherPlayed, otherErr := r.play(inFull)
	if otherErr == nil && other.Mismatch == "" || otherPlayed > played {
		return other, otherErr
	}
	return outcome, err
}

// A replay is a history with its actions parsed.
type replay struct {
	*History
	variant *poker.Variant
	scale   scale
	// actions stop at the first that does not parse, which is reported only if those
	// before it are legal.
	actions  []action
	unparsed error
}

func (r *replay) parse() {
	for _, s := range r.sizes() {
		if *s.amount != nil {
			r.scale.admit(**s.amount)
		}
	}
	for _, c := range r.columns() {
		r.scale.admit(*c.amounts...)
	}
	r.actions = make([]action, 0, len(r.Actions))
	for _, text := range r.Actions {
		a, err := parseAction(text, len(r.StartingStacks))
		if err != nil {
			r.unparsed = err
			return
		}
		r.scale.admit(a.amount)
		r.actions = append(r.actions, a)
	}
}

// play also returns how many of the actions were legal.
func (r *replay) play(setup poker.Setup) (outcome Outcome, played int, err error) {
	t, err := newTable(r.variant, setup, r.scale)
	if err != nil {
		return Outcome{}, 0, err
	}
	for i, text := range r.Actions {
		err = r.unparsed
		if i < len(r.actions) {
			err = t.apply(r.actions[i])
		}
		if err != nil {
			return Outcome{}, i, fmt.Errorf("action %d, %.60q: %w", i+1, text, err)
		}
	}
	pots, err := t.settle()
	if err == nil {
		outcome, err = t.outcome(r.History, pots)
	}
	return outcome, len(r.Actions), err
}
