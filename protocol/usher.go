package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// An usher decides who is at the table. Between hands it acts on the posts: it seats
// newcomers, takes back seats that were away, and obeys the host.
type usher struct {
	table *Table
	seating
	start int   // see Table.StartWith
	dealt []int // by the latest Table.NextHand
}

// seating is the part of the [Attendance] that does not follow from the faults. It is
// stored in checkpoints.
type seating struct {
	Started bool `json:"started"`
	Paused  bool `json:"paused"`
	Ended   bool `json:"ended"`
	// NoEntry says that the game takes no more newcomers.
	NoEntry bool `json:"no_entry"`
	// AnyRemoved says that some player has been removed, and may try again under a new key.
	AnyRemoved bool       `json:"any_removed,omitempty"`
	Seats      []presence `json:"seats"`
	// Waiting has the requests that need the host's order, and Queued counts all that ever did.
	Waiting []queued `json:"waiting,omitempty"`
	Queued  int      `json:"queued,omitempty"`
}

// queued is an encoded request, with its [Newcomer.Number].
type queued struct {
	Number  int    `json:"number"`
	Request []byte `json:"request"`
}

type presence struct {
	Bot        bool `json:"bot,omitempty"`
	SittingOut bool `json:"sitting_out,omitempty"`
}

func (u *usher) attendance() Attendance {
	r := u.table.referee
	roster := r.chain.Roster() // which is short if the table never filled
	a := Attendance{Host: Nobody, Started: u.Started, Paused: u.Paused}
	for seat, p := range u.Seats[:min(len(u.Seats), len(roster))] {
		out, away := r.out[seat] != nil, r.isAway(seat)
		a.Seats = append(a.Seats, Attendee{
			Name: roster[seat].Name, Bot: p.Bot, Dealt: slices.Contains(u.dealt, seat), SittingOut: p.SittingOut, Away: away, Gone: out && !away,
		})
		if a.Host == Nobody && !out && !p.Bot {
			a.Host = seat
		}
	}
	for _, timeout := range r.timeouts {
		a.Seats[timeout.Seat].Timeouts++
	}
	for _, q := range u.Waiting {
		a.Waiting = append(a.Waiting, Newcomer{q.Number, requestOf(q.Request).Name})
	}
	return a
}

// choose says who plays the next hand, if one can begin.
func (u *usher) choose(b Break) (dealt []int, over bool) {
	a := u.attendance()
	present := a.Present()
	start := u.table.config.Seats
	if wanted := cmp.Or(b.Start, u.start); wanted > 0 {
		start = min(wanted, start)
	}
	u.Started = u.Started || len(present) >= start
	u.NoEntry = u.Started && b.NoLateEntry
	// With only bots left, nobody could ever give an order.
	anyPerson := slices.ContainsFunc(present, func(seat int) bool { return !a.Seats[seat].Bot })
	switch willing := a.willing(); {
	case u.Ended || len(present) == 0:
		return nil, true
	case !u.Started || u.Paused && anyPerson:
		return nil, false
	case b.Choose != nil:
		return b.Choose(willing)
	case len(willing) >= 2:
		return willing, false
	}
	return nil, len(present) < 2 && (!u.table.config.Open || u.NoEntry || !anyPerson)
}

// readPosts acts on the posts that have come since the last break, and reports whether one was a roll call.
func (u *usher) readPosts(b Break) (rollCall bool) {
	for _, logged := range u.table.referee.chain.TakePosts() {
		if logged.Request {
			u.considerRequest(logged.Payload, b)
			continue
		}
		post, ok := parsePost(logged.Payload)
		if !ok {
			continue
		}
		refusal := u.attendance().Allows(logged.Seat, post)
		if refusal == nil && post.Kind == PostGame {
			refusal = errors.New("this game takes no posts")
			if b.Post != nil {
				refusal = b.Post(logged.Seat, slices.Clone(post.Move))
			}
		}
		if refusal == nil {
			u.obey(logged.Seat, post, b)
			rollCall = rollCall || post.Kind == PostRollCall
		}
		u.table.Tell(Posted{logged.Seat, post, refusal})
	}
	return rollCall
}

// obey carries out a post that is allowed.
func (u *usher) obey(seat int, post Post, b Break) {
	switch post.Kind {
	case PostSitOut, PostBack:
		u.Seats[seat].SittingOut = post.Kind == PostSitOut
	case PostBot, PostPerson:
		u.Seats[seat].Bot = post.Kind == PostBot
	case PostReturn:
		u.takeBack(seat)
	case PostLeave:
		u.dismiss(seat, Left, errLeaves)
	case PostRemove:
		u.dismiss(post.Seat, Removed, fmt.Errorf("by the host, seat %d", seat))
	case PostKeepOut:
		u.dismiss(post.Seat, Removed, fmt.Errorf("by seat %d, after its third timeout", seat))
	case PostStart:
		u.Started, u.Paused = true, false
	case PostPause:
		u.Paused = true
	case PostEnd:
		// This seat must sign the close too. Its order is signed on no head, so whoever keeps
		// the log could move that to an earlier hand.
		u.Ended = true
		u.table.dealer.InHand.Add(seat)
	case PostAdmit:
		at := u.attendance().placeInQueue(post.Seat)
		request := requestOf(u.Waiting[at].Request)
		u.Waiting = slices.Delete(u.Waiting, at, at+1)
		if u.hasRoom() {
			u.seat(request, b)
		}
	default: // the others need nothing of the table
	}
}

func (u *usher) dismiss(seat int, cause Cause, reason error) {
	u.AnyRemoved = u.AnyRemoved || cause == Removed
	r := u.table.referee
	fault := &Fault{Step{Number: r.Number(), Seat: seat, Action: Posting}, cause, reason}
	if r.failure == nil {
		r.eraseIfFinished(fault)
	}
	r.expel(fault)
}

// takeBack readmits a seat that was away. No lock that it had before is of any use again.
func (u *usher) takeBack(seat int) {
	u.table.referee.readmit(seat)
	u.table.dealer.Forfeit(seat)
	u.table.prepared.dropThoseOf(seat)
}
