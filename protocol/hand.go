package protocol

import (
	"context"
	"fmt"
	"slices"
)

type hand struct {
	open bool
	// in is the seats that are still awaited. It outlasts the hand, because
	// those of the last hand sign the table's close.
	in seatSet
	evidence
}

// BeginHand begins a hand among the given seats, leaving out any that are out.
// Without it, the first operation begins a hand among all that are not out.
func (t *Table) BeginHand(seats ...int) error {
	if t.hand.open {
		return refuse("the previous hand has not ended")
	}
	var in seatSet
	for _, seat := range seats {
		if err := t.checkSeat(seat); err != nil {
			return err
		}
		if t.Out(seat) == nil {
			in.add(seat)
		}
	}
	t.hand = hand{open: true, in: in}
	return nil
}

// EndHand ends the hand, if one is under way. Every handle dies except those in
// carry, so a table's memory does not grow with its hands. If a seat that missed
// their shuffle joins a later hand, undealt cards must be reshuffled; until then,
// reading them returns ErrUnrecoverable.
//
// In showdown mode all handles die and the seats reveal their keys; if a step
// then turns out false, its seat is out and the error is ErrUnrecoverable.
func (t *Table) EndHand(ctx context.Context, carry ...Card) error {
	if t.err != nil || !t.hand.open {
		return t.err
	}
	if t.config.Mode == Showdown {
		return t.showdown(ctx)
	}
	kept, err := t.name(carry)
	if err != nil {
		return err
	}
	t.dropDecks(kept)
	t.hand.open = false
	return nil
}

// InHand returns the seats that are in the hand, in order. Between hands, that is
// all that are not out.
func (t *Table) InHand() []int {
	if t.hand.open {
		return t.hand.in.list()
	}
	return slices.DeleteFunc(t.everyone.list(), func(seat int) bool { return t.Out(seat) != nil })
}

// Withdraw takes a seat out of this hand, with no message. Cards that still bear
// its lock will need a recovery; see [Effect] for a fold that avoids one.
func (t *Table) Withdraw(seat int) {
	if t.begin(); t.Out(seat) == nil {
		t.hand.in.remove(seat)
	}
}

func (t *Table) begin() {
	if !t.hand.open {
		_ = t.BeginHand(t.InHand()...) // those seats exist
	}
}

func (t *Table) checkSeat(seat int) error {
	if seat < 0 || seat >= t.config.Seats {
		return refuse("there is no seat %d", seat)
	}
	return nil
}

// need returns why an operation cannot have these seats, if it cannot.
func (t *Table) need(seats ...int) error {
	for _, seat := range seats {
		if err := t.checkSeat(seat); err != nil {
			return err
		}
		if fault := t.Out(seat); fault != nil {
			return fault
		}
		if !t.hand.in.has(seat) {
			return refuse("seat %d is not in this hand", seat)
		}
	}
	return nil
}

var errNobodyLeft = fmt.Errorf("%w: no seat is left in it", ErrUnrecoverable)
