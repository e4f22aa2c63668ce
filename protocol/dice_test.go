package protocol_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/mentalpoker/internal/domain"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/dice"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestOnlyItsOwnerSeesAHiddenDieUntilItIsShown(t *testing.T) {
	s, seen := table(3, 2), make([][]int, 3)
	observer := func(view View, event Event) {
		if _, ok := event.(mark); !ok {
			return
		}
		for owner, dice := range view.Dice() {
			for _, die := range dice {
				value, shown := die.Value()
				if shown || value != Unknown || (view.Die(die) != Unknown) != (owner == view.Seat()) {
					t.Errorf("seat %d sees %d for seat %d's %v", view.Seat(), view.Die(die), owner, die)
				} else if owner == view.Seat() {
					seen[owner] = append(seen[owner], view.Die(die))
				}
				if printed := fmt.Sprintf("%#v %s", die, must(json.Marshal(die))); printed != fmt.Sprintf("%s %q", die, die.String()) {
					t.Errorf("a die prints as %s", printed)
				}
			}
		}
	}
	s.Auditor, s.Room.Seats = observer, slices.Repeat([]Seat{{Observer: observer}}, 3)
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) []int {
		cups := must(t.RollHidden(ctx, []int{2, 3}, 1000))
		t.Tell(mark("rolled"))
		must(t.ShowDice(ctx, cups[1][1:2]))
		return must(t.ShowDice(ctx, slices.Concat(cups...)))
	}))
	if wantDistinct(t, result.Audit.Result, 5); !slices.Equal(result.Audit.Result, slices.Concat(seen...)) {
		t.Errorf("the owners saw %v, and showed %v", seen, result.Audit.Result)
	}
}

func TestTheOtherDiceAreShownWhenAnOwnerGoesOut(t *testing.T) {
	result, _ := run(t, table(3, 2, fault{Seat: 1, Kind: protocoltest.Vanish, After: 4}), script(func(ctx context.Context, tb *Table) []int {
		values, err := tb.ShowDice(ctx, slices.Concat(must(tb.RollHidden(ctx, []int{1, 1, 1}, 1))...))
		if !IsFault(err) {
			panic(bail{cmp.Or(err, errors.New("no fault is returned"))})
		}
		return values
	}))
	if want := []int{1, Unknown, 1}; !slices.Equal(result.Audit.Result, want) {
		t.Errorf("got %v, want %v", result.Audit.Result, want)
	}
}

func TestAFailedRollStartsAgainWithFreshValues(t *testing.T) {
	roll := func(ctx context.Context, t *Table) ([][]Die, error) { return t.RollHidden(ctx, []int{1, 1, 1}, 6) }
	outcomes, errs, log := playTapped(t, Config{Seats: 3}, roll, func(seat int, log *tapped, _ *Seat) {
		if seat == 2 {
			log.depositJunk()
		}
	})
	releases := indicesOf(log, isRelease)
	if errs[0] != nil || len(releases) != 2 || len(outcomes[0].Result[1]) != 1 || outcomes[0].Result[2] != nil {
		t.Fatalf("%v, with %d releases and the dice %v", errs[0], len(releases), outcomes[0].Result)
	}
	if first, second := depositsOf(log[releases[0]])[0], depositsOf(log[releases[1]])[0]; slices.Equal(parse(first).Body, parse(second).Body) {
		t.Error("a salt is used twice")
	}
}

func TestASeatThatFailsToCommitIsLeftOutOfTheRoll(t *testing.T) {
	result, _ := run(t, table(3, 2, fault{Seat: 2, Kind: protocoltest.Vanish, After: 2}), script(func(ctx context.Context, t *Table) Die {
		return must(t.RollHidden(ctx, []int{1, 1, 1}, 6))[1][0]
	}))
	if len(result.Audit.Timeouts) != 1 {
		t.Errorf("it was awaited again: %v", result.Audit.Timeouts)
	}
	// With all seats in one process, a handle of the owner's table must not tell another seat.
	if owners := result.Seats[1].Result; result.Seats[0].View.Die(owners) != Unknown || result.Seats[1].View.Die(owners) == Unknown {
		t.Error("a hidden die shows in another view than its owner's")
	}
}

