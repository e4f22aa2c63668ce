package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
func shufflesIn[R any](t *testing.T, seats int, play func(context.Context, *Table) R) (shuffles []rig.Move) {
	_, errs, _ := playTapped(t, Config{Seats: seats, Cards: 24}, script(play), func(seat int, log *tapped, _ *Seat) {
		if seat == 0 {
			log.rig.Accepted = func(m rig.Move) {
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

// pickAfterAPass has seat 0 pass four cards to seat 1, which picks the last two face down.
// It returns those, and then the other two.
func pickAfterAPass(t *testing.T, s setup, public bool) (protocoltest.Result[Pile], Pile) {
	s.Room.Seats[1].Player = answering(3, 2)
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) Pile {
		pack := must(t.Deal(ctx, must(t.Shuffle(ctx, 9))[:4], To(0)))[0]
		check(t.Pass(ctx, 0, 1, pack))
		question := Pick{From: pack, Min: 2, Max: 2, Public: public}
		picked := question.Picked(must(t.Ask(ctx, 1, question)))
		return append(picked, pack.Without(picked...)...)
	}))
	own := result.Seats[1]
	wantFaces(t, "to the picker", slices.Sorted(slices.Values(own.View.Faces(own.Result[:2]))), "[2 3]")
	return result, result.Audit.Result
}

func TestAFaceDownPickIsHiddenFromEarlierHolders(t *testing.T) {
	s := inOrder(3, 9)
	result, cards := pickAfterAPass(t, s, false)
	wantFaces(t, "in the giver's view", result.Seats[0].View.Faces(result.Seats[0].Result), "[-1 -1 -1 -1]")
	wantFaces(t, "to both other seats", s.Knowledge.Possible(cards[:1], 0, 2), "[[0 1 2 3]]")

	public, stored := inOrder(3, 9), inOrder(3, 9)
	stored.Config.Version = 1
	for _, s := range []setup{public, stored} {
		_, cards := pickAfterAPass(t, s, s.Config.Version == 0)
		wantFaces(t, "when it is public", s.Knowledge.Possible(cards, 0), "[[3] [2] [0] [1]]")
	}
}

// If the cards kept their order, an earlier holder who later saw one could tell the others.
func TestASecretPickLeavesBothPartsInRandomOrder(t *testing.T) {
	orders := map[string]bool{}
	for seed := range 16 {
		s := inOrder(2, 9)
		s.Seed = fmt.Sprint(seed)
		result, _ := pickAfterAPass(t, s, false)
		orders[fmt.Sprint(result.Seats[1].View.Faces(result.Seats[1].Result))] = true
	}
	if len(orders) != 4 {
		t.Errorf("the orders are %v", orders)
	}
}

func TestAPickThatCannotBeHiddenIsRefusedUnlessItIsPublic(t *testing.T) {
	run(t, table(2, 6), script(func(ctx context.Context, tb *Table) int {
		fresh := must(tb.Deal(ctx, must(tb.Shuffle(ctx, 6))[:2], To(0)))[0]
		deck := must(tb.NewDeck(6))
		known := must(tb.Deal(ctx, deck.Take(2), To(0)))[0]
		for _, public := range []bool{false, true} {
			for i, question := range []Question{
				struct{ Pick }{Pick{From: known, Max: 1, Public: public}},
				Pick{From: slices.Concat(known, fresh), Max: 1, Public: public},
				Pick{From: slices.Concat(known, deck), Max: 1, Public: public},
			} {
				if _, err := tb.Ask(ctx, 0, question); errors.Is(err, ErrRefused) == public {
					t.Errorf("question %d: %v", i, err)
				}
			}
		}
		return len(must(tb.Ask(ctx, 0, struct{ Pick }{Pick{From: fresh, Max: 1}})))
	}))
}

func TestASecretPickMustNameTheFirstCards(t *testing.T) {
	outcomes, _, _ := playTapped(t, Config{Seats: 3, Cards: 8}, scenes["a secret pick"].game, func(seat int, log *tapped, s *Seat) {
		s.Player = answering(0)
		if seat == 1 {
			log.rig.Garble = onMessage(beforeScene, func(body []byte) []byte { body[5] = 1; return body })
		}
	})
	wantReport(t, outcomes[0].Report, VerdictCheated, "[1 cheated]")
}

// facesBySeat returns what each seat's view has of the cards that a game returned.
func facesBySeat(result protocoltest.Result[Pile]) (faces [][]int) {
	for _, outcome := range append(result.Seats, result.Audit) {
		faces = append(faces, outcome.View.Faces(outcome.Result))
	}
	return faces
}

func TestPeekAllShowsEachSeatOnlyItsPile(t *testing.T) {
	for name, kind := range tableKinds {
		s := inOrder(3, 8)
		s.Config.Dealing, s.Config.Mode = kind.Dealing, kind.Mode
		result, _ := run(t, s, script(func(ctx context.Context, t *Table) Pile {
			cards := must(t.Shuffle(ctx, 8))[:4]
			must(t.Deal(ctx, cards[:1], To(0)))
			check(t.PeekAll(ctx, []Pile{cards[:2], cards[:3], {cards[2], cards[1]}}))
			return cards
		}))
		wantFaces(t, name, facesBySeat(result), "[[0 1 -1 -1] [0 1 2 -1] [-1 1 2 -1] [-1 -1 -1 -1]]")
		wantFaces(t, name+", to seats 0 and 2", len(s.Knowledge.CouldName(result.Audit.Result, 0, 2)), "3")
	}
}

func TestPeekAllGoesOnWithoutAViewerThatGoesOut(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) Pile {
		top := must(t.Shuffle(ctx, 8))[:1]
		check(t.PeekAll(ctx, []Pile{top, top, top}))
		return top
	})
	check(protocoltest.EachDropout(t.Context(), table(3, 8), 1, game, func(result protocoltest.Result[Pile]) error {
		if faces := facesBySeat(result); faces[0][0] == Unknown || faces[0][0] != faces[2][0] {
			return fmt.Errorf("the seats see %v", faces)
		}
		return nil
	}))
}

