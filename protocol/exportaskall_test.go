package protocol

import (
	"context"

	"example.com/mentalpoker/protocol/internal/cards"
)

// AskWithin is AskAll for seat 0 alone, with as little room for its opening as it would have
// at a table that is too large to test.
func AskWithin(ctx context.Context, t *Table, limit int, question Question) (Move, error) {
	answers, err := newSecretAnswers(t, []int{0}, func(int) Question { return question })
	if err != nil {
		return nil, err
	}
	a := answers[0]
	a.limit = limit
	if err := t.dealer.AwaitEach(ctx, []cards.Task{a.commitTask()}); err != nil {
		return nil, err
	}
	err = t.dealer.AwaitEach(ctx, []cards.Task{a.openTask()})
	return a.move, err
}
