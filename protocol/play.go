package protocol

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/wire"
)

// A Game is the rules of a game, as one function that every participant runs.
//
// It must be deterministic: no map order, clocks, randomness, floats or
// goroutines. It should return any error that it does not handle. A [*Fault] or
// ErrUnrecoverable is the same for everyone, and the table then closes in good
// order; any other error ends this participant's run, which may be resumed.
type Game[R any] func(ctx context.Context, t *Table) (R, error)

// A Seat is one player's side of a table. Every field is optional.
type Seat struct {
	// Name is shown to the others: up to 64 bytes of printable text.
	Name string
	// Player answers the game's questions.
	Player Player
	// Observer follows the game from this seat.
	Observer Observer
	// Store lets the seat be resumed.
	Store Store
	// After makes the player wait until that many seats are taken.
	After int
	// AllowShowdown lets the player sit at a table from [Find] that is in [Showdown]
	// mode, and so will reveal even the cards that it mucks.
	AllowShowdown bool
}

// An Outcome is how a table ended for one participant.
type Outcome[R any] struct {
	// Result is what the game returned.
	Result R
	// View shows the cards of Result that this participant has seen.
	View View
	Report
}

// Play takes a seat and plays the game to its end. A seat that is put out stays
// to watch. Cancelling ctx is not leaving: given the same store and the log from
// its start, Play resumes.
//
// The report covers as much as was read, even if there is an error.
func Play[R any](ctx context.Context, lobby *Lobby, seat Seat, game Game[R]) (outcome Outcome[R], err error) {
	if err := wire.CheckName(seat.Name); err != nil {
		return outcome, err
	}
	if lobby.config.Mode == Showdown && !lobby.agreed && !seat.AllowShowdown {
		return outcome, fmt.Errorf("%w: it is in showdown mode, which reveals every card after each hand", ErrTerms)
	}
	c, err := lobby.claim()
	if err != nil {
		return outcome, err
	}
	if c.me, err = newSigner(seat.Store); err != nil {
		return outcome, err
	}
	defer c.me.forget()
	if err := c.me.follow(c.height, c.head); err != nil {
		return outcome, err
	}
	return run(ctx, lobby, seat, game)
}

// Watch verifies a table from its start, and sees only what is public. On a
// recorded log that is an audit. The observer may be nil.
//
// If the log stops before the game ends, the error is ErrTruncated, and the
// report covers what there is.
func Watch[R any](ctx context.Context, lobby *Lobby, observer Observer, game Game[R]) (Outcome[R], error) {
	if lobby.chain.height == 0 {
		return Outcome[R]{}, refuse("a host must take a seat")
	}
	if _, err := lobby.claim(); err != nil {
		return Outcome[R]{}, err
	}
	return run(ctx, lobby, Seat{Observer: observer}, game)
}

func (l *Lobby) claim() (*chain, error) {
	if l.used {
		return nil, refuse("a lobby serves one run")
	}
	l.used = true
	return l.chain, nil
}

func run[R any](ctx context.Context, lobby *Lobby, seat Seat, game Game[R]) (outcome Outcome[R], err error) {
	t := newTable(lobby, seat)
	defer t.dropDecks(nil)
	if t.err = lobby.gather(ctx, seat); t.err == nil {
		t.confirm(ctx)
	}
	if t.err == nil {
		outcome.Result, err = game(ctx, t)
	}
	if t.err == nil && !isLocal(err) {
		err = errors.Join(err, t.EndHand(ctx))
	}
	var unsigned []int
	if t.err == nil && !isLocal(err) {
		unsigned, t.err = t.close(ctx)
	}
	if t.err != nil {
		err = t.err // even if the game dropped it
	}
	outcome.View, outcome.Report = View{t}, t.report(t.err == nil && !isLocal(err), unsigned)
	return outcome, err
}

// confirm has every seat sign the terms and the whole roster, with a nonce of its
// own. So no lock is derived from a head that others could have met before.
func (t *Table) confirm(ctx context.Context) {
	for seat := range t.config.Seats {
		// A seat that fails here is out from the start, and t.err has the rest.
		_ = t.turn(ctx, turn{
			step: Step{Seat: seat, Action: Confirming},
			make: func(context.Context) ([]byte, error) {
				nonce := t.chain.me.secretBytes(t.chain.head, "nonce", 0)
				return nonce[:], nil
			},
			accept: func(body []byte) error { return wantLength(body, 32) },
		})
	}
}
