package server

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// These are a table's notes, besides its listing. All but the first are empty.
func stateNote(table string) string      { return table + ".state" }
func visitedNote(table string) string    { return table + ".visited" }
func doneNote(table, seat string) string { return table + ".done." + seat }

// A listing is the note by which a table counts towards the limits, at every relay on a
// cluster. All of it is in its name, so one request lists every table. It is saved again
// while players are connected, so its time is when the table was last played at.
type listing struct {
	table string
	seats int
	// creator stands for the address that made the table, or is noCreator.
	creator string
}

const noCreator = "none"

func (l listing) note() string { return fmt.Sprintf("%s.listed.%d.%s", l.table, l.seats, l.creator) }

func (s *Server) listings(ctx context.Context) (all []listing, err error) {
	names, err := s.store.Notes(ctx, "*.listed.*.*")
	for _, name := range names {
		words := strings.Split(name, ".")
		seats, _ := strconv.Atoi(words[2]) // note wrote it
		all = append(all, listing{words[0], seats, words[3]})
	}
	return all, err
}

// create makes the table. The caller holds the turn.
func (t *table) create(ctx context.Context, layout frame.Layout, by *address) error {
	s := t.server
	if !layout.Valid() {
		return frame.Refuse(frame.OverLimit, "no table has that many seats, or entries of that size")
	}
	key, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	l := listing{t.name, int(layout.Seats), noCreator}
	if by.known() {
		l.creator = hex.EncodeToString(by.prefix.Addr().AsSlice())
	}
	if err := take(ctx, s.creating); err != nil {
		return err
	}
	ctx = s.ctx // From here on it goes on even if the client has gone, so that no table is half made.
	err = s.list(ctx, l)
	<-s.creating
	if err == nil {
		err = s.store.Create(ctx, t.name, store.Settings{Layout: layout, Key: key})
	}
	if err == nil {
		return t.save(ctx)
	}
	if _, refused := errors.AsType[frame.Refused](err); refused {
		return err
	}
	// The store's own words would hold this machine's paths, so only the operator gets them.
	s.warnOnce("a new table could not be stored: %s", strings.ReplaceAll(err.Error(), t.name, "TABLE"))
	if s.shared() && !errors.Is(err, store.ErrFull) {
		return err // a cluster may yet make it, and the client will ask again
	}
	_ = s.store.DeleteNotes(ctx, l.note()) // if this fails too, it expires
	return frame.Refuse(frame.OverLimit, "it cannot store a new table, as if its disk were full")
}

// list adds a listing if there is room for it. It counts again afterwards, so two relays
// that race for the last room may both refuse, but never both succeed.
func (s *Server) list(ctx context.Context, l listing) error {
	if err := s.roomForTable(ctx, l); err != nil {
		return err
	}
	if err := s.store.SaveNote(ctx, l.note(), nil); err != nil {
		return err
	}
	err := s.roomForTable(ctx, l)
	if err != nil {
		_ = s.store.DeleteNotes(ctx, l.note()) // if this fails, it expires
	}
	return err
}

func (s *Server) roomForTable(ctx context.Context, added listing) error {
	all, err := s.listings(ctx)
	if err != nil {
		return err
	}
	var tables, seats, ownTables, ownSeats int
	for _, l := range all {
		if l == added {
			continue
		}
		tables, seats = tables+1, seats+l.seats
		if l.creator == added.creator {
			ownTables, ownSeats = ownTables+1, ownSeats+l.seats
		}
	}
	switch limits := s.limits; {
	case tables >= limits.Tables:
		return frame.Refuse(frame.OverLimit, "it holds %d tables already", tables)
	case seats+added.seats > limits.Seats:
		return frame.Refuse(frame.OverLimit, "its tables have %d of its %d seats already", seats, limits.Seats)
	case added.creator != noCreator && (ownTables >= limits.AddressTables || ownSeats+added.seats > limits.AddressSeats):
		return frame.Refuse(frame.OverLimit, "it holds %d tables with %d seats for your network address already", ownTables, ownSeats)
	}
	return nil
}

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

// finished reports whether every key that has a seat has said that it is done.
func (t *table) finished(ctx context.Context) bool {
	done, _ := t.server.store.Notes(ctx, doneNote(t.name, "*"))
	if len(done) == 0 || t.load(ctx) != nil {
		return false
	}
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	for key := range t.state.Seats {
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
// time again, and one sweep is added, for which another relay's note can be late.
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
