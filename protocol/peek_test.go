package protocol_test

import (
	"context"
	"fmt"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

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
			switch seat {
			case 0:
				s.Observer = countSteps(steps)
			case 2:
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