// Seat 2 deposits junk, and can read seat 0's strip in the release even so.
func TestAFailedPeekMakesTheNextPickSecret(t *testing.T) {
	outcomes, _, _ := playTapped(t, Config{Seats: 3}, script(func(ctx context.Context, t *Table) Move {
		hands := must(t.Deal(ctx, must(t.Shuffle(ctx, 6)), RoundRobin))
		if err := t.PeekAll(ctx, []Pile{1: hands[2], 2: hands[0]}); !IsFault(err) {
			return nil
		}
		return must(t.Ask(ctx, 0, Pick{From: hands[0], Max: 1}))
	}), func(seat int, log *tapped, s *Seat) {
		s.Player = answering(1)
		s.Observer = func(_ View, event Event) {
			if step, ok := event.(Step); ok && step.Action == Relocking && seat == 2 {
				log.depositJunk()
			}
		}
	})
	wantFaces(t, "the public move", outcomes[0].Result, "[0]")
}

func TestPassAllMovesEveryPileOrNone(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) Pile {
		cards := must(t.Shuffle(ctx, 8))[:3]
		hands := must(t.Deal(ctx, cards, RoundRobin))
		holder := 1
		if err := t.PassAll(ctx, hands, func(from int) int { return (from + 1) % 3 }); IsFault(err) {
			holder = 0
		}
		must(t.Show(ctx, holder, hands[0]))
		return cards
	})
	result, _ := run(t, inOrder(3, 8), game)
	wantFaces(t, "the views", facesBySeat(result), "[[0 -1 2] [0 1 -1] [0 1 2] [0 -1 -1]]")
	result, _ = run(t, inOrder(3, 8, fault{Seat: 2, Kind: protocoltest.Garble, After: 6}), game)
	wantReport(t, result.Audit.Report, VerdictCheated, "[2 cheated]")
}

func TestPeekOneTellsNobodyWhichCard(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) Pile {
		cards := must(t.Shuffle(ctx, 8))[:4]
		must(t.Deal(ctx, cards[:2], To(0, 2)))
		check(t.PeekOne(ctx, 1, "Whose role?", cards))
		return cards
	})
	for choice := range 4 {
		// After the restart the seat has only the log to tell it which card it chose.
		s := inOrder(3, 8, fault{Seat: 1, Kind: protocoltest.RestartSent, After: 7})
		s.Room.Seats[1].Player = PlayerFunc(func(_ context.Context, _ View, q Question) (Move, error) {
			wantFaces(t, "the prompt", q.(Pick).Prompt, "Whose role?")
			return Move{choice}, nil
		})
		result, _ := run(t, s, game)
		want := []int{Unknown, Unknown, Unknown, Unknown}
		want[choice] = choice
		wantFaces(t, "the views", facesBySeat(result), fmt.Sprint([][]int{{0, -1, -1, -1}, want, {-1, 1, -1, -1}, {-1, -1, -1, -1}}))
		wantFaces(t, "what the seat could name", s.Knowledge.CouldName(result.Audit.Result, 1), fmt.Sprint(result.Audit.Result[choice:][:1]))
	}
}

// The other seats pool their keys, and know every card. No copy that they strip is one that
// they can follow back.
func TestPeekOneLeavesNoTrailForACoalition(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) int {
		cards := must(t.Shuffle(ctx, 9))[:3]
		check(t.PeekOne(ctx, 1, "", cards))
		return hiddenAfter(t, "a look", cards)
	})
	if leaked := (study{config: Config{Seats: 3}, game: game, honest: 1}).leaks(t); len(leaked) > 0 {
		t.Error(leaked)
	}
}

