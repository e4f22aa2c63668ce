package protocol_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

func compareLogs[R any](a, b recording, game Game[R]) (Comparison, error) {
	ctx := context.Background()
	return Compare(ctx, must(Find(ctx, a.Replay(), Known{})), must(Find(ctx, b.Replay(), Known{})), game)
}

// wantComparison checks a comparison both ways round. It words one as whether the logs part,
// after how many steps, the timeouts of the first and of the second, and the cheats.
func wantComparison[R any](t *testing.T, name string, a, b recording, game Game[R], want string) {
	t.Helper()
	for first, c := range []Comparison{must(compareLogs(a, b, game)), must(compareLogs(b, a, game))} {
		list := func(faults []*Fault) string { return outs(Report{Out: faults}) }
		got := fmt.Sprintln(c.Parted, c.Common, list(c.Branches[first].RestsOn), list(c.Branches[1-first].RestsOn), list(c.Cheats))
		if got != want+"\n" {
			t.Errorf("%s: got %swant %s", name, got, want)
		}
	}
}

func TestComparingTwoLogs(t *testing.T) {
	r := playHeldRound(t) // whose held round has the steps 12 to 14
	log, closing := r.log, r.release+1
	_, recovered := run(t, table(3, 4, fault{Seat: 2, Kind: protocoltest.Vanish, After: 4}), openTop)
	_, sulked := run(t, table(3, 4, fault{Seat: 2, Kind: protocoltest.Vanish, After: 5}), openTop)
	forked := claimed(log[:r.release-1], 0, r.head)
	forkedHead := func() wire.Head { outcome, _ := audit(forked, openTop); return outcome.Head }()
	otherAnswer := signed(wire.Leave, 1, r.head, nil).Data
	forgedAnswer := wire.Sign(signingKey(0), wire.Leave, 1, r.head, nil)
	released := func(data []byte) recording { return followedBy(log[:r.release], withDeposit(log[r.release], 1, data)) }
	onBoth := func(kind wire.Kind) recording { return followedBy(forked, signed(kind, 0, forkedHead, nil)) }
	for name, c := range map[string]struct {
		a, b recording
		want string
	}{
		"the same log":                    {log, log, "false 18 [] [] []"},
		"its beginning":                   {log, log[:8], "false 8 [] [] []"},
		"the same timeout":                {recovered, recovered, "false 23 [] [] []"},
		"a timeout before they part":      {recovered, claimed(recovered[:len(recovered)-1], 0, message(recovered[len(recovered)-1]).Head), "true 21 [] [1 timed-out] []"},
		"one that stops before a timeout": {recovered, recovered[:12], "false 12 [] [] []"},
		"only the host":                   {log, log[:1], "false 1 [] [] []"},
		"a timeout that nobody took":      {log, forked, "true 12 [] [2 timed-out] []"},
		"a close that is withheld":        {log, sulked, "true 15 [] [2 timed-out] []"},
		"two seats on both branches":      {log, recovered, "true 12 [] [2 timed-out] [0 cheated 1 cheated]"},
		"each on one branch":              {followedBy(log[:closing], log[closing+2]), recovered, "true 12 [] [2 timed-out] []"},
		"a tick on both":                  {log, onBoth(wire.Tick), "true 12 [] [2 timed-out] []"},
		"a claim on both":                 {log, onBoth(wire.Claim), "true 12 [] [2 timed-out] []"},
		"a side step on both":             {log, onBoth(wire.Prepare), "true 12 [] [2 timed-out] []"},
		"a close on both":                 {log, onBoth(wire.Close), "true 12 [] [2 timed-out] [0 cheated]"},
		"two deposits on one head":        {log, released(otherAnswer), "true 12 [] [] [1 cheated]"},
		"a second that is forged":         {log, released(forgedAnswer), "true 12 [] [1 timed-out] []"},
		"a second that was skipped":       {log, followedBy(log[:r.release], Entry{Data: otherAnswer}), "false 12 [] [] [1 cheated]"},
		"answers on no known head":        {log, followedBy(log, signed(wire.Move, 1, wire.Head{1}, nil), signed(wire.Leave, 1, wire.Head{1}, nil)), "false 18 [] [] []"},
		"an answer by no seat":            {log, followedBy(log, signed(wire.Move, 9, r.head, nil)), "false 18 [] [] []"},
	} {
		wantComparison(t, name, c.a, c.b, openTop, c.want)
	}

	cut := must(compareLogs(log, log[:8], openTop))
	wantError(t, "the whole log", cut.Branches[0].Problem, nil)
	wantError(t, "the short one", cut.Branches[1].Problem, ErrTruncated)
	elsewhere := table(3, 4)
	elsewhere.Seed = "elsewhere"
	_, other := run(t, elsewhere, openTop)
	_, err := compareLogs(log, other, openTop)
	wantError(t, "another table", err, ErrOtherTable)
	_, err = compareLogs(log, log, func(context.Context, *Table) (int, error) { return 0, errCutOff })
	wantError(t, "a game that fails", err, errCutOff)
}

