package gin_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A table is a match to run, and then what a spectator saw of it.
type table struct {
	sweeping bool // its fault may come too early or too late to matter
	match    gin.Match
	setup    protocoltest.Setup
	players  [gin.Seats]protocol.Player

	protocol.Outcome[gin.Result]
	events []protocol.Event
}

func (tb *table) run(t *testing.T) *table {
	t.Helper()
	setup := tb.setup
	setup.Config.Seats = gin.Seats
	config, err := tb.match.Config(setup.Config)
	if err != nil {
		t.Fatal(err)
	}
	setup.Config, setup.Seed = config, "gin"+setup.Seed
	setup.Room.Seats = []protocol.Seat{{Player: tb.players[0]}, {Player: tb.players[1]}}
	setup.Auditor = func(_ protocol.View, event protocol.Event) { tb.events = append(tb.events, event) }
	result, err := protocoltest.Run(t.Context(), setup, tb.match.Play)
	if err != nil && (!tb.sweeping || !errors.Is(err, protocoltest.ErrUnused)) {
		t.Fatal(err)
	}
	tb.Outcome = result.Audit
	return tb
}

func eventsOf[E protocol.Event](tb *table) (found []E) {
	for _, event := range tb.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// stacked plays one hand in which seat 0 can take the 5d and knock with the Qc,
// only to be undercut. The stock begins 2c 3c.
func stacked(t *testing.T, first, second protocol.Player) *table {
	t.Helper()
	return stackedTable(first, second).run(t)
}

func stackedTable(first, second protocol.Player) *table {
	var order []int
	defender := cards("8s 9s 2h 3h 4h Th Jh Qh Ac Ad")
	for i, c := range cards("Qc 8h 8d 8c 5s 6s 7s Kh Kd Kc") {
		order = append(order, int(c), int(defender[i]))
	}
	for _, c := range cards("5d 2c 3c") {
		order = append(order, int(c))
	}
	tb := table{match: gin.Match{Target: 100, Hands: 1}, players: [...]protocol.Player{first, second}}
	tb.setup.Stack = [][]int{order}
	return &tb
}

// script makes the given moves, and then leaves.
func script(moves ...protocol.Move) protocol.Player {
	return protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (move protocol.Move, err error) {
		if len(moves) == 0 {
			return nil, protocol.ErrLeave
		}
		move, moves = moves[0], moves[1:]
		return move, nil
	})
}

// probe is the player, with a look at each question first.
func probe(player protocol.Player, look func(protocol.View, gin.Turn)) protocol.Player {
	return protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		look(view, q.(gin.Turn))
		return player.Move(ctx, view, q)
	})
}

func move(action gin.Action, index ...int) protocol.Move {
	return append(protocol.Move{int(action)}, index...)
}

func TestUndercutOnATable(t *testing.T) {
	tb := stacked(t, script(move(gin.Take), move(gin.Knock, 0)), script())
	const want = `hand 1: seat 1 scores 28 by undercut; the totals are 0 and 28
  seat 0: [8c 8d 8h] [Kc Kd Kh] [5s 6s 7s] deadwood 5d (5)
  seat 1: [2h 3h 4h] [Th Jh Qh] lays off 8s 9s, deadwood Ac Ad (2)`
	if got := eventsOf[gin.Scored](tb)[0].String(); got != want || tb.Verdict != protocol.VerdictComplete {
		t.Errorf("%s, with\n%s", tb.Verdict, got)
	}
	if got := tb.Result.String(); got != "seat 1 wins the match, 28 to 0" {
		t.Error(got)
	}
	if knockCard := eventsOf[gin.Dealt](tb)[0].Hands[0][0]; tb.View.Face(knockCard) != protocol.Unknown {
		t.Error("the knock's discard was shown")
	}
}

