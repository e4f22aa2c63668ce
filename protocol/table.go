package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A Table is what a [Game] plays on. It shows only public state, and not which
// seat it runs for, so that the copies of a game cannot diverge. It is not safe
// for concurrent use. Methods that return no error panic on a seat that does not exist.
//
// An operation takes effect whole or not at all. If a seat goes out midway, it
// starts again among the others, recovering any cards that were lost with that
// seat. It returns the [*Fault] only if it cannot do without that very seat.
type Table struct {
	config   Config
	chain    *chain
	player   Player
	observer Observer
	rig      rig.Rig

	// Each participant derives its own, when first needed.
	tokens   func() *cipher.Tokens
	shuffler func() *proof.Shuffler

	everyone seatSet
	hand     hand
	decks    []*deck
	faults   []*Fault
	// unchecked says that a seat left a hand in showdown mode with its keys.
	unchecked bool
	err       error // a local failure, after which nothing more may be signed

	newDecks, shuffles, handles, namings int // counters that give out identities
}

func newTable(lobby *Lobby, seat Seat) *Table {
	config := lobby.config
	t := &Table{
		config: config, chain: lobby.chain, player: seat.Player, observer: seat.Observer,
		tokens:   sync.OnceValue(func() *cipher.Tokens { return cipher.NewTokens(config.Group, config.Cards) }),
		shuffler: sync.OnceValue(func() *proof.Shuffler { return proof.NewShuffler(config.Group, config.Argument, config.Cards) }),
		everyone: firstSeats(config.Seats),
	}
	t.hand.in, t.chain.out = t.everyone, make([]*Fault, config.Seats)
	if rigged, ok := t.chain.log.(rig.Log); ok {
		t.rig = rigged.Rig()
	}
	return t
}

// Format keeps the table's private side from being printed.
func (t *Table) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "table of %d seats at step %d", t.config.Seats, t.chain.height)
}

// Config returns the table's terms.
func (t *Table) Config() Config { return t.config }

// Seats returns the number of seats, counting those that are out.
func (t *Table) Seats() int { return t.config.Seats }

// Name returns the name that a seat gave, which may be empty.
func (t *Table) Name(seat int) string { return t.chain.roster[seat].Name }

// Out returns the [*Fault] of a seat that is out of the table, and otherwise nil.
func (t *Table) Out(seat int) error {
	if fault := t.chain.out[seat]; fault != nil {
		return fault
	}
	return nil
}

// Foul puts a seat out as a cheat for breaking a rule that could only be checked
// once its cards were open, even if it has left or timed out since.
func (t *Table) Foul(seat int, reason error) {
	if t.err == nil { // or the game may have taken this participant's failure for a foul
		t.expel(&Fault{Step{Number: t.chain.height, Seat: seat, Action: Answering}, Cheated, reason})
	}
}

func (t *Table) expel(fault *Fault) {
	earlier := t.chain.out[fault.Seat]
	if earlier != nil && earlier.Cause == Cheated {
		return
	}
	t.chain.out[fault.Seat] = fault
	t.faults = append(slices.DeleteFunc(t.faults, func(f *Fault) bool { return f == earlier }), fault)
	t.hand.in.remove(fault.Seat)
	t.Tell(fault)
}

// A turn is one message that the table awaits from one seat.
type turn struct {
	step Step
	// make returns the body, if the seat is this one.
	make func(ctx context.Context) ([]byte, error)
	// accept checks the body, and changes nothing unless it is valid.
	accept func(body []byte) error
	// asks says that make consults the player.
	asks bool
}

var (
	errNoMove = errors.New("no move within the time limit")
	errLeaves = errors.New("by its own choice")
)

// turn plays one step, and returns the seat's fault if it went out instead.
func (t *Table) turn(ctx context.Context, u turn) error {
	if t.err != nil {
		return t.err
	}
	u.step.Number = t.chain.height
	var m wire.Message
	m, t.err = t.chain.await(ctx, u.step.Seat, composer{
		compose: func(ctx context.Context) (draft, error) { return t.compose(ctx, u) }, slow: u.asks,
	})
	if t.err != nil {
		return t.err
	}
	fault := t.judge(u, m)
	if t.err = t.chain.advance(&m); t.err == nil && m.Kind == wire.Leave && m.Seat == t.chain.seat {
		t.err = t.chain.me.erase()
	}
	switch {
	case t.err != nil:
		return t.err
	case fault != nil:
		t.expel(fault)
		return fault
	case m.Kind == wire.Move:
		t.Tell(u.step)
	}
	return t.investigate(ctx)
}

func (t *Table) compose(ctx context.Context, u turn) (draft, error) {
	if t.mayComplain(u.step) && (t.hand.unreadable || t.rig.Complain != nil && t.rig.Complain()) {
		return draft{kind: wire.Complaint}, nil
	}
	body, err := u.make(ctx)
	if errors.Is(err, ErrLeave) {
		return draft{kind: wire.Leave}, nil
	}
	if t.rig.Garble != nil {
		body = t.rig.Garble(slices.Clone(body))
	}
	return draft{wire.Move, body}, err
}

// judge applies the message that ended a turn, or says why the seat is out.
func (t *Table) judge(u turn, m wire.Message) *Fault {
	var err error
	switch {
	case m.Kind == wire.Claim:
		return &Fault{u.step, TimedOut, errNoMove}
	case m.Kind == wire.Leave && len(m.Body) == 0:
		return &Fault{u.step, Left, errLeaves}
	case m.Kind == wire.Complaint && len(m.Body) == 0 && t.mayComplain(u.step):
		t.hand.complaint, t.hand.suspicion = &u.step, fmt.Sprintf("seat %d cannot read a card", m.Seat)
	case m.Kind == wire.Move:
		err = u.accept(m.Body)
	default:
		err = fmt.Errorf("a message of kind %d and %d bytes is no move", m.Kind, len(m.Body))
	}
	if err != nil {
		return &Fault{u.step, Cheated, err}
	}
	return nil
}

func wantLength(body []byte, n int) error {
	if len(body) != n {
		return fmt.Errorf("the move has %d bytes, not %d", len(body), n)
	}
	return nil
}
