package bench

import (
	"cmp"
	"context"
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

// hand is the reference deal. It calls enter as each phase begins, and
// returns the cards in the order that they were dealt.
func hand(streets []street, enter func(phase string)) protocol.Game[protocol.Pile] {
	return func(ctx context.Context, t *protocol.Table) (dealt protocol.Pile, err error) {
		enter(PhaseShuffle)
		stock, err := t.Shuffle(ctx, t.Config().Cards)
		if err != nil {
			return nil, err
		}
		var deals [][]int
		for _, s := range streets {
			deals = append(deals, s.recipients(t.Seats()))
		}
		// As in hold'em, one message from each seat seals all the streets.
		if len(streets) > 1 && t.Config().Dealing == protocol.Together {
			enter(PhaseSeal)
			if err := t.Seal(ctx, stock, deals...); err != nil {
				return nil, err
			}
		}
		for i, s := range streets {
			enter(s.name)
			cards := stock.Take(len(deals[i]))
			if _, err := t.Deal(ctx, cards, protocol.To(deals[i]...)); err != nil {
				return nil, err
			}
			dealt = append(dealt, cards...)
		}
		if t.Config().Mode == protocol.Showdown {
			enter(PhaseReveal)
		}
		err = t.EndHand(ctx)
		enter(PhaseClose)
		return dealt, err
	}
}

// referenceDeal returns the script that plays a hand, and checks that it was dealt.
func referenceDeal(streets []street) script {
	return func(ctx context.Context, lobby *protocol.Lobby, seat int, enter func(phase string)) error {
		o, err := protocol.Play(ctx, lobby, protocol.Seat{After: seat}, hand(streets, enter))
		if err = cmp.Or(err, checkHonest(o.Report)); err != nil {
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
