package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/locks"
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
func (t *Table) StartWith(seats int) { t.start = seats }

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
		rollCall := t.readPosts(b)
		dealt, over := t.choose(b)
		switch {
		case r.failure != nil:
		case over || len(dealt) == 0 && t.config.Version == 1:
			return nil, nil
		case len(dealt) > 0:
			t.dealt = slices.Clone(dealt)
			return dealt, t.BeginHand(dealt...)
		case rollCall:
			t.callRoll(ctx)
		default:
			t.Tell(Waiting{})
			_, r.failure = r.chain.Await(ctx, chain.Round{Idle: true}, chain.Mover{})
		}
	}
	return nil, r.failure
}

// choose says who plays the next hand, if one can begin.
func (t *Table) choose(b Break) (dealt []int, over bool) {
	state, a := &t.attendance, t.Attendance()
	present := a.Present()
	start := t.config.Seats
	if wanted := cmp.Or(b.Start, t.start); wanted > 0 {
		start = min(wanted, start)
	}
	state.Started = state.Started || len(present) >= start
	state.NoEntry = state.Started && b.NoLateEntry
	// With only bots left, nobody could ever give an order.
	anyPerson := slices.ContainsFunc(present, func(seat int) bool { return !a.Seats[seat].Bot })
	switch willing := a.Willing(); {
	case state.Ended || len(present) == 0:
		return nil, true
	case !state.Started || state.Paused && anyPerson:
		return nil, false
	case b.Choose != nil:
		return b.Choose(willing)
	case len(willing) >= 2:
		return willing, false
	}
	return nil, len(present) < 2 && (!t.config.Open || state.NoEntry || !anyPerson)
}

// readPosts acts on each post that is bound, and reports whether one was a roll call.
func (t *Table) readPosts(b Break) (rollCall bool) {
	for _, logged := range t.referee.chain.TakePosts() {
		if logged.Request {
			t.considerRequest(logged.Payload, b)
			continue
		}
		post, ok := parsePost(logged.Payload)
		if !ok {
			continue
		}
		refusal := t.Attendance().Allows(logged.Seat, post)
		if refusal == nil && post.Kind == PostGame {
			refusal = errors.New("this game takes no posts")
			if b.Post != nil {
				refusal = b.Post(logged.Seat, slices.Clone(post.Move))
			}
		}
		if refusal == nil {
			t.obey(logged.Seat, post, b)
			rollCall = rollCall || post.Kind == PostRollCall
		}
		t.Tell(Posted{logged.Seat, post, refusal})
	}
	return rollCall
}

// obey carries out a post that is allowed.
func (t *Table) obey(seat int, post Post, b Break) {
	state := &t.attendance
	switch post.Kind {
	case PostSitOut, PostBack:
		state.Seats[seat].SittingOut = post.Kind == PostSitOut
	case PostBot, PostPerson:
		state.Seats[seat].Bot = post.Kind == PostBot
	case PostReturn:
		t.takeBack(seat)
	case PostLeave:
		t.dismiss(seat, Left, errLeaves)
	case PostRemove:
		t.dismiss(post.Seat, Removed, fmt.Errorf("by the host, seat %d", seat))
	case PostKeepOut:
		t.dismiss(post.Seat, Removed, fmt.Errorf("by seat %d, after its third timeout", seat))
	case PostStart:
		state.Started, state.Paused = true, false
	case PostPause:
		state.Paused = true
	case PostEnd:
		// The order is signed on no head, so it could be moved to an earlier hand. A signature
		// on the close cannot.
		state.Ended = true
		t.dealer.InHand.Add(seat)
	case PostAdmit:
		request := requestOf(state.Waiting[post.Seat])
		state.Waiting = slices.Delete(state.Waiting, post.Seat, post.Seat+1)
		if t.hasRoom() {
			t.seat(request, b)
		}
	default: // the others need nothing of the table
	}
}

func (t *Table) dismiss(seat int, cause Cause, reason error) {
	r := t.referee
	fault := &Fault{Step{Number: r.Number(), Seat: seat, Action: Posting}, cause, reason}
	if r.failure == nil {
		r.eraseIfFinished(fault)
	}
	r.expel(fault)
}

// takeBack readmits a seat that was away. No lock that it had before is of any use again.
func (t *Table) takeBack(seat int) {
	t.referee.readmit(seat)
	t.dealer.Forfeit(seat)
	t.prepared = slices.DeleteFunc(t.prepared, func(p *preparedDeck) bool {
		if p.deck.Seats.Has(seat) {
			t.referee.chain.DropSide(p.side)
		}
		return p.deck.Seats.Has(seat)
	})
}

// callRoll awaits an empty move from every seat that is not out, and so times out any
// that has gone. If the host is one of those, its powers pass on.
func (t *Table) callRoll(ctx context.Context) {
	var tasks []cards.Task
	for _, seat := range t.InHand() {
		tasks = append(tasks, cards.Task{
			Step: cards.Step{Seat: seat, Action: string(Reporting)},
			Make: func(locks.Position) []byte { return nil },
			Accept: func(_ locks.Position, body []byte) error {
				return unless(len(body) == 0, "the answer to a roll call is empty")
			},
		})
	}
	_ = t.referee.play(ctx, chain.Round{}, tasks) // a fault is told, and the referee keeps any failure
}
