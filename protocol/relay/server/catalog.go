package server

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// These name a table's notes, besides its listing. Only the state has any content: of the
// others, what matters is when they were last saved.
func stateNote(table string) string     { return table + ".state" }
func visitedNote(table string) string   { return table + ".visited" }
func doneNote(table, key string) string { return table + ".done." + key }

// A listing is the note by which a table counts towards the limits, at every relay on a
// cluster. All of it is in its name, so one request lists every table. It is saved again
// while players are connected, so its time is when the table was last played at.
type listing struct {
	table  string
	places int
	// creator stands for the address that made the table, or is noCreator.
	creator string
}

const noCreator = "none"

func (l listing) note() string { return fmt.Sprintf("%s.listed.%d.%s", l.table, l.places, l.creator) }

func (s *Server) listings(ctx context.Context) (all []listing, err error) {
	names, err := s.store.Notes(ctx, "*.listed.*.*")
	for _, name := range names {
		words := strings.Split(name, ".")
		places, _ := strconv.Atoi(words[2]) // note wrote it
		all = append(all, listing{words[0], places, words[3]})
	}
	return all, err
}

// create makes the table. The caller holds the turn.
func (t *table) create(ctx context.Context, layout frame.Layout, by *address) error {
	s := t.server
	if !layout.Valid() {
		return frame.Refuse(frame.OverLimit, "no table has that many places, or entries of that size")
	}
	key, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	l := listing{t.name, int(layout.Places), noCreator}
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
	var tables, places, ownTables, ownPlaces int
	for _, l := range all {
		if l == added {
			continue
		}
		tables, places = tables+1, places+l.places
		if l.creator == added.creator {
			ownTables, ownPlaces = ownTables+1, ownPlaces+l.places
		}
	}
	switch limits := s.limits; {
	case tables >= limits.Tables:
		return frame.Refuse(frame.OverLimit, "it holds %d tables already", tables)
	case places+added.places > limits.Places:
		return frame.Refuse(frame.OverLimit, "its tables have %d of its %d places already", places, limits.Places)
	case added.creator != noCreator && (ownTables >= limits.AddressTables || ownPlaces+added.places > limits.AddressPlaces):
		return frame.Refuse(frame.OverLimit, "it holds %d tables with %d places for your network address already", ownTables, ownPlaces)
	}
	return nil
}
