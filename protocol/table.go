package protocol

import (
	"context"
	"fmt"
	"time"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/rig"
)

// A Table is what a [Game] plays on. It shows only public state, and not which
// seat it runs for, so that the copies of a game cannot diverge. It is not safe
// for concurrent use. Methods that return no error panic on a seat that does not exist.
//
// An operation takes effect whole or not at all. If a seat goes out midway, it
// starts again among the others, recovering any cards that were lost with that
// seat. It returns the [*Fault] only if it cannot do without that very seat.
type Table struct {
	config Config
	// The dealer has the cards and knows no log. The referee has the log and knows no cards.
	dealer  *cards.Dealer
	referee *referee
	usher   *usher

	prepared preparedDecks
	cups     cups
	decider  decider

	observer Observer
	// tellsAsking says that each question is announced.
	tellsAsking bool
	// events counts the events that have been told.
	events int
	// checkpointed is the pointer that the game first gave to Checkpoint.
	checkpointed any
}

func newTable(lobby *Lobby, seat Seat) *Table {
	config := lobby.config
	t := &Table{config: config, decider: decider{player: seat.Player}, observer: seat.Observer}
	suite := locks.NewSuite(config.Group, config.Argument, config.Cards)
	suite.Role = lobby.chain.Role
	if rigged, ok := lobby.link.log.(rig.Log); ok {
		suite.Rig = rigged.Rig()
	}
	seats := config.Seats
	if config.Open {
		seats = 1
	}
	t.usher = &usher{table: t, seating: seating{Started: !config.Open, Seats: make([]presence, seats)}}
	lobby.chain.Errand = func() chain.Errand { return t.usher.errand(seat) }
	if seat.Poster != nil {
		lobby.chain.Mailbox = &seat.Poster.mailbox
	}
	t.referee = &referee{table: t, chain: lobby.chain, link: lobby.link, rig: suite.Rig, out: make([]*Fault, seats)}
	t.dealer = cards.New(cards.Terms{
		Version: config.Version, Seats: seats, Cards: config.Cards,
		Together: config.Dealing == Together, Showdown: config.Mode == Showdown,
	}, suite, t.referee)
	return t
}

// Format keeps the table's private side from being printed.
func (t *Table) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "table of %d seats at step %d", t.config.Seats, t.referee.Number())
}

// Config returns the table's terms.
func (t *Table) Config() Config { return t.config }

// Seats returns the number of seats, counting those that are out. At an open table it
// grows with each newcomer.
func (t *Table) Seats() int { return len(t.referee.out) }

// Name returns the name that a seat gave, which may be empty.
func (t *Table) Name(seat int) string { return t.referee.chain.Roster()[seat].Name }

// Out returns the [*Fault] of a seat that is out of the table, and otherwise nil.
func (t *Table) Out(seat int) error { return t.referee.Out(seat) }

// Foul puts a seat out as a cheat for breaking a rule that could only be checked
// once its cards were open, even if it has left or timed out since.
func (t *Table) Foul(seat int, reason error) {
	// After a local failure, the game may have taken that failure for a foul.
	if t.referee.failure == nil {
		t.referee.Convict(t.referee.Number(), cards.Step{Seat: seat, Action: cards.Answering}, reason)
	}
}

// Tell passes an event to this participant's observer. Nothing is logged: every
// copy of the game tells its own. After a local failure nothing is told, since the
// game may then stray from the others' copies.
func (t *Table) Tell(event Event) {
	if t.referee.failure != nil {
		return
	}
	t.events++
	if t.observer != nil {
		t.observer(View{t}, event)
	}
}

// BeginHand begins a hand among the given seats, leaving out any that are out.
// Without it, the first operation begins a hand among all that are not out.
func (t *Table) BeginHand(seats ...int) error { return t.dealer.BeginHand(seats) }

// EndHand ends the hand, if one is under way. Every handle dies except those in
// carry, so a table's memory does not grow with its hands.
//
// A seat cannot trust undealt cards whose shuffle it missed, nor any hidden card that
// was drawn again without it. If it joins a later hand, reading such a card returns
// ErrUnrecoverable until the card is reshuffled.
//
// In showdown mode all handles die and the seats reveal their keys. If a step then
// turns out false, or a seat keeps its keys, the error is ErrUnrecoverable.
func (t *Table) EndHand(ctx context.Context, carry ...Card) error {
	t.Shorten(0)
	err := t.dealer.EndHand(ctx, unwrap(carry))
	if !t.dealer.HandOpen() {
		t.cups = cups{}
	}
	return err
}

// Shorten gives the seats less time for each step, until it is called with zero or the
// hand ends. Use it for steps that need no person and have nothing at stake, so that the
// others need not wait long for a player who has gone. The limit is never less than a
// sixth of [Config.TimeLimit] or ten seconds, and never more than that limit itself.
func (t *Table) Shorten(limit time.Duration) {
	if full := t.config.TimeLimit; limit != 0 && t.config.Version > 1 {
		t.referee.chain.Shorten(min(max(limit, full/6, 10*time.Second), full))
	} else {
		t.referee.chain.Shorten(0)
	}
}

// InHand returns the seats that are in the hand, in order. Between hands, that is
// all that are not out.
func (t *Table) InHand() []int { return t.dealer.Playing() }

// Withdraw takes a seat out of this hand, with no message. Cards that still bear
// its lock will need a recovery; see [Effect] for a fold that avoids one.
func (t *Table) Withdraw(seat int) { t.dealer.Withdraw(seat) }
