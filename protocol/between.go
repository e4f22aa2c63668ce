package protocol

import (
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
)

// A Break is a game's say in what happens between hands. Every field is optional.
type Break struct {
	// Start is how many must have sat down for play to begin without the host's order.
	// The default is that every chair is taken.
	Start int
	// NoLateEntry refuses newcomers once play has begun.
	NoLateEntry bool
	// Seated is called for each newcomer. The host, who is seat 0, is no newcomer.
	Seated func(seat int)
	// Post applies a post of the kind PostGame, or says why it is refused. The move comes
	// from a peer, so it may have any length and values.
	Post func(seat int, move Move) error
	// Choose returns the seats to deal in, of those that are willing, or none to wait for
	// the next post. By default it deals in all of them, if they are at least two, and the
	// game is over when fewer than two are left and nobody more can come.
	Choose func(willing []int) (dealt []int, over bool)
}

// StartWith sets the [Break.Start] of every break that has none. It lets a program offer
// that choice for any game. Like the rules, it must be the same in every copy.
func (t *Table) StartWith(seats int) { t.usher.start = seats }

// Seated is the [Event] that a newcomer has been given a seat.
type Seated struct{ Seat int }

// String names the seat.
func (s Seated) String() string { return fmt.Sprintf("seat %d sits down", s.Seat) }

// Waiting is the [Event] that no hand can begin until somebody posts.
type Waiting struct{}

// String says so.
func (Waiting) String() string { return "the table waits" }

// NextHand runs the break before a hand, and then begins that hand. It returns the seats
// that are dealt in, or none if the game is over and should return.
//
// In the break the table reads the posts that have come since the last one. It seats
// newcomers, takes back seats that were away, notes who sits out or leaves, and obeys the
// host. It then waits for more posts until a hand can begin. A table that is not open has
// no newcomers, and nobody comes back to it.
func (t *Table) NextHand(ctx context.Context, b Break) ([]int, error) {
	r := t.referee
	if t.dealer.HandOpen() {
		return nil, cards.Refuse("the previous hand has not ended")
	}
	for r.failure == nil {
		rollCall := t.usher.readPosts(b)
		dealt, over := t.usher.choose(b)
		switch {
		case r.failure != nil:
		case over || len(dealt) == 0 && t.config.Version == 1:
			return nil, nil
		case len(dealt) > 0:
			t.usher.dealt = slices.Clone(dealt)
			return dealt, t.BeginHand(dealt...)
		case rollCall:
			r.callRoll(ctx)
		default:
			t.Tell(Waiting{})
			_, r.failure = r.chain.Await(ctx, chain.Round{Idle: true}, chain.Mover{})
		}
	}
	return nil, r.failure
}
