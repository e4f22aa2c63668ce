package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/protocoltest"
)

// inOrder is a table whose first deck is not shuffled, and which follows who knows what.
func inOrder(seats, cards int, faults ...fault) setup {
	s := table(seats, cards, faults...)
	s.Stack, s.Knowledge = [][]int{{}}, &protocoltest.Knowledge{}
	return s
}

func wantFaces(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func TestCountGivesTheNumberWhereverTheCardsLie(t *testing.T) {
	for name, kind := range tableKinds {
		s := inOrder(3, 10)
		s.Config.Dealing, s.Config.Mode = kind.Dealing, kind.Mode
		result, _ := run(t, s, script(func(ctx context.Context, t *Table) (counts []int) {
			deck := must(t.Shuffle(ctx, 10))
			must(t.Deal(ctx, deck[:6], To(0, 0, 0, 1, 1, Everyone)))
			check(t.Pass(ctx, 1, 0, deck[3:4])) // so seat 0's cards have two locks
			for _, c := range []Count{
				{Cards: deck[:4], Faces: []int{0, 3, 3, 9}}, {Cards: deck[:4], Faces: []int{1, 2, 3, 4, 5, 6, 7}},
				{Cards: deck[:1], Faces: []int{0}}, {Cards: deck[3:8], Faces: []int{4, 5, 7, 9}}, {Cards: deck[6:], Faces: []int{0}},
				{Cards: deck}, {Faces: evens}, {Cards: deck[5:6], Faces: []int{5}}, {Cards: deck[7:], Faces: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}},
			} {
				counts = append(counts, must(t.Count(ctx, c.Cards, c.Faces)))
			}
			return append(counts, must(t.Open(ctx, deck))...)
		}))
		wantFaces(t, name, result.Audit.Result, "[2 3 1 3 0 0 0 1 3 0 1 2 3 4 5 6 7 8 9]")
		wantReport(t, result.Audit.Report, VerdictComplete, "[]")
	}
}

// shufflesIn returns the shuffles that seat 0 accepts in a game.
func shufflesIn[R any](t *testing.T, seats int, play func(context.Context, *Table) R) (shuffles []rig.Change) {
	_, errs, _ := playTapped(t, Config{Seats: seats, Cards: 24}, script(play), func(seat int, log *tapped, _ *Seat) {
		if seat == 0 {
			log.rig.Accepted = func(m rig.Change) {
				if m.Shuffle && m.Seat != 0 {
					shuffles = append(shuffles, m)
				}
			}
		}
	})
	check(errors.Join(errs...))
	return shuffles
}

var firstTwelve = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}

// The cards here are the set, in order. With one permutation the two lists would come out
// the same, and in general their matches would tell which card has which face.
func TestACountShufflesItsListsIndependently(t *testing.T) {
	lists := shufflesIn(t, 2, func(ctx context.Context, t *Table) int {
		return must(t.Count(ctx, must(t.Deal(ctx, must(t.NewDeck(24))[:12], To(1)))[1], firstTwelve))
	})
	if len(lists) != 2 || !lists[0].Y.Equal(lists[1].Y) || lists[0].Out.Equal(lists[1].Out) {
		t.Errorf("%d lists, or they have two locks or one order", len(lists))
	}
}

// If any seat used one lock for both lists, the others together could read the number
// before the held round, and back out.
func TestEachSeatOfASharedCountUsesTwoLocks(t *testing.T) {
	lists := shufflesIn(t, 3, func(ctx context.Context, t *Table) int {
		cards := must(t.NewDeck(24))[:12]
		must(t.Deal(ctx, cards, RoundRobin))
		return must(t.Count(ctx, cards, firstTwelve))
	})
	if len(lists) != 4 || lists[0].Y.Equal(lists[1].Y) || lists[2].Y.Equal(lists[3].Y) {
		t.Errorf("%d lists, or two have one lock", len(lists))
	}
}

