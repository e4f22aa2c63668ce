package chain

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A Mover makes this seat's answer, if the round awaits it and it has signed none.
type Mover struct {
	// Think, if set, comes first and may take as long as a person does. The log is
	// followed meanwhile on another goroutine, and ctx ends if the round does.
	Think func(ctx context.Context) error
	// Compose returns the answer, unsigned.
	Compose func() (kind wire.Kind, body []byte)
}

// Await plays a round to its end, moves the head past it, and returns its outcomes.
func (p *Participant) Await(ctx context.Context, round Round, mover Mover) ([]Outcome, error) {
	p.Begin(round)
	answer, err := p.answer(ctx, mover)
	for claimed := false; err == nil && !p.Ended(); {
		claimed, err = p.wait(ctx, answer, claimed)
	}
	if err != nil {
		return nil, err
	}
	height := p.height
	outcomes := p.Finish()
	return outcomes, p.followFrom(height)
}

// owes reports whether the round is waiting for this seat.
func (p *Participant) owes() bool { return p.speaks() && !p.Ended() && p.Owing().Has(p.seat) }

// answer sends this seat's answer, if it owes one, and returns it.
//
// The seat reads all that the log has before it thinks, and again just before it
// signs. It may have been timed out meanwhile, and a move that no longer counts could
// still be read.
func (p *Participant) answer(ctx context.Context, mover Mover) ([]byte, error) {
	if err := p.catchUp(ctx); err != nil || !p.owes() {
		return nil, err
	}
	if signed := p.signer.answerOn(p.head); signed != nil {
		return signed, p.sendAnswer(ctx, signed)
	}
	if side := p.round.Side; side != nil && side.sent.Head == side.head {
		return side.sent.Bytes, nil // it is on its way
	}
	if err := p.think(ctx, mover.Think); err != nil || !p.owes() {
		return nil, err
	}
	// The post goes first. The move may end the hand, and a post that came after it would not
	// be read until the end of the next.
	if mover.Think != nil && p.hasMail() {
		if err := p.sendMail(ctx); err != nil {
			return nil, err
		}
	}
	kind, body := mover.Compose()
	if err := p.catchUp(ctx); err != nil || !p.owes() {
		return nil, err
	}
	signed, err := p.sign(kind, body)
	if err != nil {
		return nil, err
	}
	return signed, p.sendAnswer(ctx, signed)
}

// catchUp reads what the log has ready, for as long as this seat owes an answer.
func (p *Participant) catchUp(ctx context.Context) error {
	for p.owes() {
		if ok, err := p.read(ctx, 0); !ok {
			return err
		}
	}
	return nil
}

func (p *Participant) sign(kind wire.Kind, body []byte) ([]byte, error) {
	if kind == wire.Prepare {
		return p.signSideStep(p.round.Side, body), nil
	}
	return p.signer.signAnswer(kind, p.seat, p.height, p.head, body)
}

func (p *Participant) sendAnswer(ctx context.Context, answer []byte) error {
	p.sentAt = p.waited
	p.own.answer = answer
	if p.round.HeldBody > 0 {
		return p.log.Deposit(ctx, hold.NewDeposit(p.round.ticket, p.signer.key(), answer))
	}
	// Time counts no faster than the log's clock runs, so no valid claim can be
	// logged before this deadline.
	return p.log.Append(ctx, answer, p.latest.Time.Add(p.TimeLeft()))
}

// think runs the player's part, and cancels it if the round ends or the log fails.
func (p *Participant) think(ctx context.Context, think func(context.Context) error) error {
	if think == nil {
		return nil
	}
	// Doing this first keeps the order of entries the same from run to run, on a log
	// where nothing arrives while a seat thinks.
	if err := p.doChores(ctx); err != nil {
		return err
	}
	p.timeToThink = p.TimeLeft()
	thinking, stop := context.WithCancel(ctx)
	var logErr error
	var follower sync.WaitGroup
	follower.Go(func() {
		defer stop()
		for thinking.Err() == nil && logErr == nil && !p.Ended() {
			_, logErr = p.listen(ctx, thinking, Forever)
		}
		if errors.Is(logErr, thinking.Err()) {
			logErr = nil
		}
	})
	err := think(thinking)
	stop()
	follower.Wait()
	if logErr != nil || p.Ended() {
		return logErr
	}
	return err
}

