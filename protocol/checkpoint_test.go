package protocol_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A tally is the state of [match].
type tally struct {
	Hands  int
	Boards []int
}

// match is hands of one card each and one for the board, with seals, a deck that is
// prepared ahead, and checkpoints. Its decks need a card more than there are seats.
func match(hands int) Game[tally] {
	return script(func(ctx context.Context, t *Table) (state tally) {
		for state.Hands < hands {
			check(t.Checkpoint(ctx, &state))
			stock := must(t.Shuffle(ctx, t.Config().Cards))
			seats := t.InHand()
			if state.Hands+1 < hands {
				check(t.Prepare(t.Config().Cards, seats, seats, FaceUp(1)))
			}
			check(t.Seal(ctx, stock, seats, FaceUp(1)))
			must(t.Deal(ctx, stock.Take(len(seats)), To(seats...)))
			for _, seat := range t.InHand() {
				if _, err := t.Ask(ctx, seat, doing{}); !IsFault(err) {
					check(err)
				}
			}
			state.Boards = append(state.Boards, must(t.Open(ctx, stock[:1]))...)
			check(t.EndHand(ctx))
			state.Hands++
			t.Tell(Note(fmt.Sprint("hand ", state.Hands)))
		}
		return state
	})
}

// A career is a whole table, with each state that seat 1 stored before it was erased.
type career[R any] struct {
	game    Game[R]
	outcome Outcome[R]
	log     recording
	states  [][]byte
}

// playCareer plays a table, at which seat 2, if there is one, is cut off as told.
func playCareer[R any](t testing.TB, seats, cutOffAt int, game Game[R]) career[R] {
	kept := seeded(1)
	outcomes, errs, log := playTapped(t, Config{Seats: seats, Cards: 4}, game, func(seat int, log *tapped, s *Seat) {
		switch seat {
		case 1:
			s.Store = kept
		case 2:
			log.left = cutOffAt
		}
	})
	check(errs[1])
	return career[R]{game, outcomes[1], log, kept.history[:len(kept.history)-1]}
}

func (c career[R]) latest() []byte { return c.states[len(c.states)-1] }

// resume plays seat 1 from a store, and also returns the notes that it hears.
func (c career[R]) resume(log Log, kept *store) (outcome Outcome[R], notes []Note, err error) {
	lobby, err := Find(context.Background(), log, Known{})
	if err != nil {
		return outcome, nil, err
	}
	outcome, err = Play(context.Background(), lobby, Seat{Store: kept, Player: reversing, Observer: func(_ View, event Event) {
		if note, ok := event.(Note); ok {
			notes = append(notes, note)
		}
	}}, c.game)
	return outcome, notes, err
}

func (c career[R]) wantSameEnd(t *testing.T, got Outcome[R], err error) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got.Result, c.outcome.Result) || fmt.Sprint(got.Report) != fmt.Sprint(c.outcome.Report) {
		t.Errorf("resumed to %+v and %v, with %v; want %+v and %v", got.Result, got.Report, err, c.outcome.Result, c.outcome.Report)
	}
}

func TestASeatResumesFromEachStateThatItStored(t *testing.T) {
	c := playCareer(t, 3, 6, match(3))
	wantReport(t, c.outcome.Report, VerdictTimeouts, "[2 timed-out]")
	heard := map[int]bool{}
	for _, state := range c.states {
		outcome, notes, err := c.resume(c.log.Replay(), &store{state: state})
		c.wantSameEnd(t, outcome, err)
		heard[len(notes)] = true
	}
	if !heard[1] || !heard[2] || !heard[3] {
		t.Errorf("the resumed seats heard these numbers of hands: %v", heard)
	}
}

