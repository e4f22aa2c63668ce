package protocol

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/cards"
)

var (
	// ErrUnrecoverable reports that the hand cannot go on: cards are lost for
	// good, or a showdown found a cheat. Every participant gets it at the same
	// step. The game settles the hand, and calls [Table.EndHand] to play on.
	ErrUnrecoverable = cards.ErrUnrecoverable
	// ErrRefused reports an operation that the game may not ask for, such as one on
	// a dead handle. Nothing was sent.
	ErrRefused = cards.ErrRefused
)

// An Action is what a seat does in one step.
type Action string

// The actions.
const (
	Confirming Action = "confirm" // sign the terms and the roster
	Shuffling  Action = cards.Shuffling
	Relocking  Action = cards.Relocking  // add or change its lock
	Stripping  Action = cards.Stripping  // take its lock off
	Sealing    Action = cards.Sealing    // change its lock to one whose key it can publish
	Unsealing  Action = cards.Unsealing  // take its lock off by publishing that key
	Recovering Action = cards.Recovering // shuffle or relock in a recovery
	Answering  Action = cards.Answering  // answer a [Question]
	Revealing  Action = cards.Revealing  // give up its keys, in showdown mode
	Committing Action = cards.Committing // fix a move or its part of a roll, in secret
	Opening    Action = cards.Opening    // publish what it committed to, or its part of a count
	Counting   Action = cards.Counting   // shuffle copies of cards for a count
	Reporting  Action = "roll call"      // say that it is still there
	Posting    Action = "post"           // a post that put a seat out; this is told only in a [Fault]
	Closing    Action = "close"          // sign the end; this is told only in a [Fault]
)

// A Step is one awaited message. As an [Event], it was accepted.
type Step struct {
	// Number counts the steps before it, with those that took the seats.
	Number int
	Seat   int
	Action Action
	// Cards is how many cards it moves.
	Cards int
}

// String words the step, as in "step 8: seat 2: shuffle 52".
func (s Step) String() string {
	if s.Cards == 0 {
		return fmt.Sprintf("step %d: seat %d: %s", s.Number, s.Seat, s.Action)
	}
	return fmt.Sprintf("step %d: seat %d: %s %d", s.Number, s.Seat, s.Action, s.Cards)
}

// A Cause is why a seat is out.
type Cause string

const (
	// Cheated is backed by the seat's own signatures; anyone can check it from the log.
	Cheated Cause = "cheated"
	// TimedOut rests on the log's timestamps, which nobody can prove.
	TimedOut Cause = "timed-out"
	// Left is the seat's own signed choice.
	Left Cause = "left"
	// Removed is the host's signed order, or another seat's after a third timeout.
	Removed Cause = "removed"
)

// A Fault says why a seat is out of the table. It follows from the log, so every participant
// sees the same one, and it is both an error and an [Event]. At an open table that deals
// together, a timeout lasts only until the seat is back; see [Table.NextHand].
type Fault struct {
	Step
	Cause  Cause
	Reason error
}

// Error names the seat, the cause, the step and the reason.
func (f *Fault) Error() string {
	verb := map[Cause]string{Cheated: "cheated", TimedOut: "timed out", Left: "left", Removed: "was removed"}[f.Cause]
	return fmt.Sprintf("seat %d %s at step %d (%s): %v", f.Seat, verb, f.Number, f.Action, f.Reason)
}

// String returns Error.
func (f *Fault) String() string { return f.Error() }

// Unwrap returns the reason.
func (f *Fault) Unwrap() error { return f.Reason }

// IsFault reports whether err says that a seat is out, after which a game may go on.
func IsFault(err error) bool {
	var fault *Fault
	return errors.As(err, &fault)
}

// FromLog reports whether err is a [*Fault] or ErrUnrecoverable, which every
// participant meets at the same step. Any other error is this one's alone.
func FromLog(err error) bool { return IsFault(err) || errors.Is(err, ErrUnrecoverable) }

func isLocal(err error) bool { return err != nil && !FromLog(err) }
