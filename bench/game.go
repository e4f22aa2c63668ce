package bench

import (
	"context"

	"example.com/mentalpoker/protocol"
)

// A Game is what a [Case] plays in place of the reference deal.
type Game struct {
	name    string
	play    func(context.Context, *protocol.Table) error
	newSeat func(seat int) protocol.Seat
}

// NewGame makes any game measurable, under a name of its own. Every run calls
// newSeat for each seat, so a bot may keep state; its work counts as the seat's.
// If the game asks no questions, newSeat may be nil.
func NewGame[R any](name string, play protocol.Game[R], newSeat func(seat int) protocol.Seat) *Game {
	return &Game{name: name, newSeat: newSeat, play: func(ctx context.Context, t *protocol.Table) error {
		_, err := play(ctx, t)
		return err
	}}
}

func (g *Game) script(ctx context.Context, lobby *protocol.Lobby, number int, enter func(phase string)) error {
	var seat protocol.Seat
	if g.newSeat != nil {
		seat = g.newSeat(number)
	}
	seat.After = number
	outcome, err := protocol.Play(ctx, lobby, seat, func(ctx context.Context, t *protocol.Table) (struct{}, error) {
		enter(PhasePlay)
		err := g.play(ctx, t)
		if err == nil {
			err = t.EndHand(ctx)
		}
		enter(PhaseClose)
		return struct{}{}, err
	})
	if err != nil {
		return err
	}
	return checkHonest(outcome.Report, protocol.Nobody)
}
