package relay

import (
	"context"

	"golang.org/x/time/rate"
)

// A readBudget is what one place may fetch, or all at a table who have no place.
type readBudget struct {
	*rate.Limiter
	// turn is held from asking for an entry until it is paid for. Its size is not known
	// beforehand, so otherwise all who share a budget could overdraw it at once.
	turn chan struct{}
}

// newReadBudget allows a burst of a second, or of the largest entry in JSON.
func newReadBudget(perSecond int, limits Limits) readBudget {
	return readBudget{rate.NewLimiter(rate.Limit(perSecond), max(perSecond, 2*limits.Payload)), make(chan struct{}, 1)}
}

// spend returns what fetch does, once its size is paid for.
func (b readBudget) spend(ctx context.Context, fetch func() ([]byte, error)) ([]byte, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	answer, err := fetch()
	if err != nil {
		return nil, err
	}
	return answer, b.WaitN(ctx, len(answer))
}
