package poker

import (
	"context"
	"errors"
	"slices"

	"example.com/mentalpoker/protocol"
)

// A Hand is one hand in play at a table. It gets the cards and moves that its [Engine] needs.
//
// Its methods absorb faults: a seat that is put out forfeits, and play goes on.
// Those that deal or bet do nothing once the hand is no longer contested.
type Hand struct {
	Table *protocol.Table

	plan      handPlan
	engine    *Engine
	state     State // its accounts and pots are filled in by State
	aggressor int   // the last seat to bet or raise in the latest round
	// unranked says that the variant chose no ranking, and may only deal five cards each.
	unranked bool
	// unstaked says that the blinds and antes are not yet in, since an open table takes them
	// after the first deal. missed is the seats that went out before then.
	unstaked bool
	missed   []int
	// allShow says that the betting is over, and every live hand is to be shown.
	allShow bool
}

func newHand(t *protocol.Table, v Variant, plan handPlan) (*Hand, error) {
	h := &Hand{Table: t, plan: plan, aggressor: Nobody, unranked: v.Ranking == nil, unstaked: plan.without != nil}
	if h.unranked {
		v.Ranking = High{}
	}
	setup := v.adapt(plan.setup)
	if h.unstaked {
		setup = withoutForcedBets(setup)
	}
	var err error
	h.engine, err = NewEngine(&v, setup)
	if err != nil {
		return nil, err
	}
	h.state = State{Variant: &v, Hand: plan.number, Button: setup.Button, BigBlind: setup.MinBet, Turn: Nobody}
	for seat, stack := range plan.stacks {
		h.state.Seats = append(h.state.Seats, Seat{Account: Account{Status: Absent, Stack: stack}, Name: t.Name(seat), Drew: NotDrawn})
	}
	h.tell(Update{Kind: Began, Seat: setup.Button, Setup: setup})
	return h, nil
}

func withoutForcedBets(setup Setup) Setup {
	setup.Seats = slices.Clone(setup.Seats)
	for seat, stake := range setup.Seats {
		setup.Seats[seat] = Stake{Stack: stake.Stack}
	}
	return setup
}

// takeForcedBets has the seats that got their first cards post, if they have not yet.
func (h *Hand) takeForcedBets() error {
	if !h.unstaked || !h.Contested() {
		return nil
	}
	setup := h.plan.setup
	if len(h.missed) > 0 {
		setup = h.plan.without(slices.Clone(h.missed))
	}
	setup = h.state.Variant.adapt(setup)
	betting, err := NewBetting(setup)
	if err != nil {
		return err
	}
	h.engine.Betting, h.unstaked, h.state.Button = betting, false, setup.Button
	h.tell(Update{Kind: Posted, Seat: Nobody, Setup: setup})
	return nil
}

// State returns a copy of the public state.
func (h *Hand) State() State {
	state := h.state
	state.Seats, state.Pots = slices.Clone(state.Seats), h.engine.Pots()
	for seat := range state.Seats {
		if account := h.engine.Account(seat); account.Status != Absent {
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
func (h *Hand) Live() []int { return h.engine.Live() }

// Contested reports whether more than one seat can still win.
func (h *Hand) Contested() bool { return len(h.Live()) > 1 }

// Absorb takes the error of an operation on the table, and makes every seat that has been
// put out forfeit. It returns nil if the error was such a fault, and otherwise the error.
func (h *Hand) Absorb(err error) error {
	for _, seat := range h.engine.having(Live, Folded, Mucked) {
		switch {
		case h.Table.Out(seat) == nil || h.keepsClaim(seat):
		case h.unstaked:
			h.engine.remove(seat, Absent)
			h.missed = append(h.missed, seat)
		default:
			h.engine.Forfeit(seat)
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
	return len(cards) > 0 && len(faceDown(cards)) == 0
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

// Bet plays a round of betting. A fold has the given effect, which must release no card
// that might stay undealt while the hand goes on: from those, the last seats could tell
// the folded hands by elimination.
func (h *Hand) Bet(ctx context.Context, fold protocol.Effect) error {
	h.aggressor = Nobody
	h.engine.OpenBetting()
	for seat := h.engine.Turn(); seat != Nobody; seat = h.engine.Turn() {
		if len(h.Live()) == 2 {
			fold.Release = nil // nothing more is dealt, and the winner could read it
		}
		options := h.engine.Options()
		move, answered, err := h.Ask(ctx, seat, func(state State) protocol.Question { return Turn{state, options, fold} })
		if err != nil {
			return err
		} else if !answered {
			continue
		}
		action, err := parseAction(move)
		if err == nil {
			err = h.engine.Act(action)
		}
		if err != nil {
			return err
		}
		if action.Verb == Raise {
			h.aggressor = seat
		}
		h.tell(Update{Kind: Acted, Seat: seat, Action: action, Options: options})
	}
	if seat, uncalled := h.engine.EndRound(); uncalled > 0 {
		h.tell(Update{Kind: Returned, Seat: seat, Amount: uncalled})
	}
	return nil
}