// The loser writes another ending, in which the winner timed out, and signs only that one.
func TestTheTrueEndingStandsBesideAFalseOne(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) bool {
		_, err := t.Ask(ctx, 0, doing{})
		return err == nil
	})
	_, true1 := run(t, table(2, 2, fault{Seat: 1, Kind: protocoltest.Vanish, After: 2}), game)
	_, false1 := run(t, table(2, 2, fault{Seat: 0, Kind: protocoltest.Vanish, After: 2}), game)
	outcome := must(audit(true1, game))
	if wantReport(t, outcome.Report, VerdictTimeouts, "[1 timed-out]"); !outcome.Result {
		t.Error("the winner's move did not stand")
	}
	wantComparison(t, "the two endings", true1, false1, game, "true 4 [] [0 timed-out] []")
}

// Taking the deck moves the head first, so the two logs part a step before the timeout.
func TestABranchThatLeavesOutAPreparedStepRestsOnATimeout(t *testing.T) {
	_, log := run(t, table(3, 4), preparedTop(8))
	steps := indicesOf(log, ofKind(wire.Prepare))
	short := slices.Delete(slices.Clone(log[:len(log)-7]), steps[5], steps[5]+1)
	stopped, _ := audit(short, preparedTop(8))
	wantComparison(t, "cut as the deck is taken", log, short, preparedTop(8), "true 14 [] [] []")
	wantComparison(t, "without the last seal", log, claimed(short, 0, stopped.Head), preparedTop(8), "true 14 [] [2 timed-out] []")
}

func TestSeatsOfTwoOpeningsAreDifferentPlayers(t *testing.T) {
	_, log := run(t, table(2, 4), openTop)
	rival := wire.Member{Key: []byte(signingKey(5)[32:])}
	other := followedBy(log[:1], Entry{Data: wire.Sign(signingKey(5), wire.Join, 1, message(log[1]).Head, rival.Encode())})
	opened, _ := audit(other, openTop)
	other = followedBy(other, Entry{Data: wire.Sign(signingKey(5), wire.Move, 1, opened.Head, nil)})
	wantComparison(t, "two openings", log, other, openTop, "true 1 [] [] []")
}

// At an open table a newcomer's seat depends on the order of the requests, which a fork can change.
func TestAPlayerIsTheSameInBothLogsByItsKey(t *testing.T) {
	_, log := run(t, openTable(3, map[string][]Post{"0: hand 1": {{Kind: PostEnd}}}), folding)
	asks := indicesOf(log, ofKind(wire.Ask))
	leaves := func(log recording, player, seat int) recording {
		stopped, _ := audit(log, folding)
		return followedBy(log, Entry{Data: wire.Sign(signingKey(player), wire.Leave, seat, stopped.Head, nil)})
	}
	swapped := followedBy(log[:1], log[asks[1]], log[asks[0]])
	if c := must(compareLogs(log, leaves(swapped, 1, 2), folding)); outs(Report{Out: c.Cheats}) != "[1 cheated]" {
		t.Errorf("with another seat on each branch, the cheats are %v", c.Cheats)
	}
	twice := followedBy(log, signed(wire.Leave, 2, message(log[indicesOf(log, ofKind(wire.Move))[2]]).Head, nil))
	wantComparison(t, "a seat that one log lacks", twice, log[:1], folding, "false 1 [] [] [2 cheated]")
}
