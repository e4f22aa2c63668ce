package gin

import (
	"context"
	"errors"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// Play is the [protocol.Game]. For each hand it tells a [Began], a [Dealt], an
// [Acted] for each action and a [Scored]; then it tells the [Result].
//
// A seat that goes out, for whatever cause, voids the hand and forfeits the match.
func (m Match) Play(ctx context.Context, t *protocol.Table) (Result, error) {
	if err := m.check(t.Config()); err != nil {
		return Result{}, err
	}
	var standing Standing
	for !m.Over(standing) && anyOut(t) == nil {
		if err := t.Checkpoint(ctx, &standing); err != nil {
			return Result{}, err
		}
		t.Tell(Began{m, standing})
		dealer := Other(standing.Lead)
		score, err := playHand(ctx, t, dealer, standing.Played+1 == m.Hands)
		if err != nil {
			return Result{}, err
		}
		standing = standing.After(score)
		t.Tell(Scored{standing.Played, dealer, score, standing.Totals})
	}
	result := Result{Standing: standing, Winner: standing.Leader()}
	if left := t.InHand(); len(left) < Seats {
		if result.Forfeit, result.Winner = true, Nobody; len(left) == 1 {
			result.Winner = left[0]
		}
	}
	t.Tell(result)
	return result, nil
}

// anyOut returns the fault of a seat that is out. The engine would shuffle and deal
// on without it, but the game cannot.
func anyOut(t *protocol.Table) error {
	for seat := range Seats {
		if fault := t.Out(seat); fault != nil {
			return fault
		}
	}
	return nil
}

func playHand(ctx context.Context, t *protocol.Table, dealer int, last bool) (Score, error) {
	h := hand{table: t, last: last}
	score, err := h.play(ctx, dealer)
	if err != nil && !protocol.FromLog(err) && !errors.Is(err, ErrFalseKnock) {
		return score, err
	}
	if err := t.EndHand(ctx); err != nil && !protocol.FromLog(err) {
		return score, err
	}
	// In showdown mode only the defender's keys prove that the knocker was dealt
	// true cards, so a false knock is not blamed without them.
	if errors.Is(err, ErrFalseKnock) && t.Out(Other(h.Turn)) == nil {
		t.Foul(h.Turn, err)
	}
	if err == nil && anyOut(t) == nil {
		return score, nil
	}
	return Score{Ending: Void, Winner: Nobody}, nil
}

// A hand moves the table's cards as its Round dictates. Events and questions share
// the position's slices, so those are replaced and never changed.
type hand struct {
	Position
	table *protocol.Table
	// last says that no hand can follow this one.
	last  bool
	stock protocol.Pile
	// pile has the handles of the Discards.
	pile protocol.Pile
}

func (h *hand) play(ctx context.Context, dealer int) (Score, error) {
	err := h.deal(ctx, dealer)
	for err == nil && len(h.Legal()) > 0 {
		err = h.act(ctx)
	}
	if err != nil || h.Phase == Exhausted {
		return Score{Ending: Drawn, Winner: Nobody}, err
	}
	// After a false knock the defender's cards stay hidden.
	if err := CheckKnock(faceUp(h.Hands[h.Turn]...)); err != nil {
		return Score{}, err
	}
	defender := Other(h.Turn)
	if _, err := h.table.Show(ctx, defender, hidden(h.Hands[defender])); err != nil {
		return Score{}, err
	}
	return Settle([Seats]Set{faceUp(h.Hands[0]...), faceUp(h.Hands[1]...)}, h.Turn)
}

// firstDeal returns who gets each card of the hands, and then the upcard.
func firstDeal(dealer int) []int {
	return append(slices.Repeat([]int{Other(dealer), dealer}, HandSize), protocol.Everyone)
}

func (h *hand) deal(ctx context.Context, dealer int) (err error) {
	h.stock, err = h.table.Shuffle(ctx, deckSize)
	if err == nil && !h.last {
		// The deal passes to the other seat, unless this hand is drawn.
		err = h.table.Prepare(deckSize, []int{0, 1}, firstDeal(Other(dealer)))
	}
	if err != nil {
		return err
	}
	to := firstDeal(dealer)
	cards := h.stock.Take(len(to))
	hands, err := h.give(ctx, cards, to...)
	if err != nil {
		return err
	}
	upcard := cards[len(cards)-1]
	face, _ := upcard.Face()
	h.Position, h.pile = Position{NewRound(dealer, game.Card(face)), [Seats]protocol.Pile(hands)}, protocol.Pile{upcard}
	h.table.Tell(Dealt{h.Position})
	return nil
}

// give deals cards, provided that both seats are there before and after.
func (h *hand) give(ctx context.Context, cards protocol.Pile, to ...int) ([]protocol.Pile, error) {
	if err := anyOut(h.table); err != nil {
		return nil, err
	}
	hands, err := h.table.Deal(ctx, cards, protocol.To(to...))
	if err != nil {
		return nil, err
	}
	return hands, anyOut(h.table)
}

func (h *hand) act(ctx context.Context) (err error) {
	seat, move := h.Turn, protocol.Move{int(Draw)}
	if h.Phase != Refused {
		if move, err = h.table.Ask(ctx, seat, Turn{h.Position}); err != nil {
			return err
		}
	}
	action, held := Action(move[0]), h.Hands[seat]
	var moved Set
	switch action {
	case Pass:
	case Take:
		top := len(h.pile) - 1
		moved, held, h.pile = faceUp(h.pile[top]), slices.Concat(held, h.pile[top:]), h.pile[:top]
	case Draw:
		if held, err = h.draw(ctx, seat); err != nil {
			return err
		}
	case Discard:
		card := held[move[1]]
		moved, held, h.pile = faceUp(card), held.Without(card), append(h.pile, card)
	case Knock:
		held = held.Without(held[move[1]])
	}
	if h.Round, err = h.After(action, moved); err != nil {
		return err
	}
	h.Hands[seat] = held
	h.table.Tell(Acted{seat, action, moved, h.Position})
	return nil
}

// draw returns a seat's hand with the top of the stock mixed in. Otherwise a
// discard's handle would tell when it was drawn, which a player at a real table
// can hide. Upcards that the seat took are known there too, so they stay face up.
func (h *hand) draw(ctx context.Context, seat int) (protocol.Pile, error) {
	drawn, err := h.give(ctx, h.stock.Take(1), seat)
	if err != nil {
		return nil, err
	}
	secret := append(hidden(h.Hands[seat]), drawn[seat]...)
	mixed, err := h.table.Mix(ctx, seat, secret)
	return slices.Concat(h.Hands[seat].Without(secret...), mixed), err
}
