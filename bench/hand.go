package bench

import (
	"context"
	"fmt"
	"slices"
	"sync"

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

// hand is the game that is measured. It calls enter as each phase begins, and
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

// play deals one hand under the meter. It is [protocol.Local], but for the
// metered logs and groups.
func play(ctx context.Context, config protocol.Config, streets []street, m *meter) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var seats sync.WaitGroup
	for i, log := range protocol.Memory(config.Seats, nil) {
		seats.Go(func() {
			defer log.Close()
			if err := sit(ctx, config, streets, m.seat(i, log)); err != nil {
				cancel(err)
			}
		})
	}
	seats.Wait()
	return context.Cause(ctx)
}

func sit(ctx context.Context, config protocol.Config, streets []street, s *seatMeter) error {
	config.Group = s.meter.watch(config.Group)
	s.start()
	var outcome protocol.Outcome[protocol.Pile]
	lobby, err := protocol.Host(s, config)
	if s.seat > 0 {
		lobby, err = protocol.Find(ctx, s, config.Known())
	}
	if err == nil {
		outcome, err = protocol.Play(ctx, lobby, protocol.Seat{After: s.seat}, hand(streets, s.enter))
	}
	s.stop()
	if err != nil {
		return err
	}
	return checkHand(outcome)
}

// checkHand keeps a broken group or argument from getting a figure.
func checkHand(o protocol.Outcome[protocol.Pile]) error {
	if len(o.Out) > 0 {
		return fmt.Errorf("an honest seat was put out: %w", o.Out[0])
	}
	read := slices.DeleteFunc(o.View.Faces(o.Result), func(face int) bool { return face == protocol.Unknown })
	slices.Sort(read)
	if n := len(slices.Compact(read)); n < holeCards+boardCards || o.Verdict != protocol.VerdictComplete {
		return fmt.Errorf("seat %d read %d distinct cards, and its verdict is %s", o.View.Seat(), n, o.Verdict)
	}
	return nil
}
