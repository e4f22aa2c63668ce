package poker

import (
	"context"
	"errors"

	"example.com/mentalpoker/protocol"
)

// A handPlan is all that a match tells a hand.
type handPlan struct {
	number int
	// setup has the blinds and antes, and the big blind as its MinBet. The variant turns
	// those into its own forced bets and limits.
	setup Setup
	// stacks are by seat, with those of the seats that are not dealt in.
	stacks []Chips
	// next is the seats that the next hand will probably have, from its button's left.
	// It is nil if there will be none.
	next []int
	// without is set where the forced bets wait for the first cards. If some seats go out
	// before those are delivered, and at least two are left, it is called once for a
	// setup among the rest.
	without func(gone []int) Setup
}

// playHand plays a hand that the match has begun on the table, and ends it.
func (v Variant) playHand(ctx context.Context, t *protocol.Table, plan handPlan) (Result, error) {
	h, err := newHand(t, v, plan)
	if err != nil {
		return Result{}, err
	}
	if v.Streets != nil {
		err = v.Streets(ctx, h)
	} else {
		err = (&dealer{Hand: h}).playRounds(ctx)
	}
	if err == nil {
		err = h.showdown(ctx)
	}
	// In showdown mode the end of the hand can still expose a cheat, so chips move after it.
	if err == nil || errors.Is(err, protocol.ErrUnrecoverable) {
		if ended := t.EndHand(ctx); ended != nil {
			err = ended
		}
	}
	if err != nil && !errors.Is(err, protocol.ErrUnrecoverable) {
		return Result{}, err
	}
	return h.settle(err), nil
}
