package session

import (
	"testing"

	"example.com/mentalpoker/game/view"
)

// A seat that went before the next hand began could be missed at the table's close, and timed out.
func TestASeatWithNoChipsIsNeededUntilTheNextHand(t *testing.T) {
	var n need
	for i, step := range []struct {
		hand            int
		done, out, over bool
	}{
		{hand: 1}, {hand: 2}, {hand: 2, done: true}, {hand: 2, done: true}, {hand: 3, done: true, over: true},
		{hand: 4}, {hand: 4, done: true}, {hand: 4, done: true, out: true, over: true},
	} {
		if n.over(view.View{Hand: step.hand, Progress: view.Progress{Done: step.done, Out: step.out}}) != step.over {
			t.Errorf("step %d: %+v", i, step)
		}
	}
}
