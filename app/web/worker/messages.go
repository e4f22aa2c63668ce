package worker

import (
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// page/messages.d.ts declares these same types for the page.

// A Command is what the page asks for. Do says what that is, and so which fields count.
type Command struct {
	Do string `json:"do"`
	// Invite is a table's invite or link.
	Invite string `json:"invite"`
	// Relay is the address of the relay to use, in place of any that an invite names.
	Relay string `json:"relay"`
	// Token is what that relay asks of those who open a table.
	Token string `json:"token"`
	Name  string `json:"name"`
	Plan  Plan   `json:"plan"`
	// ID names the question that Answer is for.
	ID     int         `json:"id"`
	Answer view.Answer `json:"answer"`
	Post   view.Post   `json:"post"`
}

// A Plan is the table that a visitor wants, to host or for practice.
type Plan struct {
	Game string `json:"game"`
	// Options are as they were typed.
	Options map[string]string `json:"options"`
	Bots    int               `json:"bots"`
	// Seconds is the time limit.
	Seconds int `json:"seconds"`
}

// A Message is one piece of news for the page. Exactly one field is set.
type Message struct {
	Home   *Home           `json:"home,omitempty"`
	Terms  *Terms          `json:"terms,omitempty"`
	Invite *Invite         `json:"invite,omitempty"`
	Notice *session.Notice `json:"notice,omitempty"`
	Frame  *Frame          `json:"frame,omitempty"`
	// Room replaces that of the latest frame, and leaves any question standing.
	Room *view.Room `json:"room,omitempty"`
	// Withdrawn names a question that the table no longer waits for.
	Withdrawn int    `json:"withdrawn,omitempty"`
	Audit     *Audit `json:"audit,omitempty"`
	End       *End   `json:"end,omitempty"`
	// Log says that the table's log is attached.
	Log bool `json:"log,omitempty"`
	// Refusal says why a command was not carried out. All else goes on.
	Refusal string `json:"refusal,omitempty"`
	// Problem says why the visit to a table, or the audit, has stopped.
	Problem *Problem `json:"problem,omitempty"`

	attachment []byte
}

// Home is what the first screen offers.
type Home struct {
	Games  []Game        `json:"games"`
	Tables []StoredTable `json:"tables"`
}

// A Game is one that can be played here.
type Game struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Options []Option `json:"options"`
}

// An Option is one of a game's, with "players" first.
type Option struct {
	Name string `json:"name"`
	Help string `json:"help"`
	// Kind is "number", "switch", "choice", or "parts" for numbers with slashes between.
	Kind string `json:"kind"`
	// Default is as it would be typed. For an option that is usually left out it is
	// empty, or else shows the form of its parts.
	Default string   `json:"default"`
	Min     int64    `json:"min"`
	Max     int64    `json:"max"`
	Choices []string `json:"choices"`
}

// A StoredTable is one at which this browser has, or had, a seat.
type StoredTable struct {
	Invite string `json:"invite"`
	Title  string `json:"title"`
	Name   string `json:"name"`
	Since  int64  `json:"since"`
	Over   bool   `json:"over"`
}

// Terms describe a table that has been reached.
type Terms struct {
	Title string `json:"title"`
	Rules string `json:"rules"`
	Seats int    `json:"seats"`
	// Seconds is the time for a move. It is 0 in practice, where nobody is waiting.
	Seconds float64 `json:"seconds"`
	// Trust says who runs the relay, and Risks how the terms fall short of the usual ones.
	Trust string   `json:"trust"`
	Risks []string `json:"risks"`
	// Role is "visitor" if the page must now send "sit" or "watch", and otherwise
	// "player", "watcher" or "practice". For a table that has ended it is "finished".
	Role string `json:"role"`
}

// An Invite is how others get to the table. A watcher has only Watch.
type Invite struct {
	Table string `json:"table"`
	// Own is the invite that brings this participant back.
	Own   string `json:"own"`
	Play  string `json:"play,omitempty"`
	Watch string `json:"watch"`
	// Code is the QR code of the first of those two links: a string for each row, in
	// which "1" is black.
	Code []string `json:"code"`
}

// A Frame is a view, and how to treat it.
type Frame struct {
	View view.View `json:"view"`
	// Played has the earlier hands that no frame has had yet.
	Played []*view.PlayedHand `json:"played,omitempty"`
	// Steps counts the steps that this run has verified.
	Steps int `json:"steps"`
}

// An Audit is how far the check of a file has come.
type Audit struct {
	// Lines are the next of the story.
	Lines []view.Line `json:"lines"`
	// Progress is the part of the file that has been read.
	Progress float64 `json:"progress"`
}

// An End closes a table or an audit.
type End struct {
	// Verdict is empty for a participant who left a table that goes on.
	Verdict protocol.Verdict `json:"verdict"`
	Meaning string           `json:"meaning"`
	// Summary says how the participant fared, or how the match stood.
	Summary  string       `json:"summary"`
	Findings []string     `json:"findings"`
	Ledger   *view.Ledger `json:"ledger,omitempty"`
	// Head is empty if the log ends before its table opens.
	Head  string `json:"head"`
	Steps int    `json:"steps"`
}

// A Problem is a failure, in words for a player.
type Problem struct {
	Title  string `json:"title"`
	Advice string `json:"advice"`
	// Detail is the error itself.
	Detail string `json:"detail"`
	// Remedy is what the page should offer: "retry", "take-back", "watch" or nothing.
	Remedy string `json:"remedy"`
}
