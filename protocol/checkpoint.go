package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol/internal/cards"
)

// Checkpoint lets a seat that resumes start from the latest hand, and not verify the
// whole log again while its clock runs. Call it in one place, at the top of the
// game's loop over hands, with a pointer to all that the game remembers from one hand
// to the next. That is stored as JSON, so export its fields.
//
// On a seat that resumes, the first call overwrites *state with what was last stored,
// and takes the table there. The seat's observer hears none of the events in between, and
// of an earlier [Fault]'s reason only the text is left, so a game must not go by that.
//
// Calls with another pointer than the first do nothing, and nor do calls while a hand is
// under way or a card is carried. So a game that checkpoints can be part of a larger one.
func (t *Table) Checkpoint(ctx context.Context, state any) error {
	r := t.referee
	if r.failure != nil {
		return r.failure
	}
	if reflect.ValueOf(state).Kind() != reflect.Pointer {
		return cards.Refuse("a checkpoint needs a pointer to the game's state, not a %T", state)
	}
	switch {
	case !t.dealer.Bare():
	case t.checkpointed == nil:
		t.checkpointed = state
		r.failure = t.restore(ctx, state)
	case t.checkpointed == state && r.chain.WantsCheckpoint():
		r.failure = t.store(state)
	}
	return r.failure
}

// A storedTable is the part of a checkpoint that the chain does not know.
type storedTable struct {
	Ledger cards.Ledger `json:"ledger"`
	// Plans are those of the chain's side chains, in the same order.
	Plans      []cards.Plan    `json:"plans,omitempty"`
	Faults     []storedFault   `json:"faults,omitempty"`
	Timeouts   []storedFault   `json:"timeouts,omitempty"`
	Attendance seating         `json:"attendance"`
	Dealt      []int           `json:"dealt,omitempty"`
	Events     int             `json:"events"`
	Game       json.RawMessage `json:"game"`
}

type storedFault struct {
	Number int    `json:"number"`
	Seat   int    `json:"seat"`
	Action Action `json:"action"`
	Cards  int    `json:"cards"`
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
}

func storeFaults(faults []*Fault) (stored []storedFault) {
	for _, f := range faults {
		stored = append(stored, storedFault{f.Number, f.Seat, f.Action, f.Cards, f.Cause, fmt.Sprint(f.Reason)})
	}
	return stored
}

func (f storedFault) fault() *Fault {
	return &Fault{Step{f.Number, f.Seat, f.Action, f.Cards}, f.Cause, errors.New(f.Reason)}
}

func (t *Table) store(state any) error {
	game, err := json.Marshal(state)
	if err != nil {
		return fmt.Errorf("storing the game's state: %w", err)
	}
	stored := storedTable{
		Ledger: t.dealer.Ledger, Faults: storeFaults(t.referee.faults), Timeouts: storeFaults(t.referee.timeouts),
		Attendance: t.usher.seating, Dealt: t.usher.dealt, Events: t.events, Game: game,
	}
	for _, p := range t.prepared {
		p.check()
		p.side.Trim(len(p.accepted))
		stored.Plans = append(stored.Plans, p.deck.Plan)
	}
	encoded, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	return t.referee.chain.KeepCheckpoint(encoded)
}

var errCheckpoint = errors.New("the stored checkpoint does not fit this table")

// restore jumps to the seat's stored checkpoint, if it has one.
func (t *Table) restore(ctx context.Context, state any) error {
	r := t.referee
	encoded, err := r.chain.Jump(ctx)
	if err != nil || encoded == nil {
		return err
	}
	var stored storedTable
	if json.Unmarshal(encoded, &stored) != nil || len(stored.Plans) != len(r.chain.Sides()) || len(stored.Attendance.Seats) != len(r.chain.Roster()) {
		return errCheckpoint
	}
	for _, f := range slices.Concat(stored.Faults, stored.Timeouts) {
		if f.Seat < 0 || f.Seat >= len(r.chain.Roster()) {
			return errCheckpoint
		}
	}
	clearStored(reflect.ValueOf(state))
	if err := json.Unmarshal(stored.Game, state); err != nil {
		return fmt.Errorf("%w: %w", errCheckpoint, err)
	}

	for t.Seats() < len(r.chain.Roster()) {
		r.addSeat()
	}
	r.faults, r.timeouts = nil, nil
	clear(r.out)
	for _, f := range stored.Faults {
		r.record(f.fault())
	}
	for _, f := range stored.Timeouts {
		r.timeouts = append(r.timeouts, f.fault())
	}
	t.dealer.Ledger, t.usher.seating, t.usher.dealt, t.events = stored.Ledger, stored.Attendance, stored.Dealt, stored.Events

	// The side chains' steps are verified again, which also derives this seat's keys.
	t.prepared = nil
	for i, plan := range stored.Plans {
		deck, err := t.dealer.Prepare(plan)
		if err != nil {
			return err
		}
		t.prepared.add(r, deck, r.chain.Sides()[i])
	}
	if r.rig.Resumed != nil {
		r.rig.Resumed(t.events)
	}
	return nil
}

// clearStored zeroes those parts of a value that JSON stores. Decoding only adds to a map,
// and passes over a field that was omitted, so what the game began with would stay.
func clearStored(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer:
		clearStored(v.Elem())
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			switch tag := field.Tag.Get("json"); {
			case tag == "-" || !field.IsExported() && !field.Anonymous:
			case value.Kind() == reflect.Pointer && value.CanSet() && strings.Contains(tag, ",omit"):
				value.SetZero() // if it was stored as nil, decoding will not say so
			default:
				clearStored(value)
			}
		}
	case v.CanSet():
		v.SetZero()
	}
}