// ballot deals each seat a no and a yes, which are even and odd, and returns those that they pick.
func ballot(ctx context.Context, t *Table) (cast Pile) {
	hands := make([]Pile, t.Seats())
	deck := must(t.NewDeck(2 * t.Seats()))
	for seat := range hands {
		hands[seat] = must(t.Deal(ctx, deck.Take(2), To(seat)))[seat]
		cast = append(cast, hands[seat][0])
	}
	must(t.AskAll(ctx, t.InHand(), func(seat int) Question { return Pick{From: hands[seat], Min: 1, Max: 1} }))
	return cast
}

func TestABallotTellsACoalitionOnlyTheTotal(t *testing.T) {
	s := table(4, 8)
	s.Knowledge, s.Room.Seats[1].Player = &protocoltest.Knowledge{}, answering(1)
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) Pile {
		cast := ballot(ctx, t)
		return cast[:1+must(t.Count(ctx, cast, evens))]
	}))
	cast := result.Audit.Result
	wantFaces(t, "to two voters", s.Knowledge.Possible(cast, 2, 3), "[[0 1] [2 3] [4] [6]]")
	wantFaces(t, "to three", s.Knowledge.Possible(cast, 0, 2, 3), "[[0] [3] [4] [6]]")
}

func TestAFailedCountIsNotRepeated(t *testing.T) {
	outcomes, errs, _ := playTapped(t, Config{Seats: 3, Cards: 6}, script(func(ctx context.Context, tb *Table) int {
		cast := ballot(ctx, tb)
		_, err := tb.Count(ctx, cast, evens[:3])
		wantError(t, "the count", err, tb.Out(2))
		_, err = tb.Count(ctx, cast[:2], evens[:3])
		wantError(t, "a second one", err, ErrUnrecoverable)
		pile := must(tb.Reshuffle(ctx, cast))
		_, err = tb.Count(ctx, pile, evens[:3])
		wantError(t, "after a reshuffle", err, ErrUnrecoverable)
		_, err = tb.Count(ctx, must(tb.Mix(ctx, 0, pile)), evens[:3])
		wantError(t, "after a mix", err, ErrUnrecoverable)
		return 0
	}), func(seat int, log *tapped, s *Seat) {
		s.Player = answering(0)
		if seat == 2 {
			log.depositJunk()
		}
	})
	check(errs[0])
	wantReport(t, outcomes[0].Report, VerdictTimeouts, "[2 timed-out]")
}

func TestACardOfAFailedCountCannotHideAmongOthers(t *testing.T) {
	_, errs, _ := playTapped(t, Config{Seats: 3, Cards: 4}, script(func(ctx context.Context, t *Table) int {
		cards := must(t.NewDeck(4))
		hands := must(t.Deal(ctx, cards, To(0, 0, 1, 2)))
		if _, err := t.Count(ctx, cards[1:], evens[:2]); !IsFault(err) {
			return 0
		}
		return must(t.Count(ctx, must(t.Mix(ctx, 0, hands[0])), evens[:2]))
	}), func(seat int, log *tapped, _ *Seat) {
		if seat == 2 {
			log.depositJunk()
		}
	})
	wantError(t, "counting the mix", errs[0], ErrUnrecoverable)
}

func TestCardsThatWereShuffledWithoutASeatAreNotCountedBeforeIt(t *testing.T) {
	_, err := protocoltest.Run(t.Context(), table(3, 4), script(func(ctx context.Context, t *Table) int {
		check(t.BeginHand(0, 1))
		stock := must(t.Shuffle(ctx, 4))
		check(t.EndHand(ctx, stock...))
		return must(t.Count(ctx, stock[:2], evens[:2]))
	}))
	wantError(t, "counting", err, ErrUnrecoverable)
}

// Otherwise a seat that disliked the number could leave, and have the cards drawn again.
func TestCountedCardsAreNotDrawnAgain(t *testing.T) {
	_, err := protocoltest.Run(t.Context(), table(3, 6), script(func(ctx context.Context, t *Table) []int {
		top := must(t.Shuffle(ctx, 6))[:2]
		must(t.Count(ctx, top, evens[:3]))
		t.Withdraw(2)
		return must(t.Open(ctx, top))
	}))
	wantError(t, "opening", err, ErrUnrecoverable)
}

