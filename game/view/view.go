// Package view describes a table as plain data: what one participant may see, the
// story so far in words, and the options that it has now.
//
// A game words its events once, in a [Narrator], or relies on [Default]. A
// [Follower] runs that narrator for one participant and hands each [View] to a
// [Display], such as a terminal or a program in another language. A display knows
// no rules.
//
// Text names a playing card with its suit's symbol, as in "K♠", so that a display
// can colour it. [Plain] turns those into letters.
package view

import (
	"encoding/json"
	"slices"
)

// A View is one participant's picture of a table at one moment. Nothing changes it
// later, so it may be kept and passed between goroutines. Its size does not grow
// with the length of the match.
type View struct {
	// Game is the name in the table's terms.
	Game string `json:"game"`
	// Seat is the participant's own, or -1 for a spectator.
	Seat int `json:"seat"`
	// Hand counts from 1. It is 0 before the first.
	Hand int `json:"hand"`
	Table

	// Proved says that every step is checked as it is made, and Shuffles how many
	// shuffles this participant has checked for this hand.
	Proved   bool `json:"proved"`
	Shuffles int  `json:"shuffles"`

	// Story is the latest lines of this hand, and News the lines that no earlier view had.
	Story []Line `json:"story"`
	News  []Line `json:"news"`
	// Result sums up the hand, from its end until the next begins.
	Result string `json:"result,omitempty"`
	// Record is set only in the view that ends a hand.
	Record *Record `json:"record,omitempty"`
	Progress

	// Room is who may do what besides playing, and the chat.
	Room Room `json:"room"`
	// Clock is set while it is some seat's turn, unless nobody is waiting.
	Clock *Clock `json:"clock,omitempty"`
	// Ledger is set if the game keeps one.
	Ledger *Ledger `json:"ledger,omitempty"`
	// Earlier is the latest hands that this run has heard, oldest first. They are too long
	// to encode with every view, so a display encodes them when its user asks.
	Earlier []*PlayedHand `json:"-"`

	// Refresh says that this is the latest view again, with a new Room. It can come while
	// a question is open, and leaves that standing.
	Refresh bool `json:"refresh,omitempty"`
	// Behind says that the participant is still reading old entries of the log. A screen
	// should drop every view that it has not yet shown, and so jump to the live hand.
	Behind bool `json:"behind,omitempty"`

	// Question is what the participant is being asked, if anything.
	Question *Question `json:"question,omitempty"`
	// Pause says how long a person would like to look at this view.
	Pause Pause `json:"pause,omitempty"`
}

// A Record is a hand's public result, for a program that prints a line for each
// hand. It prints as its text, and encodes as its JSON.
type Record struct {
	Text string
	JSON json.RawMessage
}

// String returns the text.
func (r Record) String() string { return r.Text }

// MarshalJSON returns the JSON.
func (r Record) MarshalJSON() ([]byte, error) { return r.JSON.MarshalJSON() }

// UnmarshalJSON keeps the JSON. The text cannot be read back.
func (r *Record) UnmarshalJSON(data []byte) error {
	r.JSON = slices.Clone(data)
	return nil
}

// Progress is how the match stands. It outlasts the hand.
type Progress struct {
	// Standing is the public score in one line, such as "Stacks by seat: [990 1010]".
	Standing string `json:"standing,omitempty"`
	// Verdict is what to tell the participant if the match ends here.
	Verdict string `json:"verdict,omitempty"`
	// Notice is a warning that stays until the next hand.
	Notice string `json:"notice,omitempty"`
	// Done says that the seat will be asked nothing more: it is out of the table or
	// of chips, or the match is over.
	Done bool `json:"done,omitempty"`
	// Out says that the seat is out for good. One that is only away is not.
	Out bool `json:"out,omitempty"`
}

