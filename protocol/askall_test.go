package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

func askEveryone(question Question) Game[[]Move] {
	return func(ctx context.Context, t *Table) ([]Move, error) {
		return t.AskAll(ctx, t.InHand(), func(int) Question { return question })
	}
}

var anyMove = doing{}

// bySeat answers with the seat's number, plus ten.
var bySeat = PlayerFunc(func(_ context.Context, view View, _ Question) (Move, error) { return Move{10 + view.Seat()}, nil })

func TestAllSeatsThinkAtTheSameTime(t *testing.T) {
	var thinking sync.WaitGroup
	thinking.Add(4)
	player := PlayerFunc(func(ctx context.Context, view View, q Question) (Move, error) {
		thinking.Done()
		thinking.Wait()
		return bySeat(ctx, view, q)
	})
	result, _ := run(t, setup{Config: Config{Seats: 4}, Room: Room{Player: player}}, askEveryone(anyMove))
	if got := fmt.Sprint(result.Audit.Result); got != "[[10] [11] [12] [13]]" {
		t.Error(got)
	}
}

// The relay sees deposits, so none may be sent while a seat can still choose its move.
func TestNoMoveLeavesItsSeatBeforeAllAreFixed(t *testing.T) {
	secret := []byte{0x12, 0x34, 0x56, 0x78}
	s := setup{Config: Config{Seats: 3}, Room: everyoneAnswers(3, 0x12345678)}
	var commitments []string
	s.Relay = func(_ int, data []byte) [][]byte {
		switch body := parse(data).Body; {
		case len(body) == 32+2+4 && slices.Equal(body[34:], secret):
			if len(commitments) != 6 { // with the three confirmations
				t.Errorf("a move is sent after %d messages", len(commitments))
			}
		case len(body) == 32 && parse(data).Kind == wire.Move:
			commitments = append(commitments, string(body))
		}
		return [][]byte{data}
	}
	_, log := run(t, s, askEveryone(anyMove))
	openings := depositsOf(log[indicesOf(log, isRelease)[0]])
	if slices.Equal(parse(openings[0]).Body[:32], parse(openings[1]).Body[:32]) {
		t.Error("two seats have one salt")
	}
}

// Seat 1 sends seat 0's commitment as its own, and then seat 0's opening.
func TestACopiedCommitmentCannotBeOpened(t *testing.T) {
	outcomes, _, _ := playTapped(t, Config{Seats: 2, Dealing: InTurn}, askEveryone(anyMove), func(seat int, log *tapped, s *Seat) {
		s.Player = bySeat
		if seat == 0 {
			return
		}
		// Its own table only joins.
		log.onAppend = func(m wire.Message) error {
			check(log.write(m.Bytes))
			for copied := 0; copied < 3; { // the confirmation too
				entry, _ := log.Next(context.Background(), time.Minute)
				if m := message(entry); m.Seat == 0 && m.Kind == wire.Move {
					check(log.write(signed(wire.Move, 1, m.Head, m.Body).Data))
					copied++
				}
			}
			return errCutOff
		}
	})
	if wantReport(t, outcomes[0].Report, VerdictCheated, "[1 cheated]"); outcomes[0].Out[0].Action != Opening {
		t.Error(outcomes[0].Out)
	}
}

func TestCommitmentsStandWhenTheOpeningFails(t *testing.T) {
	// Either way there is one release: junk shows the other moves, and those are then final.
	for name, misbehave := range map[string]func(*tapped){
		"junk":    (*tapped).depositJunk,
		"silence": func(l *tapped) { l.onDeposit = func(hold.Deposit) error { return errCutOff } },
	} {
		players := make([]fickle, 3)
		outcomes, errs, log := playTapped(t, Config{Seats: 3}, askEveryone(anyMove), func(seat int, log *tapped, s *Seat) {
			s.Player = &players[seat]
			if seat == 1 {
				misbehave(log)
			}
		})
		moves := outcomes[0].Result
		if errs[0] != nil || fmt.Sprint(moves) != "[[1] [] [1]]" || moves[1] != nil || len(indicesOf(log, isRelease)) != 1 {
			t.Errorf("%s: %v, with the moves %v", name, errs[0], moves)
		}
		wantReport(t, outcomes[0].Report, VerdictTimeouts, "[1 timed-out]")
	}
}

// accusing names a seat that is in the hand, and asks the table which those are.
type accusing struct{ *Table }

func (q accusing) Check(m Move) (Effect, error) {
	if len(m) != 1 || !slices.Contains(q.InHand(), m[0]) || q.Out(m[0]) != nil {
		return Effect{}, errors.New("name a seat in the hand")
	}
	return Effect{}, nil
}

func TestASeatCannotMakeAnHonestMoveIllegalByGoingOut(t *testing.T) {
	for after := 2; after <= 3; after++ {
		for _, kind := range []protocoltest.Kind{protocoltest.Vanish, protocoltest.Garble} {
			result, _ := run(t, table(3, 2, fault{Seat: 0, Kind: kind, After: after}), func(ctx context.Context, t *Table) ([]Move, error) {
				return askEveryone(accusing{t})(ctx, t)
			})
			if got := fmt.Sprint(result.Audit.Result); got != "[[] [0] [0]]" || len(result.Audit.Out) != 1 {
				t.Errorf("%s after %d: the moves are %s, with %v out", kind, after, got, result.Audit.Out)
			}
		}
	}
}

