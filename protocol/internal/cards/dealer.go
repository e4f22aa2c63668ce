// Package cards is the operations on a table's cards: shuffling, dealing, opening and
// recovering. It knows who holds each card and who may have seen it, and builds each
// operation from the changes of package locks. It knows no log: whenever it needs a
// seat's answer, it hands a [Task] to a [Referee].
package cards

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Package protocol exports and explains these errors.
var (
	ErrUnrecoverable = errors.New("the hand cannot be finished")
	ErrRefused       = errors.New("refused")
)

// Refuse returns an ErrRefused with a reason.
func Refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

func unrecoverable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnrecoverable, fmt.Sprintf(format, args...))
}

// The actions, which package protocol exports and explains.
const (
	Shuffling  = "shuffle"
	Relocking  = "relock"
	Stripping  = "strip"
	Sealing    = "seal"
	Unsealing  = "unseal"
	Recovering = "recover"
	Answering  = "move"
	Revealing  = "reveal"
	Committing = "commit"
	Opening    = "open"
	Counting   = "count"
)

// A Step says what one seat does with one message.
type Step struct {
	Seat   int
	Action string
	// Cards is how many cards it moves.
	Cards int
}

// A Task is a step that the table awaits, with how to make and check it.
type Task struct {
	Step
	// Think, if set, asks this participant's player what to do, before Make.
	Think func(ctx context.Context) error
	// Make returns the body of the message, if the seat is this participant's.
	Make func(at locks.Position) []byte
	// Accept checks a body from the log, and changes nothing unless it is valid.
	Accept func(at locks.Position, body []byte) error
	// Size is the length of a valid body. Only tasks that are awaited together need it.
	Size int
	// Plain says that the answer shows nothing, so that its round need not be held.
	Plain bool

	// Complains says that this participant complains of a card instead of answering.
	// OnComplaint takes a seat's complaint, and is nil where none is allowed.
	Complains   bool
	OnComplaint func()
	// Leaves, if set, says whether this participant leaves instead of answering.
	Leaves func() bool
}

// taskOf returns the task of making a lock change.
func taskOf(change *locks.Change, action string) Task {
	return Task{Step: Step{change.Seat, action, change.Cards}, Make: change.Make, Accept: change.Accept, Size: change.Size()}
}

// A Referee gets the seats' answers, and decides who is out. When it puts a seat out, it
// calls [Dealer.Drop].
type Referee interface {
	// Await plays a round with one task for each of its seats, in seat order. If there are
	// several and the table deals together, nobody sees one answer before all have
	// answered, unless they are Plain. Await returns the fault of the first seat that went
	// out instead, or this participant's own failure.
	Await(ctx context.Context, tasks ...Task) error
	// Fits reports whether Await can take these tasks together.
	Fits(tasks []Task) bool
	// IsFault reports whether an error says that a seat is out.
	IsFault(err error) bool
	// Out returns the fault of a seat that is out, and otherwise nil.
	Out(seat int) error
	// Convict puts a seat out as a cheat, for the step that had the given number.
	Convict(number int, step Step, reason error)
	// HandBegins is called at the start of each hand.
	HandBegins()
	// Number returns the number of the next step.
	Number() int
	// Seat returns this participant's seat.
	Seat() int
	// Failure returns the error, if any, after which this participant cannot go on.
	Failure() error
}

// Terms are those of a table's terms that the cards need.
type Terms struct {
	Version int
	// Seats is how many have been taken.
	Seats int
	// Cards is the size of the largest deck.
	Cards int
	// Together says that cards are delivered in held rounds, and not in turn.
	Together bool
	Showdown bool
}

// A Dealer is one participant's copy of the cards of a table. There is no one dealer:
// every participant has its own, and they all take the same steps.
type Dealer struct {
	Ledger
	terms   Terms
	suite   *locks.Suite
	referee Referee
	mode    mode

	decks []*deck
	// handOpen says that a hand is under way.
	handOpen bool
	// suspicion is a sign of cheating that ends the hand at once. It convicts nobody,
	// because an earlier cheat can cause it in an honest seat's message.
	suspicion string
	// unreadable says that this seat was given a card that is no token.
	unreadable bool
	// dealing is the delivery under way, if there is one.
	dealing *delivery
	// namings counts the lists of cards that have been checked. Each card notes the latest
	// that it was in, which finds one that is named twice with no need for a map.
	namings int
}

// A Ledger is all that a dealer remembers once a hand has ended with no cards carried.
type Ledger struct {
	// InHand is the seats that are still awaited. It outlasts the hand, because the seats
	// in it when the game ends sign the table's close.
	InHand seats.Set `json:"in_hand"`
	// KeptKeys is the seats that went out of a hand in showdown mode without revealing.
	KeptKeys seats.Set `json:"kept_keys"`

	// These count the decks, shuffles and cards so far, and so give each new one its number.
	NewDecks int `json:"new_decks"`
	Shuffles int `json:"shuffles"`
	Handles  int `json:"handles"`
}

// A mode is when cheating is found: by proofs at once, or by keys after the hand.
type mode interface {
	// watch sees each task, with its index in the round, before it is awaited.
	watch(task *Task, index int)
	// opened is called when cards have been turned face up.
	opened()
	// investigate is called when there is a sign of cheating.
	investigate(ctx context.Context)
	// mayRecover returns why lost cards can never be drawn again, if so.
	mayRecover() error
	endHand(ctx context.Context, carry []*Card) error
}

// New returns a dealer with no cards.
func New(terms Terms, suite *locks.Suite, referee Referee) *Dealer {
	d := &Dealer{terms: terms, suite: suite, referee: referee}
	d.InHand = seats.First(terms.Seats)
	d.mode = proved{d}
	if terms.Showdown {
		d.mode = newShowdown(d)
	}
	return d
}

// proved is the mode in which every change has been checked by the time that it counts.
// Only a broken group or argument can give a sign of cheating, and keys stay secret.
type proved struct{ d *Dealer }

func (proved) watch(*Task, int)            {}
func (proved) opened()                     {}
func (proved) investigate(context.Context) {}
func (proved) mayRecover() error           { return nil }

func (p proved) endHand(_ context.Context, carry []*Card) error {
	if err := p.d.check(carry); err != nil {
		return err
	}
	p.d.closeHand(carry)
	return nil
}

// Await plays a round of tasks, and ends the hand if it gave a sign of cheating.
func (d *Dealer) Await(ctx context.Context, tasks ...Task) error {
	for i := range tasks {
		d.mode.watch(&tasks[i], i)
		if leave := d.suite.Rig.Leave; leave != nil {
			tasks[i].Leaves = func() bool { return leave(d.dealing.describe(d.suite)) }
		}
	}
	if err := d.referee.Await(ctx, tasks...); err != nil {
		return err
	}
	return d.actOnSuspicion(ctx)
}

// play awaits one lock change, unless it has no cards.
func (d *Dealer) play(ctx context.Context, change *locks.Change, action string) error {
	if change.Cards == 0 {
		return nil
	}
	return d.Await(ctx, taskOf(change, action))
}

func (d *Dealer) actOnSuspicion(ctx context.Context) error {
	suspicion := d.suspicion
	if suspicion == "" {
		return nil
	}
	d.suspicion = ""
	d.mode.investigate(ctx)
	if err := d.referee.Failure(); err != nil {
		return err
	}
	return unrecoverable("%s", suspicion)
}
