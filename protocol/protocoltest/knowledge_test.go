package protocoltest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A step is something that a game does with an unshuffled deck of six, of which seat 0 holds
// the first two cards and seat 1 the next two. It returns the cards to ask about.
type step func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error)

func TestKnowledge(t *testing.T) {
	for name, test := range map[string]struct {
		step      step
		coalition []int
		want      string
	}{
		"a spectator knows nothing": {nil, nil, "[[0 1 2 3 4 5] [0 1 2 3 4 5] [0 1 2 3 4 5]]"},
		"a seat knows its own":      {nil, []int{1}, "[[0 1 4 5] [2] [0 1 4 5]]"},
		"two pool what they hold":   {nil, []int{0, 1}, "[[0] [2] [4 5]]"},
		"all can read the stock":    {nil, []int{0, 1, 2}, "[[0] [2] [4]]"},
		"the last card follows from the others": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			return deck[5:], t.Peek(ctx, 0, deck[2:5])
		}, []int{0}, "[[5]]"},
		"a released card falls to the other locks": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			return deck[4:5], t.Release(ctx, 0, deck[4:5])
		}, []int{1, 2}, "[[4]]"},
		"a mix hides which is which": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			err := t.Pass(ctx, 0, 2, deck[:2])
			mixed, mixErr := t.Mix(ctx, 2, deck[:2])
			return mixed, errors.Join(err, mixErr)
		}, []int{0, 1}, "[[0 1] [0 1]]"},
		"but not from the seat that mixed": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			err := t.Peek(ctx, 2, deck[4:])
			arranged, arrangeErr := t.Arrange(ctx, 2, deck[4:])
			return arranged, errors.Join(err, arrangeErr)
		}, []int{2}, "[[5] [4]]"},
		"nor once the rest are shown": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			err := t.Pass(ctx, 0, 2, deck[:2])
			arranged, arrangeErr := t.Arrange(ctx, 2, deck[:2])
			_, showErr := t.Show(ctx, 2, arranged[:1])
			return arranged, errors.Join(err, arrangeErr, showErr)
		}, []int{0}, "[[1] [0]]"},
		"a count narrows the faces": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			_, err := t.Count(ctx, deck[:2], []int{3, 4, 5})
			return deck[:1], err
		}, []int{1}, "[[0 1]]"},
		"a recovery draws the stock and a lost hand afresh": {func(ctx context.Context, t *protocol.Table, deck protocol.Pile) (protocol.Pile, error) {
			t.Withdraw(1)
			return deck[5:], t.Peek(ctx, 2, deck[4:5])
		}, []int{0, 1}, "[[2 3 4 5]]"},
	} {
		reverse := func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
			return protocol.Move{1, 0}, nil
		}
		knowledge := &protocoltest.Knowledge{}
		setup := protocoltest.Setup{
			Config: protocol.Config{Seats: 3, Cards: 6}, Room: protocol.Room{Player: protocol.PlayerFunc(reverse)},
			Stack: [][]int{{}}, Knowledge: knowledge,
		}
		run, err := protocoltest.Run(t.Context(), setup, func(ctx context.Context, t *protocol.Table) (protocol.Pile, error) {
			deck, err := t.Shuffle(ctx, 6)
			if err == nil {
				_, err = t.Deal(ctx, deck[:4], protocol.To(0, 0, 1, 1))
			}
			if err != nil {
				return nil, err
			}
			if test.step == nil {
				return protocol.Pile{deck[0], deck[2], deck[4]}, nil
			}
			return test.step(ctx, t, deck)
		})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := fmt.Sprint(knowledge.Possible(run.Audit.Result, test.coalition...)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