var errOddFirst = errors.New("play an odd card if you have one")

// oddFirst asks for a card, which may be even only if the hand has no odd one.
type oddFirst struct{ Pick }

func (q oddFirst) Check(m Move) (Effect, error) {
	effect, err := q.Pick.Check(m)
	effect.Prove = func(shown []int) ([]Count, error) {
		if shown[0] == 4 {
			return nil, errors.New("never the four")
		}
		if shown[0]%2 == 1 {
			return nil, nil
		}
		return []Count{{Cards: q.From, Faces: []int{1, 3, 5}, Is: 0, Otherwise: errOddFirst}}, nil
	}
	return effect, err
}

func TestAMoveThatTheHiddenCardsForbidIsAskedAgain(t *testing.T) {
	s := inOrder(2, 6)
	var refusals []error
	s.Room.Seats[1].Player = PlayerFunc(func(_ context.Context, view View, q Question) (Move, error) {
		move := Move{len(refusals) % 3}
		refusals = append(refusals, view.Check(q, move))
		return move, nil
	})
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) []int {
		deck := must(t.Shuffle(ctx, 6))
		hand := must(t.Deal(ctx, Pile{deck[0], deck[4], deck[1]}, To(1)))[1]
		must(t.Ask(ctx, 1, oddFirst{Pick{From: hand, Min: 1, Max: 1, Show: true}}))
		must(t.Ask(ctx, 1, oddFirst{Pick{From: hand[:2], Min: 1, Max: 1, Show: true}}))
		return hand.Faces()
	}))
	wantFaces(t, "the refusals", refusals, "["+errOddFirst.Error()+" never the four <nil> <nil>]")
	wantFaces(t, "the hand", result.Audit.Result, "[0 -1 1]")
}

// Seat 1 holds faces 0 to 5, and shows one. The cheat's copy of the game has it prove
// something else than the rules ask for.
func TestAMoveThatTheHiddenCardsForbidIsCheating(t *testing.T) {
	odd := []int{1, 3, 5}
	for _, test := range []struct {
		rule, proved func(hand Pile) []Count
		want         string
	}{
		{func(h Pile) []Count { return []Count{{Cards: h, Faces: odd, Is: 2}} },
			func(h Pile) []Count { return []Count{{Cards: h, Faces: odd, Is: 3}} }, "the count is 3, and must be 2"},
		{func(h Pile) []Count { return []Count{{Cards: h[1:3], Faces: odd}} },
			func(h Pile) []Count { return []Count{{Cards: Pile{h[4], h[2]}, Faces: odd}} }, "invalid proof"},
		{func(h Pile) []Count { return []Count{{Cards: h, Faces: odd}} }, func(Pile) []Count { return nil }, "not as long as its moves"},
		{func(Pile) []Count { return nil }, func(h Pile) []Count { return []Count{{Cards: h, Faces: odd, Is: 3}} }, "not as long as its moves"},
		{nil, func(Pile) []Count { return nil }, "not that card"},
	} {
		outcome := playCheating(t, Config{Seats: 2}, answering(), func(ctx context.Context, t *Table) bool {
			hand, counts := must(t.Deal(ctx, must(t.NewDeck(6)), To(1)))[1], test.rule
			if seatOf(t) == 1 {
				counts = test.proved
			}
			_, err := t.Ask(ctx, 1, doing{Show: hand[:1], Prove: func([]int) ([]Count, error) {
				if counts == nil {
					return nil, errors.New("not that card")
				}
				return counts(hand), nil
			}})
			return IsFault(err)
		})
		if wantReport(t, outcome.Report, VerdictCheated, "[1 cheated]"); !strings.Contains(fmt.Sprint(outcome.Out), test.want) {
			t.Errorf("got %v, want %q", outcome.Out, test.want)
		}
	}
}
