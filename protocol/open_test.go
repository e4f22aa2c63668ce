package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// evening plays hands of holdem for as long as the table lets it, and returns who was
// dealt into each.
func evening(hands int, b Break) Game[[][]int] {
	return script(func(ctx context.Context, t *Table) (dealt [][]int) {
		for len(dealt) < hands {
			check(t.Checkpoint(ctx, &dealt))
			seats := must(t.NextHand(ctx, b))
			if seats == nil {
				break
			}
			dealt = append(dealt, seats)
			t.Tell(Note(fmt.Sprint("hand ", len(dealt))))
			if _, err := holdem(ctx, t); !errors.Is(err, ErrUnrecoverable) {
				check(err)
			}
			check(t.EndHand(ctx))
		}
		return dealt
	})
}

// openTable has each seat post on hearing an event, given as "SEAT: EVENT".
func openTable(chairs int, cues map[string][]Post) setup {
	s := table(chairs, 12)
	s.Config.Open = true
	for i := range s.Room.Seats {
		poster := &Poster{}
		s.Room.Seats[i].Poster = poster
		s.Room.Seats[i].Observer = func(_ View, event Event) {
			for _, post := range cues[fmt.Sprint(i, ": ", event)] {
				check(poster.Post(post))
			}
		}
	}
	return s
}

func TestPostsTakeEffectBetweenHands(t *testing.T) {
	for name, c := range map[string]struct {
		cues      map[string][]Post
		want, out string
	}{
		"a full table starts": {nil, "[[0 1 2] [0 1 2] [0 1 2]]", "[]"},
		"sitting out":         {map[string][]Post{"1: hand 1": {{Kind: PostSitOut}}, "1: hand 2": {{Kind: PostBack}}}, "[[0 1 2] [0 2] [0 1 2]]", "[]"},
		"leaving":             {map[string][]Post{"2: hand 1": {{Kind: PostLeave}}}, "[[0 1 2] [0 1] [0 1]]", "[2 left]"},
		"removing":            {map[string][]Post{"0: hand 2": {{Kind: PostRemove, Seat: 1}}}, "[[0 1 2] [0 1 2] [0 2]]", "[1 removed]"},
		"ending":              {map[string][]Post{"0: hand 2": {{Kind: PostEnd}}}, "[[0 1 2] [0 1 2]]", "[]"},
		"a guest's orders":    {map[string][]Post{"1: hand 1": {{Kind: PostEnd}, {Kind: PostRemove}, {Kind: PostKeepOut}}}, "[[0 1 2] [0 1 2] [0 1 2]]", "[]"},
		"the powers pass on":  {map[string][]Post{"0: hand 1": {{Kind: PostLeave}}, "1: hand 2": {{Kind: PostEnd}}}, "[[0 1 2] [1 2]]", "[0 left]"},
		"a pause": {map[string][]Post{
			"0: hand 1": {{Kind: PostPause}}, "1: seat 0 posts pause": {{Kind: PostSitOut}}, "0: seat 1 posts sit-out": {{Kind: PostStart}},
		}, "[[0 1 2] [0 2] [0 2]]", "[]"},
	} {
		result, _ := run(t, openTable(3, c.cues), evening(3, Break{}))
		if wantReport(t, result.Audit.Report, VerdictComplete, c.out); fmt.Sprint(result.Audit.Result) != c.want {
			t.Errorf("%s: dealt %v", name, result.Audit.Result)
		}
	}
}

func TestALatecomerIsDealtInAtTheNextHand(t *testing.T) {
	result, _ := run(t, openTable(3, nil), evening(2, Break{Start: 2}))
	if got := fmt.Sprint(result.Audit.Result, result.Seats[2].View.Seat()); got != "[[0 1] [0 1 2]] 2" {
		t.Errorf("got %s", got)
	}
	_, err := protocoltest.Run(t.Context(), openTable(3, nil), evening(2, Break{Start: 2, NoLateEntry: true}))
	wantError(t, "with no late entry", err, ErrFull)
}

