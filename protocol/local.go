package protocol

import (
	"context"
	"sync"

	"example.com/mentalpoker/protocol/internal/cards"
)

// A Room is who sits at a [Local] table. The zero Room seats players who are
// never asked anything.
type Room struct {
	// Seats are in seat order. There may be fewer than the table has.
	Seats []Seat
	// Player plays every seat that has none of its own, so it must be safe for
	// concurrent use.
	Player Player
	// Record, if not nil, is given every entry of the log.
	Record func(Entry) error
}

// Seat returns who sits at seat i, ready for [Play].
func (r Room) Seat(i int) (seat Seat) {
	if i < len(r.Seats) {
		seat = r.Seats[i]
	}
	if seat.After = i; seat.Player == nil {
		seat.Player = r.Player
	}
	return seat
}

// Local plays a game with every seat in this process, on a [Memory] log, and
// returns each seat's outcome. The seats are as separate as on a network: each has
// its own secrets, and decodes and verifies everything for itself.
//
// The game, players and observers are called from one goroutine for each seat.
func Local[R any](ctx context.Context, config Config, room Room, game Game[R]) ([]Outcome[R], error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	if len(room.Seats) > config.Seats {
		return nil, cards.Refuse("%d players for %d seats", len(room.Seats), config.Seats)
	}
	outcomes, errs := make([]Outcome[R], config.Seats), make([]error, config.Seats)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var wg sync.WaitGroup
	for i, log := range Memory(config.Seats, room.Record) {
		wg.Go(func() {
			defer log.Close()
			lobby, err := Host(log, config)
			if i > 0 {
				lobby, err = Join(ctx, log, config)
			}
			if err == nil {
				outcomes[i], err = Play(ctx, lobby, room.Seat(i), game)
			}
			if errs[i] = err; isLocal(err) {
				cancel(err)
			}
		})
	}
	wg.Wait()
	for _, err := range errs {
		if isLocal(err) {
			return outcomes, context.Cause(ctx)
		}
	}
	return outcomes, errs[0]
}