func TestFalseKnockIsAFoul(t *testing.T) {
	tb := stacked(t, script(move(gin.Take), move(gin.Knock, 1)), script())
	if tb.Verdict != protocol.VerdictCheated || len(tb.Out) != 1 || tb.Out[0].Seat != 0 || !errors.Is(tb.Out[0], gin.ErrFalseKnock) {
		t.Fatalf("%s: %v", tb.Verdict, tb.Out)
	}
	if r := tb.Result; r.Winner != 1 || !r.Forfeit || eventsOf[gin.Scored](tb)[0].Ending != gin.Void {
		t.Errorf("got %+v", r)
	}
	if seen := eventsOf[gin.Dealt](tb)[0].Known(tb.View, 1); seen != 0 {
		t.Errorf("the defender showed %v", seen)
	}
}

func TestFalseKnockInShowdownModeNeedsTheDefendersKeys(t *testing.T) {
	// The defender joins, confirms, shuffles and strips before it reveals.
	for culprit, faults := range [][]protocoltest.Fault{nil, {{Seat: 1, Kind: protocoltest.Vanish, After: 4}}} {
		tb := stackedTable(script(move(gin.Take), move(gin.Knock, 1)), script())
		tb.setup.Config.Mode, tb.setup.Faults = protocol.Showdown, faults
		if tb.run(t); len(eventsOf[gin.Acted](tb)) != 2 || len(tb.Out) != 1 || tb.Out[0].Seat != culprit {
			t.Errorf("want only seat %d out, got %v", culprit, tb.Out)
		}
	}
}

// If the false card stays in the stock, the hand is played out before the keys expose it.
func TestACheatFoundAtTheShowdownForfeits(t *testing.T) {
	knocked := false
	for _, seed := range strings.Fields("a b c d e f g h") {
		tb := &table{match: gin.Match{Target: 100}, players: [...]protocol.Player{gin.Bot{}, gin.Bot{}}}
		tb.setup.Seed, tb.setup.Config.Mode = seed, protocol.Showdown
		tb.setup.Faults = []protocoltest.Fault{{Seat: 0, Kind: protocoltest.ForeignCard, After: 2}}
		if r := tb.run(t).Result; tb.Verdict != protocol.VerdictCheated || r.Winner != 1 || !r.Forfeit || r.Totals != [gin.Seats]int{} {
			t.Errorf("seed %s: %s, with %+v", seed, tb.Verdict, r)
		}
		knocked = knocked || slices.ContainsFunc(eventsOf[gin.Acted](tb), func(a gin.Acted) bool { return a.Action == gin.Knock })
	}
	if !knocked {
		t.Error("no hand was played out")
	}
}

func TestCheckTakesAnyMove(t *testing.T) {
	values := []int{math.MinInt32, -1, 0, 1, 2, 3, 4, 5, 9, 10, 11, math.MaxInt32}
	moves := []protocol.Move{nil, make(protocol.Move, protocol.MaxCards)}
	for _, a := range values {
		moves = append(moves, protocol.Move{a})
		for _, b := range values {
			moves = append(moves, protocol.Move{a, b}, protocol.Move{a, b, 0})
		}
	}
	want := map[gin.Phase][]protocol.Move{gin.Offering: {move(gin.Pass), move(gin.Take)}}
	for _, action := range []gin.Action{gin.Discard, gin.Knock} {
		for _, index := range []int{0, 1, 2, 3, 4, 5, 9} { // 10 is the card just taken
			want[gin.Discarding] = append(want[gin.Discarding], move(action, index))
		}
	}
	stacked(t, probe(script(move(gin.Take)), func(_ protocol.View, q gin.Turn) {
		legal := slices.DeleteFunc(slices.Clone(moves), func(m protocol.Move) bool {
			_, err := q.Check(m)
			if err != nil && strings.Contains(err.Error(), "PANIC") {
				t.Error(err)
			}
			return err != nil
		})
		if !slices.EqualFunc(legal, want[q.Phase], slices.Equal) {
			t.Errorf("phase %d allows %v", q.Phase, legal)
		}
		delete(want, q.Phase)
	}), script())
	if len(want) > 0 {
		t.Errorf("never asked: %v", want)
	}
}