func TestATimeoutCostsOneHand(t *testing.T) {
	s, silent := openTable(3, nil), true
	s.Room.Seats[1].Observer = alongWith(s.Room.Seats[1].Observer, func(_ View, event Event) {
		if _, out := event.(*Fault); out {
			silent = false
		}
	})
	s.Relay = func(seat int, data []byte) [][]byte {
		if seat == 1 && silent && len(data) > 500 { // its shuffle
			return nil
		}
		return [][]byte{data}
	}
	result, _ := run(t, s, evening(2, Break{}))
	wantReport(t, result.Audit.Report, VerdictTimeouts, "[]")
	if got := fmt.Sprint(result.Audit.Result, len(result.Audit.Timeouts)); got != "[[0 1 2] [0 1 2]] 1" {
		t.Errorf("got %s", got)
	}
}

func TestARollCallGetsPastAHostWhoPausedAndVanished(t *testing.T) {
	s := openTable(3, map[string][]Post{"0: hand 1": {{Kind: PostPause}}, "2: seat 0 posts pause": {{Kind: PostRollCall}}})
	s.Room.Seats[1].Observer = alongWith(s.Room.Seats[1].Observer, func(view View, event Event) {
		if strings.HasPrefix(event.String(), "seat 0 timed out") && view.Attendance().Host == 1 {
			check(s.Room.Seats[1].Poster.Post(Post{Kind: PostStart}))
		}
	})
	// It creates, posts, shuffles, seals and unseals three times, and moves.
	s.Faults = []fault{{Seat: 0, Kind: protocoltest.Vanish, After: 10}}
	result, _ := run(t, s, evening(2, Break{}))
	if !slices.Equal(result.Audit.Result[1], []int{1, 2}) || result.Audit.Out[0].Action != Reporting {
		t.Errorf("dealt %v, with %v out", result.Audit.Result, result.Audit.Out)
	}
}

func TestARestartAtAnOpenTableChangesNothing(t *testing.T) {
	for after := 0; ; after++ {
		s := openTable(3, nil)
		s.Seed, s.Faults = "test", []fault{{Seat: 2, Kind: protocoltest.RestartSent, After: after}}
		result, err := protocoltest.Run(t.Context(), s, evening(3, Break{Start: 2}))
		if errors.Is(err, protocoltest.ErrUnused) {
			return
		}
		if got := fmt.Sprint(result.Audit.Result, result.Audit.Verdict, err); got != "[[0 1] [0 1 2] [0 1 2]]complete<nil>" {
			t.Fatalf("after %d messages: %s", after, got)
		}
	}
}

// mute drops seat 1's answers to questions until it has been timed out that many times.
func mute(s *setup, timeouts int) {
	s.Room.Seats[1].Observer = alongWith(s.Room.Seats[1].Observer, func(_ View, event Event) {
		if fault, out := event.(*Fault); out && fault.Cause == TimedOut {
			timeouts--
		}
	})
	s.Relay = func(seat int, data []byte) [][]byte {
		if m := parse(data); seat == 1 && timeouts > 0 && m.Kind == wire.Move && len(m.Body) < 10 {
			return nil
		}
		return [][]byte{data}
	}
}

// allThree waits until all three seats can be dealt in.
var allThree = Break{Choose: func(willing []int) ([]int, bool) {
	if len(willing) < 3 {
		return nil, false
	}
	return willing, false
}}

