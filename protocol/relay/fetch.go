package relay

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// One round trip fetches up to maxWindow entries, or about windowBytes. That outruns
// a flood at the default [Limits.WriteRate], on a round trip of up to a second.
const maxWindow, windowBytes = 256, 1 << 20

// probe asks where the log ends. Once there is nothing to catch up on, it asks for
// the entry after the end, since that answer is short.
func (r *reader) probe(ctx context.Context) error {
	before := r.now()
	if r.last > 0 {
		if _, err := r.link.get(ctx, r.last+1); errors.Is(err, errNoEntry) {
			r.confirm(before)
			return nil
		} else if err != nil {
			return err
		}
	}
	last, err := r.link.get(ctx, 0)
	if err != nil && !errors.Is(err, errNoEntry) {
		return err
	}
	r.take(last)
	r.confirm(before)
	return nil
}

// fetch gets the next few entries that are known to exist, in one round trip.
func (r *reader) fetch(ctx context.Context) error {
	first := r.position.Load() + 1
	records := make([]record, min(r.window, r.last-first+1))
	failures := make([]error, len(records))
	var requests sync.WaitGroup
	for i := range records {
		requests.Go(func() { records[i], failures[i] = r.link.get(ctx, first+uint64(i)) })
	}
	requests.Wait()
	largest := 1
	for _, each := range records {
		r.take(each)
		largest = max(largest, len(each.Data))
	}
	if r.window = min(2*r.window, maxWindow, uint64(1+windowBytes/largest)); errors.Join(failures...) != nil {
		r.window = 1
	}
	switch err := failures[0]; {
	case len(r.queue) > 0:
		return nil
	case err == nil || errors.Is(err, errNoEntry):
		return r.missing(ctx, first)
	default:
		return err
	}
}

// missing tells an entry that is gone from one that was announced and never stored.
func (r *reader) missing(ctx context.Context, sequence uint64) error {
	r.last = 0
	err := r.probe(ctx)
	if r.last = max(r.last, sequence-1); err != nil || r.last < sequence || len(r.queue) > 0 {
		return err
	}
	found, err := r.link.get(ctx, sequence)
	if r.take(found); len(r.queue) == 0 && (err == nil || errors.Is(err, errNoEntry)) {
		return fmt.Errorf("%w: entry %d has expired or was removed", ErrNoTable, sequence)
	}
	return err
}
