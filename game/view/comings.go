package view

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

// Announce adds a sentence on the people at the table, such as who has bought chips. It
// goes into the chat too, where it outlasts the hand.
func (s *Story) Announce(format string, args ...any) {
	text := Clean(fmt.Sprintf(format, args...))
	s.Add(Remark, text)
	s.announced = append(s.announced, text)
}

// meet tells the name of each new seat, since a fault names a seat only by its number.
func (f *Follower) meet(sees protocol.View) {
	s := &f.story
	s.Sees = sees
	given := sees.Names()
	if len(given) == f.introduced {
		return
	}
	s.names = Names(given)
	for seat := f.introduced; seat < len(given); seat++ {
		if given[seat] != "" {
			s.Add(Remark, fmt.Sprintf("Seat %d is %s.", seat, s.names[seat]))
		}
	}
	f.introduced = len(given)
}

func (f *Follower) tellFault(fault *protocol.Fault) {
	s := &f.story
	text := s.Name(fault.Seat) + " " + outBecause(fault)
	switch fault.Cause {
	case protocol.Cheated:
		text += ": " + fault.Reason.Error()
	case protocol.Removed:
		text = s.Does(fault.Seat, "is removed from the table")
	default:
	}
	text = Clean(text + ".")
	s.add(Line{Kind: Fault, Text: text, Detail: Clean(fault.Error())})
	if s.Sees.Config().Open {
		s.announced = append(s.announced, text)
	}
}

func outBecause(fault *protocol.Fault) string {
	if fault.Cause == protocol.TimedOut {
		return "timed out"
	}
	return string(fault.Cause)
}

// postDeeds words each post that no other event tells of.
var postDeeds = map[protocol.PostKind]string{
	protocol.PostSitOut:   "sits out",
	protocol.PostBack:     "is ready to play again",
	protocol.PostReturn:   "is back",
	protocol.PostRollCall: "calls the roll",
	protocol.PostStart:    "starts play",
	protocol.PostPause:    "pauses the table",
	protocol.PostEnd:      "ends the night",
}

func (f *Follower) tellPost(posted protocol.Posted) {
	s := &f.story
	if deed, worded := postDeeds[posted.Post.Kind]; worded && posted.Refusal == nil {
		s.Announce("%s.", s.Does(posted.Seat, deed))
	}
	if posted.Seat != s.Seat() {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// A post that is not pending was sent by an earlier run, or by the seat itself.
	i := f.desk.pendingIndex(posted.Post)
	if i < 0 {
		return
	}
	f.desk.pending = slices.Delete(f.desk.pending, i, i+1)
	if posted.Post.Kind == protocol.PostLeave {
		f.desk.leaving = true
		f.quit()
	}
	if posted.Refusal != nil {
		text := Clean(fmt.Sprintf("Your post had no effect: %v.", posted.Refusal))
		s.Add(Refusal, text)
		s.announced = append(s.announced, text)
	}
}

// describeSeats adds to a table what the game need not know: names, and who is there.
func (f *Follower) describeSeats(table *Table, a protocol.Attendance) {
	s := &f.story
	seats := make([]Seat, len(s.Names()))
	copy(seats, table.Seats)
	for seat, name := range s.Names() {
		seats[seat].Name = name
	}
	// The table is asked who is out, because a resumed seat does not hear old faults.
	for _, fault := range s.Sees.Out() {
		seats[fault.Seat].Status, seats[fault.Seat].Turn = outBecause(fault), false
	}
	open := s.Sees.Config().Open
	for seat, attendee := range a.Seats {
		drawn := &seats[seat]
		drawn.Presence, drawn.Bot, drawn.Timeouts = presenceOf(attendee), attendee.Bot, attendee.Timeouts
		drawn.Host = open && seat == a.Host
		if drawn.Presence == Away || drawn.Presence == SittingOut {
			drawn.Status = string(drawn.Presence)
		}
		if attendee.Gone && seat == s.Seat() {
			s.Out, s.Done = true, true
		}
	}
	table.Seats = seats
	if open && table.Order == nil {
		table.Order = a.Present()
	}
}
