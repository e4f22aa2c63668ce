package poker

import (
	"fmt"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Ask implements [view.Narrator].
func (n *narrator) Ask(s *view.Story, question protocol.Question) view.Question {
	return view.Offer(s, question)
}

// Offer implements [view.Offerer]. The options are fold, check or call, and raise,
// which is also the name of an opening bet and of a completion. The bring-in is a call,
// and comes with no fold.
func (q Turn) Offer(*view.Story) view.Question {
	fold, call := view.Fixed("fold", Action{Verb: Fold}.Move(), "f"), view.Fixed("call", Action{Verb: Call}.Move(), "c")
	prompt := fmt.Sprintf("It is %d to call.", q.Call)
	call.Label = fmt.Sprint("call ", q.Call)
	if q.Call == 0 {
		prompt, fold.Caution = "There is nothing to call.", "Checking is free."
		call.Name, call.Label = "check", ""
	}
	if q.Call == q.State.Seats[q.State.Turn].Stack {
		call.Label += ", all-in"
	}
	offer := view.Question{Prompt: prompt, Options: []view.Option{fold, call}}
	if q.BringIn {
		call.Label = fmt.Sprint("bring in for ", q.Call)
		offer = view.Question{Prompt: "Your upcard must bring in.", Options: []view.Option{call}}
	}
	if q.CanRaise() {
		offer.Options = append(offer.Options, q.raiseOption())
	}
	return offer
}

func (q Turn) raiseOption() view.Option {
	raise := view.Option{Name: "raise", Keys: []string{"r", "b"}}
	raise.Amount = &view.Amount{Label: "raise to", Min: int64(q.MinRaise), Max: int64(q.MaxRaise), Step: int64(q.State.BigBlind)}
	raise.Amount.Presets = q.presets()
	if q.Completing {
		raise.Label, raise.Amount.Label = "complete", "complete to"
	} else if q.Opening {
		raise.Label, raise.Amount.Label, raise.Keys = "bet", "bet", []string{"b", "r"}
	}
	if q.Limit == FixedLimit {
		raise.Label = fmt.Sprint(raise.Amount.Label, " ", q.MaxRaise)
	}
	raise.Move = func(answer view.Answer) (protocol.Move, error) {
		return Action{Verb: Raise, To: Chips(*answer.Amount)}.Move(), nil
	}
	return raise
}

// presets returns the usual sizes of a raise that are legal, with the largest last.
func (q Turn) presets() (presets []view.Preset) {
	called, pot := q.State.Seats[q.State.Turn].Bet+q.Call, q.State.Total()+q.Call
	for i, name := range []string{"½ pot", "¾ pot", "pot"} {
		if to := called + pot*Chips(2+i)/4; to > q.MinRaise && to < q.MaxRaise {
			presets = append(presets, view.Preset{Name: name, Amount: int64(to)})
		}
	}
	if q.AllIn {
		return append(presets, view.Preset{Name: "all-in", Key: "a", Amount: int64(q.MaxRaise)})
	}
	if q.Limit == PotLimit {
		return append(presets, view.Preset{Name: "pot", Key: "p", Amount: int64(q.MaxRaise)})
	}
	return presets
}

// Offer implements [view.Offerer]. The options are show and muck.
func (q Reveal) Offer(s *view.Story) view.Question {
	prompt := "Show your cards to claim the pot."
	if q.Beaten(s.Sees) {
		prompt = "A better hand is showing. Mucked cards stay secret for good."
	}
	return view.Question{
		Title: "Showdown.", Prompt: prompt,
		Options: []view.Option{view.Fixed("show", q.Show(), "s"), view.Fixed("muck", q.Muck(), "m")},
	}
}

// Offer implements [view.Offerer]. The one option, discard, picks the cards to exchange.
func (q Discard) Offer(s *view.Story) view.Question {
	offer := view.PickCards(s, "discard", q.Cards, 0, len(q.Cards))
	offer.Title, offer.Prompt = fmt.Sprintf("The %s.", q.State.Street), "Mark the cards that you want to exchange."
	offer.Options[0].Label, offer.Options[0].Pick.None = "exchange", "keep them all"
	if len(q.Cards) == handCards {
		offer.Options[0].Pick.None = "keep all five"
	}
	return offer
}
