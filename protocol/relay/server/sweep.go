package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

func (s *Server) sweepInterval() time.Duration {
	return max(min(30*time.Second, s.limits.Idle/4, s.limits.Linger/4), time.Millisecond)
}

func (s *Server) sweepRegularly() {
	for pause(s.ctx, s.sweepInterval()) == nil {
		s.sweep(s.ctx)
	}
}

// sweep notes which tables are in use, deletes those whose time is up, and frees memory.
// Whatever fails is tried again at the next one.
func (s *Server) sweep(ctx context.Context) {
	all, _ := s.listings(ctx)
	for _, l := range all {
		t := s.use(l.table)
		if take(ctx, t.turn) == nil {
			t.sweep(ctx, l)
			<-t.turn
		}
		t.release()
	}
	s.unloadUnused(ctx)
	s.forgetAddresses()
}

func (t *table) sweep(ctx context.Context, l listing) {
	s := t.server
	played, visited := t.attendance()
	if played {
		_ = s.store.SaveNote(ctx, l.note(), nil)
		return
	}
	if visited {
		_ = s.store.SaveNote(ctx, visitedNote(t.name), nil)
	}
	lingered := !visited && s.olderThan(ctx, l.note(), s.limits.Linger) && s.olderThan(ctx, visitedNote(t.name), s.limits.Linger)
	expired := s.olderThan(ctx, l.note(), s.limits.Idle) || lingered && t.finished(ctx)
	if !expired {
		return
	}
	// The turn keeps anyone from loading the table while it is half gone.
	s.mu.Lock()
	expired = !t.played
	if expired {
		t.fail(errNoTable)
	}
	s.mu.Unlock()
	if expired {
		_ = s.store.Delete(ctx, t.name)
	}
}

// finished reports whether every key that has a place has said that it is done.
func (t *table) finished(ctx context.Context) bool {
	done, _ := t.server.store.Notes(ctx, doneNote(t.name, "*"))
	if len(done) == 0 || t.load(ctx) != nil {
		return false
	}
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	for key := range t.state.Places {
		if !slices.Contains(done, doneNote(t.name, key)) {
			return false
		}
	}
	return true
}

// attendance reports whether a player, or anyone, has been here since it was last called.
func (t *table) attendance() (played, visited bool) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	played, visited = t.played, t.visited
	t.played, t.visited = false, len(t.connections) > 0
	for _, c := range t.connections {
		t.played = t.played || c.player
	}
	return played, visited
}

// olderThan reports whether a note has not been saved for that long. A restart begins the
// time again. It allows one sweep more, since another relay saves its notes only when it sweeps.
func (s *Server) olderThan(ctx context.Context, note string, age time.Duration) bool {
	_, saved, err := s.store.Note(ctx, note)
	if err != nil && !errors.Is(err, store.ErrMissing) {
		return false
	}
	return min(time.Since(saved), time.Since(s.started))-s.sweepInterval() > age
}

// unloadUnused frees the tables that nobody is using, and saves their states.
func (s *Server) unloadUnused(ctx context.Context) {
	var changed []*table
	s.mu.Lock()
	for _, t := range s.tables {
		if t.users > 0 {
			continue
		}
		if t.saved != t.state.Last && t.failure == nil {
			changed = append(changed, t)
		}
		t.unload()
	}
	s.mu.Unlock()
	for _, t := range changed {
		_ = t.save(ctx) // without it, loading just has more to read
	}
}