func TestACrashOrADropoutAtEveryMessageOfAMatch(t *testing.T) {
	clean, _ := run(t, table(3, 4), match(2))
	for after, used := 0, true; used; after++ {
		seat := after % 3
		for _, kind := range []protocoltest.Kind{protocoltest.Restart, protocoltest.RestartSent} {
			s := table(3, 4, fault{Seat: seat, Kind: kind, After: after})
			s.Seed = "test"
			result, err := protocoltest.Run(t.Context(), s, match(2))
			used = !errors.Is(err, protocoltest.ErrUnused)
			if used && err != nil || result.Audit.Verdict != VerdictComplete || !reflect.DeepEqual(result.Audit.Result, clean.Audit.Result) {
				t.Fatalf("seat %d, %s after %d: %v with %v, %v", seat, kind, after, result.Audit.Result, result.Audit.Out, err)
			}
		}
	}
	for seat := range scaled(1, 3) {
		err := protocoltest.EachDropout(t.Context(), table(3, 4), seat, match(2), func(result protocoltest.Result[tally]) error {
			if outs(result.Audit.Report) != fmt.Sprintf("[%d timed-out]", seat) || len(result.Audit.Result.Boards) != 2 {
				return fmt.Errorf("got %v with %v", result.Audit.Result, result.Audit.Out)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// Decoding JSON adds to a map, and leaves alone a field that was omitted. A seat that
// resumed with such leftovers would play by another state, and be taken for a cheat.
func TestResumingLeavesNothingOfTheGamesFirstState(t *testing.T) {
	type counters struct {
		Lives int `json:",omitempty"`
	}
	type state struct {
		counters
		Waiting map[int]bool
		Inner   *counters
		Opener  *int `json:",omitempty"`
		Rules   int  `json:"-"`
		rules   int
	}
	c := playCareer(t, 2, 0, script(func(ctx context.Context, t *Table) state {
		s := state{counters{1}, map[int]bool{0: true, 1: true}, &counters{1}, new(1), 7, 7}
		for len(s.Waiting) > 0 {
			check(t.Checkpoint(ctx, &s))
			must(t.Ask(ctx, 1, doing{}))
			check(t.EndHand(ctx))
			t.Tell(Note(fmt.Sprint(s.Lives, s.Inner.Lives, s.Waiting, s.Opener == nil)))
			delete(s.Waiting, len(s.Waiting)-1)
			s.Lives, s.Inner.Lives, s.Opener = 0, 0, nil
		}
		return s
	}))
	outcome, notes, err := c.resume(c.log.Replay(), &store{state: c.latest()})
	if c.wantSameEnd(t, outcome, err); fmt.Sprint(notes) != "[0 0 map[0:true] true]" {
		t.Errorf("it heard %q", notes)
	}
}

// Taking a prepared deck reads no entry, so the next checkpoint rests on the same one.
func TestACheckpointThatFollowsAJumpWithNoEntryBetween(t *testing.T) {
	c := playCareer(t, 2, 0, script(func(ctx context.Context, t *Table) (hand int) {
		check(t.Prepare(4, []int{0, 1}))
		must(t.Ask(ctx, 0, doing{})) // which gives the deck time to be finished
		check(t.EndHand(ctx))
		for ; hand < 4; hand++ {
			check(t.Checkpoint(ctx, &hand))
			if hand == 2 {
				must(t.Shuffle(ctx, 4))
			} else {
				must(t.Ask(ctx, hand/3, doing{}))
			}
			check(t.EndHand(ctx))
		}
		return hand
	}))
	for _, state := range c.states {
		kept := &store{state: state}
		_, _, _ = c.resume(&scripted{entries: c.log[:len(c.log)-3]}, kept)
		outcome, _, err := c.resume(c.log.Replay(), kept)
		c.wantSameEnd(t, outcome, err)
	}
}

func TestASeatThatIsNeverAwaitedStillStoresCheckpoints(t *testing.T) {
	c := playCareer(t, 2, 0, script(func(ctx context.Context, t *Table) (hand int) {
		for ; hand < 6; hand++ {
			check(t.Checkpoint(ctx, &hand))
			must(t.Ask(ctx, 0, doing{}))
			check(t.EndHand(ctx))
			t.Tell(Note("a hand"))
		}
		return hand
	}))
	beforeClosing := c.states[len(c.states)-2]
	outcome, notes, err := c.resume(c.log.Replay(), &store{state: beforeClosing})
	if c.wantSameEnd(t, outcome, err); len(notes) > 2 {
		t.Errorf("it played %d hands again", len(notes))
	}
}

func TestOnlyABareTableAndTheFirstPointerAreCheckpointed(t *testing.T) {
	c := playCareer(t, 2, 0, script(func(ctx context.Context, tb *Table) (state int) {
		wantError(t, "a state that is no pointer", tb.Checkpoint(ctx, state), ErrRefused)
		check(tb.Checkpoint(ctx, &state))
		carried := must(tb.Shuffle(ctx, 2))
		check(tb.Checkpoint(ctx, &state))
		check(tb.EndHand(ctx, carried...))
		check(tb.Checkpoint(ctx, &state))
		must(tb.Open(ctx, carried))
		check(tb.EndHand(ctx))
		check(tb.Checkpoint(ctx, new(int)))
		return state
	}))
	if checkpoint := must(wire.ParseState(c.latest())).Checkpoint; len(checkpoint) > 0 {
		t.Errorf("it stored %s", checkpoint)
	}
}

// If it did, a relay could show it a hand's end on some other branch, and it would then
// resume from there, and sign against its stored answer.
func TestASeatThatIsBehindItsAnswerStoresNoCheckpoint(t *testing.T) {
	c := playCareer(t, 2, 0, match(4))
	state := must(wire.ParseState(c.latest()))
	state.Checkpoint = nil
	kept := &store{state: state.Encode()}
	_, notes, err := c.resume(&scripted{entries: c.log[:len(c.log)-4]}, kept)
	if wantError(t, "resuming", err, ErrRewound); len(notes) != 3 || len(kept.history) > 0 {
		t.Errorf("it stored %d states in %d hands", len(kept.history), len(notes))
	}
}

func TestACheckpointHoldsASeatToItsLog(t *testing.T) {
	c := playCareer(t, 3, 0, match(3))
	for name, log := range map[string]recording{
		"cut short":        c.log[:len(c.log)/3],
		"with an entry in": slices.Insert(slices.Clone(c.log), 10, Entry{}),
		"forked early":     playCareer(t, 3, 2, match(3)).log,
		"forked later":     playCareer(t, 3, 6, match(3)).log,
	} {
		l := &scripted{entries: log}
		_, notes, err := c.resume(l, &store{state: c.latest()})
		if !errors.Is(err, ErrRewound) || l.sent != nil || notes != nil {
			t.Errorf("a log that is %s: %v, after sending %d and hearing %v", name, err, len(l.sent), notes)
		}
	}
	// A bookmark passes over the entries, so only the opening can show that they differ.
	elsewhere := editCheckpoint(c.latest(), func(fields map[string]any) { fields["origin"] = make([]byte, 32) })
	_, _, err := c.resume(c.log.Replay(), &store{state: elsewhere})
	wantError(t, "a checkpoint of another opening", err, ErrRewound)
}

// A bookmarked log counts the entries that are read from it.
type bookmarked struct {
	*scripted
	all      recording
	read     int
	declines bool
}

func (l *bookmarked) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	l.read += min(len(l.entries), 1)
	return l.scripted.Next(ctx, wait)
}

func (l *bookmarked) Bookmark() []byte {
	return binary.BigEndian.AppendUint32(nil, uint32(len(l.all)-len(l.entries)))
}

func (l *bookmarked) Seek(_ context.Context, bookmark []byte) (bool, error) {
	if !l.declines {
		l.entries = l.all[binary.BigEndian.Uint32(bookmark):]
	}
	return !l.declines, nil
}

func TestABookmarkSkipsTheHandsBeforeTheCheckpoint(t *testing.T) {
	c := playCareer(t, 2, 0, match(5))
	open := func(log recording) *bookmarked { return &bookmarked{scripted: &scripted{entries: log}, all: log} }
	kept := seeded(1)
	_, _, _ = c.resume(open(c.log[:len(c.log)-3]), kept)
	seeking, declining, wrapped := open(c.log), open(c.log), open(c.log)
	declining.declines = true
	for _, log := range []Log{seeking, declining, Recorded(wrapped, func(Entry) error { return nil })} {
		outcome, _, err := c.resume(log, &store{state: kept.state})
		c.wantSameEnd(t, outcome, err)
	}
	if all := len(c.log); seeking.read > all/3 || declining.read != all || wrapped.read != all {
		t.Errorf("of %d entries, they read %d, %d and %d", all, seeking.read, declining.read, wrapped.read)
	}
}

func editCheckpoint(stored []byte, edit func(fields map[string]any)) []byte {
	state, fields := must(wire.ParseState(stored)), map[string]any{}
	check(json.Unmarshal(state.Checkpoint, &fields))
	edit(fields)
	state.Checkpoint = must(json.Marshal(fields))
	return state.Encode()
}

// withSideChain returns a state of seat 1 whose checkpoint has a prepared deck.
func withSideChain[R any](c career[R]) []byte {
	return c.states[slices.IndexFunc(c.states, func(state []byte) bool { return bytes.Contains(state, []byte(`"steps":["`)) })]
}

func TestADamagedCheckpointIsRefused(t *testing.T) {
	c := playCareer(t, 2, 0, match(2))
	side := func(f map[string]any) map[string]any { return f["sides"].([]any)[0].(map[string]any) }
	inTable := func(name string, value any) func(map[string]any) {
		return func(f map[string]any) { f["table"].(map[string]any)[name] = value }
	}
	for name, edit := range map[string]func(map[string]any){
		"a height in words":   func(f map[string]any) { f["height"] = "nine" },
		"a short head":        func(f map[string]any) { f["head"] = []byte{1} },
		"a short side head":   func(f map[string]any) { side(f)["first"] = []byte{1} },
		"a short last head":   func(f map[string]any) { side(f)["head"] = []byte{1} },
		"too many steps":      func(f map[string]any) { side(f)["order"] = []int{0} },
		"a short step":        func(f map[string]any) { side(f)["steps"] = [][]byte{{1}} },
		"a short post":        func(f map[string]any) { f["unread"] = [][]byte{{1}} },
		"no senders":          func(f map[string]any) { f["senders"] = nil },
		"events in words":     inTable("events", "nine"),
		"no attendance":       inTable("attendance", nil),
		"no plan":             inTable("plans", nil),
		"another game":        inTable("game", "nine"),
		"a fault of seat 2":   inTable("faults", []map[string]int{{"seat": 2}}),
		"a fault of seat -1":  inTable("faults", []map[string]int{{"seat": -1}}),
		"a timeout of seat 2": inTable("timeouts", []map[string]int{{"seat": 2}}),
	} {
		l := &scripted{entries: c.log}
		_, _, err := c.resume(l, &store{state: editCheckpoint(withSideChain(c), edit)})
		if err == nil || !strings.Contains(err.Error(), "checkpoint") || l.sent != nil {
			t.Errorf("%s: %v, after sending %d", name, err, len(l.sent))
		}
	}
}

// A game may go by who was dealt in. A seat that had forgotten would play by another state.
func TestAResumedSeatKnowsWhoWasDealtIn(t *testing.T) {
	c := playCareer(t, 2, 0, script(func(ctx context.Context, t *Table) (dealt []bool) {
		for len(dealt) < 3 {
			check(t.Checkpoint(ctx, &dealt))
			dealt = append(dealt, t.Attendance().Seats[1].Dealt)
			must(t.NextHand(ctx, Break{}))
			must(t.Ask(ctx, 1, doing{}))
			check(t.EndHand(ctx))
		}
		return dealt
	}))
	outcome, _, err := c.resume(c.log.Replay(), &store{state: c.latest()})
	c.wantSameEnd(t, outcome, err)
}

// A checkpoint is written again with each answer, so a cheat must not choose its size.
func TestAHugeInvalidSideStepStaysOutOfTheCheckpoint(t *testing.T) {
	const huge = 1 << 20
	kept, game := seeded(1), match(3)
	outcomes, errs, log := playTapped(t, Config{Seats: 3, Cards: 4}, game, func(seat int, log *tapped, s *Seat) {
		if seat == 1 {
			s.Store = kept
		}
		log.onAppend = func(m wire.Message) error {
			if seat == 2 && m.Kind == wire.Prepare {
				return log.write(signed(m.Kind, seat, m.Head, make([]byte, huge)).Data)
			}
			return log.write(m.Bytes)
		}
	})
	check(errs[1])
	wantReport(t, outcomes[1].Report, VerdictCheated, "[2 cheated]")
	c := career[tally]{game, outcomes[1], log, kept.history[:len(kept.history)-1]}
	for _, state := range c.states {
		if len(state) > huge/10 {
			t.Fatalf("the seat stored %d bytes", len(state))
		}
	}
	outcome, _, err := c.resume(log.Replay(), &store{state: withSideChain(c)})
	if wantReport(t, outcome.Report, VerdictCheated, "[2 cheated]"); err != nil || outcome.Head != c.outcome.Head {
		t.Errorf("it resumed to another head, with %v", err)
	}
}