// wait reads one entry, or waits a while for one. It then sends whatever is due: the seat's
// answer again, a timeout claim or a tick. It takes and returns whether this seat has sent a
// claim in this round.
func (p *Participant) wait(ctx context.Context, answer []byte, claimed bool) (bool, error) {
	wait := p.patience()
	if p.round.Idle && p.Mailbox != nil && p.mayPost() && !p.Behind() && !p.hasMail() && p.posted.message.Bytes == nil {
		wait = Idle
	} else if p.releaseIsOverdue() {
		wait = 0 // It reads on to the log's end, where the release may have come after all.
	}
	heard, err := p.listen(ctx, ctx, wait)
	p.posted.stale = p.posted.stale || !heard
	switch {
	case err != nil || p.Ended():
	case !heard && p.releaseIsOverdue():
		err = fmt.Errorf("%w at step %d", errWithheld, p.height)
	case p.round.Idle:
		if !heard && !p.mayPost() {
			err = p.endureSilence(true)
		} else if !heard && wait == Idle {
			err = p.nudge(ctx, wire.Tick) // so that spectators can tell a break from a dead table
		}
	case p.closingUnchained() && max(p.waited, p.silence) >= p.Limit && (!heard || p.signer != nil):
		err = errEnded // a spectator reads on, since an audit must find a late signature
	case !p.keepsTime() && !heard:
		err = p.endureSilence(false)
	case !p.keepsTime():
	case p.owes():
		if !heard || p.overdue() {
			err = p.sendAnswer(ctx, answer)
		}
	case p.mayClaim(p.seat) && (!heard || !claimed || p.overdue()):
		return true, p.nudge(ctx, wire.Claim)
	case !heard && !p.closingUnchained():
		err = p.nudge(ctx, wire.Tick)
	}
	return claimed, err
}

// keepsTime reports whether this participant may tick and claim. A seat that is away may,
// or it would wait for ever once all who are playing have gone.
func (p *Participant) keepsTime() bool { return p.mayPost() && !p.Behind() }

// nudge sends a tick or a claim.
func (p *Participant) nudge(ctx context.Context, kind wire.Kind) error {
	p.sentAt = p.waited
	return p.log.Append(ctx, p.signer.signUnstored(kind, p.seat, p.head, nil), time.Time{})
}

// listen is like read, but if the log has nothing ready it first calls doChores. When the
// reading context ends, that stops the wait but not the chores. A new post in the mailbox
// stops the wait too, and listen then returns true, as if an entry had come.
func (p *Participant) listen(ctx, reading context.Context, wait time.Duration) (bool, error) {
	untilPut, stop := p.Mailbox.untilPut(reading)
	defer stop()
	if p.hasWorkAhead() || p.hasMail() {
		if heard, err := p.read(reading, 0); heard || err != nil {
			return heard, err
		}
		if err := p.doChores(ctx); err != nil {
			return false, err
		}
	}
	heard, err := p.read(untilPut, wait)
	if errors.Is(err, context.Canceled) && untilPut.Err() != nil && reading.Err() == nil {
		return true, nil
	}
	return heard, err
}

// doChores sends posts, chat and steps of prepared decks. The seat must have read the log to its end.
func (p *Participant) doChores(ctx context.Context) error {
	if p.hasMail() {
		if err := p.sendMail(ctx); err != nil {
			return err
		}
	}
	if p.hasWorkAhead() {
		return p.workAhead(ctx)
	}
	return nil
}

// TimeToThink returns how much time was left when the player was last asked. Unlike
// [Chain.TimeLeft], it may be called while the player thinks.
func (p *Participant) TimeToThink() time.Duration { return p.timeToThink }

// Close plays the closing round. If the log stops before that is over, there are no
// outcomes. Either way it returns the seats whose signatures are missing.
func (p *Participant) Close(ctx context.Context, due seats.Set) (outcomes []Outcome, unsigned seats.Set, err error) {
	if p.Behind() {
		return nil, unsigned, p.signer.errShort(p.height)
	}
	outcomes, err = p.Await(ctx, Round{Seats: due, Closing: true}, Mover{Compose: func() (wire.Kind, []byte) { return wire.Close, nil }})
	if errors.Is(err, errEnded) || errors.Is(err, ErrStalled) {
		return nil, p.Owing(), nil
	}
	for _, outcome := range outcomes {
		if outcome.Result != Answered {
			unsigned.Add(outcome.Seat)
		}
	}
	// An audit must also find damage that comes after the last signature.
	for more := p.signer == nil; more && err == nil; {
		more, err = p.read(ctx, 0)
	}
	if errors.Is(err, errEnded) {
		err = nil
	}
	return outcomes, unsigned, err
}
