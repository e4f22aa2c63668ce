package replay

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
)

// A replayReport prints each hand, and counts them.
type replayReport struct {
	out         *bufio.Writer // keeps its first error for Flush
	json, named bool

	matched, mismatched, unrecorded, failed int
}

// A replayedHand is the start of each line of JSON.
type replayedHand struct {
	File string `json:"file"`
	Hand int    `json:"hand"`
	ID   string `json:"id,omitempty"`
}

type replayFailure struct {
	replayedHand
	Error string `json:"error"`
}

type replayResult struct {
	replayedHand
	FinishingStacks []phh.Amount `json:"finishing_stacks"`
	Match           *bool        `json:"match"`
	Mismatch        string       `json:"mismatch,omitempty"`
}

func (r *replayReport) tally(hand replayedHand, outcome phh.Outcome) replayResult {
	result := replayResult{hand, outcome.FinishingStacks, new(outcome.Mismatch == ""), outcome.Mismatch}
	switch {
	case !outcome.Recorded:
		r.unrecorded++
		result.Match = nil
	case *result.Match:
		r.matched++
	default:
		r.mismatched++
	}
	return result
}

func (r *replayReport) print(hand replayedHand, line fmt.Stringer) {
	if r.json {
		_ = json.NewEncoder(r.out).Encode(line) // only the write can fail
		return
	}
	if r.named {
		fmt.Fprint(r.out, console.ShellWord(hand.File), ", ")
	}
	fmt.Fprintf(r.out, "hand %d: %v\n", hand.Hand, line)
}

func (f replayFailure) String() string { return "error: " + f.Error }

func (r replayResult) String() string {
	stacks := "stacks " + strings.Trim(fmt.Sprint(r.FinishingStacks), "[]")
	switch {
	case r.Match == nil:
		return stacks + "; the file gives no result"
	case *r.Match:
		return stacks + "; match"
	}
	return stacks + "; mismatch: " + r.Mismatch
}

func (r *replayReport) summarize() {
	if total := r.matched + r.mismatched + r.unrecorded + r.failed; total > 1 && !r.json {
		fmt.Fprintf(r.out, "\n%s: %d matched, %d mismatched, %d with no result, %d with an error.\n",
			view.Count(total, "hand"), r.matched, r.mismatched, r.unrecorded, r.failed)
	}
}
