package protocol_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
)

func TestJunkDoesNotStarveTheLoserOfARace(t *testing.T) {
	for _, c := range []struct {
		seats int
		gap   time.Duration
	}{{6, 3 * time.Millisecond}, {9, 5 * time.Millisecond}} {
		synctest.Test(t, func(t *testing.T) {
			log, config := &live{}, Config{Seats: c.seats}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			var wg sync.WaitGroup
			wg.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(c.gap) {
					_ = log.Append(ctx, []byte("junk"))
				}
			})
			var host Outcome[int]
			for i := range c.seats {
				wg.Go(func() {
					l, seed := lagging{&liveReader{live: log}, &wg}, seedOf(i)
					lobby, err := Host(l, config)
					if i > 0 {
						lobby, err = Find(ctx, l, Known{})
					}
					check(err)
					seat := Seat{Store: &store{state: wire.State{Seed: seed[:]}.Encode()}}
					outcome, _ := Play(ctx, lobby, seat, func(context.Context, *Table) (int, error) { return 0, nil })
					if i == 0 {
						host = outcome
						cancel()
					}
				})
			}
			wg.Wait()
			if cancel(); len(host.Names) != c.seats {
				t.Errorf("with junk every %v, %d of %d are seated after two minutes", c.gap, len(host.Names), c.seats)
			}
		})
	}
}

// A lagging log takes a millisecond to log an entry, so that joiners race.
type lagging struct {
	*liveReader
	wg *sync.WaitGroup
}

func (l lagging) Append(ctx context.Context, data []byte) error {
	l.wg.Go(func() {
		time.Sleep(time.Millisecond)
		_ = l.live.Append(ctx, data)
	})
	return nil
}

// Next looks every millisecond, where a liveReader's step is longer than a back-off.
func (l lagging) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		if entry, err := l.liveReader.Next(ctx, 0); !errors.Is(err, ErrQuiet) || time.Since(start) >= wait {
			return entry, err
		}
	}
}

func TestACrowdTakesItsSeatsInFewOffers(t *testing.T) {
	config := Config{Seats: 24}
	var log recording
	var wg sync.WaitGroup
	for i, memory := range Memory(config.Seats, log.Record) {
		wg.Go(func() {
			defer memory.Close()
			lobby := must(Host(memory, config))
			if i > 0 {
				lobby = must(Join(t.Context(), memory, config))
			}
			seed := seedOf(i)
			seat := Seat{Store: &store{state: wire.State{Seed: seed[:]}.Encode()}}
			must(Play(t.Context(), lobby, seat, func(context.Context, *Table) (int, error) { return 0, nil }))
		})
	}
	wg.Wait()
	if offers := len(log) - 2*config.Seats; offers > 3*config.Seats {
		t.Errorf("%d offers for %d seats", offers, config.Seats)
	}
}
