package server

import (
	"errors"
	"maps"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// A vacancy is a place whose holder has said that it is done. At an open table a newcomer
// may take it over, with what is left of its quota, unless the holder writes again first.
//
// No other place is ever given up, however long its holder is away. The relay cannot see
// who has chips, and a player without a place could never play them again.
type vacancy struct {
	key     string
	account *account
}

// findVacancy returns the vacancy with the most quota left, or nil if this connection needs none.
func (c *connection) findVacancy() (best *vacancy, _ error) {
	t := c.table
	c.server.mu.Lock()
	if !t.settings.Layout.Open || c.hasPlace() || len(t.state.Places) < t.capacity() {
		c.server.mu.Unlock()
		return nil, nil
	}
	absent := maps.Clone(t.state.Places)
	maps.DeleteFunc(absent, func(key string, _ *account) bool { return t.connections[key] != nil })
	c.server.mu.Unlock()

	for key, account := range absent {
		if err := c.payForRequest(requestCost); err != nil {
			return nil, err
		}
		_, doneAt, err := c.server.store.Note(c.ctx, doneNote(t.name, key))
		if err != nil && !errors.Is(err, store.ErrMissing) {
			return nil, err
		}
		if !doneAt.Before(account.Time) && (best == nil || account.Written < best.account.Written) {
			best = &vacancy{key, account}
		}
	}
	if best == nil {
		return nil, errNoPlace
	}
	return best, nil
}

var errNoPlace = frame.Refuse(frame.Full, "other keys hold all of its places on the relay")

// forgetDone deletes the note of a key whose place was taken over, so that notes do not pile up.
func (c *connection) forgetDone(key string) {
	c.server.mu.Lock()
	replaced := c.table.state.Places[key] == nil
	c.server.mu.Unlock()
	if replaced {
		_ = c.server.store.DeleteNotes(c.ctx, doneNote(c.table.name, key)) // if it stays, it goes with the table
	}
}
