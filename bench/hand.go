package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol"
)

const holeCards, boardCards = 2, 5

// A street is one round of strips.
type street struct {
	name           string
	private, board int // cards for each seat, and face up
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
		for _, s := range streets {
			enter(s.name)
			private := s.private * t.Seats()
			cards := stock.Take(private + s.board)
			recipients := slices.Repeat([]int{protocol.Everyone}, len(cards))
			for i := range private {
				recipients[i] = i % t.Seats()
			}
			if _, err := t.Deal(ctx, cards, protocol.To(recipients...)); err != nil {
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