func TestAnIllegalMoveIsFoundWhenItIsOpened(t *testing.T) {
	outcome := playCheating(t, Config{Seats: 3}, bySeat, func(ctx context.Context, t *Table) []Move {
		cheat := seatOf(t) == 2
		return must(t.AskAll(ctx, t.InHand(), func(int) Question {
			if cheat {
				return anyMove
			}
			return Choice{Options: make([]string, 12)}
		}))
	})
	wantReport(t, outcome.Report, VerdictCheated, "[2 cheated]")
	if got := fmt.Sprint(outcome.Result); got != "[[10] [11] []]" || !errors.Is(outcome.Out[0], ErrIllegalMove) {
		t.Errorf("the moves are %s, with %v", got, outcome.Out)
	}
}

func TestSeveralSeatsFoldAtOnce(t *testing.T) {
	steps := map[Action]int{}
	s := table(4, 6)
	s.Auditor = countSteps(steps)
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) []int {
		top := must(t.Shuffle(ctx, 6))[:2]
		must(t.AskAll(ctx, []int{3, 1}, func(int) Question { return doing{Release: top, Withdraw: true} }))
		must(t.Open(ctx, top))
		return t.InHand()
	}))
	if !slices.Equal(result.Audit.Result, []int{0, 2}) || steps[Recovering] > 0 || steps[Stripping] != 2 {
		t.Errorf("%v are in the hand, after %v", result.Audit.Result, steps)
	}
}

func TestAMoveThatIsTooLongToOpenIsAskedAgain(t *testing.T) {
	var refusal error
	player := PlayerFunc(func(_ context.Context, view View, _ Question) (Move, error) {
		if refusal = view.Refusal(); refusal == nil {
			return make(Move, MaxCards), nil
		}
		return Move{1}, nil
	})
	result, _ := run(t, setup{Config: Config{Seats: 2}, Room: Room{Player: player}}, script(func(ctx context.Context, t *Table) Move {
		return must(AskWithin(ctx, t, 1000, anyMove))
	}))
	if wantError(t, "the first move", refusal, ErrIllegalMove); !slices.Equal(result.Audit.Result, Move{1}) {
		t.Error(result.Audit.Result)
	}
}

// The game checkpoints and then asks, twice, so the seat's state must keep a checkpoint, an
// answer and a committed move all at once.
func TestACommittedMoveIsStoredBesideTheCheckpoint(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) (played struct{ Moves [][]Move }) {
		for check(t.Checkpoint(ctx, &played)); len(played.Moves) < 3; check(t.Checkpoint(ctx, &played)) {
			played.Moves = append(played.Moves, must(askEveryone(anyMove)(ctx, t)))
			check(t.EndHand(ctx))
		}
		return played
	})
	for after := 2; after < 8; after++ {
		result, _ := run(t, sceneTable(Config{}, fault{Seat: 1, Kind: protocoltest.RestartSent, After: after}), game)
		if got := fmt.Sprint(result.Audit.Result.Moves); got != "[[[1] [1] [1]] [[2] [2] [2]] [[3] [3] [3]]]" {
			t.Errorf("after %d: %s", after, got)
		}
	}
}

// A seat that signed an opening of the wrong move would be convicted.
func TestASeatThatLostItsMoveSignsNothing(t *testing.T) {
	kept := seeded(1)
	_, _, log := playTapped(t, Config{Seats: 2}, askEveryone(anyMove), func(seat int, log *tapped, s *Seat) {
		s.Player = bySeat
		if seat == 1 {
			s.Store, log.left = kept, 4
		}
	})
	state := must(wire.ParseState(kept.history[len(kept.history)-2])) // as it was after its commitment
	state.Committed = []byte{0, 0}
	damaged, untilOpening := &store{state: state.Encode()}, log[:indicesOf(log, func(e Entry) bool { return e.Mark == hold.MarkReceipt })[0]]
	lobby := must(Find(t.Context(), quiet{untilOpening.Replay().(Holder)}, Known{}))
	_, err := Play(t.Context(), lobby, Seat{Player: bySeat, Store: damaged}, askEveryone(anyMove))
	if wantError(t, "resuming", err, ErrRewound); len(damaged.history) > 0 {
		t.Error("it signed an answer")
	}
}

// A quiet log has no more entries for now, where a replay would end.
type quiet struct{ Holder }

func (l quiet) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	entry, err := l.Holder.Next(ctx, wait)
	if err != nil && wait == 0 {
		return entry, ErrQuiet
	} else if err != nil {
		<-ctx.Done()
		return entry, ctx.Err()
	}
	return entry, nil
}

func TestAskAllRefuses(t *testing.T) {
	run(t, table(3, 2), script(func(ctx context.Context, tb *Table) int {
		tb.Withdraw(2)
		for _, seats := range [][]int{{0, 0}, {3}, {-1}, {2}} {
			_, err := tb.AskAll(ctx, seats, func(int) Question { return anyMove })
			wantError(t, fmt.Sprint(seats), err, ErrRefused)
		}
		_, err := tb.AskAll(ctx, []int{0}, func(int) Question { return Arrangement{} })
		wantError(t, "an arrangement", err, ErrRefused)
		return len(must(tb.AskAll(ctx, nil, nil)))
	}))
}
