package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// At an open table, more keys come and go than there are seats, so a newcomer may take
// over a seat, with what is left of its quota. The relay cannot see who has a stake, so
// it goes by how many time limits the holder has been gone.
const (
	// goneAfter is long enough for the table to have timed the holder out.
	goneAfter = 2
	// keptFor is for a holder that has played, since it may be away with chips on the table.
	keptFor = 30
)

// A vacancy is a seat that a newcomer may take over, for as long as its account stays the same.
type vacancy struct {
	key     string
	account *account
	// mayReturn says that its holder has played, and has not said that it is done.
	mayReturn bool
}

// absence returns how long a seat has not been at this relay, or written at any.
func (t *table) absence(key string) time.Duration {
	if t.connections[key] != nil {
		return 0
	}
	return min(time.Since(t.seatBudget(key).left), t.now().Sub(t.state.Seats[key].Time))
}

// findVacancy returns the seat that this connection should take over, or nil if it needs none.
func (c *connection) findVacancy() (*vacancy, error) {
	t := c.table
	absences := map[vacancy]time.Duration{}
	c.server.mu.Lock()
	needed := t.settings.Layout.Open && !c.seated() && len(t.state.Seats) >= t.capacity()
	for key, account := range t.state.Seats {
		if needed && t.connections[key] == nil {
			absences[vacancy{key: key, account: account}] = t.absence(key)
		}
	}
	c.server.mu.Unlock()
	if !needed {
		return nil, nil
	}
	var vacant []vacancy
	for v, absence := range absences {
		ok, err := t.isVacant(c.ctx, &v, absence)
		if err := errors.Join(err, c.payForRequest(requestCost)); err != nil {
			return nil, err
		}
		if ok {
			vacant = append(vacant, v)
		}
	}
	if len(vacant) == 0 {
		return nil, frame.Refuse(frame.Full, "all of its seats on the relay are in use, or were until lately")
	}
	best := slices.MinFunc(vacant, func(a, b vacancy) int {
		if a.mayReturn == b.mayReturn {
			return cmp.Compare(a.account.Written, b.account.Written)
		}
		if a.mayReturn {
			return 1
		}
		return -1
	})
	return &best, nil
}

func (t *table) isVacant(ctx context.Context, v *vacancy, absence time.Duration) (bool, error) {
	s := t.server
	_, done, err := s.store.Note(ctx, doneNote(t.name, v.key))
	if err != nil && !errors.Is(err, store.ErrMissing) {
		return false, err
	}
	if !done.Before(v.account.Time) {
		return true, nil
	}
	v.mayReturn = v.account.Played
	limits := time.Duration(goneAfter)
	if v.mayReturn {
		limits = keptFor
	}
	patience := limits * min(t.settings.Layout.TimeLimit, s.limits.Idle)
	if !s.shared() {
		return absence > patience, nil
	}
	// It may be silent at another relay, which says so in a note within two sweeps.
	patience += 2 * s.sweepInterval()
	return absence > patience && s.olderThan(ctx, presentNote(t.name, v.key), patience), nil
}

// notePresent tells the other relays on a cluster which silent seats are connected to this one.
func (t *table) notePresent(ctx context.Context) {
	s := t.server
	var silent []string
	s.mu.Lock()
	for key, c := range t.connections {
		if s.shared() && t.settings.Layout.Open && c.seated() && t.now().Sub(t.state.Seats[key].Time) > s.sweepInterval() {
			silent = append(silent, key)
		}
	}
	s.mu.Unlock()
	for _, key := range silent {
		_ = s.store.SaveNote(ctx, presentNote(t.name, key), nil) // the next sweep tries again
	}
}
