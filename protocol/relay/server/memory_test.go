package server

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

// A memory stands in for JetStream, which cannot run on the clock of testing/synctest.
// Like a cluster, it can be shared by several relays.
type memory struct {
	mu     sync.Mutex
	tables map[string]*memoryTable
	notes  map[string]memoryNote
	gets   int
	// meddle, if set, is asked about each record. It says whether that is stored, and
	// what the relay is told.
	meddle func(store.Record) (stored bool, err error)
	// deaf keeps records from being heard live, and down fails every request for one.
	deaf, down bool
}

type memoryTable struct {
	settings  store.Settings
	records   []store.Record
	followers []chan store.Record
}

type memoryNote struct {
	data []byte
	time time.Time
}

var errNoAnswer = errors.New("no answer")

func (m *memory) with(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

func (m *memory) Tables(context.Context) (names []string, _ error) {
	m.with(func() { names = slices.Collect(maps.Keys(m.tables)) })
	return names, nil
}

func (m *memory) Create(_ context.Context, table string, settings store.Settings) error {
	m.with(func() {
		if m.tables[table] == nil {
			m.tables[table] = &memoryTable{settings: settings}
		}
	})
	return nil
}

func (m *memory) Describe(_ context.Context, table string) (store.Settings, uint64, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.tables[table]
	if t == nil {
		return store.Settings{}, 0, store.ErrNoTable
	}
	return t.settings, uint64(len(t.records)), nil
}

func (m *memory) Delete(ctx context.Context, table string) error {
	m.with(func() { delete(m.tables, table) })
	return m.DeleteNotes(ctx, table+".>")
}

func (m *memory) Append(_ context.Context, table string, after uint64, r store.Record) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t, stored := m.tables[table], true
	if t == nil || m.down {
		return errNoAnswer
	}
	if after != uint64(len(t.records)) {
		return store.ErrConflict
	}
	if m.meddle != nil {
		stored, err = m.meddle(r)
	}
	if stored {
		r.Number, r.Time = after+1, time.Now()
		t.records = append(t.records, r)
		for _, follower := range t.followers {
			if !m.deaf && len(follower) < cap(follower) {
				follower <- r
			}
		}
	}
	return err
}

func (m *memory) Get(_ context.Context, table string, number uint64) (store.Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gets++
	switch t := m.tables[table]; {
	case m.down:
		return store.Record{}, errNoAnswer
	case t == nil:
		return store.Record{}, store.ErrNoTable
	case number > uint64(len(t.records)):
		return store.Record{}, store.ErrMissing
	default:
		return t.records[number-1], nil
	}
}

func (m *memory) Follow(table string, hear func(store.Record)) (func(), error) {
	live, stop := make(chan store.Record, 64), make(chan struct{})
	m.with(func() { m.tables[table].followers = append(m.tables[table].followers, live) })
	go func() {
		for {
			select {
			case r := <-live:
				hear(r)
			case <-stop:
				return
			}
		}
	}()
	return func() { close(stop) }, nil
}

func (m *memory) SaveNote(_ context.Context, name string, data []byte) error {
	m.with(func() { m.notes[name] = memoryNote{data, time.Now()} })
	return nil
}

func (m *memory) Note(_ context.Context, name string) ([]byte, time.Time, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if note, ok := m.notes[name]; ok {
		return note.data, note.time, nil
	}
	return nil, time.Time{}, store.ErrMissing
}

func (m *memory) Notes(_ context.Context, pattern string) (names []string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name := range m.notes {
		if matches, _ := path.Match(strings.ReplaceAll(pattern, ">", "*"), name); matches {
			names = append(names, name)
		}
	}
	return names, nil
}

func (m *memory) DeleteNotes(ctx context.Context, pattern string) error {
	names, _ := m.Notes(ctx, pattern)
	m.with(func() {
		for _, name := range names {
			delete(m.notes, name)
		}
	})
	return nil
}

func (m *memory) Payload() int { return MaxPayload }
func (m *memory) Close() error { return nil }

func (m *memory) Check(context.Context) (err error) {
	m.with(func() {
		if m.down {
			err = errNoAnswer
		}
	})
	return err
}

func (m *memory) records(table string) (records []store.Record) {
	m.with(func() { records = slices.Clone(m.tables[table].records) })
	return records
}
