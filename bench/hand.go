package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

const holeCards, boardCards = 2, 5

// A street is some cards that are dealt at one time.
type street struct {
	name           string
	private, board int // cards for each seat, and face up
}

// recipients returns who gets each of the street's cards.
func (s street) recipients(seats int) (to []int) {
	for i := range s.private * seats {
		to = append(to, i%seats)
	}
	return append(to, protocol.FaceUp(s.board)...)
}

func streetsOf(separate bool) []street {
	if !separate {
		return []street{{PhaseCards, holeCards, boardCards}}
	}
	return []street{{PhaseHole, holeCards, 0}, {PhaseFlop, 0, 3}, {PhaseTurn, 0, 1}, {PhaseRiver, 0, 1}}
}

// A hand is one seat's copy of the reference deal.
type hand struct {
	streets []street
	seat    int
	// leaver is the seat that leaves before the flop, or Nobody.
	leaver int
	enter  func(phase string)
	// recovering is how many steps of the recovery are still to come.
	recovering int
}

// errGone stops the seat that has left, which would otherwise stay to watch.
var errGone = errors.New("the seat has gone")

// referenceDeal returns the script that plays a hand, and checks that it was dealt.
func referenceDeal(streets []street, dropout bool) script {
	return func(ctx context.Context, lobby *protocol.Lobby, seat int, enter func(phase string)) error {
		h := &hand{streets: streets, seat: seat, leaver: protocol.Nobody, enter: enter}
		if dropout {
			h.leaver = lobby.Config().Seats - 1
		}
		o, err := protocol.Play(ctx, lobby, protocol.Seat{After: seat, Player: protocol.PlayerFunc(leave), Observer: h.observe}, h.play)
		if errors.Is(err, errGone) {
			return nil
		} else if err != nil {
			return err
		}
		if err := checkHonest(o.Report, h.leaver); err != nil {
			return err
		}
		read := slices.DeleteFunc(o.View.Faces(o.Result), func(face int) bool { return face == protocol.Unknown })
		slices.Sort(read)
		if n := len(slices.Compact(read)); n < holeCards+boardCards {
			return fmt.Errorf("seat %d read only %d distinct cards", seat, n)
		}
		return nil
	}
}

// play returns the cards in the order that they were dealt.
func (h *hand) play(ctx context.Context, t *protocol.Table) (dealt protocol.Pile, err error) {
	h.enter(PhaseShuffle)
	stock, err := t.Shuffle(ctx, t.Config().Cards)
	if err != nil {
		return nil, err
	}
	var deals [][]int
	for _, s := range h.streets {
		deals = append(deals, s.recipients(t.Seats()))
	}
	// As in hold'em, one message from each seat seals all the streets.
	if len(deals) > 1 && t.Config().Dealing == protocol.Together {
		h.enter(PhaseSeal)
		if err := t.Seal(ctx, stock, deals...); err != nil {
			return nil, err
		}
	}
	for i, s := range h.streets {
		if s.name != PhaseFlop || h.leaver == protocol.Nobody {
			h.enter(s.name)
		} else if err := h.dropOut(ctx, t); err != nil {
			return nil, err
		}
		cards := stock.Take(len(deals[i]))
		if _, err := t.Deal(ctx, cards, protocol.To(deals[i]...)); err != nil {
			return nil, err
		}
		dealt = append(dealt, cards...)
	}
	if t.Config().Mode == protocol.Showdown {
		h.enter(PhaseReveal)
	}
	err = t.EndHand(ctx)
	h.enter(PhaseClose)
	return dealt, err
}

// dropOut has the leaver go, with its lock still on the stock. It says that it is going,
// because silence would only add the time limit to what is measured.
func (h *hand) dropOut(ctx context.Context, t *protocol.Table) error {
	h.enter(PhaseRecover)
	_, err := t.Ask(ctx, h.leaver, protocol.Choice{Prompt: "Play on?", Options: []string{"yes"}})
	if !protocol.IsFault(err) {
		return err
	}
	if h.seat == h.leaver {
		return errGone
	}
	// Each seat that is left will shuffle the pool, and then relock the cards that are kept.
	h.recovering = 2 * len(t.InHand())
	return nil
}

func leave(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
	return nil, protocol.ErrLeave
}

// observe begins the flop once the recovery is over. The game cannot, since the table
// does both within one call of Deal.
func (h *hand) observe(_ protocol.View, event protocol.Event) {
	step, ok := event.(protocol.Step)
	if !ok || step.Action != protocol.Recovering {
		return
	}
	h.recovering--
	if h.recovering == 0 {
		h.enter(PhaseFlop)
	}
}