// A Table is the part of a view that a game draws.
type Table struct {
	// Title heads the table, as in "No-limit hold'em · hand 3 · blinds 5/10".
	Title string `json:"title"`
	// Stage names the part of the hand, such as "flop".
	Stage string `json:"stage,omitempty"`
	// HandSize is how many cards a seat usually holds, so that a display can keep
	// room for them. It is 0 if that is not known.
	HandSize int `json:"handSize,omitempty"`
	// Seats has an element for each seat, in order.
	Seats []Seat `json:"seats"`
	// Order, if set, lists the seats to draw, clockwise. An open table has one, since
	// its seats include all who have gone, and a newcomer takes any free chair.
	Order []int `json:"order,omitempty"`
	// Piles, Counters and Note belong to the middle of the table.
	Piles    []Pile    `json:"piles,omitempty"`
	Counters []Counter `json:"counters,omitempty"`
	Note     string    `json:"note,omitempty"`
}

// A Seat is what the participant sees of one seat.
type Seat struct {
	// Name differs visibly from every other seat's; see [Names]. The [Follower]
	// fills it in.
	Name string `json:"name"`
	// Presence, Host, Bot and Timeouts are filled in by the [Follower] too. Host says
	// that the seat may now give the host's orders.
	Presence Presence `json:"presence,omitempty"`
	Host     bool     `json:"host,omitempty"`
	Bot      bool     `json:"bot,omitempty"`
	Timeouts int      `json:"timeouts,omitempty"`
	// Turn says that the seat is being asked. Several may be at once.
	Turn bool `json:"turn,omitempty"`
	// Dealer says that the seat deals, or has the button.
	Dealer bool `json:"dealer,omitempty"`
	// Status says why the seat is not in the hand, as in "folded". It is empty if it is.
	Status string `json:"status,omitempty"`
	// Counters have the same names, in the same order, for every seat.
	Counters []Counter `json:"counters,omitempty"`
	Piles    []Pile    `json:"piles,omitempty"`
	// Note is a few words on the seat, such as what it did last.
	Note string `json:"note,omitempty"`
}

// A Counter is a number with a name, such as a stack, a pot or a score.
type Counter struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
	// Signed says that the value is a gain or a loss, and is shown with its sign.
	Signed bool `json:"signed,omitempty"`
	// Quiet says that a value of zero is not worth showing.
	Quiet bool `json:"quiet,omitempty"`
}

// A Pile is cards that lie together.
type Pile struct {
	Name  string `json:"name,omitempty"`
	Cards []Card `json:"cards"`
	// Stacked says that the cards lie on each other, with the top one first. Cards
	// may then list only the top few.
	Stacked bool `json:"stacked,omitempty"`
	// Size is how many cards a stacked pile has, or how many another has room for.
	Size int `json:"size,omitempty"`
	// Sides, unless zero, says that the pile is dice with so many sides. Each of Cards is
	// then a die's number, or Hidden.
	Sides int `json:"sides,omitempty"`
	// Note is a few words on the cards, such as "one pair, sixes".
	Note string `json:"note,omitempty"`
}

// A Line is one sentence of the story.
type Line struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Detail is the full account of a fault, with its seat's number and its step.
	Detail string `json:"detail,omitempty"`
}

// A Kind says what a [Line] tells.
type Kind string

// The kinds of line. A display that draws the table can leave out all but the
// happenings and the faults, since the view shows the rest in other ways.
const (
	Heading   Kind = "heading"   // a hand begins
	Happening Kind = "happening" // a move, or a card that is turned
	Aside     Kind = "aside"     // what the table shows too, such as the stacks
	Outcome   Kind = "outcome"   // who won what in a hand
	Fault     Kind = "fault"     // a seat is out
	Remark    Kind = "remark"    // belongs to no hand, such as who sits where
	Refusal   Kind = "refusal"   // a post of the participant's own had no effect
)

// String returns the line as a written account of a match has it: in letters,
// indented under its hand's heading, and marked if it is a fault.
func (l Line) String() string {
	switch l.Kind {
	case Heading, Remark, Refusal:
		return Plain(l.Text)
	case Fault:
		return "! " + l.Detail
	default:
		return "  " + Plain(l.Text)
	}
}

// A Pause is advice to a display for people. It never holds up the table.
type Pause string

// The pauses.
const (
	NoPause Pause = ""
	// Beat is long enough to notice a move.
	Beat Pause = "beat"
	// Linger is long enough to read how a hand ended.
	Linger Pause = "linger"
	// Unchanged is never in a view. A [Narrator] returns it for an event that is
	// not worth a new view.
	Unchanged Pause = "unchanged"
)
