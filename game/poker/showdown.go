package poker

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol"
)

// ShowIfAllIn turns every live hand face up if all-ins have ended the betting for
// good. Call it between rounds, with the cards that are still to come to the board.
// Where the table deals together they are opened in the same round as the hands, and
// [Hand.Turn] then needs no message.
func (h *Hand) ShowIfAllIn(ctx context.Context, coming ...protocol.Card) error {
	if h.engine.Turn() != Nobody {
		return nil
	}
	return h.showAll(ctx, func() protocol.Pile { return coming })
}

// showOrder begins with the last seat to bet or raise in the latest round, or
// else at the button's left.
func (h *Hand) showOrder() []int {
	live := h.Live()
	first := max(slices.Index(live, h.aggressor), 0)
	return slices.Concat(live[first:], live[:first])
}

// showAll shows every live hand. Coming returns the cards that the live seats have yet to
// see, whoever those seats are by then.
func (h *Hand) showAll(ctx context.Context, coming func() protocol.Pile) error {
	h.allShow = true
	if h.dealsTogether() {
		if err := h.openTogether(ctx, coming); err != nil {
			return err
		}
	}
	for _, seat := range h.showOrder() {
		s := &h.state.Seats[seat]
		if len(s.Shown) < len(s.Cards) && (h.Contested() || h.dealsTogether() && h.isFaceUp(seat)) {
			if err := h.show(ctx, seat); err != nil {
				return err
			}
		}
	}
	return nil
}

// openTogether opens every live hand and the cards to come in one round. So nobody
// decides whether to stay with anything to go on, and a hand that has been shown cannot
// then be lost with a connection. A round that fails is played again by the others.
func (h *Hand) openTogether(ctx context.Context, coming func() protocol.Pile) error {
	for h.Contested() {
		var cards protocol.Pile
		for _, seat := range h.showOrder() {
			cards = append(cards, h.state.Seats[seat].Cards...)
		}
		_, err := h.Table.Open(ctx, append(cards, coming()...))
		if !protocol.IsFault(err) {
			return h.Absorb(err)
		}
		_ = h.Absorb(err) // which is nil for a fault
	}
	return nil
}

// show sends no message if the seat's move has already turned its cards up.
func (h *Hand) show(ctx context.Context, seat int) error {
	s := &h.state.Seats[seat]
	_, err := h.Table.Open(ctx, s.Cards)
	if err == nil {
		s.Shown = h.state.faces(s.Cards)
		h.engine.Show(seat, SetOf(s.Shown...), false)
		h.tell(Update{Kind: Showed, Seat: seat, Cards: s.Shown})
	}
	return h.Absorb(err)
}

func (h *Hand) showdown(ctx context.Context) error {
	if !h.Contested() {
		return nil
	}
	h.state.Street = Showdown
	// Nobody may muck against an all-in, since that could hide the dumping of chips.
	if slices.ContainsFunc(h.Live(), func(seat int) bool { return h.engine.Account(seat).AllIn() }) {
		return h.showAll(ctx, func() protocol.Pile { return nil })
	}
	for _, seat := range h.showOrder() {
		if !h.Contested() {
			break
		}
		move, answered, err := h.Ask(ctx, seat, func(state State) protocol.Question { return Reveal{state} })
		switch {
		case answered && move[0] == showMove:
			err = h.show(ctx, seat)
		case answered:
			h.engine.Muck(seat)
			h.tell(Update{Kind: Muck, Seat: seat})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settle pays the pots, or voids the hand if there is a reason why it could not be finished.
func (h *Hand) settle(void error) Result {
	_ = h.Absorb(nil) // only to note who is out
	state := h.state
	result := Result{Hand: state.Hand, Button: state.Button, Board: state.Board, Missed: h.missed, CalledOff: h.unstaked}
	for seat, s := range state.Seats {
		if s.Shown != nil {
			result.Shown = append(result.Shown, ShownHand{
				Seat: seat, Cards: s.Shown, Strength: state.Strength(s.Shown),
				Rank: state.name(state.Variant.Ranking, s.Shown), Low: state.name(state.Variant.Low, s.Shown),
			})
		}
		if h.engine.Account(seat).Status == Forfeited {
			result.Forfeited = append(result.Forfeited, seat)
		}
	}
	before := h.State()
	switch {
	case result.CalledOff:
	case void != nil:
		result.Void, result.Pots = void.Error(), h.engine.Void()
	default:
		result.Pots = h.engine.Award()
	}
	result.State = h.State()
	for seat, s := range result.State.Seats {
		result.Stacks = append(result.Stacks, s.Stack)
		result.Net = append(result.Net, s.Stack-before.Seats[seat].Stack-before.Seats[seat].Staked)
	}
	return result
}
