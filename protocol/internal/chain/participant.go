package chain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// Forever is the wait of a seat that only keeps an eye on the log while its player decides.
const Forever time.Duration = math.MaxInt64

// Package protocol exports and explains the first two of these errors.
var (
	ErrTruncated = errors.New("the log is incomplete")
	ErrStalled   = fmt.Errorf("%w: nobody is writing to it", ErrTruncated)
	errEnded     = fmt.Errorf("%w: it ends", ErrTruncated)
	errWithheld  = fmt.Errorf("%w: the relay has every seat's deposit, but has not released them", ErrTruncated)
)

// A Log is a participant's connection to the table's log.
type Log interface {
	// Next returns the next entry, or false if none comes within wait. A log that can
	// never grow returns io.EOF.
	Next(ctx context.Context, wait time.Duration) (entry Entry, ok bool, err error)
	// Append submits a message. Unless the deadline is zero, the log may drop a message
	// that it gets later than that by its own clock.
	Append(ctx context.Context, message []byte, deadline time.Time) error
	Deposit(ctx context.Context, deposit hold.Deposit) error
	// Bookmark returns nil if the log has none, and Seek false if it cannot use one.
	Bookmark() []byte
	Seek(ctx context.Context, bookmark []byte) (bool, error)
}

// A Participant follows a log, as a seat or as a spectator.
type Participant struct {
	Chain
	// OnSeat, if set, is told each seat that is taken.
	OnSeat func(seat int, name string)
	// OnSilence, if set, is told when a participant that can only read has heard
	// nothing for longer than a live table would allow.
	OnSilence func(time.Duration)

	// Mailbox, if set, has what the player wants to say out of turn.
	Mailbox *Mailbox
	// Errand, if set, says what the player should post by itself, going by the log so far.
	Errand func() Errand

	log    Log
	signer *Signer // nil for a spectator
	seat   int

	posted unconfirmed
	// sentAt is the value of waited when this seat last sent something.
	sentAt time.Duration
	// silence is how long this participant has waited since the latest entry.
	silence     time.Duration
	timeToThink time.Duration
	// origin is the head at the game's first checkpoint.
	origin        wire.Head
	seatsAtOrigin int
}

// NewParticipant returns a spectator that has read nothing.
func NewParticipant(log Log) *Participant { return &Participant{log: log, seat: seats.Spectator} }

// Seat returns the participant's seat, or Spectator if it has none, or none yet.
func (p *Participant) Seat() int { return p.seat }

// Signer returns the seat's secrets, or nil for a spectator.
func (p *Participant) Signer() *Signer { return p.signer }

// SignAs makes the participant a player, who takes a seat in [Participant.Gather].
func (p *Participant) SignAs(signer *Signer) error {
	p.signer = signer
	return p.followFrom(p.height - 1)
}

// AddMember gives the next seat of an open table to one who asked for it.
func (p *Participant) AddMember(member wire.Member) {
	seat := len(p.roster)
	if member.Verifier == nil { // it was not parsed, or came from a damaged checkpoint
		member.Verifier = signature.NewKey(member.Key)
	}
	p.addMember(member)
	if p.signer != nil && member.Key.Equal(p.signer.Public()) {
		p.seat = seat
	}
	if p.OnSeat != nil {
		p.OnSeat(seat, member.Name)
	}
}

// followFrom checks the head against the seat's stored answer, after it has moved from a height.
func (p *Participant) followFrom(height int) error {
	p.sentAt = 0
	if p.signer == nil {
		return nil
	}
	return p.signer.follow(height, p.height, p.head)
}

// Behind reports whether the seat is still reading its way back to where it was.
func (p *Participant) Behind() bool { return p.signer != nil && p.signer.behind(p.height) }

// speaks reports whether this participant may sign anything on the present head.
func (p *Participant) speaks() bool {
	return p.seat != seats.Spectator && !p.out.Has(p.seat) && !p.Behind()
}

// next returns the log's next entry, or false if the log stays quiet for the wait.
func (p *Participant) next(ctx context.Context, wait time.Duration) (Entry, bool, error) {
	entry, ok, err := p.log.Next(ctx, wait)
	ended := errors.Is(err, io.EOF)
	switch {
	case (ended || err == nil && !ok) && p.Behind():
		return entry, false, p.signer.errShort(p.height)
	case ended:
		return entry, false, fmt.Errorf("%w before step %d", errEnded, p.height)
	case err != nil:
		return entry, false, err
	case ok:
		p.silence = 0
	case wait < Idle:
		p.silence += wait
	}
	return entry, ok, nil
}

// read gives the log's next entry to the chain, or returns false if there is none.
func (p *Participant) read(ctx context.Context, wait time.Duration) (bool, error) {
	entry, ok, err := p.next(ctx, wait)
	if ok {
		p.Read(entry)
	}
	return ok, err
}

// patience is how long to wait before sending a tick, or an answer again. It is at most a fifth
// of the limit, since no more of a gap counts. It differs by seat, so that the first seat's tick
// ends the others' waits before they send their own.
func (p *Participant) patience() time.Duration {
	if p.seat == seats.Spectator {
		return p.limit() / 5
	}
	return p.limit()/10 + p.limit()/10/seats.Max*time.Duration(p.seat)
}

// overdue reports whether what this seat last sent may be lost. It would not do to
// wait for a quiet log, since others' ticks or junk can keep it busy.
func (p *Participant) overdue() bool { return p.waited-p.sentAt >= p.patience() }

// endureSilence is called each time the log stays quiet for a participant that cannot
// write, and so cannot time anyone out. It gives word once the silence has lasted for
// the time limit, and later gives up.
func (p *Participant) endureSilence(waitingForPlayers bool) error {
	most := max(2*p.Limit, 10*time.Second)
	if waitingForPlayers { // nobody ticks then, and friends may take a while to come
		most = max(10*p.Limit, 30*time.Second)
	}
	if p.OnSilence != nil && p.silence >= p.Limit && p.silence-p.patience() < p.Limit {
		p.OnSilence(p.silence)
	}
	if p.silence >= most {
		return fmt.Errorf("%w, at step %d", ErrStalled, p.height)
	}
	return nil
}
