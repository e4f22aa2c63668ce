package chain

import (
	"time"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A Round awaits one answer from each of some seats, all on the present head. It ends
// when they have all answered, or at a valid claim. In version 1 only the closing
// round awaits more than one seat.
type Round struct {
	Seats seats.Set
	// HeldBody, unless zero, makes this a held round, in which nobody sees an answer
	// before all are in. It is the length of the longest honest body.
	HeldBody int
	// Side, if set, makes this the round of one seat for that side chain's next step.
	Side *Side
	// Closing says that the answers are the closing signatures.
	Closing bool
	// Idle says that the round awaits no seat, and has no clock. It ends at the first post.
	Idle bool
}

// A round is a Round under way.
type round struct {
	Round
	// owing is the seats that have neither an answer nor a receipt in the log.
	owing   seats.Set
	answers map[int]*wire.Message
	// claim is the claim that ended the round, if one did.
	claim wire.Message
	ended bool

	ticket   hold.Ticket
	ticketID hold.ID
	// receiptAt is how much time had counted at the latest seat's receipt.
	receiptAt time.Duration
}

// A Result is what became of an awaited seat. Its value is hashed into the head.
type Result uint8

// The results.
const (
	// Answered says that the seat signed a message, which the caller must judge.
	Answered Result = iota + 1
	// Deposited says that the seat did its part in a held round that then failed, so
	// that its answer was never shown.
	Deposited
	// TimedOut says that a claim came before the seat's answer or receipt.
	TimedOut
	// Junk says that the seat's deposit was no answer, for which it is timed out. It
	// has seen the others' answers, so it must not get a second try.
	Junk
)

// An Outcome is one awaited seat's part in a round that has ended.
type Outcome struct {
	Seat   int
	Result Result
	// Message is the answer, if there is one.
	Message wire.Message
}

// Begin starts a round. The one before it must be finished.
func (c *Chain) Begin(r Round) {
	c.round = round{Round: r, owing: r.Seats, answers: map[int]*wire.Message{}, ended: r.Seats.Empty() && !r.Idle}
	if r.HeldBody > 0 {
		c.round.ticket = c.ticketFor(r)
		c.round.ticketID = c.round.ticket.ID()
	}
}

// Ended reports whether the round has ended, so that it must be finished before any
// more is read.
func (c *Chain) Ended() bool { return c.round.ended }

// Owing returns the seats that a claim would time out.
func (c *Chain) Owing() seats.Set { return c.round.owing }

// Read takes the next entry of the log. Whatever has no part in the round is skipped,
// and blames nobody, because the log may repeat or misplace any message.
func (c *Chain) Read(entry Entry) {
	m := c.note(entry)
	switch {
	case entry.Mark == hold.MarkReceipt:
		c.readReceipt(entry.Data)
	case entry.Mark == hold.MarkRelease:
		c.readRelease(entry.Data)
	case m.Kind == wire.Prepare && c.Version > 1:
		c.readSideStep(&m)
	case (m.Kind == wire.Post || m.Kind == wire.Chat || m.Kind == wire.Ask) && c.Version > 1:
		c.readOutOfTurn(&m)
	case m.Bytes == nil || m.Head != c.head || m.Kind == wire.Tick:
	case m.Kind == wire.Claim:
		c.readClaim(&m)
	case c.round.owing.Has(m.Seat) && c.round.takes(&m) && c.authentic(&m):
		c.round.record(m)
	}
}

// takes reports whether an awaited seat's message, written in the open, is its answer.
func (r *round) takes(m *wire.Message) bool {
	switch {
	case r.HeldBody > 0:
		// If a move or a leave counted here, a seat could wait for a late release, and
		// then choose what to do.
		return false
	case r.Closing:
		return m.Kind == wire.Close && len(m.Body) == 0
	default:
		return m.Kind != wire.Close
	}
}

func (r *round) record(m wire.Message) {
	r.answers[m.Seat] = &m
	r.owing.Remove(m.Seat)
	r.ended = r.owing.Empty()
}

func (c *Chain) readClaim(m *wire.Message) {
	hasChair := m.Seat < len(c.roster) && !c.gone.Has(m.Seat) // even if it is away
	if hasChair && c.mayClaim(m.Seat) && len(m.Body) == 0 && c.signedBy(m, c.roster[m.Seat].Verifier) {
		c.round.claim = *m
		c.round.ended = true
	}
}

// mayClaim reports whether a claim by this seat would now end the round. A seat that
// still owes its own answer cannot time out the others.
func (c *Chain) mayClaim(seat int) bool {
	owing := c.round.owing
	return c.TimeLeft() <= 0 && !owing.Empty() && !owing.Has(seat) && !c.closingUnchained()
}

// closingUnchained reports whether this is the closing round of version 1. That one
// leaves the head as it is, and puts nobody out.
func (c *Chain) closingUnchained() bool { return c.round.Closing && c.Version == 1 }

// Finish moves the head past a round that has ended, and returns its outcomes in seat order. The
// caller judges the answers against the state at the round's start.
func (c *Chain) Finish() []Outcome {
	r := &c.round
	outcomes := make([]Outcome, 0, r.Seats.Count())
	for _, seat := range r.Seats.List() {
		outcomes = append(outcomes, r.outcome(seat))
	}
	for seat := range r.answers {
		c.senders[seat].Answers++
	}
	switch {
	case len(outcomes) == 0 && !r.Idle || c.closingUnchained():
	case c.Version > 1:
		c.advance(headAfter(c.head, outcomes, c.unread[c.bound:]), max(len(outcomes), 1))
		c.bound = len(c.unread)
	case r.claim.Bytes != nil:
		c.advance(r.claim.Next(), 1)
	default:
		c.advance(outcomes[0].Message.Next(), 1)
	}
	c.round = round{}
	return outcomes
}

func (r *round) outcome(seat int) Outcome {
	m, answered := r.answers[seat]
	switch {
	case answered:
		return Outcome{seat, Answered, *m}
	case r.claim.Bytes == nil: // so a release ended the round
		return Outcome{Seat: seat, Result: Junk}
	case r.owing.Has(seat):
		return Outcome{Seat: seat, Result: TimedOut}
	default:
		return Outcome{Seat: seat, Result: Deposited}
	}
}

// headAfter covers what became of every awaited seat, and the posts that came during
// the round. It leaves out the order of the answers and who claimed, since the state
// does not depend on those. A post cannot pass for an outcome, since their fields
// differ in length.
func headAfter(head wire.Head, outcomes []Outcome, posts []wire.Message) wire.Head {
	fields := [][]byte{head[:]}
	for i := range outcomes {
		o := &outcomes[i]
		field := []byte{byte(o.Seat), byte(o.Result)}
		if o.Result == Answered {
			field = append(field, o.Message.Digest()...)
		}
		fields = append(fields, field)
	}
	for i := range posts {
		fields = append(fields, posts[i].Digest())
	}
	return domain.Sum(domain.Round, fields...)
}
