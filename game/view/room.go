package view

import (
	"fmt"
	"time"

	"example.com/mentalpoker/protocol"
)

// A Room is the part of a view that is about the people at the table, and not the cards.
// A display that pauses on old views should still take this from the latest.
type Room struct {
	// Chairs is how many can sit at once. It is 0 unless the table is open, so that
	// players come and go.
	Chairs int `json:"chairs,omitempty"`
	// Phase says why no hand is being played, and Wait says so in a sentence. Both are
	// empty during play.
	Phase Phase  `json:"phase,omitempty"`
	Wait  string `json:"wait,omitempty"`
	// Own is what the participant should know of its own seat, such as that it is
	// sitting out, or will leave after this hand.
	Own string `json:"own,omitempty"`
	// Posts are what the participant may ask for now.
	Posts []PostOption `json:"posts,omitempty"`
	// Chat is the latest messages, oldest first.
	Chat []Message `json:"chat,omitempty"`
}

// A Phase is a reason why a table waits.
type Phase string

// The phases.
const (
	Playing   Phase = ""
	Gathering Phase = "gathering" // play has not begun
	Paused    Phase = "paused"    // the host has stopped it for now
	Short     Phase = "short"     // too few can be dealt in
)

// A Presence says why a seat is not there to be dealt in.
type Presence string

// The ways to be at a table, or not.
const (
	Here       Presence = ""
	SittingOut Presence = "sitting out"
	Away       Presence = "away" // it was timed out, and may come back
	Gone       Presence = "gone" // it is out for good, and its chair is free
)

func presenceOf(a protocol.Attendee) Presence {
	switch {
	case a.Gone:
		return Gone
	case a.Away:
		return Away
	case a.SittingOut:
		return SittingOut
	}
	return Here
}

// A Message is a line of chat, or a notice from the table that someone has come, gone or posted.
type Message struct {
	// ID counts from 1 in each run, so that a display can tell which messages are new.
	ID int `json:"id"`
	// Seat and Name are the speaker's. For the table's own messages they are -1 and empty.
	Seat int    `json:"seat"`
	Name string `json:"name,omitempty"`
	// Text is one line that cannot steer a terminal. It is never markup.
	Text string `json:"text"`
}

// chatLength bounds the messages in a view.
const chatLength = 20

// A Clock is the countdown of the seats whose turn it is.
type Clock struct {
	// Ends is when it runs out, in milliseconds since 1970 by this machine's clock. At
	// an open table a move is then made for the player, who is not timed out.
	Ends int64 `json:"ends"`
	// Length is how long a whole countdown is, in milliseconds.
	Length int64 `json:"length"`
}

// Left returns how much time remains at a moment, and never less than none.
func (c Clock) Left(now time.Time) time.Duration { return max(time.UnixMilli(c.Ends).Sub(now), 0) }

// A PlayedHand is an earlier hand, as the participant saw it.
type PlayedHand struct {
	Hand int `json:"hand"`
	// Table is as the hand left it, with the participant's own cards even if it folded.
	Table  Table  `json:"table"`
	Story  []Line `json:"story"`
	Result string `json:"result"`
}

// handsKept bounds the earlier hands in a view.
const handsKept = 100

// describeWait says why a table that is waiting does so.
func describeWait(a protocol.Attendance, chairs, own int, names []string) (Phase, string) {
	taken, host := len(a.Present()), "the host"
	if a.Host != protocol.Nobody {
		host = names[a.Host]
	}
	switch {
	case !a.Started && (a.Host == protocol.Nobody || taken < 2):
		return Gathering, fmt.Sprintf("Waiting for players: %d of %d chairs taken.", taken, chairs)
	case !a.Started && a.Host == own:
		return Gathering, fmt.Sprintf("%d of %d chairs taken. Wait for more, or start when you like.", taken, chairs)
	case !a.Started:
		return Gathering, fmt.Sprintf("%d of %d chairs taken. Waiting for more, or for %s to start.", taken, chairs, host)
	case a.Paused:
		return Paused, "The table is paused."
	}
	return Short, "Waiting for enough players to deal a hand."
}
