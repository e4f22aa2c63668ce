package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

var errNoTable = frame.Refuse(frame.NoTable, "it has ended or expired, or was never made")

// checkTables loads each table in a folder once, to name those that are damaged and to
// list those that version 1 stored.
func (s *Server) checkTables() error {
	names, err := s.store.Tables(s.ctx)
	if err != nil {
		return err
	}
	listed, err := s.listings(s.ctx)
	if err != nil {
		return err
	}
	for _, l := range listed {
		names = append(names, l.table)
	}
	slices.Sort(names)
	s.restored = len(names) > 0
	for _, name := range slices.Compact(names) {
		t := s.use(name)
		err := t.load(s.ctx)
		if !slices.ContainsFunc(listed, func(l listing) bool { return l.table == name }) {
			// These can fail only if the disk does, and then the next start tries again.
			_ = s.store.SaveNote(s.ctx, listing{name, int(t.settings.Layout.Places), noCreator}.note(), nil)
			if errors.Is(err, errNoTable) { // its folder is there, so it was made
				_ = t.save(s.ctx)
				_ = t.load(s.ctx)
			}
		}
		t.release()
	}
	s.unloadUnused(s.ctx)
	return nil
}

// load reads the table's state, unless it has it. The caller holds the turn, or is alone.
// It goes on from the saved state, so a long table takes no longer than a short one.
func (t *table) load(ctx context.Context) error {
	s := t.server
	s.mu.Lock()
	loaded, failure := t.unfollow != nil, t.failure
	s.mu.Unlock()
	if loaded || failure != nil {
		return failure
	}
	// The note is read first, or another relay might save a state that is past the end we saw.
	note, _, err := s.store.Note(ctx, stateNote(t.name))
	made := err == nil
	if err != nil && !errors.Is(err, store.ErrMissing) {
		return err
	}
	settings, last, err := s.store.Describe(ctx, t.name)
	if errors.Is(err, store.ErrNoTable) && !made {
		return errNoTable
	}
	if errors.Is(err, store.ErrNoTable) {
		err = fmt.Errorf("%w: its files are missing, or its metadata is damaged", store.ErrDamaged)
	}
	if err != nil {
		return t.setAside(err)
	}
	loading := parseState(note)
	saved := loading.Last
	if err := t.catchUp(ctx, &loading, last, settings.Layout.TimeLimit); err != nil {
		return t.setAside(err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	t.settings, t.loaded, t.state, t.saved = settings, time.Now(), loading, saved
	t.unfollow, err = s.store.Follow(t.name, func(r store.Record) { t.hear(s.ctx, r) })
	return err
}

// parseState returns the state of an empty table if the note is unusable. It only saves time.
func parseState(note []byte) state {
	saved := newState()
	if json.Unmarshal(note, &saved) != nil || saved.Version != stateVersion || saved.Places == nil ||
		slices.Contains(slices.Collect(maps.Values(saved.Places)), nil) {
		return newState()
	}
	return saved
}

// catchUp takes a saved state to the table's last record. It reads the saved state's own
// last record too, which shows whether the table has been cut since.
func (t *table) catchUp(ctx context.Context, loading *state, last uint64, timeLimit time.Duration) error {
	if last < loading.Last {
		return fmt.Errorf("%w: it had %d entries, and has only %d", store.ErrDamaged, loading.Last, last)
	}
	for next := max(loading.Last, 1); next <= last; {
		records, err := t.fetch(ctx, next, min(last-next+1, 16))
		if err != nil {
			return err
		}
		for _, r := range records {
			if r.Number > loading.Last {
				loading.apply(r, timeLimit)
			} else if !r.Time.Equal(loading.Time) {
				return fmt.Errorf("%w: entry %d is not the one that it had", store.ErrDamaged, r.Number)
			}
		}
		next += uint64(len(records))
	}
	return nil
}

// fetch gets records that the table is known to have, all at once.
func (t *table) fetch(ctx context.Context, first, count uint64) ([]store.Record, error) {
	records, failures := make([]store.Record, count), make([]error, count)
	var requests sync.WaitGroup
	for i := range count {
		requests.Go(func() {
			records[i], failures[i] = t.server.store.Get(ctx, t.name, first+i)
			if errors.Is(failures[i], store.ErrMissing) {
				failures[i] = fmt.Errorf("%w: entry %d is lost or has expired", store.ErrDamaged, first+i)
			}
		})
	}
	requests.Wait()
	return records, cmp.Or(failures...)
}

// setAside stops serving the table if err shows that it is damaged, or that another
// relay has deleted it, and says so. It returns any other error as it is.
func (t *table) setAside(err error) error {
	refusal := errNoTable
	if errors.Is(err, store.ErrDamaged) {
		refusal = frame.Refuse(frame.Damaged, "%s", strings.TrimPrefix(err.Error(), store.ErrDamaged.Error()+": "))
		t.server.warnOnce("table %s is set aside, because %v. The other tables are served. "+
			"Its files are kept for %v, in case you have a backup", t.name, err, t.server.limits.Idle)
	} else if !errors.Is(err, store.ErrNoTable) || !t.server.shared() {
		return err
	}
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	t.fail(refusal)
	return refusal
}

// save stores the state. That also records that the table was made, and how long it is.
func (t *table) save(ctx context.Context) error {
	t.server.mu.Lock()
	note, err := json.Marshal(t.state)
	t.saved = t.state.Last
	t.server.mu.Unlock()
	if err != nil {
		return err
	}
	return t.server.store.SaveNote(ctx, stateNote(t.name), note)
}
