package poker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/mentalpoker/protocol"
)

// firstCardsLimit is the time limit that a hand asks for while nothing is at stake.
// [protocol.Table.Shorten] raises it to the shortest that the table allows.
const firstCardsLimit = time.Second

// Deal is how [Variant.Streets] begins. It shuffles a deck, gives each live seat n cards,
// and returns the stock, which is empty if the hand was over before the deal.
//
// Board lists how many cards each later street will turn from the top of that stock.
// They are sealed now, so that each street takes one round trip.
func (h *Hand) Deal(ctx context.Context, street Street, n int, board ...int) (protocol.Pile, error) {
	if h.unranked && (n != handCards || len(board) > 0) {
		return nil, h.refuseUnranked()
	}
	rounds := []Round{{Street: street, Down: n}}
	for _, cards := range board {
		rounds = append(rounds, Round{Board: cards})
	}
	h.engine.begin(rounds[0])
	stock, _, err := h.dealFirst(ctx, rounds)
	return stock, err
}

func (h *Hand) refuseUnranked() error {
	return fmt.Errorf("%w: the variant %q deals other than five cards each, so %w", protocol.ErrRefused, h.state.Variant.Name, errNoRanking)
}

// dealFirst shuffles, seals all that the rounds are known to need, and deals the first
// of them. The next hand's deck is prepared in the same way while this one is played.
// It returns the stock, and the lots that will take their cards from its top.
func (h *Hand) dealFirst(ctx context.Context, rounds []Round) (protocol.Pile, []lot, error) {
	h.state.Street = rounds[0].Street
	if h.unstaked {
		h.Table.Shorten(firstCardsLimit)
		defer h.Table.Shorten(0)
	}
	size := h.state.Variant.DeckSize()
	stock, err := h.Table.Shuffle(ctx, size)
	if err == nil {
		err = h.Table.Prepare(size, h.plan.next, recipientsOf(layOut(rounds, h.plan.next, size))...)
	}
	if err = h.Absorb(err); err != nil || !h.Contested() {
		return nil, nil, err
	}
	err = h.Table.Seal(ctx, stock, recipientsOf(layOut(rounds, h.Live(), size))...)
	if err = h.Absorb(err); err != nil || !h.Contested() {
		return nil, nil, err
	}

	// The cards go round one at a time, so a seat's are every so many.
	live := h.Live()
	lots := layOut(rounds, live, size)
	cards := stock.Take(len(lots[0].recipients))
	_, err = h.Table.Deal(ctx, cards, protocol.To(lots[0].recipients...))
	if err = h.Absorb(err); err != nil {
		return nil, nil, err
	}
	hands := make([]protocol.Pile, len(h.state.Seats))
	for i, card := range cards {
		hands[live[i%len(live)]] = append(hands[live[i%len(live)]], card)
	}
	if err := h.takeForcedBets(); err != nil || h.unstaked {
		return nil, nil, err
	}
	h.give(hands)
	return stock, lots[1:], nil
}

// give adds cards that have been delivered to the live seats' hands.
func (h *Hand) give(hands []protocol.Pile) {
	round, _ := h.engine.Round()
	var upturned []Update
	for _, seat := range h.Live() {
		s, faces := &h.state.Seats[seat], h.state.faces(hands[seat])
		if len(faces) == 0 {
			continue
		}
		h.engine.Give(seat, faces)
		s.Cards = slices.Concat(s.Cards, hands[seat])
		if s.Shown != nil && h.isFaceUp(seat) {
			s.Shown = h.state.faces(s.Cards)
		}
		if up := faces[len(faces)-round.Up:]; len(up) > 0 {
			s.Up = slices.Concat(s.Up, up)
			upturned = append(upturned, Update{Kind: Upturned, Seat: seat, Cards: up})
		}
	}
	h.tell(Update{Kind: Dealt, Seat: Nobody})
	for _, update := range upturned {
		h.tell(update)
	}
}

// deliver deals cards in the middle of a hand, in one operation.
func (h *Hand) deliver(ctx context.Context, cards protocol.Pile, recipients []int) error {
	// Dealing in turn, the last seat to strip sees the cards first, and can vanish to have
	// them drawn again. So those with nothing to lose by that go before the live ones.
	for _, seat := range h.Table.InHand() {
		if !h.dealsTogether() && !slices.Contains(h.Live(), seat) {
			if err := h.Absorb(h.Table.Release(ctx, seat, cards)); err != nil {
				return err
			}
		}
	}
	_, err := h.Table.Deal(ctx, cards, protocol.To(recipients...))
	return h.Absorb(err)
}

// Turn is for [Variant.Streets]. It opens cards onto the board.
func (h *Hand) Turn(ctx context.Context, street Street, cards protocol.Pile) error {
	if h.unranked {
		return h.refuseUnranked()
	}
	h.engine.begin(Round{Street: street, Board: len(cards)})
	return h.turn(ctx, street, cards)
}

func (h *Hand) turn(ctx context.Context, street Street, cards protocol.Pile) error {
	if !h.Contested() {
		return nil
	}
	_, err := h.Table.Open(ctx, cards)
	if err = h.Absorb(err); err != nil || !h.Contested() {
		return err
	}
	opened := h.state.faces(cards)
	h.engine.Lay(opened)
	h.state.Street, h.state.Board = street, slices.Concat(h.state.Board, opened)
	h.tell(Update{Kind: Turned, Seat: Nobody, Cards: opened})
	return nil
}