func TestASeatThatReturnsHasLostItsLocks(t *testing.T) {
	s := openTable(3, nil)
	mute(&s, 1)
	var actions []Action
	s.Room.Seats[0].Observer = func(_ View, event Event) {
		if step, ok := event.(Step); ok {
			actions = append(actions, step.Action)
		}
	}
	_, log := run(t, s, script(func(ctx context.Context, t *Table) int {
		seats := must(t.NextHand(ctx, allThree))
		stock := must(t.Shuffle(ctx, 12))
		held := must(t.Deal(ctx, stock[11:], To(1)))[1][0]
		check(t.Prepare(10, seats))
		_, _ = t.Ask(ctx, 1, Choice{Options: []string{"check"}}) // which times it out
		check(t.EndHand(ctx, stock...))
		must(t.NextHand(ctx, allThree))
		if t.Live(held) {
			check(errors.New("it has got back the card that it held"))
		}
		must(t.Open(ctx, stock.Take(1)))
		return len(must(t.Shuffle(ctx, 10)))
	}))
	if !slices.Contains(actions, Recovering) {
		t.Errorf("a card that bore its lock was opened without a recovery: %v", actions)
	}
	// The deck that it had helped to prepare is dropped, so three shuffles precede the close.
	prepared := slices.ContainsFunc(log, func(entry Entry) bool { return message(entry).Kind == wire.Prepare })
	for _, entry := range log[len(log)-6 : len(log)-3] {
		if m := message(entry); !prepared || m.Kind != wire.Move || len(m.Body) < 500 {
			t.Errorf("the last deck was not shuffled afresh: kind %d, with %d bytes", m.Kind, len(m.Body))
		}
	}
}

func TestAThirdTimeoutLetsAnySeatKeepAPlayerOut(t *testing.T) {
	s := openTable(3, nil)
	mute(&s, 9)
	s.Room.Seats[2].Observer = func(_ View, event Event) {
		if _, out := event.(*Fault); out {
			check(s.Room.Seats[2].Poster.Post(Post{Kind: PostKeepOut, Seat: 1}))
		}
	}
	result, _ := run(t, s, evening(4, Break{}))
	if wantReport(t, result.Audit.Report, VerdictTimeouts, "[1 removed]"); len(result.Audit.Timeouts) != 3 {
		t.Errorf("it was removed after %d timeouts", len(result.Audit.Timeouts))
	}
}

func TestATimeoutIsFinalAtATableThatIsNotOpen(t *testing.T) {
	s := table(3, 12)
	mute(&s, 1)
	if result, _ := run(t, s, evening(2, Break{})); fmt.Sprint(result.Audit.Result) != "[[0 1 2] [0 2]]" {
		t.Errorf("dealt %v", result.Audit.Result)
	}
}

func TestPostsAreNotReadDuringAHand(t *testing.T) {
	run(t, table(2, 2), script(func(ctx context.Context, tb *Table) int {
		check(tb.BeginHand(0, 1))
		_, err := tb.NextHand(ctx, Break{Choose: func([]int) ([]int, bool) { return nil, true }})
		wantError(t, "a break", err, ErrRefused)
		return 0
	}))
}

func TestAnAnswerToARollCallIsEmpty(t *testing.T) {
	s := openTable(3, map[string][]Post{"0: hand 1": {{Kind: PostPause}}, "1: seat 0 posts pause": {{Kind: PostRollCall}}})
	s.Room.Seats[0].Observer = alongWith(s.Room.Seats[0].Observer, func(_ View, event Event) {
		if step, ok := event.(Step); ok && step.Action == Reporting && step.Seat == 0 {
			check(s.Room.Seats[0].Poster.Post(Post{Kind: PostEnd}))
		}
	})
	s.Faults = []fault{{Seat: 2, Kind: protocoltest.Garble, After: 2}} // its request, and its move
	result, _ := run(t, s, folding)
	if wantReport(t, result.Audit.Report, VerdictCheated, "[2 cheated]"); result.Audit.Out[0].Action != Reporting {
		t.Error(result.Audit.Out)
	}
}

func alongWith(first, second Observer) Observer {
	return func(view View, event Event) {
		if first != nil {
			first(view, event)
		}
		second(view, event)
	}
}