func TestShedProtectsAnHonestSeat(t *testing.T) {
	var allowed gin.Set
	stacked(t, probe(script(move(gin.Take)), func(view protocol.View, q gin.Turn) {
		// Too much deadwood, just taken, the opponent's, and good.
		for _, card := range cards("8h 5d Ac Qc") {
			if _, err := q.Shed(view, gin.Knock, card); err == nil {
				allowed |= gin.SetOf(card)
			}
		}
		if _, err := q.Shed(view, gin.Discard, cards("Ac")[0]); err == nil || err.Error() != "Ac is not in the hand" {
			t.Errorf("discarding the opponent's card: %v", err)
		}
		if _, err := q.Shed(view, gin.Discard, cards("8h")[0]); (err == nil) != (q.Phase == gin.Discarding) {
			t.Errorf("breaking a meld in phase %d: %v", q.Phase, err)
		}
	}), script())
	if allowed != set("Qc") {
		t.Errorf("may knock with %v", allowed)
	}
}

func TestWhatAnOpponentCanTrack(t *testing.T) {
	tb := stacked(t,
		script(move(gin.Take), move(gin.Discard, 0), move(gin.Draw)),
		script(move(gin.Draw), move(gin.Discard, 0)))
	acts := eventsOf[gin.Acted](tb)
	before, drew := acts[len(acts)-2], acts[len(acts)-1]
	if kept := drew.Hands[0].Without(drew.Hands[0].Without(before.Hands[0]...)...); len(kept) != 1 || len(drew.Hands[0]) != 11 {
		t.Errorf("%v outlived a draw, and only the upcard should", kept)
	}
	if seen := drew.Known(tb.View, 0); seen != set("5d") {
		t.Errorf("a spectator sees %v", seen)
	}
	mixes := slices.DeleteFunc(eventsOf[protocol.Step](tb), func(s protocol.Step) bool { return s.Action != protocol.Shuffling || s.Cards == 52 })
	if len(mixes) != 2 || mixes[0].Cards != 11 || mixes[1].Cards != 10 {
		t.Errorf("want a mix of all hidden cards for each draw, got %v", mixes)
	}
}

func TestTwoPassesForceADraw(t *testing.T) {
	var held gin.Set
	stacked(t, probe(script(move(gin.Pass)), func(view protocol.View, q gin.Turn) { held = q.Known(view, 0) }), script(move(gin.Pass)))
	if held != set("Qc 8h 8d 8c 5s 6s 7s Kh Kd Kc 2c") {
		t.Errorf("seat 0 holds %v", held)
	}
}

func TestNobodyKnocks(t *testing.T) {
	moves := append([]protocol.Move{move(gin.Pass)}, slices.Repeat([]protocol.Move{move(gin.Draw), move(gin.Discard, 0)}, 15)...)
	tb := stacked(t, script(slices.Delete(slices.Clone(moves), 1, 2)...), script(moves...))
	acts := eventsOf[gin.Acted](tb)
	last, scored := acts[len(acts)-1], eventsOf[gin.Scored](tb)[0]
	if last.Stock != 2 || scored.Ending != gin.Drawn || tb.Result != (gin.Result{Standing: gin.Standing{Played: 1}, Winner: gin.Nobody}) {
		t.Errorf("with %d in the stock: %v, %+v", last.Stock, scored, tb.Result)
	}
	if seen := last.Known(tb.View, 0) | last.Known(tb.View, 1); seen != 0 {
		t.Errorf("a drawn hand showed %v", seen)
	}
}

func TestPlayRefusesOtherTerms(t *testing.T) {
	if _, err := protocol.Local(t.Context(), protocol.Config{Seats: 3}, protocol.Room{}, gin.Match{Target: 1}.Play); err == nil {
		t.Error("three seats played")
	}
}
