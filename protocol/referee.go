package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A referee joins the cards to the chain. It turns the dealer's tasks into rounds,
// judges the answers, and keeps the record of who is out. It implements [cards.Referee].
type referee struct {
	table *Table
	chain *chain.Participant
	link  *link
	rig   rig.Rig

	out    []*Fault // by seat
	faults []*Fault // in the order in which the seats went out
	// timeouts has every timeout, even of a seat that has come back since.
	timeouts []*Fault
	// failure is this participant's own error, after which nothing more may be signed.
	failure error
	// leaving says that this seat leaves when it is next awaited.
	leaving bool
}

var (
	errNoMove = errors.New("no move within the time limit")
	errJunk   = errors.New("its deposit was no move")
	errLeaves = errors.New("by its own choice")
)

func (r *referee) Number() int            { return r.chain.Height() }
func (r *referee) Seat() int              { return r.chain.Seat() }
func (r *referee) Failure() error         { return r.failure }
func (r *referee) IsFault(err error) bool { return IsFault(err) }

func (r *referee) Out(seat int) error {
	if fault := r.out[seat]; fault != nil {
		return fault
	}
	return nil
}

// HandBegins is where a seat that is running out of room on the log decides to leave,
// since that is when it has least at stake.
func (r *referee) HandBegins() { r.leaving = !r.chain.Behind() && r.link.nearlyFull() }

func (r *referee) Convict(number int, step cards.Step, reason error) {
	r.expel(&Fault{numbered(number, step), Cheated, reason})
}

func numbered(number int, step cards.Step) Step {
	return Step{Number: number, Seat: step.Seat, Action: Action(step.Action), Cards: step.Cards}
}

// expel puts a seat out. A conviction replaces a lesser fault, and is itself final.
func (r *referee) expel(fault *Fault) {
	earlier := r.out[fault.Seat]
	if earlier != nil && earlier.Cause == Cheated {
		return
	}
	r.faults = slices.DeleteFunc(r.faults, func(f *Fault) bool { return f == earlier })
	r.record(fault)
	if fault.Cause == TimedOut {
		r.timeouts = append(r.timeouts, fault)
	}
	r.table.Tell(fault)
}

// isAway reports whether a seat is out only until it says that it is back. That is safe
// only where the table deals together, and so a timeout can never get a card drawn again
// after it was seen.
func (r *referee) isAway(seat int) bool {
	config, fault := r.table.config, r.out[seat]
	return fault != nil && fault.Cause == TimedOut && config.Open && config.Dealing == Together
}

// addSeat makes room for a newcomer.
func (r *referee) addSeat() {
	r.out = append(r.out, nil)
	r.table.dealer.AddSeat()
}

// readmit takes back a seat that was away.
func (r *referee) readmit(seat int) {
	r.faults = slices.DeleteFunc(r.faults, func(f *Fault) bool { return f.Seat == seat })
	r.out[seat] = nil
	r.chain.Readmit(seat)
}

// eraseIfFinished erases this seat's secrets if the fault is its leaving or its removal.
func (r *referee) eraseIfFinished(fault *Fault) {
	if fault != nil && fault.Seat == r.Seat() && (fault.Cause == Left || fault.Cause == Removed) {
		r.failure = r.chain.Signer().Erase()
	}
}

func (r *referee) record(fault *Fault) {
	r.out[fault.Seat] = fault
	r.faults = append(r.faults, fault)
	r.chain.Expel(fault.Seat, !r.isAway(fault.Seat))
	r.table.dealer.Drop(fault.Seat)
}

// rememberSeats returns a way to run a function as if no seat had gone out since now.
//
// A question's Check may ask the table who is in the hand. If that changed between a
// commitment and its opening, a seat could go out to make an honest move illegal.
func (r *referee) rememberSeats() func(func() error) error {
	dealer := r.table.dealer
	out, inHand := slices.Clone(r.out), dealer.InHand
	swap := func() {
		out, r.out = r.out, out
		inHand, dealer.InHand = dealer.InHand, inHand
	}
	return func(f func() error) error {
		swap()
		defer swap()
		return f()
	}
}

func longestBody(tasks []cards.Task) (size int) {
	for _, task := range tasks {
		size = max(size, task.Size)
	}
	return size
}

