package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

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

// Seat 0 picks the second of its last two cards. If that is kept secret, the game gets a 0.
func TestAPickIsSecretOnceAnotherSeatMayKnowOneOfTheCards(t *testing.T) {
	type play = func(context.Context, *Table, []Pile)
	fails := func(err error) {
		if !IsFault(err) {
			check(fmt.Errorf("no fault, but %w", err))
		}
	}
	for name, c := range map[string]struct {
		before play
		junk   bool // Seat 2 deposits junk, and can read seat 0's strip in the release even so.
		want   string
	}{
		"nothing": {func(context.Context, *Table, []Pile) {}, false, "[1]"},
		"a failed peek": {func(ctx context.Context, t *Table, hands []Pile) {
			fails(t.PeekAll(ctx, []Pile{1: hands[2], 2: hands[0]}))
		}, true, "[0]"},
		"a failed pass": {func(ctx context.Context, t *Table, hands []Pile) {
			fails(t.PassAll(ctx, hands, func(from int) int { return (from + 2) % 3 }))
		}, true, "[0]"},
		"a look at one": {func(ctx context.Context, t *Table, hands []Pile) { check(t.PeekOne(ctx, 1, "", hands[0])) }, false, "[0]"},
		"a count within a move": {func(ctx context.Context, t *Table, hands []Pile) {
			must(t.Ask(ctx, 0, doing{Prove: func([]int) ([]Count, error) { return []Count{{Cards: hands[0], Faces: []int{8}}}, nil }}))
		}, false, "[0]"},
		"a secret pick that may have moved a known card there": {func(ctx context.Context, t *Table, hands []Pile) {
			check(t.Peek(ctx, 1, hands[0][:1]))
			must(t.Ask(ctx, 0, Pick{From: hands[0][:2], Max: 1}))
		}, false, "[0]"},
	} {
		outcomes, errs, _ := playTapped(t, Config{Seats: 3, Cards: 9}, script(func(ctx context.Context, t *Table) Move {
			hands := must(t.Deal(ctx, must(t.Shuffle(ctx, 9)), RoundRobin))
			t.Tell(Note("dealt"))
			c.before(ctx, t, hands)
			return must(t.Ask(ctx, 0, Pick{From: hands[0][1:], Max: 1}))
		}), func(seat int, log *tapped, s *Seat) {
			s.Player = answering(1)
			s.Observer = func(_ View, event Event) {
				if c.junk && seat == 2 && event == Note("dealt") {
					log.depositJunk()
				}
			}
		})
		if got := fmt.Sprint(outcomes[0].Result); errs[0] != nil || got != c.want {
			t.Errorf("after %s the public move is %s, with %v", name, got, errs[0])
		}
	}
}