// rollAgainstAQuitter rolls one die at a table of two. Seat 1 keeps its opening back until it
// has read all that the log will show. It then leaves if it can tell that the die is low. If
// it cannot tell, it deposits junk at every other table, in order to see the release.
func rollAgainstAQuitter(t *testing.T, dealing Dealing, table int) int {
	config := Config{Seats: 2, Dealing: dealing, Rules: domain.Number(table)}
	roll := func(ctx context.Context, t *Table) ([]int, error) { return t.Roll(ctx, 1, 6) }
	outcomes, errs, _ := playTapped(t, config, roll, func(seat int, log *tapped, _ *Seat) {
		if seat == 0 {
			return
		}
		var heads []wire.Head // of its own moves: the confirmation, the commitment and the opening
		others := map[wire.Head][]byte{}
		log.onEntry = func(e Entry) {
			if m := message(e); e.Mark == hold.MarkNone && m.Kind == wire.Move && m.Seat == 0 {
				others[m.Head] = m.Body
			}
		}
		decide := func(m wire.Message) []byte {
			if m.Kind != wire.Move {
				return m.Bytes
			}
			again := slices.Contains(heads, m.Head)
			if !again {
				heads = append(heads, m.Head)
			}
			switch {
			case len(heads) < 3:
			case !again:
				return nil
			case others[m.Head] == nil && table%2 == 0:
				return []byte("junk")
			case others[m.Head] != nil:
				seed := domain.Sum(domain.Seed, heads[1][:], domain.Number(0), others[m.Head], heads[1][:], domain.Number(1), m.Body)
				if dice.Seed(seed).Public(1, 6)[0] <= 3 {
					return signed(wire.Leave, 1, m.Head, nil).Data
				}
			}
			return m.Bytes
		}
		log.onAppend = func(m wire.Message) error {
			if data := decide(m); data != nil {
				return log.write(data)
			}
			return nil
		}
		log.onDeposit = func(d hold.Deposit) error {
			if d.Data = decide(parse(d.Data)); d.Data != nil {
				return log.deposit(d)
			}
			return nil
		}
	})
	if errs[0] != nil {
		t.Fatal(errs[0])
	}
	return outcomes[0].Result[0]
}

// Dealing in turn shows that the test can fail: there a low die is half as likely.
func TestDiceAreFairAgainstASeatThatBacksOutWheneverItCan(t *testing.T) {
	for dealing, fair := range map[Dealing]bool{Together: true, InTurn: false} {
		tables, counts, chiSquare := scaled(120, 12000), make([]float64, 6), 0.0
		for table := range tables {
			counts[rollAgainstAQuitter(t, dealing, table)-1]++
		}
		for _, count := range counts {
			chiSquare += math.Pow(count-float64(tables)/6, 2) / (float64(tables) / 6)
		}
		t.Logf("%v: %v, chi-square %.1f", dealing, counts, chiSquare)
		if fair != (chiSquare < 20.5) { // which a fair die exceeds once in a thousand runs
			t.Errorf("dealing %v, the sides come up %v times", dealing, counts)
		}
	}
}

func TestDiceOperationsRefuse(t *testing.T) {
	run(t, table(3, 2), script(func(ctx context.Context, tb *Table) int {
		old := must(tb.RollHidden(ctx, []int{1}, 6))[0]
		check(tb.EndHand(ctx))
		cups := must(tb.RollHidden(ctx, []int{2, 1}, 6))
		check(tb.MuckDice(cups[0][0]))
		tb.Withdraw(1)
		failure := func(_ any, err error) error { return err }
		for what, err := range map[string]error{
			"no sides":            failure(tb.Roll(ctx, 1, 0)),
			"too few dice":        failure(tb.Roll(ctx, -1, 6)),
			"too many":            failure(tb.RollHidden(ctx, []int{MaxCards, 1}, 6)),
			"too many seats":      failure(tb.RollHidden(ctx, make([]int, 4), 6)),
			"a die of last hand":  failure(tb.ShowDice(ctx, old)),
			"a mucked die":        failure(tb.ShowDice(ctx, cups[0][:1])),
			"a die twice":         failure(tb.ShowDice(ctx, []Die{cups[0][1], cups[0][1]})),
			"a withdrawn owner":   failure(tb.ShowDice(ctx, cups[1])),
			"mucking no such die": tb.MuckDice(Die{}),
		} {
			wantError(t, what, err, ErrRefused)
		}
		return 0
	}))
}