func (r *referee) Fits(tasks []cards.Task) bool { return chain.CanHold(len(tasks), longestBody(tasks)) }

func (r *referee) Await(ctx context.Context, tasks ...cards.Task) error {
	var round chain.Round
	if len(tasks) > 1 && !tasks[0].Plain && r.table.config.Dealing == Together {
		round.HeldBody = longestBody(tasks)
	}
	return r.play(ctx, round, tasks)
}

// play awaits a round with a task for each of its seats, and judges the answers. It
// returns the fault of the first seat that went out instead.
func (r *referee) play(ctx context.Context, round chain.Round, tasks []cards.Task) error {
	if r.failure != nil {
		return r.failure
	}
	// The body of a move is bound to the head that its message is signed over.
	head, kind := r.chain.Head(), wire.Move
	if round.Side != nil {
		head, kind = round.Side.Head(), wire.Prepare
	}
	var mover chain.Mover
	for _, task := range tasks {
		round.Seats.Add(task.Seat)
		if task.Seat == r.Seat() {
			mover = r.mover(task, kind, head)
		}
	}
	first := r.Number()
	outcomes, err := r.chain.Await(ctx, round, mover)
	if err != nil {
		r.failure = err
		return err
	}

	var firstFault error
	for i, outcome := range outcomes {
		step := numbered(first+i, tasks[i].Step)
		fault := r.judge(tasks[i], step, outcome, kind, head)
		r.eraseIfFinished(fault)
		switch {
		case r.failure != nil:
			return r.failure
		case fault != nil:
			r.expel(fault)
			if firstFault == nil {
				firstFault = fault
			}
		case outcome.Message.Kind == kind:
			r.table.Tell(step)
		}
	}
	return firstFault
}

// position returns where a seat's move on a head stands, with the secrets if it is this seat's.
func (r *referee) position(seat int, head wire.Head) locks.Position {
	at := locks.Position{Head: head}
	if seat == r.Seat() {
		at.Secret = func(purpose string, index int) io.Reader { return r.chain.Signer().Secret(head, purpose, index) }
	}
	return at
}

// mover returns how this seat answers its task.
func (r *referee) mover(task cards.Task, kind wire.Kind, head wire.Head) chain.Mover {
	leaves := r.leaving
	complains := !leaves && task.Complains
	mover := chain.Mover{Compose: func() (wire.Kind, []byte) {
		switch {
		case leaves || task.Leaves != nil && task.Leaves():
			return wire.Leave, nil
		case complains:
			return wire.Complaint, nil
		}
		return kind, r.makeBody(task, head)
	}}
	if task.Think != nil && !leaves && !complains {
		mover.Think = func(ctx context.Context) error {
			err := task.Think(ctx)
			leaves = errors.Is(err, ErrLeave)
			if leaves {
				return nil
			}
			return err
		}
	}
	return mover
}

func (r *referee) makeBody(task cards.Task, head wire.Head) []byte {
	body := task.Make(r.position(task.Seat, head))
	if r.rig.Garble != nil {
		return r.rig.Garble(slices.Clone(body))
	}
	return body
}

// judge applies a seat's answer, or says why the seat is out.
func (r *referee) judge(task cards.Task, step Step, outcome chain.Outcome, kind wire.Kind, head wire.Head) *Fault {
	var err error
	switch m := outcome.Message; {
	case outcome.Result == chain.Deposited:
	case outcome.Result == chain.TimedOut:
		return &Fault{step, TimedOut, errNoMove}
	case outcome.Result == chain.Junk:
		return &Fault{step, TimedOut, errJunk}
	case m.Kind == kind:
		err = task.Accept(r.position(task.Seat, head), m.Body)
	case m.Kind == wire.Leave && len(m.Body) == 0:
		return &Fault{step, Left, errLeaves}
	case m.Kind == wire.Complaint && len(m.Body) == 0 && task.OnComplaint != nil:
		task.OnComplaint()
	default:
		err = fmt.Errorf("a message of kind %d and %d bytes is no move", m.Kind, len(m.Body))
	}
	if err != nil {
		return &Fault{step, Cheated, err}
	}
	return nil
}