// The seat may stop watching, and must then leave no seed behind.
func TestSecretsAreErasedAsSoonAsAPostPutsASeatOut(t *testing.T) {
	for poster, post := range map[int]Post{0: {Kind: PostRemove, Seat: 1}, 1: {Kind: PostLeave}} {
		cued := openTable(3, map[string][]Post{fmt.Sprint(poster, ": hand 1"): {post}, "0: hand 2": {{Kind: PostEnd}}})
		kept, erased := seeded(1), false
		playTapped(t, cued.Config, folding, func(seat int, _ *tapped, s *Seat) {
			*s = cued.Room.Seat(seat)
			if seat == 1 {
				s.Store = kept
				s.Observer = alongWith(s.Observer, func(_ View, event Event) {
					erased = erased || event == Note("hand 2") && must(Finished(kept))
				})
			}
		})
		if !erased {
			t.Errorf("after %s the seat kept its secrets", post.Kind)
		}
	}
}

// A seat that forgot any of this would play by another state than the others, on the same head.
func TestAResumedSeatKnowsWhoSitsOutAndWhichCardsCameBefore(t *testing.T) {
	// Once seat 3 has left, a seat that forgot that play had begun would wait for a full table.
	cued := openTable(4, map[string][]Post{"2: hand 1": {{Kind: PostSitOut}}, "3: hand 1": {{Kind: PostLeave}}})
	game := script(func(ctx context.Context, t *Table) (hands []string) {
		for len(hands) < 4 {
			check(t.Checkpoint(ctx, &hands))
			seats := must(t.NextHand(ctx, Break{}))
			hands = append(hands, fmt.Sprint(seats, must(t.NewDeck(1))))
			t.Tell(Note(fmt.Sprint("hand ", len(hands))))
			for _, seat := range seats {
				must(t.Ask(ctx, seat, doing{}))
			}
			check(t.EndHand(ctx))
		}
		return hands
	})
	kept := seeded(1)
	outcomes, errs, log := playTapped(t, cued.Config, game, func(seat int, _ *tapped, s *Seat) {
		if *s = cued.Room.Seat(seat); seat == 1 {
			s.Store = kept
		}
	})
	check(errs[1])
	c := career[[]string]{game, outcomes[1], log, kept.history[:len(kept.history)-1]}
	outcome, notes, err := c.resume(log.Replay(), &store{state: c.latest()})
	if c.wantSameEnd(t, outcome, err); fmt.Sprint(notes, outcome.Result[3]) != "[hand 4][0 1] [card #4]" {
		t.Errorf("it heard %v, and played %v", notes, outcome.Result)
	}
}

func TestATimeoutIsFinalWhereCardsAreDealtInTurn(t *testing.T) {
	s := openTable(3, nil)
	s.Config.Dealing = InTurn
	mute(&s, 1)
	result, _ := run(t, s, evening(3, Break{}))
	if got := fmt.Sprint(result.Audit.Result); got != "[[0 1 2] [0 2] [0 2]]" {
		t.Errorf("dealt %s", got)
	}
}

func TestThePowersOfAHostThatIsABotGoToAPerson(t *testing.T) {
	s := openTable(3, map[string][]Post{"1: hand 1": {{Kind: PostEnd}}, "2: hand 2": {{Kind: PostEnd}}})
	s.Room.Seats[0].Bot, s.Room.Seats[1].Bot = true, true
	if result, _ := run(t, s, evening(3, Break{})); len(result.Audit.Result) != 2 {
		t.Errorf("dealt %v", result.Audit.Result)
	}
}

// Otherwise the next seat could post that order in every hand, and one timeout would cost
// the host its seat for good.
func TestWhoeverStandsInForTheHostCannotRemoveIt(t *testing.T) {
	a := Attendance{Host: 2, Seats: []Attendee{{Away: true}, {Bot: true}, {}, {Away: true}}}
	for seat, allowed := range map[int]bool{0: false, 1: true, 3: true} {
		if err := a.Allows(2, Post{Kind: PostRemove, Seat: seat}); (err == nil) != allowed {
			t.Errorf("removing seat %d: %v", seat, err)
		}
	}
}
