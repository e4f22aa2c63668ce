package protocol

import (
	"context"
	"sync"
)

// A Room is who sits at a [Local] table. The zero Room seats players who are
// never asked anything.
type Room struct {
	// Seats are in seat order. There may be fewer than the table has.
	Seats []Seat
	// Record, if not nil, is given every entry of the log.
	Record func(Entry) error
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
		return nil, refuse("%d players for %d seats", len(room.Seats), config.Seats)
	}
	seats := append(make([]Seat, 0, config.Seats), room.Seats...)[:config.Seats]
	outcomes, errs := make([]Outcome[R], config.Seats), make([]error, config.Seats)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var wg sync.WaitGroup
	for i, log := range Memory(config.Seats, room.Record) {
		wg.Go(func() {
			defer log.Close()
			lobby, err := Host(log, config)
			if i > 0 {
				lobby, err = Find(ctx, log, config.Known())
			}
			if err == nil {
				seats[i].After = i
				outcomes[i], err = Play(ctx, lobby, seats[i], game)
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
