package poker

import (
	"context"
	"errors"
	"slices"

	"example.com/mentalpoker/protocol"
)

// A Hand is one hand in play, as a [Variant] drives it.
//
// Its methods absorb faults: a seat that is put out forfeits, and play goes on.
// Those that deal or bet do nothing once the hand is no longer contested.
type Hand struct {
	Table *protocol.Table

	betting   *Betting
	state     State // its accounts and pots are filled in by State
	aggressor int   // the last seat to bet or raise in the latest round
	// next is the seats that the next hand will probably have, from its button's left.
	next []int
	// allShow says that the betting is over, and every live hand is to be shown.
	allShow bool
}

func newHand(t *protocol.Table, number int, setup Setup, stacks []Chips) (*Hand, error) {
	betting, err := NewBetting(setup)
	if err != nil {
		return nil, err
	}
	h := &Hand{Table: t, betting: betting, aggressor: Nobody}
	h.state = State{Hand: number, Button: setup.Button, BigBlind: setup.MinBet, Turn: Nobody, Seats: make([]Seat, len(stacks))}
	for seat, stack := range stacks {
		h.state.Seats[seat] = Seat{Account: Account{Status: Absent, Stack: stack}, Name: t.Name(seat), Drew: NotDrawn}
	}
	h.tell(Update{Kind: Began, Seat: setup.Button, Setup: setup})
	return h, nil
}

// State returns a copy of the public state.
func (h *Hand) State() State {
	state := h.state
	state.Seats, state.Pots = slices.Clone(state.Seats), h.betting.Pots()
	for seat := range state.Seats {
		if account := h.betting.Account(seat); account.Status != Absent {
			state.Seats[seat].Account = account
		}
	}
	return state
}

func (h *Hand) tell(u Update) {
	u.State = h.State()
	h.Table.Tell(u)
}

// Live returns the seats that can still win, from the button's left.
func (h *Hand) Live() []int { return h.betting.Live() }

// Contested reports whether more than one seat can still win.
func (h *Hand) Contested() bool { return len(h.Live()) > 1 }

// Absorb takes the error of an operation on the table. It makes every seat that has
// been put out forfeit, and returns the error unless that is all it said.
func (h *Hand) Absorb(err error) error {
	for _, seat := range h.betting.having(Live, Folded, Mucked) {
		if h.Table.Out(seat) != nil && !h.keepsClaim(seat) {
			h.betting.Forfeit(seat)
			h.tell(Update{Kind: Forfeit, Seat: seat})
		}
	}
	if protocol.IsFault(err) {
		return nil
	}
	return err
}

// keepsClaim reports whether a seat that is out can still win: it was timed out with its
// hand face up and nothing left to decide. That is safe only where the table deals
// together, so that the seat cannot have gone because of a card that it saw.
func (h *Hand) keepsClaim(seat int) bool {
	fault, _ := errors.AsType[*protocol.Fault](h.Table.Out(seat))
	return h.allShow && h.dealsTogether() && fault.Cause == protocol.TimedOut && h.isFaceUp(seat)
}

func (h *Hand) dealsTogether() bool { return h.Table.Config().Dealing == protocol.Together }

func (h *Hand) isFaceUp(seat int) bool {
	cards := h.state.Seats[seat].Cards
	return len(cards) > 0 && !slices.Contains(cards.Faces(), protocol.Unknown)
}

// Ask announces a seat's turn, and asks it a question made from the state. The
// seat has answered unless there is an error or it was put out.
func (h *Hand) Ask(ctx context.Context, seat int, question func(State) protocol.Question) (move protocol.Move, answered bool, err error) {
	h.state.Turn = seat
	state := h.State()
	h.Table.Tell(Update{Kind: Awaiting, Seat: seat, State: state})
	move, err = h.Table.Ask(ctx, seat, question(state))
	h.state.Turn = Nobody
	return move, err == nil, h.Absorb(err)
}

// Bet plays a round of betting. A fold has the given effect.
func (h *Hand) Bet(ctx context.Context, fold protocol.Effect) error {
	h.aggressor = Nobody
	for seat := h.betting.Turn(); seat != Nobody; seat = h.betting.Turn() {
		if len(h.Live()) == 2 {
			fold.Release = nil // nothing more is dealt, and the winner could read it
		}
		options := h.betting.Options()
		move, answered, err := h.Ask(ctx, seat, func(state State) protocol.Question { return Turn{state, options, fold} })
		if err != nil {
			return err
		} else if !answered {
			continue
		}
		action, err := parseAction(move)
		if err == nil {
			err = h.betting.Act(action)
		}
		if err != nil {
			return err
		}
		if action.Verb == Raise {
			h.aggressor = seat
		}
		h.tell(Update{Kind: Acted, Seat: seat, Action: action, Options: options})
	}
	if seat, uncalled := h.betting.EndRound(); uncalled > 0 {
		h.tell(Update{Kind: Returned, Seat: seat, Amount: uncalled})
	}
	return nil
}
