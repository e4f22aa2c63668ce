package protocol_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
)

// folding is hands in which each seat is asked once, and all but the last then withdraw.
// It returns how many were played.
var folding = script(func(ctx context.Context, t *Table) (hands int) {
	for {
		seats := must(t.NextHand(ctx, Break{}))
		if seats == nil {
			return hands
		}
		hands++
		t.Tell(Note(fmt.Sprint("hand ", hands)))
		for i, seat := range seats {
			if must(t.Ask(ctx, seat, doing{})); i+1 < len(seats) {
				t.Withdraw(seat)
			}
		}
		check(t.EndHand(ctx))
	}
})

// endedEarly cuts a log after some moves, and puts its last posts just before the last of those.
func endedEarly(log recording, moves, posts int) recording {
	last := indicesOf(log, ofKind(wire.Move))[moves-1]
	cut, all := slices.Clone(log[:last]), indicesOf(log, ofKind(wire.Post))
	for _, i := range all[len(all)-posts:] {
		cut = followedBy(cut, log[i])
	}
	return followedBy(cut, log[last])
}

// A post is signed on no head. If it could be moved to any earlier hand, then whoever has the
// log could end it where the result suits them, with no signature, and it would audit as complete.
func TestPostsCannotBeMovedBackToEndALogEarly(t *testing.T) {
	leave := []Post{{Kind: PostLeave}}
	result, log := run(t, openTable(2, map[string][]Post{"0: hand 3": leave, "1: hand 3": leave}), folding)
	if wantReport(t, result.Audit.Report, VerdictComplete, "[0 left 1 left]"); result.Audit.Result != 3 {
		t.Fatalf("%d hands were played", result.Audit.Result)
	}
	if forged, _ := audit(endedEarly(log, 2, 2), folding); forged.Verdict != VerdictTruncated {
		t.Errorf("cut after %d hands, the log is %s", forged.Result, forged.Verdict)
	}
}

// A host who is not playing gives no answers that would hold its order in place.
func TestWhoeverEndsATableSignsItsClose(t *testing.T) {
	cues := map[string][]Post{"0: seat 1 sits down": {{Kind: PostSitOut}}, "0: hand 3": {{Kind: PostEnd}}}
	result, log := run(t, openTable(3, cues), folding)
	wantReport(t, result.Audit.Report, VerdictComplete, "[]")

	// The one seat that is left in the first hand would like the night to have ended there.
	short := endedEarly(log, 2, 1)
	stopped, _ := audit(short, folding)
	forged, _ := audit(followedBy(short, signed(wire.Close, 2, stopped.Head, nil)), folding)
	if forged.Result != 1 || forged.Verdict != VerdictTruncated || !slices.Equal(forged.Unsigned, []int{0}) {
		t.Errorf("after %d hands the log is %s, and %v have not signed", forged.Result, forged.Verdict, forged.Unsigned)
	}
}