// A second choice after a partner's junk would be a second look.
func TestPeekOneIsNotAskedAgainAfterAFault(t *testing.T) {
	var viewer fickle
	outcomes, _, _ := playTapped(t, Config{Seats: 3}, script(func(ctx context.Context, t *Table) bool {
		return IsFault(t.PeekOne(ctx, 0, "", must(t.Shuffle(ctx, 4))))
	}), func(seat int, log *tapped, s *Seat) {
		s.Player = &viewer
		if seat == 2 {
			log.depositJunk()
		}
	})
	if !outcomes[0].Result || viewer.asked.Load() != 1 {
		t.Errorf("the seat was asked %d times", viewer.asked.Load())
	}
}

// Seat 2 has no lock on the top card, so that is not lost with it. But its junk has shown it
// something of that card, or shown its partner the card.
func TestUndealtCardsOfAFailedRoundAreDrawnAgain(t *testing.T) {
	for name, operation := range map[string]func(context.Context, *Table, Pile) error{
		"a count": func(ctx context.Context, t *Table, cards Pile) error {
			_, err := t.Count(ctx, cards, []int{0})
			return err
		},
		"a look": func(ctx context.Context, t *Table, cards Pile) error { return t.PeekOne(ctx, 0, "", cards) },
	} {
		steps := map[Action]int{}
		_, errs, _ := playTapped(t, Config{Seats: 3}, script(func(ctx context.Context, t *Table) []int {
			cards := must(t.Shuffle(ctx, 4))[:2]
			check(t.Release(ctx, 2, cards[:1]))
			if !IsFault(operation(ctx, t, cards)) {
				return nil
			}
			return must(t.Open(ctx, cards[:1]))
		}), func(seat int, log *tapped, s *Seat) {
			if seat == 0 {
				s.Observer = countSteps(steps)
			} else if seat == 2 {
				log.depositJunk()
			}
		})
		if errs[0] != nil || steps[Recovering] == 0 {
			t.Errorf("after %s: %v, with the steps %v", name, errs[0], steps)
		}
	}
}

func TestAnArrangementCarriesItsPrompt(t *testing.T) {
	s := table(2, 4)
	s.Room.Seats[0].Player = PlayerFunc(func(ctx context.Context, view View, q Question) (Move, error) {
		wantFaces(t, "the prompt", q.(Arrangement).Prompt, "Best first.")
		return reversing(ctx, view, q)
	})
	result, _ := run(t, s, script(func(ctx context.Context, t *Table) []int {
		return must(t.Open(ctx, must(t.AskOrder(ctx, 0, Arrangement{Prompt: "Best first.", Cards: must(t.NewDeck(3))}))))
	}))
	wantFaces(t, "the order", result.Audit.Result, "[2 1 0]")
}

func TestOperationsOnHiddenCardsRefuse(t *testing.T) {
	run(t, table(2, 6), script(func(ctx context.Context, tb *Table) int {
		one, other := must(tb.NewDeck(4)), must(tb.NewDeck(4))
		hands := must(tb.Deal(ctx, one[:2], RoundRobin))
		failure := func(_ any, err error) error { return err }
		for what, err := range map[string]error{
			"counting two decks":      failure(tb.Count(ctx, Pile{one[0], other[0]}, nil)),
			"counting a card twice":   failure(tb.Count(ctx, Pile{one[0], one[0]}, nil)),
			"counting no such face":   failure(tb.Count(ctx, one, []int{4})),
			"a peek by no such seat":  tb.PeekAll(ctx, make([]Pile, 3)),
			"passing another's cards": tb.PassAll(ctx, []Pile{hands[1]}, func(int) int { return 1 }),
			"passing to no such seat": tb.PassAll(ctx, hands, func(int) int { return 2 }),
			"a look at nothing":       tb.PeekOne(ctx, 0, "", nil),
			"a look at two decks":     tb.PeekOne(ctx, 0, "", Pile{one[0], other[0]}),
			"a look by no such seat":  tb.PeekOne(ctx, 2, "", one),
			"peeking at a stray card": tb.PeekAll(ctx, []Pile{{{}}}),
		} {
			wantError(t, what, err, ErrRefused)
		}
		return 0
	}))
	_, err := protocoltest.Run(t.Context(), table(2, 6), script(func(ctx context.Context, t *Table) Move {
		hands := must(t.Deal(ctx, must(t.NewDeck(6)), RoundRobin))
		return must(t.Ask(ctx, 0, doing{Prove: func([]int) ([]Count, error) { return []Count{{Cards: hands[1]}}, nil }}))
	}))
	wantError(t, "proving of another's cards", err, ErrIllegalMove)
}
