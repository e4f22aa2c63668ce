package poker

import (
	"context"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Deal shuffles a deck, gives each live seat n cards, and returns the stock, which
// is empty if the hand was over before the deal.
//
// Board lists how many cards each later street will turn from the top of that stock.
// They are sealed now, so that each street takes one round trip. The next hand's deck
// is prepared in the same way while this one is played.
func (h *Hand) Deal(ctx context.Context, street Street, n int, board ...int) (protocol.Pile, error) {
	h.state.Street = street
	stock, err := h.Table.Shuffle(ctx, deckSize)
	if err == nil {
		err = h.Table.Prepare(deckSize, h.next, plannedDeals(h.next, n, board)...)
	}
	if err = h.Absorb(err); err != nil || !h.Contested() {
		return nil, err
	}
	if err := h.Absorb(h.Table.Seal(ctx, stock, plannedDeals(h.Live(), n, board)...)); err != nil || !h.Contested() {
		return nil, err
	}
	live := h.Live()
	hands, err := h.Table.Deal(ctx, stock.Take(n*len(live)), protocol.To(live...))
	if err = h.Absorb(err); err != nil {
		return nil, err
	}
	for seat, cards := range hands {
		h.state.Seats[seat].Cards = cards
	}
	h.tell(Update{Kind: Dealt, Seat: Nobody})
	return stock, nil
}

// plannedDeals returns the recipients of the first deal, and then of each street.
func plannedDeals(seats []int, n int, board []int) [][]int {
	deals := [][]int{slices.Repeat(seats, n)}
	for _, cards := range board {
		deals = append(deals, protocol.FaceUp(cards))
	}
	return deals
}

// Turn opens cards onto the board.
func (h *Hand) Turn(ctx context.Context, street Street, cards protocol.Pile) error {
	if !h.Contested() {
		return nil
	}
	faces, err := h.Table.Open(ctx, cards)
	if err = h.Absorb(err); err != nil || !h.Contested() {
		return err
	}
	opened := cardsOf(faces)
	h.state.Street, h.state.Board = street, slices.Concat(h.state.Board, opened)
	h.tell(Update{Kind: Turned, Seat: Nobody, Cards: opened})
	return nil
}

// SetStreet names the part of the hand that begins.
func (h *Hand) SetStreet(street Street) { h.state.Street = street }

// Discard takes cards out of a seat's hand, face down. Their handles stay alive.
func (h *Hand) Discard(seat int, cards protocol.Pile) {
	s := &h.state.Seats[seat]
	s.Cards, s.Drew = s.Cards.Without(cards...), len(cards)
	h.tell(Update{Kind: Discarded, Seat: seat})
}

// Replace deals one card to each of the recipients, which may repeat, in one operation.
func (h *Hand) Replace(ctx context.Context, cards protocol.Pile, recipients []int) error {
	if !h.Contested() || len(cards) == 0 {
		return nil
	}
	// Dealing in turn, the last seat to strip sees the cards first, and can vanish to have
	// them drawn again. So those with nothing to lose by that go before the live ones.
	for _, seat := range h.Table.InHand() {
		if !h.dealsTogether() && !slices.Contains(h.Live(), seat) {
			if err := h.Absorb(h.Table.Release(ctx, seat, cards)); err != nil {
				return err
			}
		}
	}
	hands, err := h.Table.Deal(ctx, cards, protocol.To(recipients...))
	if err = h.Absorb(err); err != nil {
		return err
	}
	for seat, drawn := range hands {
		h.state.Seats[seat].Cards = slices.Concat(h.state.Seats[seat].Cards, drawn)
	}
	h.tell(Update{Kind: Dealt, Seat: Nobody})
	return nil
}

func cardsOf(faces []int) []game.Card { return game.Standard().Cards(faces) }
