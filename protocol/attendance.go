package protocol

import (
	"errors"
	"fmt"
	"slices"
)

// Attendance is who is at a table, and whether it is playing. It changes between hands,
// and when a seat goes out.
type Attendance struct {
	// Seats has everyone who ever sat down, by seat.
	Seats []Attendee
	// Host is the seat that may give orders: the lowest that is neither out nor a bot.
	// So the powers pass on to an acting host while the host is away. It is Nobody if there is none.
	Host int
	// Waiting has the newcomers who need the host's order to be seated. They do
	// once a player has been removed, who could otherwise come straight back under a new
	// key. They also do once half of all the seat numbers are used, so that one holder of
	// the invite cannot use up the rest by coming and going.
	Waiting []Newcomer
	// Started says that play has begun, and Paused that the host has stopped it for now.
	Started, Paused bool
}

// A Newcomer is someone who waits for the host's order to be seated.
type Newcomer struct {
	// Number is what the order names. Unlike a place in the queue, it does not change
	// while the order is on its way.
	Number int
	Name   string
}

// placeInQueue returns the index in Waiting of the newcomer with this number, or −1.
func (a Attendance) placeInQueue(number int) int {
	return slices.IndexFunc(a.Waiting, func(n Newcomer) bool { return n.Number == number })
}

// An Attendee is one seat's part of the [Attendance].
type Attendee struct {
	Name string
	Bot  bool
	// Dealt says that [Table.NextHand] dealt the seat into the latest hand.
	Dealt bool
	// SittingOut says that the seat has asked not to be dealt in.
	SittingOut bool
	// Away says that it was timed out and may come back, and Gone that it is out for good.
	Away, Gone bool
	Timeouts   int
}

// keepOutAfter is the number of timeouts after which any seat may remove another.
const keepOutAfter = 3

// Attendance returns who is at the table.
func (t *Table) Attendance() Attendance { return t.usher.attendance() }

// Present returns the seats that have a chair, which is all that are not gone.
func (a Attendance) Present() []int { return a.those(func(s Attendee) bool { return !s.Gone }) }

// willing returns the seats that could be dealt in.
func (a Attendance) willing() []int {
	return a.those(func(s Attendee) bool { return !s.Gone && !s.Away && !s.SittingOut })
}

func (a Attendance) those(fits func(Attendee) bool) (seats []int) {
	for seat, attendee := range a.Seats {
		if fits(attendee) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Allows returns why the table would refuse a seat's post as things stand, or nil. Whether
// a post of the kind PostGame is allowed is also up to the game.
func (a Attendance) Allows(seat int, post Post) error {
	hasChair := func(seat int) bool { return seat >= 0 && seat < len(a.Seats) && !a.Seats[seat].Gone }
	isOrder := slices.Contains([]PostKind{PostStart, PostPause, PostEnd, PostRemove, PostAdmit}, post.Kind)
	switch {
	case !hasChair(seat):
		return errors.New("only a player who has a seat can post")
	case post.Kind == PostEnd && a.Host == Nobody && a.Seats[seat].Bot && !a.Seats[seat].Away:
		return nil // or bots would wait for ever for people who have gone
	case isOrder && seat != a.Host:
		return fmt.Errorf("only the host can %s", post.Kind)
	}
	switch post.Kind {
	case PostReturn:
		return unless(a.Seats[seat].Away, "the seat is not away")
	case PostStart:
		if len(a.Present()) < 2 && !a.Started {
			return errors.New("nobody else has sat down yet")
		}
		return unless(!a.Started || a.Paused, "the table is playing already")
	case PostPause:
		return unless(a.Started && !a.Paused, "the table is not playing")
	case PostAdmit:
		return unless(a.placeInQueue(post.Seat) >= 0, "no such newcomer is waiting")
	case PostRemove:
		if hasChair(post.Seat) && post.Seat < seat && !a.Seats[post.Seat].Bot {
			return errors.New("that player is only away, and will be the host again")
		}
		return unless(hasChair(post.Seat) && post.Seat != seat, "that is not another player's seat")
	case PostKeepOut:
		return unless(hasChair(post.Seat) && post.Seat != seat && a.Seats[post.Seat].Timeouts >= keepOutAfter,
			"only another player who has been timed out three times can be kept out")
	default:
		return nil
	}
}

func unless(allowed bool, reason string) error {
	if allowed {
		return nil
	}
	return errors.New(reason)
}
